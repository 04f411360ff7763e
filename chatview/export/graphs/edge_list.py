"""A graph as two CSV files, with the headings that Gephi's spreadsheet import knows."""

from pathlib import Path

import polars as pl

from chatview.export.tables import write_csv
from chatview.query.graphs import Graph
from chatview.store.atomic import replacing


def nodes_path(path: Path) -> Path:
    return path.with_suffix(f".nodes{path.suffix}")


def write_edge_list(graph: Graph, path: Path) -> None:
    nodes = graph.nodes.select(pl.exclude("^_.*$")).rename({"id": "Id", "label": "Label"})
    names = graph.nodes["id"], graph.nodes["label"]
    edges = graph.edges.select(
        pl.col("source").alias("Source"),
        pl.col("target").alias("Target"),
        pl.lit("Directed" if graph.directed else "Undirected").alias("Type"),
        pl.col("weight").alias("Weight"),
        pl.exclude("source", "target", "weight"),
        source_label=pl.col("source").replace(*names),
        target_label=pl.col("target").replace(*names),
    )
    with replacing(path) as edge_file, replacing(nodes_path(path)) as node_file:
        write_csv(edges, edge_file)
        write_csv(nodes, node_file)
