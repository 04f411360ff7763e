"""Reads the word lists of `resources/arabic`."""

from functools import cache

import polars as pl

from chatview.data_files import resource_lines
from chatview.text.arabic.spelling import normalised


@cache
def written_lists(file: str) -> pl.DataFrame:
    """Return a file's entries as `name` and `word`, in order."""
    rows = map(str.split, resource_lines("arabic", f"{file}.txt"))
    return pl.DataFrame(
        [(name, word) for name, *words in rows for word in words], ["name", "word"], orient="row"
    )


@cache
def lists(file: str) -> pl.DataFrame:
    """Return the same in normal spelling."""
    entries = written_lists(file)
    return entries.with_columns(normalised(entries["word"])).unique(maintain_order=True)


def listed(file: str, *names: str) -> list[str]:
    return lists(file).filter(pl.col("name").is_in(names))["word"].to_list()
