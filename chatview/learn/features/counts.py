"""Feature groups that count terms. Counting is done once; which terms are kept is decided in each fold."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import polars as pl

from chatview.learn.cases import Cases
from chatview.model.arrays import Ints
from chatview.text.tokens import Tokens

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

    Sparse: TypeAlias = csr_matrix
else:
    Sparse = Any

_BATCH_ROWS = 200_000


@dataclass(frozen=True, eq=False)
class Counts:
    names: pl.Series
    """Distinct terms."""
    values: Sparse
    """A row for each case and a column for each name."""


def tabulated(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    """Count each pair of a row and a column."""
    from scipy.sparse import csr_matrix

    return csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape)


def counts_in(rows: Ints, size: int) -> Ints:
    """Count how often each row holds each number below `size`."""
    places = rows + size * np.arange(len(rows))[:, None]
    return np.bincount(places.ravel(), minlength=size * len(rows)).reshape(-1, size)


def count_tokens(cases: Cases, tokens: Tokens, spellings: pl.Series) -> Counts:
    """Count tokens under their spellings, one for each of `tokens.vocabulary`. Null is not counted."""
    names = spellings.drop_nulls().unique().sort()
    column_of, shape = places_in(names, spellings), (len(cases), len(names))
    total = tabulated(np.empty(0, int), np.empty(0, int), shape)
    for first in range(0, len(cases.case_of), _BATCH_ROWS):
        offsets = tokens.offsets[first : first + _BATCH_ROWS + 1]
        rows = np.repeat(cases.case_of[first : first + _BATCH_ROWS], np.diff(offsets))
        columns = column_of[tokens.ids[offsets[0] : offsets[-1]]]
        kept = (rows >= 0) & (columns >= 0)
        total += tabulated(rows[kept], columns[kept], shape)
    used = np.flatnonzero(total.getnnz(axis=0))
    return Counts(names.gather(used), total[:, used])


def places_in(names: pl.Series, sought: pl.Series) -> Ints:
    """Return where each sought string is among distinct names, or -1."""
    known = names.to_frame("name").with_row_index("place")
    found = sought.to_frame("name").join(known, on="name", how="left", maintain_order="left")
    return found["place"].cast(pl.Int32).fill_null(-1).to_numpy()


def columns_for(counts: Counts, terms: pl.Series) -> Sparse:
    """Return the counts of these terms, with zeros for one that nobody used."""
    places = places_in(counts.names, terms)
    known = np.flatnonzero(places >= 0)
    found = counts.values[:, places[known]]
    return type(found)((found.data, known[found.indices], found.indptr), (found.shape[0], len(terms)))
