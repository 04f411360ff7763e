"""Excel workbooks. Every sheet that has a dialogue's columns is read."""

import re
import warnings
from datetime import date, time, timedelta
from typing import Any

import polars as pl

from chatview.errors import ReadError
from chatview.readers.columns import find_header, read_columns, table_of
from chatview.readers.errors import ColumnsError
from chatview.readers.office import MAX_WORKBOOK_BYTES, Package, is_office_file, open_package
from chatview.readers.reader import GENERIC, Reader
from chatview.readers.source import Source

Sheet = dict[int, list[str]]
"""The rows that are not empty, by number."""
MAX_CELLS = 100_000_000
_MAX_ROWS = 1_048_576


def sniff_xlsx(source: Source) -> float:
    return GENERIC * is_office_file(source, "xl/", (".xls", ".xlsx", ".xlsm"))


def read_xlsx(source: Source) -> pl.DataFrame:
    sheets = read_sheets(source)
    if not sheets:
        raise ReadError(f"{source.name} is empty.", hint="Check that it is the right workbook.")
    headers = {name: find_header(source, list(sheet.values())) for name, sheet in sheets.items()}
    if all(header is None for header in headers.values()):  # The largest sheet is the one to ask about.
        name = max(sheets, key=lambda name: len(sheets[name]))
        widths = [sum(map(bool, row)) for row in list(sheets[name].values())[:40]]
        headers[name] = widths.index(max(widths))
    frames, refusals = {}, []
    for name, sheet in sheets.items():
        try:
            if (header := headers[name]) is not None:
                frames[name] = _read_sheet(source, sheet, header)
                continue
        except ColumnsError as error:
            refusals.append(error)
        source.skip("sheet with no dialogue", name)
    if not frames:
        raise refusals[0]
    return _joined(source, frames)


def _read_sheet(source: Source, sheet: Sheet, header: int) -> pl.DataFrame:
    numbers, rows = list(sheet), list(sheet.values())
    for number, row in zip(numbers[:header], rows, strict=False):
        source.skip("line above the header", ", ".join(filter(None, row)), number)
    lines = pl.Series(numbers[header + 1 :], dtype=pl.Int32)
    return read_columns(source, table_of(rows[header], rows[header + 1 :]), lines)


def _joined(source: Source, frames: dict[str, pl.DataFrame]) -> pl.DataFrame:
    """Each of several sheets is a conversation, unless its rows name their own."""
    frames = {name: frame for name, frame in frames.items() if frame.height}
    if len(frames) < 2:
        return next(iter(frames.values()), pl.DataFrame())
    parts = [
        frame.with_columns(
            conversation=pl.coalesce(pl.col("^conversation$"), pl.lit(f"{name} ({source.name})"))
        )
        for name, frame in frames.items()
    ]
    if len({part.schema["start"] for part in parts if "start" in part.columns}) > 1:
        source.notice(
            f"The sheets of {source.name} measure time in different ways, so their times are not used."
        )
        parts = [part.drop("start", "end", strict=False) for part in parts]
    return pl.concat(parts, how="diagonal_relaxed")


def read_sheets(source: Source) -> dict[str, Sheet]:
    sheets = {}
    with open_package(source, MAX_WORKBOOK_BYTES) as package, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # openpyxl warns of styles and extensions that it would not save.
        results = None
        for page in _workbook(package, data_only=False).worksheets:
            if page.sheet_state != "visible":
                source.skip("hidden sheet", page.title)
                continue
            sheet, formulas = _rows(source, page)
            if formulas:
                results = results or _workbook(package, data_only=True)
                _put_results(sheet, formulas, _rows(source, results[page.title])[0])
            if sheet:
                sheets[page.title] = sheet
    return sheets


def _workbook(package: Package, *, data_only: bool) -> Any:
    from openpyxl.reader.excel import ExcelReader

    reader = ExcelReader(package.fp, read_only=True, data_only=data_only, keep_links=False)
    reader.archive = package
    reader.read_chartsheet = lambda *_: None  # It would load pictures.
    reader.read()
    return reader.wb


def _rows(source: Source, page: Any) -> tuple[Sheet, list[tuple[int, int]]]:
    """Return a sheet's text, and the row and column of each formula."""
    page.reset_dimensions()  # Many programs state them wrongly.
    sheet: Sheet = {}
    formulas, width = [], 0
    for number, cells in enumerate(page.iter_rows(), 1):
        width = max(width, len(cells))
        if number > _MAX_ROWS or width * len(sheet) > MAX_CELLS:
            raise ReadError(
                f"{source.name} has a sheet of more than {_MAX_ROWS:,} rows or {MAX_CELLS:,} cells.",
                hint="Delete stray cells far from the table, or save it as CSV.",
            )
        if any(row := [_as_text(cell.value) for cell in cells]):
            sheet[number] = row
            formulas += [(number, at) for at, cell in enumerate(cells) if cell.data_type == "f"]
    return sheet, formulas


def _put_results(sheet: Sheet, formulas: list[tuple[int, int]], results: Sheet) -> None:
    """A message such as `=)` or `- yes` is stored as a formula that fails. It stays as typed."""
    for number, at in formulas:
        result = "".join(results.get(number, [])[at : at + 1])
        if result == "#NAME?":
            sheet[number][at] = re.sub(r"^=(?=[-+@])", "", sheet[number][at])
        elif result or re.match(r"=(?:[\w.]+\(|\$?[A-Z]+\$?\d)", sheet[number][at]):
            sheet[number][at] = result


def _as_text(value: Any) -> str:
    if isinstance(value, str):  # Excel writes control characters as _x000D_.
        return re.sub(r"_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < 1e15 else f"{value:.15E}"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        minutes, ms = divmod(round(value.total_seconds() * 1000), 60_000)
        return f"{minutes // 60}:{minutes % 60:02}:{ms / 1000:06.3f}"
    return "" if value is None else str(value)


READER = Reader("xlsx", "Excel workbook", sniff_xlsx, read_xlsx, binary=True, general=True)
