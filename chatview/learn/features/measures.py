"""Feature groups that are measured on each case and fit nothing, so that no fold can leak into another."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from chatview.learn.cases import Cases
from chatview.model.arrays import Floats


@dataclass(frozen=True)
class FeatureOptions:
    """Plain values, which a model file keeps."""

    categories: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The user's word categories, in place of ours. A final `*` in an entry stands for any ending."""


@dataclass(frozen=True, eq=False)
class Measures:
    names: tuple[str, ...]
    """Readable, and the same for every dialogue under the same options."""
    values: Floats
    """A row for each case and a column for each name. NaN is unknown."""


Measurer: TypeAlias = Callable[[Cases, FeatureOptions], Measures]
"""Each such group's module has one, called `measure`. Examples are found by making each utterance a case."""
