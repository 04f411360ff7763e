"""Writes a table as CSV, JSON Lines, Parquet or XLSX."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import polars as pl

from chatview.errors import WriteError
from chatview.export.safe_text import formula_safe
from chatview.export.suffix import checked_suffix
from chatview.query.listing import ISO_FORMAT
from chatview.store.atomic import replacing

_SHEET_ROWS = 1_048_575
_CELL_CHARS = 32_767


def with_iso_times(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(
        pl.col(name).dt.to_string(ISO_FORMAT + ("Z" if dtype.time_zone else ""))
        for name, dtype in table.schema.items()
        if isinstance(dtype, pl.Datetime)
    )


def flattened(table: pl.DataFrame) -> pl.DataFrame:
    """Return a table of numbers, truth values and strings only."""
    lists = pl.selectors.list().cast(pl.List(pl.String)).list.join("; ")
    categories = (pl.selectors.enum() | pl.selectors.categorical()).cast(pl.String)
    return with_iso_times(table).with_columns(lists, categories, pl.selectors.struct().struct.json_encode())


def write_json_lines(table: pl.DataFrame, file: BinaryIO) -> None:
    for part in with_iso_times(table).iter_slices(100_000):
        file.write(part.write_ndjson().encode())


def write_csv(table: pl.DataFrame, file: BinaryIO) -> None:
    formula_safe(flattened(table)).write_csv(file)


def _write_xlsx(table: pl.DataFrame, file: BinaryIO) -> None:
    import xlsxwriter

    table = flattened(table)
    too_long = table.select((pl.col(pl.String).str.len_chars() > _CELL_CHARS).any())
    if table.height > _SHEET_ROWS or too_long.to_numpy().any():
        raise WriteError(
            f"This is more than a sheet holds: {_SHEET_ROWS:,} rows, {_CELL_CHARS:,} characters a cell.",
            hint="Write .csv or .parquet, or select less.",
        )
    with xlsxwriter.Workbook(file, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        heading = book.add_format({"bold": True})
        for number, values in enumerate(table.iter_columns()):
            sheet.write_string(0, number, values.name, heading)
            # Plain `write` would turn text into formulas and links.
            write = sheet.write_string if values.dtype == pl.String else sheet.write
            for row, value in enumerate(values, 1):
                if value is not None:
                    write(row, number, value)


_WRITERS: dict[str, Callable[[pl.DataFrame, BinaryIO], None]] = {
    ".csv": write_csv,
    ".jsonl": write_json_lines,
    ".parquet": pl.DataFrame.write_parquet,
    ".xlsx": _write_xlsx,
}
TABLE_SUFFIXES = tuple(_WRITERS)


def write_table(table: pl.DataFrame, path: Path) -> None:
    write = _WRITERS[checked_suffix(path, TABLE_SUFFIXES)]
    with replacing(path) as file:
        write(table, file)
