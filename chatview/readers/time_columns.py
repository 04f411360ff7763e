"""A table's times. What a column holds is settled once, from all of its values."""

import re
from collections.abc import Mapping

import polars as pl

from chatview.errors import ReadError
from chatview.readers.source import Source
from chatview.readers.times import DAY_MS, elapsed, past_midnights, read_stamps, read_times_of_day

_MISSING = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "null", "NULL", "None", "-", "?"]
_EPOCH_UNITS = (
    (1e17, 1e-6, "nanoseconds"),
    (1e14, 1e-3, "microseconds"),
    (1e11, 1, "milliseconds"),
    (1e8, 1e3, "seconds"),
)
_SERIAL_1970 = 25_569
_YEAR_9000_MS = 2.2e14


def read_time_columns(
    source: Source, values: Mapping[str, pl.Series], *, in_seconds: bool = False
) -> dict[str, pl.Series]:
    """Return `start` and `end` from whichever of `date`, `start`, `end` and `duration` a table has.

    `in_seconds` says that plain numbers are known to be seconds.
    """
    written = {
        field: column
        for field in ("date", "start", "end", "duration")
        if field in values and (column := values[field].replace(_MISSING, None)).count()
    }
    if "start" not in written and "date" in written:
        written["start"] = written.pop("date")
    if "start" not in written:
        return {}
    ends = [written[field] for field in ("start", "end") if field in written]
    both = pl.concat(ends) if len(ends) > 1 else ends[0]
    is_dated = "date" in written and _mostly(
        ends[0], r"^\D*\d{1,2}[:.h]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?(?:$|[^\d./])"
    )
    if is_dated and _mostly(written["date"], r"\d\D+\d.*\d|\d{8}|\p{L}.*\d{4}"):
        days = written["date"].forward_fill().str.replace(r"[ T]0?0:00(?::00)?$", "")
        days = days.str.replace(r"^(\d{4})(\d\d)(\d\d)$", "$1-$2-$3")
        both = (pl.concat([days] * len(ends)) + " " + both).alias(both.name)
    times = _read_values(source, both, len(ends) == 2 and not in_seconds)
    start, end = times.head(len(ends[0])), times.slice(len(ends[0]))
    _account(source, ends[0], start)
    if start.dtype == pl.Duration and _mostly(ends[0], ":.*[:mM]") and _passes_midnight(start):
        start, end = (_unwound(column) for column in (start, end))
        is_dated = True
    if "end" in written:
        _account(source, written["end"], end, is_needed=False)
        if is_dated:  # A turn that ends before it starts ran past midnight.
            end = end + ((end < start).cast(pl.Int64) * DAY_MS).cast(pl.Duration("ms"))
        return {"start": start, "end": end}
    if "duration" in written and _mostly(written["duration"], ":"):
        return {"start": start, "end": start + pl.select(elapsed(pl.lit(written["duration"]))).to_series()}
    if "duration" in written:
        length = _numbers(written["duration"]) * (1 if _is_in_ms(written["duration"]) else 1000)
        return {"start": start, "end": start + _whole(length).cast(pl.Duration("ms"))}
    return {"start": start}


def _passes_midnight(start: pl.Series) -> bool:
    """Times of day that only ever step back from the evening to the morning."""
    ms = start.dt.total_milliseconds().drop_nulls()
    steps = ms.diff()
    backs = steps.filter(steps < 0)
    return len(backs) > 0 and (backs < -DAY_MS // 2).all() and (ms < DAY_MS).all()


def _unwound(times: pl.Series) -> pl.Series:
    ms = past_midnights(pl.first().dt.total_milliseconds(), slack_ms=DAY_MS // 2)
    return times.to_frame().select(ms.cast(pl.Duration("ms"))).to_series()


def _mostly(column: pl.Series, pattern: str) -> bool:
    sample = column.drop_nulls()
    sample = sample.gather_every(len(sample) // 1000 + 1)
    return sample.str.contains(pattern).sum() * 2 > len(sample)


def _read_values(source: Source, written: pl.Series, may_be_ms: bool) -> pl.Series:
    if _mostly(written, r"^[+-]?[\d.,\s']*\d(?:[eE][+-]?\d+)? ?(?:s|sec|ms)?$") and not _mostly(
        written, r"^\d{1,4}\. ?\d{1,2}\. ?\d{2,4}\b|^(?:19|20)\d\d[01]\d[0-3]\d(?:\d{6})?$"
    ):
        return _read_numbers(source, written, may_be_ms)
    if _mostly(written, r"^\[?\d+:\d+(?::\d+)?(?:[.,]\d+)?\]?$"):
        source.dates = "h:mm:ss" if _mostly(written, r":.*:") else "mm:ss"
        text = pl.first().str.strip_chars("[]")
        return written.to_frame().select(elapsed(text)).to_series()
    if _mostly(written, r"^\d{1,2}[:.]\d\d(?:[:.]\d\d)?\D*$"):
        source.dates = "times of day"
        return read_times_of_day(written).cast(pl.Duration("ms"))
    return read_stamps(source, written, oldest_first=False)


def _numbers(written: pl.Series) -> pl.Series:
    """Read numbers with a decimal point or a decimal comma, whichever the column uses."""
    plain = written.cast(pl.Float64, strict=False)
    if plain.null_count() == written.null_count():
        return plain
    written = written.str.normalize("NFKC").str.replace_all(r"[\s']|(?:s|sec|ms)$", "")
    has_point = written.str.contains(r",.*[.,]|\.(?:\d{1,2}|\d{4,})$|^0\.").any()
    if has_point and written.str.contains(r"^-?\d{1,3}(?:,\d{3})+(?:\.\d+)?$|^[^,]*$").all():
        return written.str.replace_all(",", "").cast(pl.Float64, strict=False)
    grouped = written.str.contains(r"\..*[.,]")
    written = written.str.replace_all(".", "", literal=True).zip_with(grouped.fill_null(False), written)
    return written.str.replace(",", ".").cast(pl.Float64, strict=False)


def _is_in_ms(written: pl.Series) -> bool:
    return bool(re.search(r"(?i)(?:ms|millis\w*)\W*$", written.name)) or _mostly(written, "ms$")


def _whole(ms: pl.Series) -> pl.Series:
    return ms.set(~(ms.abs() < _YEAR_9000_MS).fill_null(False), None).round().cast(pl.Int64)


def _read_numbers(source: Source, written: pl.Series, may_be_ms: bool) -> pl.Series:
    numbers = _numbers(written)
    typical = numbers.to_frame().select(pl.first().median()).item() or 0
    for least, to_ms, unit in _EPOCH_UNITS:
        if typical >= least:
            source.dates = f"{unit} since 1970"
            return _whole(numbers * to_ms).cast(pl.Datetime("ms", "UTC"))
    is_date = re.search(r"(?i)dat|stamp|created|sent", written.name) or _mostly(written, r"[.,]\d{4}")
    if is_date and numbers.is_between(_SERIAL_1970, 2.5 * _SERIAL_1970).all():
        source.dates = "spreadsheet day numbers"
        return _whole(((numbers - _SERIAL_1970) * 86_400).round() * 1000).cast(pl.Datetime("ms"))
    in_ms = _is_in_ms(written)
    in_seconds = re.search(r"(?i)(?:[\W_]s|secs?|seconds)\W*$", written.name) or _mostly(
        written, r"\d ?s(?:ec)?$"
    )
    if may_be_ms and not in_seconds and (numbers == numbers.round()).all():
        # No typical turn lasts five minutes.
        lengths = numbers.slice(len(numbers) // 2) - numbers.head(len(numbers) // 2)
        in_ms |= (lengths >= 300).sum() * 2 > lengths.count()
    source.dates = "milliseconds" if in_ms else "seconds"
    return _whole(numbers * (1 if in_ms else 1000)).cast(pl.Duration("ms"))


def _account(source: Source, written: pl.Series, times: pl.Series, *, is_needed: bool = True) -> None:
    unread = written.filter(times.is_null()).drop_nulls()
    if is_needed and len(unread) * 2 > written.count():
        raise ReadError(
            f"{source.name} has times that cannot be read in its column {written.name}, "
            f"such as {unread[0][:60]}.",
            hint="Choose another column with --set read.start=COLUMN, or none with --set read.start=.",
        )
    if len(unread):
        source.notice(
            f"In {source.name}, {len(unread):,} of the values of {written.name} cannot be read as times, "
            f"such as {unread[0][:60]}. Their rows are kept without them."
        )
