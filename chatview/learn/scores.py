"""How good out-of-fold predictions are, and how sure that is. The group is the unit of chance throughout."""

from dataclasses import dataclass

import numpy as np

from chatview.learn.features.counts import tabulated
from chatview.model.arrays import Floats, Ints

LEVEL = 0.05
_RESAMPLES = 1000
_Z = 1.96


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Scores:
    accuracy: Estimate
    balanced_accuracy: Estimate
    baseline_accuracy: float
    """Of always guessing the commonest class."""
    baseline_balanced_accuracy: float
    accuracy_p_value: float
    balanced_p_value: float
    confusion: Ints
    """By true class and predicted class. A case that got no label counts as missed, and is in no cell."""


def _weights(truth: Ints, balanced: bool) -> Floats:
    weights = 1 / np.bincount(truth)[truth] if balanced else np.ones(len(truth))
    return np.asarray(weights / weights.sum())


def mean_of(values: Floats, truth: Ints, group: Ints, *, balanced: bool) -> Estimate:
    """Return the mean over cases, or over classes if `balanced`, with a bootstrap over whole groups."""
    from scipy.sparse import csr_matrix

    stratum = np.unique(truth, return_inverse=True)[1] if balanced else np.zeros_like(truth)
    group = np.unique(group, return_inverse=True)[1]
    sums, sizes = (csr_matrix((each, (stratum, group))) for each in (values, np.ones(len(values))))
    random, count, means = np.random.default_rng(0), int(group.max()) + 1, []
    for _ in range(_RESAMPLES):
        drawn = np.bincount(random.integers(count, size=count), minlength=count)
        size = sizes @ drawn
        means.append(np.mean((sums @ drawn)[size > 0] / size[size > 0]))
    value = round(float(values @ _weights(truth, balanced)), 12)
    low, high = np.quantile(means, [LEVEL / 2, 1 - LEVEL / 2]).tolist()
    return Estimate(value, min(low, value), max(high, value))


def accuracy_of(truth: Ints, predicted: Ints, group: Ints, *, balanced: bool) -> Estimate:
    """The interval is never narrower than Wilson's, since a bootstrap is certain when every case is right."""
    found = mean_of((truth == predicted).astype(float), truth, group, balanced=balanced)
    share, slack = found.value, _Z**2 * float(np.square(_weights(truth, balanced)).sum())
    centre = (share + slack / 2) / (1 + slack)
    reach = float(np.sqrt(slack * share * (1 - share) + slack**2 / 4)) / (1 + slack)
    return Estimate(
        share, max(0.0, min(found.low, centre - reach)), min(1.0, max(found.high, centre + reach))
    )


def p_value(truth: Ints, predicted: Ints, group: Ints, *, balanced: bool) -> float:
    """Test, one-sidedly, that the score is above its baseline: a t-test on the gains summed by group.

    The variance is at least what guessing would give, with a group of one class as a single guess. It is
    then doubled: each of two cases helps to predict the other, so a chance likeness counts twice.
    """
    from scipy.stats import t

    group = np.unique(group, return_inverse=True)[1]
    weights, count = _weights(truth, balanced), int(group.max()) + 1
    if balanced:
        chance = np.bincount(predicted + 1, weights, truth.max() + 2)[truth + 1].clip(0, 1)
        gains, noise = (truth == predicted) - chance, np.sqrt(chance * (1 - chance))
    else:
        gains = (truth == predicted).astype(float) - (truth == np.bincount(truth).argmax())
        noise = np.abs(gains)
    gain = float(gains @ weights)
    if gain <= 1e-12 or count < 2:
        return 1.0
    seen = np.square(np.bincount(group, weights * (gains - gain))).sum() * count / (count - 1)
    is_pure = tabulated(group, truth, (count, truth.max() + 1)).getnnz(axis=1) == 1
    together, apart = np.bincount(group, weights * noise) ** 2, np.bincount(group, (weights * noise) ** 2)
    variance = 2 * max(seen, np.where(is_pure, together, apart).sum())
    return float(t.sf(gain / np.sqrt(variance), count - 1))


def scores_of(truth: Ints, predicted: Ints, group: Ints) -> Scores:
    sizes = np.bincount(truth)
    count = max(len(sizes), int(predicted.max()) + 1)
    return Scores(
        accuracy_of(truth, predicted, group, balanced=False),
        accuracy_of(truth, predicted, group, balanced=True),
        round(float(sizes.max() / len(truth)), 12),
        1 / int(np.count_nonzero(sizes)),
        p_value(truth, predicted, group, balanced=False),
        p_value(truth, predicted, group, balanced=True),
        tabulated(truth, predicted + 1, (count, count + 1)).toarray()[:, 1:].astype(np.int64),
    )
