"""Mentions of the people who take part: by full name, first name, nickname or @handle."""

import numpy as np
import polars as pl

from chatview.analysers.entities.grouping import FULL_NAME, TITLE, folded
from chatview.analysers.entities.names import fillers
from chatview.analysers.entities.phrases import occurrences
from chatview.analysers.entities.spans import spans_of
from chatview.model.arrays import Bools
from chatview.model.dialogue import Dialogue
from chatview.text.tokens import Kind, Tokens


def participants(dialogue: Dialogue) -> pl.DataFrame:
    """Return the `key`, `speaker` and `name` of each participant whose name is nobody else's."""
    people = pl.DataFrame({"name": dialogue.written_names}, schema={"name": pl.String})
    people = people.with_row_index("speaker").select(
        key=folded(pl.col("name")), speaker=pl.col("speaker").cast(pl.Int32), name="name"
    )
    return people.filter(pl.col("key").is_unique() & (pl.col("key").str.len_chars() > 1))


def participant_spans(tokens: Tokens, people: pl.DataFrame, everyday: Bools) -> pl.DataFrame:
    """Return where participants are named.

    A name that is also an `everyday` term, such as "Will" or "help", counts only as an @handle, as the
    address that opens an utterance, or with a capital in mid-sentence.
    """
    untitled = people["key"].str.replace(TITLE, "")
    forms = pl.concat([people["key"], untitled, untitled.str.extract(FULL_NAME)]).drop_nulls().unique()
    first, last, _ = occurrences(tokens, forms)
    entry, term = tokens.ids[first], tokens.term_of[tokens.ids[first]]
    row = np.searchsorted(tokens.offsets, first, side="right") - 1
    opens = tokens.offsets[row] == first
    following = tokens.term_of[tokens.ids.take(last + 1, mode="clip")]
    addressed = opens & (last + 1 < tokens.offsets[row + 1]) & tokens.terms_among([":"])[following]
    stops = tokens.terms.str.contains(r"""^[.!?:"“(]""").to_numpy()
    inside = ~opens & ~stops[tokens.term_of[tokens.ids[first - 1]]]
    capital = tokens.vocabulary.str.contains(r"^\p{Lu}\p{Ll}").to_numpy()[entry]
    handle = tokens.terms.str.starts_with("@").to_numpy()[term]
    ordinary = everyday | (tokens.term_kinds != Kind.WORD)
    doubtful = (ordinary | fillers(tokens))[term] & (first == last)
    sure = ~doubtful | handle | addressed | (capital & inside)
    return spans_of(first[sure], last[sure], "PERSON")
