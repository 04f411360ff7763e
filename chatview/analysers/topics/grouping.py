"""Groups segments into topics that nest: each topic lies within one topic of the level above.

The default level is grouped first. Coarser levels join its topics, and finer ones split them.
"""

from dataclasses import dataclass

import numpy as np

from chatview.analysers.topics.clustering import cluster, without_twins
from chatview.analysers.topics.levels import DEFAULT_LEVEL, DETAIL, LEVELS, usual_count
from chatview.analysers.topics.vectors import Sparse, rarity, summed, unit_length, with_values
from chatview.model.arrays import Bools, Ints

_MOST_TOPICS = 36
_ALIKE = 0.35
"""Segments with a cosine above this share a topic, however many topics there is room for."""


@dataclass(frozen=True, eq=False)
class Level:
    opens: Bools
    """Whether each place opens a segment."""
    topic: Ints
    """Each place's topic, numbered by size."""
    colour: Ints
    """Each topic's colour. When a topic splits, its largest part keeps it."""


def group_levels(counts: Sparse, cut_from: Ints) -> list[Level]:
    """Return every level, given the coarsest level that cuts each gap."""
    if not len(cut_from):
        return [Level(np.zeros(0, bool), cut_from, cut_from)] * LEVELS
    topics = {DEFAULT_LEVEL: _default_topics(counts, cut_from <= DEFAULT_LEVEL)}
    usual = int(topics[DEFAULT_LEVEL].max()) + 1
    for level in reversed(range(DEFAULT_LEVEL)):
        finer = topics[level + 1]
        topics[level] = cluster(_profiles(counts, finer), round(usual * DETAIL[level]))[finer]
    for level in range(DEFAULT_LEVEL + 1, LEVELS):
        topics[level] = _split(counts, cut_from <= level, topics[level - 1], round(usual * DETAIL[level]))

    levels: list[Level] = []
    for level in range(LEVELS):
        topic = np.argsort(np.argsort(-np.bincount(topics[level]), kind="stable"))[topics[level]]
        opens = (cut_from <= level) | (np.diff(topic, prepend=-1) != 0)
        colour = _colours(topic, levels[-1]) if levels else np.arange(topic.max() + 1)
        levels.append(Level(opens, topic.astype(np.int32), colour))
    return levels


def _profiles(counts: Sparse, group: Ints) -> Sparse:
    """Return each group's tf-idf vector."""
    totals = summed(counts, group, int(group.max()) + 1)
    return unit_length(with_values(totals, (1 + np.log(totals.data)) * rarity(totals)[totals.indices]))


def _default_topics(counts: Sparse, opens: Bools) -> Ints:
    """Cluster the segments. Those with no content words share a topic of their own."""
    segment = np.cumsum(opens) - 1
    vectors = _profiles(counts, segment)
    worded = np.flatnonzero(np.diff(vectors.indptr))
    most = max(float(usual_count(np.array(len(opens)))), 1.7 * np.sqrt(len(worded)))
    found = cluster(vectors[worded], min(round(most), _MOST_TOPICS), _ALIKE)
    found = without_twins(vectors[worded], found)
    topic = np.full(vectors.shape[0], found.max(initial=-1) + 1)
    topic[worded] = found
    return topic.take(segment)


def _split(counts: Sparse, opens: Bools, parents: Ints, total: int) -> Ints:
    """Split topics into about `total`, the larger ones into more parts."""
    segment = np.cumsum(opens) - 1
    vectors = _profiles(counts, segment)
    parent = parents[opens]
    worded = np.diff(vectors.indptr) > 0
    sizes, room = np.bincount(parents), np.bincount(parent, weights=worded)
    parts = np.ones(len(sizes), np.int64)
    for _ in range(total - len(sizes)):
        parts[np.argmax(sizes / parts * (parts < room))] += 1
    topic = np.empty(len(parent), np.int64)
    first = 0
    for number, most in enumerate(parts):
        members = np.flatnonzero((parent == number) & worded)
        found = cluster(vectors[members], int(most), _ALIKE)
        part_sizes = np.bincount(found, minlength=1)
        topic[parent == number] = first + part_sizes.argmax()
        topic[members] = first + found
        first += len(part_sizes)
    return topic.take(segment)


def _colours(topic: Ints, above: Level) -> Ints:
    colour = np.empty(topic.max() + 1, np.int64)
    colour[topic] = above.colour[above.topic]
    new = np.ones(len(colour), bool)
    new[np.unique(colour, return_index=True)[1]] = False
    colour[new] = np.arange(len(above.colour), len(colour))
    return colour
