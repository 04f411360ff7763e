"""Talk at its true length, for lanes: the cost of a frame follows the pixels, not the utterances."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from chatview.model.arrays import Floats, Ints, offsets_of
from chatview.model.dialogue import UNKNOWN
from chatview.model.selection import Selection
from chatview.query.analysis import Analysis
from chatview.query.scope import Scope
from chatview.query.talk.spurts import laid_apart, overlapped_parts


class _Coverage:
    """Each speaker's intervals, ready to be measured between any edges."""

    def __init__(self, speaker: Ints, start: Ints, end: Ints, speakers: int) -> None:
        self._offsets = offsets_of(np.bincount(speaker, minlength=speakers))
        ordered = (times[np.lexsort((times, speaker))] for times in (start, end))
        self._sides = [(times, offsets_of(times)) for times in ordered]

    def shares(self, speakers: Ints, edges: Ints) -> Floats:
        # The time covered before an edge is the time since every start, less the time since every end.
        before = np.zeros((len(speakers), len(edges)), np.int64)
        for lane, speaker in zip(before, speakers, strict=True):
            low, high = self._offsets[speaker : speaker + 2]
            for sign, (times, sums) in zip((1, -1), self._sides, strict=True):
                passed = np.searchsorted(times[low:high], edges)
                lane += sign * (passed * edges - sums[low + passed])
        return np.asarray(np.minimum(np.diff(before) / np.maximum(np.diff(edges), 1), 1))


@dataclass(frozen=True, eq=False)
class Bars:
    """A row for each speaker and a column for each bin."""

    talk: Floats
    """The share of the bin in which they speak, from 0 to 1."""
    overlap: Floats
    """The share in which they speak and somebody else does too."""


_BUILT: WeakKeyDictionary[Analysis, dict[Selection, tuple[_Coverage, _Coverage]]] = WeakKeyDictionary()
_PICKS_KEPT = 3


def talk_bars(analysis: Analysis, selection: Selection, speakers: Ints, edges: Ints) -> Bars:
    """Measure the talk that matches the picks between neighbouring positions. It needs `has_talk`.

    Talk that began before the first edge is there too. The unknown speaker comes after the named ones.
    """
    built, picks = _BUILT.setdefault(analysis, {}), selection.over(None)
    built[picks] = built.pop(picks) if picks in built else _coverages(analysis, analysis.scope(picks))
    if len(built) > _PICKS_KEPT:
        del built[next(iter(built))]
    return Bars(*(coverage.shares(speakers, edges.astype(np.int64)) for coverage in built[picks]))


def _coverages(analysis: Analysis, scope: Scope) -> tuple[_Coverage, _Coverage]:
    dialogue, count = analysis.dialogue, len(analysis.dialogue.speakers)
    rows = np.flatnonzero(analysis.numbers("_timed"))
    start = dialogue.position[rows] + analysis.numbers("_talk_from")[rows].astype(np.int64)
    end = start + analysis.numbers("_talk_ms")[rows].astype(np.int64)
    speaker = np.where(dialogue.speaker == UNKNOWN, count, dialogue.speaker)[rows]
    shift, picked = laid_apart(dialogue, rows, end), scope.matches[rows]
    item, first, last = overlapped_parts(start + shift, end + shift)
    shown = picked[item]
    item, first, last = item[shown], first[shown], last[shown]
    return (
        _Coverage(speaker[picked], start[picked], end[picked], count + 1),
        _Coverage(speaker[item], first - shift[item], last - shift[item], count + 1),
    )
