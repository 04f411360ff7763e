"""Sentiment by a lexicon, as in section 2.4 of the ChAT paper (2006)."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
import polars as pl

from chatview.analysers.sentiment.english import default_lexicon, negated
from chatview.model.analyser import Progress, setting
from chatview.model.arrays import Bools, Floats, ranges
from chatview.model.dialogue import Dialogue
from chatview.model.layers import UtteranceLayer
from chatview.text.lexicons import read_sentiment_lexicon
from chatview.text.matching import Matches
from chatview.text.names import names_of
from chatview.text.tokens import Tokens, tokens_of

_NEGATED = -0.75
"""`Not good` is milder than `bad`."""


@dataclass(frozen=True)
class Sentiment:
    """Count the positive and negative words of each utterance.

    The default lexicon is English, and a negation turns its words round. A user's lexicon is counted as it
    stands. Participants' names never count. Blind to irony, and to which sense of a word is meant.
    """

    name: ClassVar[str] = "sentiment"
    version: ClassVar[int] = 1
    needs: ClassVar = (tokens_of, names_of)

    lexicon: str = setting(
        "", "A General Inquirer CSV, a LIWC .dic or a list of rated words, in place of VADER's.", file=True
    )

    def analyse(self, dialogue: Dialogue, progress: Progress) -> UtteranceLayer:
        lexicon = read_sentiment_lexicon(Path(self.lexicon)) if self.lexicon else default_lexicon()
        tokens = dialogue.derived(tokens_of)
        matches, weights = lexicon.find(tokens)
        progress(0.5)
        names = dialogue.derived(names_of)
        in_name = np.zeros(len(tokens.ids), bool)
        in_name[ranges(names.first, names.last - names.first + 1)] = True
        kept = ~in_name[matches.first]
        # A typical entry weighs one, whatever the lexicon's scale.
        unit = np.mean([abs(weight) for weight in lexicon.weights.values() if weight])
        matches, weights = matches.only(kept), weights[kept] / unit
        readable = np.diff(tokens.offsets) > 0
        if not self.lexicon:
            weights = np.where(negated(tokens, matches.first), weights * _NEGATED, weights)
            readable &= ~_in_another_script(tokens)
        readable[tokens.utterance[matches.first]] = True
        progress(1)
        return UtteranceLayer(
            _columns(tokens, matches, weights, readable),
            _marks(tokens, matches, weights),
            note=f"Words of {Path(self.lexicon).name}" if self.lexicon else "English words, rated by VADER",
        )


def _in_another_script(tokens: Tokens) -> Bools:
    latin, other = (
        tokens.count(tokens.terms.str.contains(letters).to_numpy())
        for letters in (r"^\p{Latin}", r"^[\p{L}--\p{Latin}]")
    )
    return other > latin


def _columns(tokens: Tokens, matches: Matches, weights: Floats, readable: Bools) -> pl.DataFrame:
    def total(values: Floats | Bools) -> Floats:
        return np.bincount(tokens.utterance[matches.first], values, len(readable)).astype(np.float64)

    positive, negative = total(weights.clip(min=0)), total((-weights).clip(min=0))
    score = pl.col("sentiment_score")
    table = pl.DataFrame(
        {
            # The added one keeps a single mild word from scoring as high as a string of strong ones.
            "sentiment_score": ((positive - negative) / (positive + negative + 1)).round(4) + 0.0,
            "positive_words": total(weights > 0).astype(np.int32),
            "negative_words": total(weights < 0).astype(np.int32),
            "_positive": positive.astype(np.float32),
            "_negative": negative.astype(np.float32),
        }
    )
    label = pl.when(score > 0).then(pl.lit("positive")).when(score < 0).then(pl.lit("negative"))
    table = table.select(label.otherwise(pl.lit("neutral")).alias("sentiment"), pl.all())
    return table.select(pl.when(pl.Series(readable)).then(pl.all()))


def _marks(tokens: Tokens, matches: Matches, weights: Floats) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "utterance": tokens.utterance[matches.first],
            "start_char": tokens.start_char[matches.first],
            "end_char": tokens.end_char(matches.last),
            "sign": np.sign(weights).astype(np.int8),
        }
    )
