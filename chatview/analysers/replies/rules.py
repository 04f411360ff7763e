"""Rules that guess which earlier turn each turn answers."""

import numpy as np
import polars as pl

from chatview.analysers.replies.turns import Turns
from chatview.model.arrays import Bools, Ints
from chatview.model.dialogue import UNKNOWN, Dialogue
from chatview.text.names import names_of
from chatview.text.tokens import Kind, Tokens, tokens_of

_BACKCHANNELS = "mm mm-hmm mhm hmm hm uh-huh uh um huh oh ah yeah yep yes okay ok kay right".split()
_CROWD_REACH = 100
_CROWD_CALLS = 0.12
_CROWD_STRANGERS = 0.2
_STRANGER_TURNS = 8
_CROWD_MEMORY_TURNS = 60
_DAY_MS = 86_400_000


def infer_parents(dialogue: Dialogue, silence_ms: int) -> Ints:
    """Return the row that each row seems to answer, always an earlier one of its conversation, or UNKNOWN."""
    turns, tokens, names = Turns(dialogue), dialogue.derived(tokens_of), dialogue.derived(names_of)
    naming = turns.of_row[tokens.utterance[names.first]]
    other = names.speaker != turns.speaker[naming]
    calls = other & names.vocative
    called = np.full(len(dialogue), UNKNOWN)
    np.maximum.at(called, naming[calls], turns.latest_by(names.speaker[calls], naming[calls]))
    own = turns.latest_by(turns.speaker, turns.all)
    to_me = turns.latest(names.speaker[other], naming[other], turns.speaker, turns.all)

    leading = np.zeros(len(dialogue), bool)
    leading[naming[calls & (names.first == tokens.offsets[turns.rows[naming]])]] = True
    parent = np.where(_crowded(turns, leading, own), _in_crowd(turns, own, to_me), _in_turn(turns, tokens))
    parent[_too_late(turns, tokens, parent, silence_ms)] = UNKNOWN
    # Calling someone revives a thread after a silence, but not one from another week.
    called[turns.start_ms - turns.end_ms[called] > np.maximum(_patience(turns, silence_ms), _DAY_MS)] = (
        UNKNOWN
    )
    parent = np.where(called != UNKNOWN, called, parent)
    if "recipients" in dialogue.utterances.columns:
        parent = _by_recipients(turns, dialogue.utterances["recipients"], called, parent)
    return np.where(parent != UNKNOWN, turns.rows[parent], UNKNOWN)[turns.of_row]


def _crowded(turns: Turns, leading: Bools, own: Ints) -> Bools:
    """Say where threads interleave: many speakers come and go, and they open with a name to be understood."""
    stranger = (own == UNKNOWN) | (turns.all - own > _STRANGER_TURNS)
    return (turns.share_near(leading, _CROWD_REACH) >= _CROWD_CALLS) & (
        turns.share_near(stranger, _CROWD_REACH) >= _CROWD_STRANGERS
    )


def _in_crowd(turns: Turns, own: Ints, to_me: Ints) -> Ints:
    """People stay in their own thread: the last message by or to them. A newcomer starts one."""
    latest = np.maximum(own, to_me)
    return np.where(turns.all - latest <= _CROWD_MEMORY_TURNS, latest, UNKNOWN)


def _in_turn(turns: Turns, tokens: Tokens) -> Ints:
    """With one floor a turn follows the one before, passing over a listener's `mm-hmm`."""
    telling = ~tokens.terms_among(_BACKCHANNELS) & (tokens.term_kinds != Kind.PUNCTUATION)
    previous = turns.previous(np.ones(len(turns.all), bool))
    floor = turns.previous((tokens.count(telling) > 0)[turns.rows])
    # A bare `yes` to a question is an answer, which the next turn follows.
    return np.where(
        (floor == UNKNOWN) | _asks(turns, tokens)[floor] & (turns.speaker[floor] == turns.speaker),
        previous,
        floor,
    )


def _asks(turns: Turns, tokens: Tokens) -> Bools:
    return (tokens.count(tokens.terms_among(("?", "？", "؟"))) > 0)[turns.rows]


def _patience(turns: Turns, silence_ms: int) -> Ints:
    """Return the silence that ends a thread. It is longer where the usual pace is slow, as on a forum."""
    gaps = pl.DataFrame({"conversation": turns.conversation, "start": turns.start_ms})
    gaps = gaps.with_columns(gap=pl.when(pl.col("conversation").diff() == 0).then(pl.col("start").diff()))
    pace = pl.when(pl.col("gap").count() >= 5).then(pl.col("gap").median()).over("conversation")
    return (
        gaps.select((5 * pace).fill_null(0).clip(lower_bound=silence_ms).cast(pl.Int64))
        .to_series()
        .to_numpy()
    )


def _too_late(turns: Turns, tokens: Tokens, parent: Ints, silence_ms: int) -> Bools:
    """Say which turns come after too long a silence. Another person's question stays open for a day."""
    patience = _patience(turns, silence_ms)
    awaited = _asks(turns, tokens)[parent] & (turns.speaker[parent] != turns.speaker)
    limit = np.where(awaited, np.maximum(patience, _DAY_MS), patience)
    return np.asarray(turns.start_ms - turns.end_ms[parent] > limit)


def _by_recipients(turns: Turns, recipients: pl.Series, called: Ints, otherwise: Ints) -> Ints:
    """A mail answers the person it greets, else the last mail from one of its recipients, else nothing."""
    pairs = pl.DataFrame({"turn": turns.of_row, "person": recipients}).explode("person").drop_nulls()
    turn, person = pairs["turn"].to_numpy(), pairs["person"].to_numpy()
    others = person != turns.speaker[turn]
    latest = np.full(len(otherwise), UNKNOWN)
    np.maximum.at(latest, turn[others], turns.latest_by(person[others], turn[others]))
    parent = otherwise.copy()
    parent[turn] = np.where(called != UNKNOWN, called, latest)[turn]
    return parent
