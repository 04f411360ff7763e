"""Reads the word lists of `resources/arabic`."""

from functools import cache

import polars as pl

from chatview.data_files import data_path
from chatview.text.arabic.spelling import normalised


@cache
def written_lists(file: str) -> pl.DataFrame:
    """Return a file's entries as `name` and `word`, in order."""
    lines = data_path("resources", "arabic", f"{file}.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if line.strip() and not line.startswith("#"))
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
