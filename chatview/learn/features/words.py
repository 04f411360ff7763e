"""The `words` group: single tokens in lower case, with Arabic in one spelling."""

import polars as pl

from chatview.learn.cases import Cases
from chatview.learn.features.counts import Counts, count_tokens
from chatview.text.arabic.spelling import plainly_spelt
from chatview.text.tokens import Kind, Tokens, tokens_of

_LONGEST = 40
_GENERAL = {Kind.URL: "<link>", Kind.EMAIL: "<address>"}


def generalised(tokens: Tokens, spellings: pl.Series) -> pl.Series:
    """Count all links as one term and all addresses as another: each alone only identifies somebody."""
    kinds = pl.Series(tokens.term_kinds[tokens.term_of])
    general = kinds.replace_strict({int(kind): name for kind, name in _GENERAL.items()}, default=None)
    return general.cast(pl.String).fill_null(spellings.str.head(_LONGEST)).replace("", None)


def count(cases: Cases) -> Counts:
    tokens = cases.dialogue.derived(tokens_of)
    return count_tokens(
        cases, tokens, generalised(tokens, plainly_spelt(tokens.terms).gather(tokens.term_of))
    )
