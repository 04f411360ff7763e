"""What tooltips and the transcript's title call a node or an edge."""

import polars as pl

from chatview.gui.graph.drawing import Part
from chatview.query.graphs import Graph, Node
from chatview.query.phrases import counted


def title(graph: Graph, part: Part) -> str:
    source = graph.label(Node.of(part.source))
    if part.target is None:
        return source
    target = Node.of(part.target)
    joint = {"speaker": "replies to", "conversation": "in"}.get(target.kind, "on")
    return f"{source} {joint} {graph.label(target)}"


def figures(graph: Graph, part: Part) -> list[str]:
    """Return a tooltip's lines, counted in the whole graph and not only in what is drawn."""
    node = Node.of(part.target or part.source)
    unit = "mention" if node.kind == "entity" else "utterance"
    if part.target:
        edge = graph.edges.filter(source=part.source, target=part.target).row(0, named=True)
        if not graph.directed:
            return [counted(edge["weight"], unit)]
        return [f"{counted(edge['weight'], 'reply', 'replies')}, {edge['inferred']:,} of them inferred"]
    row = graph.nodes.filter(id=part.source).row(0, named=True)
    lines = [f"{row['entity_type'] or node.kind.title()} · {counted(row['count'], unit)}"]
    given, received = (graph.edges.filter(pl.col(end) == part.source) for end in ("source", "target"))
    if graph.directed:
        lines += [f"Replies: {given['weight'].sum():,} given, {received['weight'].sum():,} received"]
    elif node.kind != "speaker" and graph.centre is None:
        lines += [counted(received.height, "speaker")]
    return lines
