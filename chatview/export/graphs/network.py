"""A graph as a NetworkX object, and the XML formats that NetworkX writes."""

from pathlib import Path
from typing import Any

from chatview.export.safe_text import xml_safe
from chatview.query.graphs import Graph
from chatview.store.atomic import replacing


def to_networkx(graph: Graph) -> Any:
    """Return a `DiGraph` or `Graph`. Unknown values are left out, and text is fit for XML."""
    import networkx as nx

    network = nx.DiGraph() if graph.directed else nx.Graph()
    network.add_nodes_from((row.pop("id"), _attributes(row)) for row in graph.nodes.iter_rows(named=True))
    network.add_edges_from(
        (row.pop("source"), row.pop("target"), _attributes(row)) for row in graph.edges.iter_rows(named=True)
    )
    return network


def _attributes(row: dict[str, Any]) -> dict[str, Any]:
    return {
        name: xml_safe(value) if isinstance(value, str) else value
        for name, value in row.items()
        if value is not None and not name.startswith("_")
    }


def write_graphml(graph: Graph, path: Path) -> None:
    import networkx as nx

    with replacing(path) as file:
        nx.write_graphml_xml(to_networkx(graph), file)


def write_gexf(graph: Graph, path: Path) -> None:
    import networkx as nx

    with replacing(path) as file:
        nx.write_gexf(to_networkx(graph), file, version="1.3")
