"""A graph as two CSV files, with the headings that Gephi's spreadsheet import knows."""

from pathlib import Path

import polars as pl

from chatview.export.graphs.styled import Styled
from chatview.export.tables import write_csv
from chatview.store.atomic import replacing


def nodes_path(path: Path) -> Path:
    return path.with_suffix(f".nodes{path.suffix}")


def write_edge_list(styled: Styled, path: Path) -> None:
    nodes = styled.nodes.rename({"id": "Id", "label": "Label"})
    names = styled.nodes["id"], styled.nodes["label"]
    edges = styled.edges.select(
        pl.col("source").alias("Source"),
        pl.col("target").alias("Target"),
        pl.lit("Directed" if styled.graph.directed else "Undirected").alias("Type"),
        pl.col("weight").alias("Weight"),
        pl.col("id").alias("Id"),
        pl.exclude("id", "source", "target", "weight"),
        source_label=pl.col("source").replace(*names),
        target_label=pl.col("target").replace(*names),
    )
    with replacing(path) as edge_file, replacing(nodes_path(path)) as node_file:
        write_csv(edges, edge_file)
        write_csv(nodes, node_file)
