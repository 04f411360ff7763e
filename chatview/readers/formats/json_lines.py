"""A table as JSON: one object a line, or one list of objects."""

import json
import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from chatview.errors import ReadError
from chatview.readers.columns import read_columns
from chatview.readers.reader import GENERIC, Reader
from chatview.readers.source import Source

# Numbers stay as written: long ids do not survive as floats.
_parse = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False).decode
_LIST_START = re.compile(r"\s*\[\s*\{")
_PERSON_KEYS = ("display_name", "displayName", "name", "username", "login", "id")


def sniff_json_lines(source: Source) -> float:
    if _LIST_START.match(source.head):
        return GENERIC / 2
    lines = source.head_lines[:5]
    is_one_long_line = len(lines) == 1 and source.path.suffix.lower() in (".jsonl", ".ndjson")
    return GENERIC * (is_one_long_line or any(re.match(r'\{\s*".*\}\s*$', line) for line in lines))


def read_json_lines(source: Source) -> pl.DataFrame:
    columns: dict[str, list[str | None]] = {}
    lines: list[int | None] = []
    for row, (line, record) in enumerate(
        _listed(source) if _LIST_START.match(source.head) else _lined(source)
    ):
        for key, value in record.items():
            cells = columns.get(key) or columns.setdefault(key, [])
            if len(cells) < row:
                cells += [None] * (row - len(cells))
            cells.append(value if value is None or type(value) is str else _as_text(value))
        lines.append(line)
    if not columns:
        raise _invalid(source)
    table = pl.DataFrame(
        [_column(key, cells + [None] * (len(lines) - len(cells))) for key, cells in columns.items()]
    )
    return read_columns(source, table, pl.Series(lines, dtype=pl.Int32))


def _lined(source: Source) -> Iterator[tuple[int | None, dict[str, Any]]]:
    for line, raw in source.nonblank_lines().iter_rows():
        try:
            record = _parse(raw.strip("\ufeff,"))
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, dict):
            yield line, record
        else:
            source.skip("line that is not a JSON object", raw, line)


def _listed(source: Source) -> Iterator[tuple[int | None, dict[str, Any]]]:
    try:
        records = _parse(source.text())
    except (ValueError, RecursionError) as error:
        raise _invalid(source) from error
    for record in records:
        if isinstance(record, dict):
            yield None, record
        else:
            source.skip("entry that is not a JSON object", json.dumps(record))


def _invalid(source: Source) -> ReadError:
    return ReadError(f"{source.name} is incomplete or is not valid JSON.", hint="Export or copy it again.")


def _as_text(value: Any) -> str:
    """An object that stands for a person or a channel is known by its name."""
    if isinstance(value, dict):
        for key in _PERSON_KEYS:
            if isinstance(name := value.get(key), str) and name:
                return name
    return json.dumps(value, ensure_ascii=False)


def _column(key: str, cells: list[str | None]) -> pl.Series:
    """JSON can hold half of a surrogate pair, where an app cut an emoji in two. UTF-8 cannot."""
    name = key.encode(errors="replace").decode()
    try:
        "".join(filter(None, cells)).encode()
    except UnicodeEncodeError:
        cells = [cell and re.sub("[\ud800-\udfff]", "\ufffd", cell) for cell in cells]
    return pl.Series(name, cells, pl.String)


READER = Reader("jsonl", "JSON table", sniff_json_lines, read_json_lines, general=True)
