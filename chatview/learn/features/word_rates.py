"""How often each case uses words of some kind."""

import numpy as np
import polars as pl

from chatview.learn.cases import Cases
from chatview.learn.features.sums import ratio, token_totals, word_totals
from chatview.model.arrays import Floats


def rate(cases: Cases, counts: Floats) -> Floats:
    """Return the square root of a count per word, which evens out the variance of rare and common things."""
    return np.sqrt(ratio(counts, word_totals(cases)))


def word_rates(cases: Cases, kinds: pl.DataFrame) -> dict[str, Floats]:
    """Return the `rate` of each Boolean column. There is a row for each vocabulary entry, and null is no."""
    counts = token_totals(cases, kinds.fill_null(value=False).to_numpy())
    return dict(zip(kinds.columns, rate(cases, counts.T), strict=True))
