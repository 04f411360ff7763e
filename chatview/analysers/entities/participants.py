"""Mentions of the people who take part: by full name, first name, nickname or @handle."""

import numpy as np
import polars as pl

from chatview.analysers.entities.grouping import folded
from chatview.analysers.entities.names import fillers, occurrences
from chatview.analysers.entities.spans import spans_of
from chatview.model.dialogue import Dialogue
from chatview.text.tokens import Tokens

_TITLE = r"^(?:mr|mrs|ms|miss|dr|prof|sir|councillor|cllr)\.? "


def aliases(dialogue: Dialogue) -> pl.DataFrame:
    """Return `key`, `speaker`, `name` and `short` for each way to name one participant and no other."""
    people = pl.DataFrame({"name": dialogue.written_names}, schema={"name": pl.String})
    people = people.with_row_index("speaker").select(
        key=folded(pl.col("name")), speaker=pl.col("speaker").cast(pl.Int32), name="name", short=False
    )
    untitled = pl.col("key").str.replace(_TITLE, "")
    first_name = untitled.str.extract(r"^(\p{L}[\p{L}'-]+) \p{L}[\p{L}'. -]+$")
    shorter = [people.with_columns(key=form, short=True) for form in (untitled, first_name)]
    every = pl.concat([people, *shorter]).unique(["key", "speaker"], keep="first", maintain_order=True)
    # Somebody whose whole name is "Ana" has the better claim to it than "Ana Silva".
    every = every.filter(pl.col("short") == pl.col("short").min().over("key"))
    return every.filter(pl.col("key").is_unique() & (pl.col("key").str.len_chars() > 1))


def participant_spans(tokens: Tokens, known: pl.DataFrame, everyday: pl.Series) -> pl.DataFrame:
    """Return where participants are named.

    A name that is also an `everyday` word, such as "Will" or "help", counts only as an @handle, as the
    address that opens an utterance, or with a capital in mid-sentence.
    """
    first, last, _ = occurrences(tokens, known["key"])
    entry, term = tokens.ids[first], tokens.term_of[tokens.ids[first]]
    row = np.searchsorted(tokens.offsets, first, side="right") - 1
    opens = tokens.offsets[row] == first
    following = tokens.term_of[tokens.ids.take(last + 1, mode="clip")]
    addressed = opens & (last + 1 < tokens.offsets[row + 1]) & tokens.terms_among([":"])[following]
    stops = tokens.terms.str.contains(r"""^[.!?:"“(]""").to_numpy()
    inside = ~opens & ~stops[tokens.term_of[tokens.ids[first - 1]]]
    capital = tokens.vocabulary.str.contains(r"^\p{Lu}\p{Ll}").to_numpy()[entry]
    handle = tokens.terms.str.starts_with("@").to_numpy()[term]
    ordinary = (
        tokens.terms.is_in(everyday.implode()).to_numpy() | tokens.terms.str.contains(r"^\P{L}+$").to_numpy()
    )
    doubtful = (ordinary | fillers(tokens))[term] & (first == last)
    sure = ~doubtful | handle | addressed | (capital & inside)
    return spans_of(first[sure], last[sure], "PERSON")
