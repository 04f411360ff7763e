"""Sums over any range of rows, for every group at once, without visiting the rows."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from chatview.model.arrays import Floats, Ints

_SCAN_RATIO = 16
"""A binary search costs about as much as counting this many items."""


class GroupIndex:
    """Items sorted by group and then by row, so that a group's items in a range of rows are one slice."""

    def __init__(
        self, rows: Ints, groups: Ints, group_count: int, row_count: int, columns: Mapping[str, pl.Series]
    ) -> None:
        """Index items given in row order. `columns` are the per-utterance values that can be summed."""
        self._by_row = rows, groups
        self._columns = columns
        self._stride = row_count + 1
        self._keys = np.sort(groups.astype(np.int64) * self._stride + rows)
        self._running: dict[str, Floats] = {}
        self.group_count = group_count
        self.rows: Ints = (self._keys % self._stride).astype(np.int32)

    def cuts(self, groups: Ints, row_edges: Ints) -> Ints:
        """Return, for each group and edge, the place in `rows` of its first item at or after the edge."""
        return np.searchsorted(self._keys, groups.astype(np.int64)[:, None] * self._stride + row_edges)

    def sums(self, cuts: Ints, column: str) -> Floats:
        """Sum a column between neighbouring cuts. Nulls add nothing."""
        if column not in self._running:
            values = self._columns[column].cast(pl.Float64).fill_null(0).to_numpy()
            self._running[column] = np.concatenate([[0], np.cumsum(values[self.rows])])
        return np.diff(self._running[column][cuts])

    def counts(self, low: int, high: int) -> Ints:
        """Count every group's items in rows `low` up to `high`."""
        rows, groups = self._by_row
        first, last = np.searchsorted(rows, np.array([low, high], rows.dtype))
        if last - first < _SCAN_RATIO * self.group_count:
            return np.bincount(groups[first:last], minlength=self.group_count)
        return np.diff(self.cuts(np.arange(self.group_count), np.array([low, high])))[:, 0]
