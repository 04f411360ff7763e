"""Renames, merges, hides, retypes and adds entities."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from chatview.model.dialogue import Dialogue
from chatview.model.edits import Action, Correction
from chatview.model.layers import MentionLayer
from chatview.query.corrections.speakers import People
from chatview.text.tokens import UNSPACED


def corrected_entities(
    dialogue: Dialogue, layer: MentionLayer, people: People, corrections: Sequence[Correction]
) -> MentionLayer:
    name, mentions = pl.col("name"), layer.mentions
    entities = layer.entities.with_columns(
        pl.col("type").cast(pl.String), people.renumbered(layer.entities["speaker"]), hidden=False
    )
    for correction in corrections:
        subject, value = correction.subject, correction.value
        chosen = name == subject
        if correction.action is Action.ADD_ENTITY:
            mentions = _with_mentions(dialogue, mentions, subject, entities.height)
            added = pl.DataFrame({"name": [subject], "type": [value], "hidden": [False]})
            entities = pl.concat([entities, added], how="diagonal")
        if correction.action in (Action.RETYPE_ENTITY, Action.ADD_ENTITY):
            entities = entities.with_columns(type=pl.when(chosen).then(pl.lit(value)).otherwise("type"))
        elif correction.action is Action.HIDE_ENTITY:
            entities = entities.with_columns(hidden=pl.col("hidden") | chosen)
        elif correction.action in (Action.RENAME_ENTITY, Action.RENAME_SPEAKER):
            if correction.action is Action.RENAME_SPEAKER:
                chosen &= pl.col("speaker").is_not_null()
            # What joins an entity that is already there takes its type.
            kind = pl.coalesce(pl.col("type").filter(name == value).first(), "type")
            entities = entities.with_columns(
                type=pl.when(chosen).then(kind).otherwise("type"),
                name=pl.when(chosen).then(pl.lit(value)).otherwise(name),
            )
    entities = entities.with_row_index("old")
    kept = entities.filter(
        ~pl.col("hidden"), pl.col("old").is_in(mentions["entity"].unique().cast(pl.UInt32).implode())
    )
    merged = kept.group_by("name", "type", maintain_order=True).agg(
        "old", pl.col("speaker").drop_nulls().first()
    )
    pairs = merged.with_row_index("new").explode("old").drop_nulls("old")
    numbers = pl.repeat(None, entities.height, dtype=pl.Int32, eager=True).scatter(
        pairs["old"], pairs["new"].cast(pl.Int32)
    )
    mentions = mentions.with_columns(entity=numbers.gather(mentions["entity"])).drop_nulls("entity")
    return replace(layer, mentions=mentions.rechunk(), entities=merged.drop("old"))


def _with_mentions(dialogue: Dialogue, mentions: pl.DataFrame, words: str, entity: int) -> pl.DataFrame:
    """Mark each use of the words, in place of the mentions that it overlaps."""
    spaced = not pl.Series([words]).str.contains(f"[{UNSPACED}]")[0]
    pattern = re.compile(r"(?<!\w)" * spaced + re.escape(words) + r"(?!\w)" * spaced, re.IGNORECASE)
    rows = dialogue.text.str.contains("(?i)" + pl.escape_regex(words)).arg_true()
    found = [
        (row, *match.span(), entity)
        for row, text in zip(rows, dialogue.text.gather(rows), strict=True)
        for match in pattern.finditer(text)
    ]
    mentions = mentions.select("utterance", "start_char", "end_char", "entity")
    added = pl.DataFrame(found, mentions.schema, orient="row")
    covered = mentions.join(added, on="utterance").filter(
        pl.col("start_char") < pl.col("end_char_right"), pl.col("end_char") > pl.col("start_char_right")
    )
    others = mentions.join(covered, on=["utterance", "start_char"], how="anti")
    return pl.concat([others, added]).sort("utterance", "start_char")
