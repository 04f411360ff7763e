"""Searches and word lists with a lane of their own. They count utterances, however often one has a word."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import numpy as np
import polars as pl

from chatview.errors import ReadError
from chatview.model.arrays import Floats, Ints
from chatview.model.axis import AxisKind
from chatview.model.dialogue import Dialogue
from chatview.model.selection import Selection
from chatview.query.analysis import Analysis
from chatview.query.criteria import Criteria
from chatview.query.lanes import bin_edges
from chatview.query.search import check_search, search_hits
from chatview.query.search_syntax import any_of

_LARGEST_LIST_BYTES = 1_000_000


def word_list_search(words: str) -> str:
    """Return the search for a list with commas or line breaks between entries. "# " starts a comment."""
    lines = [line for line in words.splitlines() if not re.match(r"\s*#(\s|$)", line)]
    return any_of(entry for line in lines for entry in re.split("[,;\t，、،]", line))


def read_word_list(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_LIST_BYTES + 1)
        if len(data) > _LARGEST_LIST_BYTES:
            raise ReadError(f"{path.name} is too long for a word list.", "Keep it under 1 MB.")
        words = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except OSError as error:
        raise ReadError(f"{path.name} cannot be read: {error.strerror}.", "Choose another file.") from None
    except UnicodeError:
        words = "\0"
    if "\0" in words:
        raise ReadError(f"{path.name} is not Unicode text.", "Save it as UTF-8, one entry to a line.")
    return words


def hit_rows(dialogue: Dialogue, search: str) -> Ints:
    return np.flatnonzero(search_hits(dialogue, search))


def selected_hits(analysis: Analysis, selection: Selection, hits: Ints) -> Ints:
    """Return the hits that a selection holds."""
    first, last = np.searchsorted(hits, analysis.dialogue.row_range(selection.interval))
    return hits[first:last][analysis.scope(selection).matches[hits[first:last]]]


@dataclass(frozen=True, eq=False)
class PinnedBins:
    counts: Ints
    """Hits, with a row for each search and a column for each bin."""
    utterances: Ints
    """All that the picks hold in each bin."""

    @property
    def rates(self) -> Floats:
        """The share of utterances that are hits; NaN where nobody speaks."""
        return self.counts / np.where(self.utterances > 0, self.utterances, np.nan)


class PinnedLanes:
    """Some searches' hits under one set of picks, indexed once so that any interval is cheap."""

    def __init__(self, analysis: Analysis, picks: Selection, hits: Sequence[Ints]) -> None:
        self._position = analysis.dialogue.position
        self._all = analysis.rows(picks.over(None))
        self.hits = [selected_hits(analysis, picks.over(None), rows) for rows in hits]

    def bins(self, edges: Ints) -> PinnedBins:
        cuts = np.searchsorted(self._position, edges.astype(np.int64))
        counts = np.array([np.diff(np.searchsorted(rows, cuts)) for rows in self.hits], np.int64)
        return PinnedBins(
            counts.reshape(len(self.hits), len(cuts) - 1), np.diff(np.searchsorted(self._all, cuts))
        )

    def nearest(self, lane: int, start: int, end: int, position: int) -> int | None:
        """Return a lane's hit, from `start` up to `end`, that lies closest to a position."""
        places = np.array([start, min(max(position, start), end), end], np.int64)
        first, middle, last = np.searchsorted(self.hits[lane], np.searchsorted(self._position, places))
        near = self.hits[lane][max(first, middle - 1) : min(last, middle + 1)]
        return int(near[np.argmin(np.abs(self._position[near] - position))]) if len(near) else None


def pinned_table(
    analysis: Analysis,
    searches: Mapping[str, str | Sequence[str]],
    bins: int = 1,
    **criteria: Unpack[Criteria],
) -> pl.DataFrame:
    """Return a row for each named search or word list in each of some equal bins of the selection.

    `first` is the id of the bin's first hit, and `rate` is `hits` over `utterances`.
    """
    dialogue, selection = analysis.dialogue, analysis.select(**criteria)
    texts = [search if isinstance(search, str) else any_of(search) or '""' for search in searches.values()]
    for text in texts:
        check_search(dialogue, text)
    edges = bin_edges(selection.interval or dialogue.extent, bins)
    lanes = PinnedLanes(analysis, selection, [hit_rows(dialogue, text) for text in texts])
    return _table(dialogue, list(searches), lanes, edges)


def _table(dialogue: Dialogue, names: Sequence[str], lanes: PinnedLanes, edges: Ints) -> pl.DataFrame:
    found, count = lanes.bins(edges), len(edges) - 1
    cuts = np.searchsorted(dialogue.position, edges[:-1])
    firsts = [np.append(rows, -1)[np.searchsorted(rows, cuts)] for rows in lanes.hits]
    return pl.DataFrame(
        {
            "name": pl.Series([name for name in names for _ in range(count)], dtype=pl.String),
            "bin": np.tile(np.arange(count), len(names)),
            "start": _places(dialogue, np.tile(edges[:-1], len(names))),
            "end": _places(dialogue, np.tile(edges[1:], len(names))),
            "hits": found.counts.ravel(),
            "utterances": np.tile(found.utterances, len(names)),
            "rate": pl.Series(found.rates.ravel()).fill_nan(None),
            "first": np.array(firsts, np.int64).ravel(),
        }
    ).with_columns(first=pl.when(pl.col("hits") > 0).then("first"))


def _places(dialogue: Dialogue, positions: Ints) -> pl.Series:
    """Return positions as times on a clock, seconds along the recordings, or utterance numbers."""
    axis = dialogue.axis
    if axis.kind is AxisKind.CLOCK:
        return pl.Series([axis.to_datetime(position) for position in positions.tolist()])
    return pl.Series(positions / 1000 if axis.kind is AxisKind.ELAPSED else positions)
