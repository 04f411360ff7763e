"""Calendar dates in any spelling. The order of day, month and year is settled once for a whole file."""

import re
from datetime import date, timedelta

import polars as pl

from chatview.readers.errors import DATE_ORDERS, DateOrderError
from chatview.readers.source import Source

NUMERIC_DATE = r"\d{1,4} ?[./\-年년] ?\d{1,2} ?[./\-月월] ?\d{1,4}[日일]?"
_NAME = r"\p{L}{3,10}\.?"
DATE = (
    rf"{NUMERIC_DATE}|\d{{1,4}}(?:st|nd|rd|th|er|\.)?[ /-]?(?:de |of )?{_NAME}[ /,-]*(?:de )?\d{{2,4}}"
    rf"|{_NAME}[ /-]\d{{1,2}}(?:st|nd|rd|th)?[ /,-]+\d{{2,4}}"
)
# How months begin in English, German, French, Spanish, Portuguese, Italian, Dutch and the Nordic languages.
_MONTHS = (
    "jan|jän|ene|gen", "feb|fév|fev", "mar|mär|mrz|maa|mrt", "apr|avr|abr", "may|mai|mag|mei|maj",
    "jun|juin|giu", "jul|juil|lug", "aug|aoû|aou|ago", "sep|set", "oct|okt|out|ott", "nov",
    "dec|dez|déc|dic|des",
)  # fmt: skip
_BUDDHIST_ERA = 543
_PERSIAN_YEARS = range(1370, 1440)


def read_dates(
    source: Source, written: pl.Series, *, oldest_first: bool = True, recent: bool = False
) -> pl.Series:
    """Return a Date for each text in file order, or null, and note on the source how they were read.

    An impossible date rules an order out; then the user's setting decides; then the order in which time
    keeps moving one way. If several are left and they disagree, this raises DateOrderError.

    A two-digit year from 50 up is of the last century. It is Buddhist in a file with Thai text, and where
    every year is such although the format is too `recent` for that century.
    """
    distinct = written.drop_nulls().unique(maintain_order=True).to_list()
    buddhist = bool(re.search("[ก-๛]{3}", source.head))
    buddhist |= recent and all(re.search(r"\D[5-9][0-9]$", text) for text in distinct)
    readings = {order: [_date(text, order, buddhist) for text in distinct] for order in DATE_ORDERS}
    fewest = min(dates.count(None) for dates in readings.values())
    readings = {order: dates for order, dates in readings.items() if dates.count(None) == fewest}
    order = next(iter(readings))
    if source.settings.date_order in readings:
        order = source.settings.date_order
    elif any(dates != readings[order] for dates in readings.values()):
        order = _settle(source, distinct, readings, oldest_first)
    if fewest < len(distinct):
        first = next(text for text, day in zip(distinct, readings[order], strict=True) if day)
        stated = "ymd" if re.match(r"\d{4}", first) else order
        source.dates = "written, with month names" if _month(first) else DATE_ORDERS[stated]
    return written.replace_strict(distinct, pl.Series(readings[order], dtype=pl.Date), default=None).cast(
        pl.Date
    )


def _settle(
    source: Source, distinct: list[str], readings: dict[str, list[date | None]], oldest_first: bool
) -> str:
    days = {order: pl.Series(dates).drop_nulls().cast(pl.Int32) for order, dates in readings.items()}
    steps = {order: numbers.diff().drop_nulls() for order, numbers in days.items()}
    # Two-digit years rarely come first: consider it only where it makes for a shorter history.
    travel = {order: step.abs().sum() for order, step in steps.items()}
    if "ymd" in steps and any(travel[order] <= travel["ymd"] for order in steps if order != "ymd"):
        del steps["ymd"]
    disorder = {
        order: (step < 0).sum() if oldest_first else min((step < 0).sum(), (step > 0).sum())
        for order, step in steps.items()
    }
    least = min(disorder.values())
    is_sorted = least <= len(distinct) // 20
    orders = [order for order in steps if disorder[order] == least or not is_sorted]
    if orders == ["dmy", "mdy"] and all(re.match(r"\d+\.", text) for text in distinct):
        return "dmy"  # No country writes month.day.year.
    for text, *dates in zip(distinct, *(readings[order] for order in orders), strict=True):
        if len(set(dates)) > 1:
            raise DateOrderError(source.name, tuple(orders), text)
    return orders[0]


def _month(text: str) -> int | None:
    for word in re.findall(r"[^\W\d]{3,}", text.lower()):
        for number, beginnings in enumerate(_MONTHS, 1):
            if re.match(beginnings, word):
                return number
    return None


def _date(text: str, order: str, buddhist: bool) -> date | None:
    parts = re.findall(r"\d+", text)
    if len(parts) == 2 and (named := _month(text)):
        parts, order = [parts[0], str(named), parts[1]], "dmy"
    if len(parts) != 3:
        return None
    fields = dict(zip("ymd" if len(parts[0]) == 4 else order, parts, strict=True))
    if len(fields["y"]) not in (2, 4) or len(fields["d"]) > 2:
        return None
    year = int(fields["y"])
    if year < 100:
        year += 2000 if year < 50 else 2500 if buddhist else 1900
    try:
        if year in _PERSIAN_YEARS:
            return _from_persian(year, int(fields["m"]), int(fields["d"]))
        return date(year - _BUDDHIST_ERA if 2500 < year < 2700 else year, int(fields["m"]), int(fields["d"]))
    except (ValueError, OverflowError):
        return None


def _from_persian(year: int, month: int, day: int) -> date:
    """Convert from the Solar Hijri calendar: six months of 31 days, then 30, and 8 leap years in 33."""
    if not (1 <= month <= 12 and 1 <= day <= (31 if month <= 6 else 30)):
        raise ValueError("no such day")

    def days_before(year: int) -> int:
        return 365 * year + (8 * year + 21) // 33

    into_year = 30 * (month - 1) + min(month - 1, 6) + day - 1
    return date(2021, 3, 21) + timedelta(days_before(year) - days_before(1400) + into_year)
