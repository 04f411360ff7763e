"""How fast and how varied the words of a group of utterances are, as in Stark et al. 2012."""

import numpy as np
import polars as pl

from chatview.model.arrays import Ints
from chatview.model.dialogue import UNKNOWN, Dialogue
from chatview.text.tokens import Kind, tokens_of

LAST_END = pl.max_horizontal("start", "end").max()
"""When a group of utterances is over."""


def words_per_minute(words: pl.Expr, length_ms: pl.Expr) -> pl.Expr:
    return pl.when(length_ms > 0).then(words / (length_ms / 60_000))


def entropies(dialogue: Dialogue, group_of: Ints, groups: int) -> pl.Series:
    """Return the entropy, in bits, of each group's lower-cased words, or null if it has none.

    `group_of` gives each utterance's group, or UNKNOWN.
    """
    tokens = dialogue.derived(tokens_of)
    kept = (group_of != UNKNOWN)[tokens.utterance] & (tokens.term_kinds <= Kind.NUMBER)[tokens.term_ids]
    pairs = group_of[tokens.utterance[kept]].astype(np.int64)
    pairs <<= 32
    pairs |= tokens.term_ids[kept]
    pairs, counts = np.unique(pairs, return_counts=True)
    pairs >>= 32
    shares = counts / np.bincount(pairs, counts, groups)[pairs]
    shares *= np.log2(shares)
    bits = np.abs(np.bincount(pairs, shares, groups))
    return pl.Series(
        "entropy", np.where(np.bincount(pairs, minlength=groups), bits, np.nan), nan_to_null=True
    )
