"""The size and colour of each node, the same in the window and in files."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np
import polars as pl

from chatview.errors import UsageError
from chatview.model.arrays import Floats
from chatview.model.palette import LIGHT, Colour
from chatview.query.graphs.graph import NODE_KINDS, Graph, Node
from chatview.query.graphs.measures import betweenness, communities, pagerank

SizeBy: TypeAlias = Literal["activity", "pagerank", "betweenness"]
ColourBy: TypeAlias = Literal["kind", "community", "mood", "topic"]
Key: TypeAlias = tuple[Colour, str]
"""A colour, and what it means."""

SIZES: dict[SizeBy, str] = {"activity": "activity", "pagerank": "PageRank", "betweenness": "betweenness"}
COLOURS: dict[ColourBy, str] = {
    "kind": "kind",
    "community": "community",
    "mood": "mood",
    "topic": "main topic",
}
KIND_HUES = {"speaker": 0, "entity": 2, "topic": 1, "conversation": 4}
_LEANING = 0.15
"""A mood nearer zero than this is even."""


@dataclass(frozen=True)
class Look:
    size_by: SizeBy = "activity"
    colour_by: ColourBy = "kind"

    def __post_init__(self) -> None:
        for value, choices in ((self.size_by, get_args(SizeBy)), (self.colour_by, get_args(ColourBy))):
            if value not in choices:
                raise UsageError(f"Nodes cannot show {value!r}.", f"Choose one of: {', '.join(choices)}.")

    @property
    def needs(self) -> tuple[str, ...]:
        """The analysers whose results it shows."""
        return {"mood": ("sentiment",), "topic": ("topics",)}.get(self.colour_by, ())


@dataclass(frozen=True, eq=False)
class Appearance:
    sizes: Floats
    """For each node, its share of the largest value of its kind. Draw it as an area."""
    colours: list[Colour]
    """For each node. `Theme.of` gives the value."""
    legend: list[Key]


def appearance(graph: Graph, look: Look) -> Appearance:
    """Give it the whole graph: thinning changes centralities and communities."""
    colourings = {"kind": _by_kind, "community": _by_community, "mood": _by_mood, "topic": _by_topic}
    keys, legend = colourings[look.colour_by](graph)
    used = set(keys)
    return Appearance(
        _sizes(graph, look.size_by), [colour for colour, _ in keys], [key for key in legend if key in used]
    )


def _sizes(graph: Graph, size_by: SizeBy) -> Floats:
    measure = {"pagerank": pagerank, "betweenness": betweenness}.get(size_by)
    values = graph.nodes.select("kind", value=measure(graph) if measure else pl.col("count"))
    shares = values.select((pl.col("value") / pl.col("value").max().over("kind")).fill_nan(0))
    return shares.to_series().to_numpy()


def node_moods(graph: Graph) -> pl.Series:
    """Return the mood of each node's selected utterances, from -1 to 1; null where none was analysed."""
    moods = np.full(graph.nodes.height, np.nan)
    for kind, pick_kind in NODE_KINDS.items():
        if len(rows := (graph.nodes["kind"] == kind).arg_true().to_numpy()):
            numbers = np.array([Node.of(node_id).number for node_id in graph.nodes["id"].gather(rows)])
            selection = graph.selection_for(Node(kind, 0))
            moods[rows] = graph.analysis.scope(selection).total(pick_kind, numbers, selection.interval).mood()
    return pl.Series(moods).fill_nan(None).round(4)


def main_topics(graph: Graph) -> pl.Series:
    """Return the topic with most of each node's selected utterances, the lowest of equals; or null."""
    analysis = graph.analysis
    found: dict[str, int] = {}
    for kind in graph.nodes["kind"].unique() if analysis.topics else ():
        assert analysis.topics
        rows, groups = analysis.members(NODE_KINDS[kind])
        kept = np.isin(rows, analysis.rows(graph.selection_for(Node(kind, 0))), kind="table")
        pairs = pl.DataFrame({"number": groups[kept], "topic": analysis.topics.topic[rows[kept]]})
        ranked = pairs.group_by("number", "topic").len().sort("len", "topic", descending=[True, False])
        best = ranked.unique("number", keep="first")
        found |= {Node(kind, number).id: topic for number, topic, _ in best.iter_rows()}
    return pl.Series([found.get(node_id) for node_id in graph.nodes["id"]], dtype=pl.Int64)


def _by_kind(graph: Graph) -> tuple[list[Key], list[Key]]:
    keys: dict[str, Key] = {kind: (KIND_HUES[kind], kind.title()) for kind in NODE_KINDS}
    return [keys[kind] for kind in graph.nodes["kind"]], list(keys.values())


def _by_community(graph: Graph) -> tuple[list[Key], list[Key]]:
    """No hue stands for two communities, so the smallest share a grey."""
    keys: dict[int | None, Key] = {
        number: (number, f"Community {number}") for number in range(len(LIGHT.hues))
    }
    keys[None] = "faint", "No links"
    others: Key = "mark", "Smaller communities"
    return [keys.get(number, others) for number in communities(graph)], [*keys.values(), others]


def _by_mood(graph: Graph) -> tuple[list[Key], list[Key]]:
    keys: dict[int | None, Key] = {
        1: ("positive", "Positive"),
        0: ("mark", "Even"),
        -1: ("negative", "Negative"),
        None: ("faint", "Not analysed"),
    }
    moods = node_moods(graph)
    leanings = (moods >= _LEANING).cast(pl.Int8) - (moods <= -_LEANING).cast(pl.Int8)
    return [keys[leaning] for leaning in leanings], list(keys.values())


def _by_topic(graph: Graph) -> tuple[list[Key], list[Key]]:
    """The legend starts with the topic that leads for most nodes."""
    topics, mains = graph.analysis.topics, main_topics(graph)
    keys: dict[int | None, Key] = {}
    if topics:
        ranked = (
            mains.drop_nulls().alias("topic").value_counts().sort("count", "topic", descending=[True, False])
        )
        keys = {topic: (int(topics.colour[topic]), topics.labels[topic]) for topic in ranked["topic"]}
    keys[None] = "faint", "No topic"
    return [keys[topic] for topic in mains], list(keys.values())
