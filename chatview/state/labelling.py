"""Sets and reads an open dialogue's label columns. Each change is one step to undo.

A column is known by its real name and by whether it is predicted, so typed labels and predictions of one
thing stand side by side. Cases go by today's real names, or with `shown` by the stand-ins on display.
"""

from dataclasses import replace

import polars as pl

from chatview.errors import UsageError
from chatview.model.labels import LabelColumn, Unit
from chatview.query.label_placing import Placer, numbered
from chatview.query.labels import listed, named_cases
from chatview.state.workspace import Workspace


def column_named(workspace: Workspace, name: str, *, predicted: bool = False) -> LabelColumn | None:
    wanted = name.strip(), predicted
    return next((each for each in workspace.edits.labels if (each.name, each.predicted) == wanted), None)


def set_column(workspace: Workspace, column: LabelColumn) -> None:
    """Add a column, or replace the one of its name."""
    column = replace(column, name=column.name.strip())
    if not column.name or "=" in column.name:
        raise UsageError("A label needs a name, with no = in it.", "Call it something like kind.")
    columns, old = workspace.edits.labels, column_named(workspace, column.name, predicted=column.predicted)
    _keep(workspace, tuple(column if each is old else each for each in columns) + (column,) * (old is None))


def remove_column(workspace: Workspace, name: str, *, predicted: bool = False) -> None:
    old = column_named(workspace, name, predicted=predicted)
    _keep(workspace, tuple(each for each in workspace.edits.labels if each is not old))


def set_label(
    workspace: Workspace,
    name: str,
    value: str,
    *,
    conversation: int | None = None,
    speaker: int | None = None,
) -> None:
    """Type one label, or with no `value` clear it. Cases go by number, which a disguise leaves alone.

    The first label makes the column, and what it is given for decides the unit.
    """
    case = {"conversation": conversation, "speaker": speaker}
    case = {part: number for part, number in case.items() if number is not None}
    unit = _unit(set(case))
    column = column_named(workspace, name) or LabelColumn(name, unit)
    if column.unit is not unit:
        raise UsageError(f"This label is given to each {column.unit}.", "Make another column.")
    placer, value = _placer(workspace), value.strip()
    cell = pl.DataFrame([case], dict.fromkeys(case, pl.Int32))
    new = placer.lasting(unit, cell.with_columns(label=pl.lit(value), probability=None))
    if not new:
        raise UsageError(f"There is no such {unit}.", "Choose somebody who has a name and speaks there.")
    same = pl.all_horizontal(pl.col(part).eq_missing(number) for part, number in case.items())
    stale = placer.located(column).select(same).to_series()
    kept = tuple(each for each, gone in zip(column.labels, stale, strict=True) if not gone)
    if tuple(column.labels[place] for place in stale.arg_true()) != new * bool(value):
        set_column(workspace, replace(column, labels=kept + new * bool(value)))


def column_from_frame(
    workspace: Workspace,
    name: str,
    frame: pl.DataFrame,
    *,
    predicted: bool = False,
    note: str = "",
    shown: bool = False,
) -> tuple[LabelColumn, pl.DataFrame]:
    """Return a column for `set_column`, and the rows that name no case of this dialogue, or several.

    The frame has `label`, perhaps `probability`, and `conversation`, `speaker` or both, which gives the unit.
    Empty labels are passed over.
    """
    if "label" not in frame:
        raise UsageError("The labels have no column called label.", "Add one.")
    parts = {"conversation", "speaker"} & set(frame.columns)
    unit = _unit({part for part in parts if frame[part].count()} or parts)
    frame = frame.filter(pl.col("label").cast(pl.String).str.strip_chars() != "")
    names = frame.with_columns(
        **{part: pl.lit(None) for part in ("conversation", "speaker") if part not in frame},
        probability=pl.col("probability") if predicted and "probability" in frame else pl.lit(None),
    ).select(
        pl.col("conversation", "speaker").cast(pl.String),
        pl.col("label").cast(pl.String).str.strip_chars(),
        pl.col("probability").cast(pl.Float64).fill_nan(None),
    )
    dialogue = (workspace.analysis if shown else workspace.edited).dialogue
    cases, on = numbered(dialogue, names).with_row_index(), list(unit.columns)
    found = cases.drop_nulls(on)
    if unit is Unit.PARTICIPANT:
        present = dialogue.utterances.select(pl.col(on).cast(pl.Int32))
        found = found.join(present, on=on, how="semi", maintain_order="left")
    if (torn := found.filter(pl.col("label").n_unique().over(on) > 1)).height:
        raise UsageError(
            f"One {unit} has been given several labels: {listed(names[torn['index'][0]].select(on).row(0))}.",
            "Keep one row for each.",
        )
    labels = _placer(workspace).lasting(unit, found.unique(on, keep="first", maintain_order=True))
    left = frame.filter(~cases["index"].is_in(found["index"].implode()))
    return LabelColumn(name, unit, labels, predicted, note), left


def labels_frame(
    workspace: Workspace, unit: Unit, *, predicted: bool = False, shown: bool = False
) -> pl.DataFrame:
    """Return a row for each labelled case of a unit: the columns that name it, then one for each label.

    A label called `speaker` or `conversation` becomes `label_speaker` or `label_conversation`.
    """
    analysis, on = workspace.analysis if shown else workspace.edited, list(unit.columns)
    frame = pl.DataFrame(schema=dict.fromkeys(on, pl.String))
    for column in analysis.labels:
        if (column.unit, column.predicted) == (unit, predicted):
            name = column.name
            while name in ("conversation", "speaker", *frame.columns):
                name = f"label_{name}"
            cases = named_cases(analysis.dialogue, column).select(*on, pl.col("label").alias(name))
            frame = frame.join(cases, on=on, how="full", coalesce=True, maintain_order="left_right")
    return frame


def _unit(parts: set[str]) -> Unit:
    for unit in Unit:
        if set(unit.columns) == parts:
            return unit
    raise UsageError("The labels do not say what they are for.", "Give a conversation, a speaker or both.")


def _placer(workspace: Workspace) -> Placer:
    return Placer(workspace.source.dialogue, workspace.edits.corrections)


def _keep(workspace: Workspace, columns: tuple[LabelColumn, ...]) -> None:
    if columns != workspace.edits.labels:
        workspace.edit(replace(workspace.edits, labels=columns))
