"""From the cells of a target column to classes."""

import re
import unicodedata
from collections import Counter

import numpy as np

from chatview.errors import ReadError
from chatview.model.arrays import Floats, Ints
from chatview.model.dialogue import UNKNOWN

UNKNOWN_MARKS = ("na", "n/a", "#n/a", "nan", "null", "?", "-")
MOST_CODES = 5
"""A column with no more distinct numbers than this holds codes for classes, not amounts."""
MOST_CLASSES = 100
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,2})?%?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?(?:0|[1-9]\d{0,2}(?:,\d{3})*)(?:\.\d+)?")


def folded(cell: str) -> str:
    """Return a cell as it is compared: in one letter case, with no stray or invisible spaces."""
    plain = re.sub("[\ufeff\u200b\u200e\u200f]", "", unicodedata.normalize("NFC", cell))
    return " ".join(plain.casefold().split())


def classes_of(
    target: str, cells: list[str], case: Ints, cases: int
) -> tuple[tuple[str, ...], Ints, tuple[float, ...]]:
    """Return the classes, each case's class and, for amounts, the cuts. Conflicting cells give UNKNOWN."""
    numbers = _numbers(target, cells)
    distinct, value = np.unique(list(map(folded, cells)) if numbers is None else numbers, return_inverse=True)
    class_of = np.full(cases, UNKNOWN)
    class_of[case] = value
    class_of[case[class_of[case] != value]] = UNKNOWN
    known = class_of != UNKNOWN
    if numbers is not None and len(distinct) > MOST_CODES and known.any():
        amounts = distinct[class_of[known]]
        cuts = _quartiles(amounts)
        class_of[known] = np.searchsorted(cuts, amounts)
        return ("low", "middle", "high"), class_of, cuts
    if len(distinct) > MOST_CLASSES:
        raise ReadError(
            f"The column {target} has {len(distinct):,} different labels, and the limit is {MOST_CLASSES}.",
            "Check that it is the right column, or merge some of its labels.",
        )
    if numbers is not None:
        return tuple(f"{number:.15g}" for number in distinct), class_of, ()
    commonest = {folded(cell): cell for cell, _ in reversed(Counter(cells).most_common())}
    return tuple(commonest[each] for each in distinct), class_of, ()


def _numbers(target: str, cells: list[str]) -> list[float] | None:
    numeric = [cell for cell in cells if _NUMBER.fullmatch(cell) or _THOUSANDS.fullmatch(cell)]
    if len(numeric) == len(cells):
        comma = "" if all(_THOUSANDS.fullmatch(cell) for cell in cells if "," in cell) else "."
        if not any(comma and cell.count(",") + cell.count(".") > 1 for cell in cells):
            return [float(cell.rstrip("%").replace(",", comma)) for cell in cells]
    if len(set(numeric)) > MOST_CODES and len(numeric) > 0.8 * len(cells):
        raise ReadError(
            f"The column {target} is mostly numbers, but some cells are words or are written another way.",
            "Make those plain numbers, or empty them.",
        )
    return None


def _quartiles(amounts: Floats) -> tuple[float, float]:
    """If over a quarter share the highest value, the cut falls below it, so that `high` is not empty."""
    low, high = np.quantile(amounts, [0.25, 0.75])
    below_top = amounts[amounts < amounts.max()].max(initial=amounts.min())
    return float(min(low, below_top)), float(high if high < amounts.max() else below_top)
