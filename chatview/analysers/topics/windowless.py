"""Ranks gaps by the windowless method of ChAT, section 2.2: join the closest neighbours until one is left.

The paper names no distance. This one is Ward's, on tf-idf vectors: it grows with the size of both sides, so
that a stray remark joins a neighbour early instead of ending up as a segment.
"""

import numpy as np

from chatview.analysers.topics.sequence import Sequence
from chatview.analysers.topics.vectors import Sparse, rarity, squared_lengths, summed, with_values
from chatview.model.arrays import Bools, Floats, Ints

_BASE_MASS = 0.3
"""What an utterance weighs before its content words, which weigh 1 each."""
_SIZE_POWER = 0.25
_STEPS_PER_DOUBLING = 32


def rank_gaps(counts: Sparse, sequence: Sequence) -> Floats:
    """Return the strength of each gap. The strongest few of a conversation are a cut through its hierarchy.

    Zero means no sign of a boundary. Each round joins every pair that is closer than both pairs beside it,
    about a third of all pairs, so the work is close to linear.
    """
    strength = np.zeros(len(sequence.rows))
    vectors = with_values(counts, np.sqrt(rarity(counts))[counts.indices])
    mass = np.diff(counts.indptr) + _BASE_MASS
    starts = np.arange(len(mass))
    inner = np.zeros(len(mass))
    while not sequence.opens[starts].all():
        cost = _distances(vectors, mass) * (1 + np.log1p(sequence.silence[starts]))
        joins = _closest(cost, starts, sequence.opens[starts])
        right = np.flatnonzero(joins)
        # A join can cost less than one inside it. It must still outrank that one, for levels to nest.
        below = np.maximum(inner[right - 1], inner[right]) * (1 + 1e-9)
        strength[starts[right]] = inner[right - 1] = np.maximum(cost[right], below)
        mass[right - 1] += mass[right]
        vectors = summed(vectors, np.cumsum(~joins) - 1, len(starts) - len(right))
        starts, mass, inner = starts[~joins], mass[~joins], inner[~joins]
    return strength


def _distances(vectors: Sparse, mass: Floats) -> Floats:
    """Return the cost of joining each stretch to the one before it."""
    squares = squared_lengths(vectors) / mass**2
    shared = vectors[:-1].multiply(vectors[1:]).sum(axis=1) / (mass[:-1] * mass[1:])
    both = squares[:-1] + squares[1:]
    apart = both - 2 * shared
    apart[apart < 1e-5 * both] = 0  # Rounding errors between equal texts.
    size = mass[:-1] * mass[1:] / (mass[:-1] + mass[1:])
    return np.concatenate([[0], apart * size ** (1 + _SIZE_POWER)])


def _closest(cost: Floats, starts: Ints, barred: Bools) -> Bools:
    """Return the gaps that cost less than both their neighbours.

    Near ties are settled by a scrambled place number, or a run of equal costs would join one pair a round.
    """
    scrambled = (starts * (np.sqrt(5) - 1) / 2) % 1
    key = np.floor(np.log2(cost + 1e-12) * _STEPS_PER_DOUBLING) + scrambled
    key[barred] = np.inf
    padded = np.pad(key, 1, constant_values=np.inf)
    return np.asarray((key < padded[:-2]) & (key <= padded[2:]))
