"""Where a table goes: the terminal, JSON Lines on standard output, or a file."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import polars as pl
import typer

from chatview.cli.terminal import tell
from chatview.export.safe_text import terminal_safe
from chatview.export.tables import flattened, write_json_lines, write_table
from chatview.query.phrases import counted

_SHOWN_ROWS = 2_000
_TEXT_CELLS = 70


@dataclass(frozen=True)
class Output:
    json: Annotated[bool, typer.Option("--json", help="Print JSON Lines, one object a row.")] = False
    path: Annotated[
        Path | None, typer.Option("-o", "--output", help="Write a .csv, .jsonl, .parquet or .xlsx file.")
    ] = None

    def emit(self, table: pl.DataFrame) -> None:
        if self.path:
            write_table(table, self.path)
            tell(f"Wrote {counted(table.height, 'row')} to {self.path}.")
        try:
            if self.json:
                write_json_lines(table, sys.stdout.buffer)
            elif not self.path:
                _print_readable(table)
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader, such as `head`, has seen enough. Python would complain as it flushed on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _print_readable(table: pl.DataFrame) -> None:
    """Print aligned columns with the words last, where they have room, and no column that is all unknown."""
    from rich.cells import cell_len

    shown = flattened(table.head(_SHOWN_ROWS))
    known = [name for name in shown.columns if not shown.height or shown[name].null_count() < shown.height]
    columns = []
    for name in sorted(known, key=lambda name: name == "text"):
        cells = [_cell(name), *(_cell(value) for value in shown[name])]
        width = min(_TEXT_CELLS, max(map(cell_len, cells)))
        gaps = [" " * (width - cell_len(cell)) for cell in cells]
        pairs = (
            zip(gaps, cells, strict=True) if shown[name].dtype.is_numeric() else zip(cells, gaps, strict=True)
        )
        columns.append([left + right for left, right in pairs])
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())
    if not table.height:
        tell("There are no rows for this selection.")
    elif table.height > shown.height:
        tell(f"These are the first {shown.height:,} of {table.height:,} rows. --json or -o gives them all.")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "-" if value is None else terminal_safe(" ".join(str(value).split()))
