"""Clusters unit-length sparse rows by cosine, in time linear in their number."""

import numpy as np

from chatview.analysers.topics.vectors import Sparse, summed, unit_length
from chatview.model.arrays import Ints

_SEEDS_PER_CLUSTER = 40
_REFINEMENTS = 4
_TWINS = 0.5


def cluster(vectors: Sparse, most: int, alike: float = 1.0) -> Ints:
    """Number the rows' clusters from 0: `most` of them, or fewer where some have a cosine above `alike`.

    Ward's method clusters a few rows outright. Of many it clusters an even spread, and k-means does the rest.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    count = vectors.shape[0]
    if count < 2 or most < 2:
        return np.zeros(count, np.int64)
    seeds = np.linspace(0, count - 1, min(count, max(200, most * _SEEDS_PER_CLUSTER))).round().astype(int)
    chosen = vectors[seeds]
    cosines = squareform((chosen @ chosen.T).toarray(), checks=False)
    apart = np.maximum(1 - cosines, 0)
    tree = linkage(np.sqrt(apart), "ward")
    # Ward's heights grow with size, so the joins that likeness calls for are counted by mean cosine.
    joins = max(len(seeds) - most, int((linkage(apart, "average")[:, 2] < 1 - alike).sum()))
    # Cutting by order of joining, not by height, gives the number asked for even when heights tie.
    tree[:, 2] = np.arange(1, len(tree) + 1)
    found: Ints = fcluster(tree, joins, "distance") - 1
    if len(seeds) < count:
        for _ in range(_REFINEMENTS):
            centres = unit_length(summed(chosen, found, int(found.max()) + 1))
            chosen, found = vectors, (vectors @ centres.T.toarray()).argmax(axis=1)
    return np.unique(found, return_inverse=True)[1]


def without_twins(vectors: Sparse, found: Ints) -> Ints:
    """Join clusters that differ from the average row in the same way, as when too many were asked for."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    sizes = np.bincount(found)
    if len(sizes) < 3:
        return found
    sums = summed(vectors, found, len(sizes))
    centring = np.diag(1 / sizes) - 1 / len(found)
    products = centring @ (sums @ sums.T).toarray() @ centring.T
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-9))
    apart = np.maximum(1 - products / np.outer(lengths, lengths), 0)
    tree = linkage(squareform(apart, checks=False), "average")
    return np.asarray(fcluster(tree, 1 - _TWINS, "distance")[found] - 1)
