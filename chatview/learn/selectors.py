"""Ranks columns by what their presence says about the class. A measure is present when above its mean.

scikit-learn's `chi2` refuses negative values, and its `mutual_info_classif` visits columns one by one.
"""

from collections.abc import Callable

import numpy as np

from chatview.learn.features.counts import Sparse
from chatview.model.arrays import Floats, Ints


def _chi_square(seen: Floats, expected: Floats) -> Floats:
    return np.asarray((seen - expected) ** 2 / expected)


def _information_gain(seen: Floats, expected: Floats) -> Floats:
    return np.asarray(seen * np.log(seen / expected))


SELECTORS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "chi-square": _chi_square,
    "information-gain": _information_gain,
}
"""Each scores the cells of a contingency table, and a column's score is their sum."""


def ranked(selector: str, matrix: Sparse, classes: Ints) -> Ints:
    """Return the columns, best first."""
    members = (classes[:, None] == np.unique(classes)).astype(np.float64)
    present = (matrix > 0).T @ members
    seen = np.stack([present, members.sum(axis=0) - present]) + 1e-9
    expected = seen.sum(axis=2, keepdims=True) * members.mean(axis=0)
    return np.argsort(-SELECTORS[selector](seen, expected).sum(axis=(0, 2)), kind="stable")
