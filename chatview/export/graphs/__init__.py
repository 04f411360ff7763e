"""Writes a graph as GraphML, GEXF or CSV."""

from collections.abc import Callable
from pathlib import Path

from chatview.export.graphs.edge_list import nodes_path, write_edge_list
from chatview.export.graphs.network import write_gexf, write_graphml
from chatview.export.suffix import checked_suffix
from chatview.query.graphs import Graph

_WRITERS: dict[str, Callable[[Graph, Path], None]] = {
    ".graphml": write_graphml,
    ".gexf": write_gexf,
    ".csv": write_edge_list,
}
GRAPH_SUFFIXES = tuple(_WRITERS)


def companions(path: Path) -> list[Path]:
    """Return the other files that writing a graph to this path makes."""
    return [nodes_path(path)] if path.suffix.lower() == ".csv" else []


def write_graph(graph: Graph, path: Path) -> None:
    """Write in the format that the suffix names. `talk.csv` gets the edges, `talk.nodes.csv` the nodes."""
    _WRITERS[checked_suffix(path, GRAPH_SUFFIXES)](graph, path)
