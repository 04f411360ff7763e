"""Who answers whom."""

import polars as pl

from chatview.model.selection import Selection
from chatview.query.analysis import Analysis
from chatview.query.graphs.graph import Graph
from chatview.query.graphs.nodes import catalogue, present
from chatview.query.links import speaker_links


def participant_graph(analysis: Analysis, selection: Selection) -> Graph:
    """Return an arrow from each speaker to each one they reply to: the links table's rows with replies.

    Somebody who is answered in the selection but says nothing in it is there with a count of zero.
    """
    analysis.require("replies", "The participant graph")
    everyone = catalogue(analysis, "speaker")
    links = speaker_links(analysis, analysis.rows(selection)).filter(pl.col("replies") > 0)
    edges = links.select(
        source=everyone["id"].gather(links["source"]),
        target=everyone["id"].gather(links["target"]),
        kind=pl.lit("replies"),
        weight=pl.col("replies").cast(pl.Int64),
        inferred=pl.col("inferred").cast(pl.Int64),
        mentions=pl.col("mentions").cast(pl.Int64),
        sentiment_score=pl.col("sentiment_score").round(4),
    )
    speaking = present(analysis, selection, "speaker")
    answered = everyone[links["target"].unique().sort()].join(
        speaking, on="id", how="anti", maintain_order="left"
    )
    nodes = pl.concat([speaking, answered.with_columns(count=pl.lit(0, pl.Int64))])
    return Graph(analysis, selection, nodes, edges, directed=True)
