"""Overrides the sentiment of single utterances."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from chatview.model.dialogue import Dialogue
from chatview.model.edits import Action, Correction
from chatview.model.keys import rows_of
from chatview.model.layers import UtteranceLayer

_SCORES = {"positive": 1, "neutral": 0, "negative": -1}


def corrected_sentiment(
    dialogue: Dialogue, layer: UtteranceLayer, corrections: Sequence[Correction]
) -> UtteranceLayer:
    moods = {
        row: correction.value
        for correction in corrections
        if correction.action is Action.SET_SENTIMENT and correction.value in _SCORES
        for row in rows_of(dialogue, correction.keys)
        if row is not None
    }
    if not moods or "sentiment" not in layer.columns:
        return layer
    row = pl.int_range(pl.len())
    score = row.replace_strict({at: _SCORES[mood] for at, mood in moods.items()}, default=None)
    values = {
        "sentiment": row.replace_strict(moods, default=None),
        "sentiment_score": score,
        "_positive": score > 0,
        "_negative": score < 0,
    }
    schema = layer.columns.schema
    columns = layer.columns.with_columns(
        pl.coalesce(value.cast(schema[name]), name).alias(name)
        for name, value in values.items()
        if name in schema
    )
    marks = layer.marks.filter(~pl.col("utterance").is_in(list(moods))) if layer.marks.height else layer.marks
    return replace(layer, columns=columns, marks=marks)
