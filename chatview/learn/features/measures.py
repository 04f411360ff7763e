"""Feature groups that are measured on each case and fit nothing, so that no fold can leak into another.

Each has `measure(cases, options) -> Measures`. Examples are found by making each utterance a case.
"""

from dataclasses import dataclass, field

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
