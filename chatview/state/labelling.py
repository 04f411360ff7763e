"""Sets and reads an open dialogue's label columns. Each change is one step to undo.

A column is known by its real name and by whether it is predicted, so typed labels and predictions of one
thing stand side by side. Cases go by number, which a disguise leaves alone.
"""

from dataclasses import replace

import polars as pl

from chatview.errors import UsageError
from chatview.model.labels import LabelColumn, Unit
from chatview.query.label_placing import Placer, numbered
from chatview.query.labels import listed
from chatview.state.workspace import Workspace


def column_named(workspace: Workspace, name: str, *, predicted: bool = False) -> LabelColumn | None:
    wanted = name.strip(), predicted
    return next((each for each in workspace.edits.labels if (each.name, each.predicted) == wanted), None)


def checked_name(name: str) -> str:
    if not name.strip() or "=" in name:
        raise UsageError("A label needs a name, with no = in it.", "Call it something like kind.")
    return name.strip()


def free_name(workspace: Workspace, wanted: str, unit: Unit) -> str:
    """Return a name for labels from a file, numbered if labels of another unit have it."""
    name = wanted = " ".join(wanted.replace("=", " ").split()) or "label"
    number = 1
    while any(each.name == name and each.unit is not unit for each in workspace.edits.labels):
        name = f"{wanted} {(number := number + 1)}"
    return name


def set_column(workspace: Workspace, *columns: LabelColumn) -> None:
    """Add each column, or replace the one of its name."""
    kept = {(each.name, each.predicted): each for each in workspace.edits.labels}
    for column in columns:
        name = checked_name(column.name)
        kept[name, column.predicted] = replace(column, name=name)
    _keep(workspace, tuple(kept.values()))


def rename_label(workspace: Workspace, name: str, new: str) -> None:
    """Rename the typed labels and the predictions of one name."""
    new, columns = checked_name(new), workspace.edits.labels
    if new != name and any(each.name == new for each in columns):
        raise UsageError("There is a label of that name already.", "Choose another.")
    _keep(workspace, tuple(replace(each, name=new) if each.name == name else each for each in columns))


def remove_label(workspace: Workspace, name: str, *, only_predictions: bool = False) -> None:
    """Remove a label's predictions and, in the same step, what was typed."""
    gone = {(name, True), (name, only_predictions)}
    _keep(
        workspace, tuple(each for each in workspace.edits.labels if (each.name, each.predicted) not in gone)
    )


def with_labels(workspace: Workspace, name: str, unit: Unit, cases: pl.DataFrame) -> LabelColumn:
    """Return a typed column with these cases changed. They have numbers and a `label`, "" to clear."""
    column = column_named(workspace, name) or LabelColumn(name, unit)
    if column.unit is not unit:
        raise UsageError(f"This label is given to each {column.unit}.", "Make another column.")
    placer, on = _placer(workspace), list(unit.columns)
    cases = cases.select(pl.col(on).cast(pl.Int32), pl.col("label").str.strip_chars(), probability=None)
    new = placer.lasting(unit, cases)
    if len(new) < cases.height:
        raise UsageError(f"There is no such {unit}.", "Choose somebody who has a name and speaks there.")
    new = tuple(each for each in new if each.value)
    stale = set(placer.located(column).with_row_index().join(cases, on=on, how="semi")["index"])
    if {column.labels[place] for place in stale} == set(new):
        return column
    kept = tuple(each for place, each in enumerate(column.labels) if place not in stale)
    return replace(column, labels=kept + new)


def set_predictions(workspace: Workspace, name: str, unit: Unit, cases: pl.DataFrame, note: str) -> None:
    """Replace a label's predictions. `cases` has today's numbers, `label` and `probability`."""
    cases = cases.with_columns(pl.col(unit.columns).cast(pl.Int32))
    set_column(workspace, LabelColumn(name, unit, _placer(workspace).lasting(unit, cases), True, note))


def column_from_frame(
    workspace: Workspace,
    name: str,
    frame: pl.DataFrame,
    *,
    predicted: bool = False,
    note: str = "",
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
    dialogue = workspace.edited.dialogue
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
