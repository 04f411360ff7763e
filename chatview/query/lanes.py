"""What the rows and lanes of the timeline show. Each query costs little enough to run on every frame."""

from dataclasses import dataclass

import numpy as np

from chatview.model.arrays import Bools, Ints
from chatview.model.axis import Interval
from chatview.model.selection import PickKind, Selection
from chatview.query.analysis import Analysis
from chatview.query.scope import Tally

EVERYONE = np.zeros(1, np.int64)
"""The one group that there is when utterances are not grouped."""


def bin_edges(interval: Interval, bins: int) -> Ints:
    """Cut an interval into equal bins, at least one and none shorter than one unit."""
    bins = max(1, min(bins, interval.length))
    return interval.start - (-interval.length * np.arange(bins + 1, dtype=np.int64) // bins)


def largest(counts: Ints, among: Ints, limit: int) -> Ints:
    """Return the first `limit` of these groups by count, then by number, without sorting them all."""
    keys = among - counts[among].astype(np.int64) * len(counts)
    if limit < len(keys):
        keys = np.partition(keys, limit)[:limit]
    return np.sort(keys) % max(1, len(counts))


def first_uses(analysis: Analysis, kind: PickKind) -> Ints:
    """Return the first utterance of each group in the whole dialogue."""
    index = analysis.scope(Selection()).index(kind)
    return index.rows.take(index.cuts(np.arange(index.group_count), np.zeros(1, np.int64))[:, 0], mode="clip")


@dataclass(frozen=True, eq=False)
class Lanes:
    """Some groups' figures in bins: of all their utterances, and of those that match the picks."""

    edges: Ints
    whole: Tally
    matching: Tally

    @property
    def filtered(self) -> bool:
        return self.whole is not self.matching


def lanes(analysis: Analysis, picks: Selection, kind: PickKind | None, groups: Ints, edges: Ints) -> Lanes:
    whole = analysis.scope(Selection()).tally(kind, groups, edges)
    return Lanes(edges, whole, analysis.scope(picks).tally(kind, groups, edges) if picks.has_picks else whole)


def covered(starts: Ints, ends: Ints, edges: Ints) -> Bools:
    """Return whether any span reaches into each bin. Starts and ends are each sorted."""
    return np.searchsorted(starts, edges[1:]) > np.searchsorted(ends, edges[:-1], "right")


def nearest_utterance(
    analysis: Analysis, picks: Selection, kind: PickKind | None, group: int, interval: Interval, position: int
) -> int | None:
    """Return the group's matching utterance, inside the interval, that starts closest to a position."""
    edges = np.array([interval.start, min(max(position, interval.start), interval.end), interval.end])
    tally = analysis.scope(picks).tally(kind, np.array([group]), edges)
    first, middle, last = tally.cuts[0]
    near = tally.index.rows[max(first, middle - 1) : min(last, middle + 1)]
    if not len(near):
        return None
    return int(near[np.argmin(np.abs(analysis.dialogue.position[near] - position))])
