"""The `characters` group: runs of two to four characters within a token, spelt as written.

`_` marks a token's edge. Runs are found once for each distinct token, not each time it is used.
"""

import polars as pl

from chatview.learn.cases import Cases
from chatview.learn.features.counts import Counts, count_tokens, places_in, tabulated
from chatview.learn.features.words import generalised
from chatview.text.tokens import tokens_of

_LENGTHS = (2, 3, 4)


def count(cases: Cases) -> Counts:
    tokens = cases.dialogue.derived(tokens_of)
    words = count_tokens(cases, tokens, generalised(tokens, tokens.terms.gather(tokens.term_of)))
    padded = ("_" + words.names + "_").to_frame("word").with_row_index("row")
    size = pl.col("word").str.len_chars().cast(pl.Int32)
    runs = pl.concat(
        padded.filter(size >= length)
        .with_columns(start=pl.int_ranges(size - length + 1))
        .explode("start")
        .select("row", run=pl.col("word").str.slice("start", length))
        for length in _LENGTHS
    )
    names = runs["run"].unique().sort()
    within = tabulated(runs["row"].to_numpy(), places_in(names, runs["run"]), (padded.height, len(names)))
    return Counts(names, words.values @ within)
