"""Mentions of the people who take part, as spans and as a table for grouping."""

import polars as pl

from chatview.analysers.entities.grouping import folded
from chatview.analysers.entities.names import fillers
from chatview.model.dialogue import Dialogue
from chatview.text.matching import beside
from chatview.text.names import names_of
from chatview.text.spans import spans_of
from chatview.text.tokens import tokens_of


def participants(dialogue: Dialogue) -> pl.DataFrame:
    """Return the `key`, `speaker` and `name` of each participant. Namesakes have keys that no text has."""
    people = pl.DataFrame({"name": dialogue.written_names}, schema={"name": pl.String})
    key, speaker = folded(pl.col("name")), pl.col("speaker").cast(pl.Int32)
    own = pl.when(key.is_unique() & (key.str.len_chars() > 1)).then(key)
    return people.with_row_index("speaker").select(
        key=own.otherwise(pl.format("{}\n{}", key, speaker)), speaker=speaker, name="name"
    )


def participant_spans(dialogue: Dialogue) -> pl.DataFrame:
    """Return where participants are named, with the `speaker` and whether they are `called`."""
    tokens, names = dialogue.derived(tokens_of), dialogue.derived(names_of)
    spans = spans_of(names.first, names.last, "PERSON").with_columns(
        speaker=pl.Series(names.speaker, dtype=pl.Int32), called=names.vocative
    )
    # With a Kay in the room, "Kay." is still a clipped "okay", but not "ask Kay" or "Kay: look".
    filler = fillers(tokens)[tokens.term_ids[names.first]] & (names.first == names.last)
    opens = beside(tokens, names.first, -1, tokens.terms_among(".!?'"), edge=True)
    labelled = beside(tokens, names.last, 1, tokens.terms_among(":"))
    capital = tokens.vocabulary.str.contains(r"^\p{Lu}\p{Ll}").to_numpy()[tokens.ids[names.first]]
    return spans.filter(~filler | labelled | (capital & ~opens))
