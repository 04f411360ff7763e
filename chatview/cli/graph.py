"""`chatview graph`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from chatview.cli.options import Inputs, Loading, Picks, check_output
from chatview.cli.terminal import tell
from chatview.errors import UsageError
from chatview.export.graphs import GRAPH_SUFFIXES, companions, write_graph
from chatview.model.selection import Selection
from chatview.query.analysis import Analysis
from chatview.query.graphs import GRAPH_KINDS, Node, build_graph
from chatview.query.graphs.finding import finding
from chatview.query.graphs.nodes import find_node
from chatview.query.phrases import counted
from chatview.state.workspace import Workspace

if TYPE_CHECKING:
    from chatview.gui.window import Window

_SUFFIXES = (*GRAPH_SUFFIXES, ".png", ".svg", ".pdf")


def graph(
    inputs: Inputs,
    output: Annotated[Path, typer.Option("-o", "--output", help=f"Ends in {', '.join(_SUFFIXES)}.")],
    picks: Picks,
    loading: Loading,
    kind: Annotated[
        Literal["participants", "semantic"] | None,
        typer.Option(help="Who answers whom (the default), or who talks about what and where."),
    ] = None,
    around: Annotated[
        str | None, typer.Option(metavar="NAME", help="Organise the semantic graph round this.")
    ] = None,
) -> None:
    """Write the participant graph or the semantic graph of the selection, as data or as a picture."""
    if around is not None and kind == "participants":
        raise UsageError("--around organises the semantic graph only.", "Use --kind semantic.")
    kind = kind or ("participants" if around is None else "semantic")
    check_output(output, _SUFFIXES, inputs)
    written = [output, *companions(output)]
    check_output(written[-1], _SUFFIXES, inputs)
    # Links carry the mood of their messages.
    moods = ("sentiment",) * (kind == "participants")
    analysis = loading.analyse(inputs, GRAPH_KINDS[kind] + moods + picks.needs)
    centre = None if around is None else find_node(analysis, around)
    made = build_graph(analysis, picks.selection(analysis), kind, centre)
    if output.suffix.lower() in GRAPH_SUFFIXES:
        write_graph(made, output)
    else:
        _draw(analysis, picks.selection(analysis), kind, centre, output)
    if centre:
        tell(finding(made))
    size = f"{counted(made.nodes.height, 'node')} and {counted(made.edges.height, 'edge')}"
    tell(f"Wrote {' and '.join(map(str, written))}. The graph has {size}.")


def _draw(analysis: Analysis, selection: Selection, kind: str, centre: Node | None, output: Path) -> None:
    from chatview.gui.loader import require_qt

    require_qt()
    from chatview.gui.render import render

    def prepare(window: "Window") -> None:
        window.graph.organise_around(centre.id if centre else None)
        window.graph.set_kind(kind)

    workspace = Workspace(analysis)
    workspace.select(selection)
    render(workspace, output, view="graph", size=(1400, 900), theme_name="light", prepare=prepare)
