"""Parquet tables. Typed columns are spelled out in one unambiguous way, then read like any table's."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import polars as pl

from chatview.errors import ReadError
from chatview.readers.columns import NAMING_KEYS, read_columns
from chatview.readers.reader import GENERIC, Reader
from chatview.readers.source import MAX_BYTES, Source, damaged

MAX_ROWS = 100_000_000
_ONE_AT_A_TIME = threading.Lock()


def sniff_parquet(source: Source) -> float:
    return GENERIC * (source.is_binary and source.head_bytes.startswith(b"PAR1"))


def read_parquet(source: Source) -> pl.DataFrame:
    try:
        with _ONE_AT_A_TIME, _without_panic_text():
            cells = _cells(source)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, ValueError) as error:
        raise damaged(source.name) from error
    return read_columns(source, cells)


@contextmanager
def _without_panic_text() -> Iterator[None]:
    """Before Polars raises a panic, Rust writes it straight to the process's standard error."""
    with ExitStack() as undo:
        with suppress(OSError):  # A windowed program may have no standard error.
            undo.callback(os.close, kept := os.dup(2))
            undo.callback(os.close, nowhere := os.open(os.devnull, os.O_WRONLY))
            undo.callback(os.dup2, kept, 2)
            os.dup2(nowhere, 2)
        yield


def _cells(source: Source) -> pl.DataFrame:
    table = pl.scan_parquet(source.data())
    schema = table.collect_schema()
    kept = [at for at, dtype in enumerate(schema.values()) if "Binary" not in repr(dtype)]
    for name in (name for at, name in enumerate(schema) if at not in kept):
        source.skip("column of binary data", name)
    table = table.select(pl.nth(kept))
    _check_size(source, table)
    return pl.DataFrame([_as_text(column).alias(column.name) for column in table.collect()])


def _check_size(source: Source, table: pl.LazyFrame) -> None:
    """Rows are counted from the file's footer, and text a part at a time."""
    sizes = table.select(pl.col(pl.String).str.len_bytes().cast(pl.Int64).sum())
    if (
        table.select(pl.len()).collect().item() > MAX_ROWS
        or sum(column.sum() for column in sizes.collect(engine="streaming")) > MAX_BYTES
    ):
        raise ReadError(
            f"{source.name} unpacks to more than {MAX_ROWS:,} rows or {MAX_BYTES >> 30} GB of text.",
            hint="Export a shorter period.",
        )


def _as_text(column: pl.Series) -> pl.Series:
    dtype = column.dtype
    if isinstance(dtype, pl.Datetime):
        moments = column.dt.convert_time_zone("UTC") if dtype.time_zone else column
        return moments.dt.to_string("%Y-%m-%dT%H:%M:%S%.3f" + ("Z" if dtype.time_zone else ""))
    if dtype == pl.Time:
        return column.dt.to_string("%H:%M:%S%.3f")
    if dtype == pl.Duration:
        return (column.dt.total_milliseconds() / 1000).cast(pl.String) + " s"
    if isinstance(dtype, pl.Struct) and (fields := [f for f in NAMING_KEYS if f in column.struct.fields]):
        return pl.select(pl.coalesce(_as_text(column.struct.field(field)) for field in fields)).to_series()
    if dtype.is_nested():
        values = (
            v if v is None else json.dumps(v, ensure_ascii=False, default=str) for v in column.to_list()
        )
        return pl.Series(values, dtype=pl.String)
    return (column.fill_nan(None) if dtype.is_float() else column).cast(pl.String)


READER = Reader("parquet", "Parquet table", sniff_parquet, read_parquet, binary=True, general=True)
