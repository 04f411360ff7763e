"""Renames, merges and splits the topics of the level on show."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
import polars as pl

from chatview.model.arrays import Ints
from chatview.model.dialogue import Dialogue
from chatview.model.edits import Action, Correction
from chatview.model.keys import rows_of
from chatview.model.layers import TopicLayer
from chatview.query.topics import Topics


def corrected_topics(dialogue: Dialogue, layer: TopicLayer, corrections: Sequence[Correction]) -> TopicLayer:
    """Return a layer that can show only its present level."""
    mine = [correction for correction in corrections if correction.level == layer.level]
    if not mine:
        return layer
    shown = Topics(layer, dialogue)
    topic = shown.topic.copy()
    details = shown.details.with_columns(name=pl.lit(None, pl.String))
    known = details.to_dicts()
    for correction in mine:
        found = rows_of(dialogue, correction.keys)
        if not found or None in found:
            continue
        first, last = cast(int, found[0]), cast(int, found[-1])
        subject = topic[first]
        if correction.action is Action.RENAME_TOPIC:
            known[subject]["name"] = correction.value
        elif correction.action is Action.MERGE_TOPICS:
            topic[topic == subject] = topic[last]
        elif correction.action is Action.SPLIT_TOPIC:
            stretch = topic[first : last + 1]
            stretch[stretch == subject] = len(known)
            colour = max(each["colour"] for each in known) + 1
            known.append(
                known[subject] | {"words": [], "typical": [], "colour": colour, "name": correction.value}
            )
    used, topic = np.unique(topic, return_inverse=True)
    details = pl.DataFrame([known[old] for old in used], details.schema).with_columns(
        topic=pl.int_range(pl.len(), dtype=pl.Int32)
    )
    segment, firsts = _segments(dialogue, shown.segment, topic)
    numbers = np.arange(len(firsts))
    levels = pl.DataFrame(
        {"level": layer.level, "leaf": numbers, "segment": numbers, "topic": topic[firsts]}
    ).cast(pl.Int32)
    topics = pl.concat([layer.topics.filter(pl.col("level") != layer.level), details], how="diagonal_relaxed")
    return replace(
        layer, leaves=pl.DataFrame({"leaf": segment}), levels=levels, topics=topics.sort("level", "topic")
    )


def _segments(dialogue: Dialogue, before: Ints, topic: Ints) -> tuple[Ints, Ints]:
    """Cut the segments wherever the topic now changes. Returns each row's segment, and their first rows."""
    rows = dialogue.by_conversation[0]
    opens = (np.diff(before[rows], prepend=-1) != 0) | (np.diff(topic[rows], prepend=-1) != 0)
    segment = np.empty(len(rows), np.int32)
    segment[rows] = np.argsort(np.argsort(rows[opens]))[np.cumsum(opens) - 1]
    return segment, np.sort(rows[opens])
