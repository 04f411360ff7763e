"""Who speaks to whom: replies and mentions between speakers."""

import numpy as np
import polars as pl

from chatview.model.arrays import Ints
from chatview.query.layered import Layered
from chatview.query.scope import mood


def contacts(layered: Layered, rows: Ints) -> pl.DataFrame:
    """Return a row for each of these utterances and each other named person that it replies to or names.

    The columns are `utterance`, `source`, `target` (speakers' numbers), `reply`, `inferred` and `mention`.
    """
    assert layered.links, "contacts need reply links"
    speaker = layered.dialogue.utterances["speaker"]
    chosen = pl.Series("utterance", rows, pl.Int32)
    parents = layered.links.parents[chosen]
    replies = pl.DataFrame(
        {"utterance": chosen, "target": speaker.gather(parents["parent"]), "inferred": parents["inferred"]}
    ).with_columns(reply=True)
    named = layered.links.addressed.select(
        pl.col("utterance").cast(pl.Int32), target=pl.col("speaker").cast(pl.Int32), mention=True
    )
    is_chosen = np.zeros(len(speaker), bool)
    is_chosen[rows] = True
    named = named.filter(is_chosen[named["utterance"].to_numpy()])
    both = replies.drop_nulls("target").join(named, on=["utterance", "target"], how="full", coalesce=True)
    return (
        both.with_columns(pl.col("reply", "inferred", "mention").fill_null(False))
        .with_columns(source=speaker.gather(both["utterance"]))
        .filter(pl.col("source") != pl.col("target"))
        .sort("utterance", "target")
    )


def speaker_links(layered: Layered, rows: Ints) -> pl.DataFrame:
    """Sum `contacts` for each ordered pair, strongest first. The mood is that of the utterances counted."""
    found = contacts(layered, rows)
    evidence = ["_positive", "_negative", "_has_mood"]
    values = {
        name: layered.columns[name].gather(found["utterance"]) if name in layered.columns else pl.lit(0)
        for name in evidence
    }
    pairs = (
        found.with_columns(**values)
        .group_by("source", "target")
        .agg(
            pl.col(evidence).cast(pl.Float64).sum(),
            replies=pl.col("reply").sum(),
            inferred=pl.col("inferred").sum(),
            mentions=pl.col("mention").sum(),
        )
        .sort("replies", "mentions", "source", "target", descending=[True, True, False, False])
    )
    scores = mood(*(pairs[name].to_numpy() for name in evidence))
    return pairs.drop(evidence).with_columns(sentiment_score=pl.Series(scores).fill_nan(None))
