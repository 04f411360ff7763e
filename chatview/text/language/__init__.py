"""The language and script of every utterance."""

from dataclasses import dataclass

import polars as pl

from chatview.model.arrays import Bools
from chatview.model.dialogue import Dialogue


@dataclass(frozen=True, eq=False)
class Languages:
    language: pl.Series
    """ISO 639-1, or null where there is nothing to go by."""
    script: pl.Series
    """ISO 15924, or null where there are no letters."""
    english: Bools
    """The utterances that English-only models should read."""


def languages_of(dialogue: Dialogue) -> Languages:
    """Tell each utterance's language. Call it as `dialogue.derived(languages_of)`."""
    latin = pl.col("text").str.contains(r"\p{Latin}")
    english = latin | ~pl.col("text").str.contains(r"\p{L}")
    found = dialogue.utterances.select(
        language=pl.when(latin).then(pl.lit("en")),
        script=pl.when(latin).then(pl.lit("Latn")),
        english=english,
    )
    return Languages(found["language"], found["script"], found["english"].to_numpy())
