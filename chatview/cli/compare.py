"""`chatview compare`."""

from dataclasses import astuple, dataclass
from typing import Annotated, Any

import polars as pl
import typer

from chatview.cli.options import Inputs, Loading, Picks, check_output, option
from chatview.cli.output import Output
from chatview.cli.terminal import tell
from chatview.export.tables import TABLE_SUFFIXES
from chatview.query.comparison import table, wording

_SHOWN = 10
_USES = ("topics", "sentiment", "entities", "replies", "language", "timing")


def _like(flag: str, metavar: str) -> Any:
    return option(f"--vs-{flag}", metavar, f"As --{flag}.", "Side B (without these, everything else)")


@dataclass(frozen=True)
class Versus:
    """The second selection: the fields of `Picks` under names of its own."""

    vs_start: Annotated[str | None, _like("from", "WHEN")] = None
    vs_end: Annotated[str | None, _like("to", "WHEN")] = None
    vs_speaker: Annotated[list[str] | None, _like("speaker", "NAME")] = None
    vs_topic: Annotated[list[str] | None, _like("topic", "TOPIC")] = None
    vs_entity: Annotated[list[str] | None, _like("entity", "NAME")] = None
    vs_conversation: Annotated[list[str] | None, _like("conversation", "NAME")] = None
    vs_tag: Annotated[list[str] | None, _like("tag", "NAME")] = None
    vs_label: Annotated[list[str] | None, _like("label", "NAME=VALUE")] = None
    vs_search: Annotated[str | None, _like("search", "TEXT")] = None


def compare(
    inputs: Inputs,
    output: Output,
    picks: Picks,
    versus: Versus,
    loading: Loading,
    top: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help=f"Rows for each kind and side: {_SHOWN} on screen, else all."),
    ] = None,
) -> None:
    """Compare the selection, A, with a second one, B: words, speakers, mood, topics, entities and links."""
    check_output(output.path, TABLE_SUFFIXES, inputs)
    workspace = loading.open(inputs, _USES, picks)
    second = Picks(**{name.removeprefix("vs_"): value for name, value in vars(versus).items()})
    b = second.selection(workspace.edited) if any(astuple(versus)) else None
    found = table.compare(workspace.analysis, workspace.selection, b)
    tell(wording.summary(found))
    if output.json or output.path:
        output.emit(table.strongest(found.table, top) if top else found.table)
    else:
        tell("Rates are shares of utterances or of talk time; for words, per 1,000 words.")
        tell("--json or -o gives every row.")
        output.emit(_readable(table.strongest(found.table, top or _SHOWN)))


def _readable(rows: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame(
        {
            **{name: row[name] for name in ("kind", "name", "count_a", "count_b")},
            **{name: wording.rate(row["kind"], row[name]) for name in ("rate_a", "rate_b")},
            "z": row["z"],
            "difference": wording.difference(row),
            "sureness": row["sureness"],
        }
        for row in rows.iter_rows(named=True)
    )
