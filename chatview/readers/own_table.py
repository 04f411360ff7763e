"""The table that chatview itself writes, which reads back as the same dialogue."""

from collections.abc import Sequence

import polars as pl

from chatview.text.formulas import unguarded

_COLUMNS = ["id", "conversation", "speaker", "start", "end", "text", "reply_to", "source", "line"]


def is_own_table(names: Sequence[str]) -> bool:
    return list(names[: len(_COLUMNS)]) == _COLUMNS


def without_formula_guards(cells: pl.DataFrame) -> pl.DataFrame:
    """Take off the apostrophe that our CSV puts before text that a spreadsheet would run."""
    return cells.with_columns(map(unguarded, cells)).rename(lambda name: unguarded(pl.Series([name])).item())


def mail_fields(cells: pl.DataFrame) -> dict[str, pl.Series]:
    """Return `subject` and `recipients`, which are a JSON list or names joined by semicolons."""
    fields: dict[str, pl.Series] = {
        name: cells[name] for name in ("subject", "recipients") if name in cells.columns
    }
    if (names := fields.get("recipients")) is not None:
        try:
            fields["recipients"] = names.str.json_decode(pl.List(pl.String))
        except pl.exceptions.PolarsError:
            fields["recipients"] = names.str.split("; ")
    return fields
