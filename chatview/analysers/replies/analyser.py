"""Joins the links that a source states with those that the ranker infers."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import polars as pl

from chatview.analysers.replies.inference import infer_parents
from chatview.analysers.replies.model import MODEL_PATH, Ranker
from chatview.model.analyser import Progress, setting
from chatview.model.arrays import Bools
from chatview.model.dialogue import UNKNOWN, Dialogue
from chatview.model.layers import LinkLayer
from chatview.text.names import names_of
from chatview.text.tokens import tokens_of


@dataclass(frozen=True)
class Replies:
    """Link each utterance to the one it answers.

    A stated link wins, and mail follows its recipients. Otherwise a ranker, trained on IRC, picks a recent
    message or starts a thread. In speech and small groups it leans towards turn-taking.
    """

    name: ClassVar[str] = "replies"
    version: ClassVar[int] = 2
    needs: ClassVar = (tokens_of, names_of)

    silence_minutes: int = setting(
        60, "A longer silence starts a new thread, unless such gaps are the usual pace.", limits=(1, 525_600)
    )

    def analyse(self, dialogue: Dialogue, progress: Progress) -> LinkLayer:
        stated = dialogue.utterances["reply_to"].fill_null(UNKNOWN).to_numpy()
        ranker = Ranker.load(MODEL_PATH)
        guessed = infer_parents(dialogue, ranker, self.silence_minutes * 60_000, progress)
        guessed[_states_its_links(dialogue)] = UNKNOWN
        # A wrong clock can put a reply before its parent; a guess from that parent could close a loop.
        guessed[stated[stated > np.arange(len(stated))]] = UNKNOWN
        parent = np.where(stated != UNKNOWN, stated, guessed).astype(np.int32)
        links = pl.DataFrame({"parent": parent, "inferred": stated == UNKNOWN})
        links = links.select(pl.when(pl.Series(parent != UNKNOWN)).then(pl.all()))
        share = links["inferred"].sum() / max(1, links["inferred"].count())
        note = f"{share:.0%} of links inferred; {ranker.accuracy:.0%} of such links are right in IRC tests"
        progress(1)
        return LinkLayer(links, _addressed(dialogue), note if share else "")


def _states_its_links(dialogue: Dialogue) -> Bools:
    """Say which rows come from a source where no link means no reply, as on a forum or in mail.

    In a chat, where quoting is optional, most messages state no link and still answer something.
    """
    linked = pl.col("reply_to").is_not_null()
    could_reply = ~pl.col("conversation").is_first_distinct()
    table = dialogue.utterances.with_columns(linked=linked, could_reply=could_reply)
    complete = (2 * pl.col("linked").sum() > pl.col("could_reply").sum()).over("source")
    if "recipients" in table.columns:
        mail = pl.col("recipients").is_not_null()
        complete |= mail & (mail & linked).any()
    return table.select(complete).to_series().to_numpy()


def _addressed(dialogue: Dialogue) -> pl.DataFrame:
    names = dialogue.derived(names_of)
    utterance = dialogue.derived(tokens_of).utterance[names.first]
    named = pl.DataFrame({"utterance": utterance, "speaker": names.speaker.astype(np.int32)})
    return named.filter(names.speaker != dialogue.speaker[utterance]).unique().sort("utterance", "speaker")
