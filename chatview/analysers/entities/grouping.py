"""Gathers mentions of one thing into an entity."""

import numpy as np
import polars as pl

from chatview.analysers.entities.spans import NAME_TYPES, ends_of
from chatview.model.arrays import offsets_of, ranges
from chatview.text.tokens import Tokens


def folded(name: pl.Expr) -> pl.Expr:
    """Return the form that all spellings of a name share."""
    plain = name.str.to_lowercase().str.replace_all("’", "'", literal=True).str.replace_all(r"\s+", " ")
    return plain.str.replace(r"^(?:the |[@#~] ?)(.)", "$1").str.replace(r"(.)'s$", "$1")


def written(tokens: Tokens, spans: pl.DataFrame) -> pl.Series:
    """Return each span's words, with one space wherever the text has any.

    They come from the tokens, since cutting them out of a long text takes time in step with its length.
    """
    first, last = ends_of(spans)
    text = tokens.vocabulary.gather(tokens.ids[first])
    longer = np.flatnonzero(last > first)
    sizes = (last - first + 1)[longer]
    places = ranges(first[longer], sizes)
    spaced = tokens.start_char[places] > tokens.end_char(places - 1)
    spaced[offsets_of(sizes)[:-1]] = False
    words = pl.Series(["", " "]).gather(spaced.astype(np.int8)) + tokens.vocabulary.gather(tokens.ids[places])
    parts = pl.DataFrame({"span": np.repeat(longer, sizes), "word": words})
    joined = parts.group_by("span", maintain_order=True).agg("word")["word"].list.join("")
    return text.scatter(longer, joined)


def grouped(tokens: Tokens, spans: pl.DataFrame, aliases: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the mentions and the entities, most mentioned first, of spans that are in order."""
    found = spans.select("type", text=written(tokens, spans))
    forms = found.group_by("text", "type", maintain_order=True).len()
    forms = _identified(forms, aliases)
    identity = ("family", "key", "speaker")
    text = pl.col("text")
    # Capitals are information: "Paris" is a better name than "paris" or "PARIS", however rare.
    spelling = text.str.contains(r"\p{Lu}").cast(pl.Int8) * text.str.contains(r"^[^@#]").cast(pl.Int8)
    by_type = pl.col("len").sum().over(*identity, "type")
    entities = (
        forms.with_columns(votes=by_type, uses=pl.col("len").sum().over(*identity, "text"), spelling=spelling)
        .group_by(identity, maintain_order=True)
        .agg(
            name=pl.coalesce(
                pl.col("name").first(),
                text.sort_by("spelling", "uses", descending=True, maintain_order=True).first(),
            ),
            type=pl.col("type").cast(pl.String).get(pl.col("votes").arg_max()),
            mentions=pl.col("len").sum(),
        )
        .sort("mentions", descending=True, maintain_order=True)
        .with_row_index("entity")
    )
    numbers = forms.join(entities.select(*identity, "entity"), on=identity, nulls_equal=True)
    entity = found.join(numbers.select("text", "type", "entity"), on=["text", "type"], maintain_order="left")
    first, last = ends_of(spans)
    mentions = pl.DataFrame(
        {
            "utterance": np.searchsorted(tokens.offsets, first, side="right") - 1,
            "start_char": tokens.start_char[first],
            "end_char": tokens.end_char(last),
            "entity": entity["entity"],
        }
    )
    is_person = pl.col("speaker").is_not_null() & (pl.col("family") == "name")
    kind = pl.when(is_person).then(pl.lit("PERSON")).otherwise("type").alias("type")
    return mentions.cast(pl.Int32), entities.select("name", kind, "speaker")


def _identified(forms: pl.DataFrame, aliases: pl.DataFrame) -> pl.DataFrame:
    """Add what makes spellings one entity: `family`, `key`, and a participant's `speaker` and `name`."""
    text, kind = pl.col("text"), pl.col("type").cast(pl.String)
    key = (
        pl.when(kind == "URL")
        .then(text.str.strip_suffix("/"))
        .when(kind == "PHONE")
        .then(text.str.replace_all(r"\D", ""))
        .when(kind.is_in(["MONEY", "TIME"]))
        .then(folded(text).str.replace_all(r"[ -]|s$", ""))
        .otherwise(folded(text))
    )
    forms = forms.with_columns(
        key=key, family=pl.when(kind.is_in(NAME_TYPES)).then(pl.lit("name")).otherwise(kind)
    )
    # "David" is not taken for the participant David Chen once a David Bowie has been named too.
    others = forms.filter(kind == "PERSON").join(aliases, on="key", how="anti")
    rivals = others.select(pl.col("key").str.extract(r"^(\S+) \S")).to_series().drop_nulls()
    aliases = aliases.filter(~(pl.col("short") & pl.col("key").is_in(rivals.implode())))
    people = aliases.select("key", "speaker", "name", family=pl.lit("name"))
    forms = forms.join(people, on=["key", "family"], how="left", maintain_order="left")
    return forms.with_columns(key=pl.when(pl.col("speaker").is_null()).then("key"))
