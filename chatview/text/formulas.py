"""The apostrophe that keeps a spreadsheet from running text as a formula, put on and taken off."""

import polars as pl

# Text that already has such an apostrophe gets another, so that taking one off restores every text.
_FORMULA = r"('*(?:\s*[=+\-@]|[\t\r]))"


def guarded(texts: pl.Series) -> pl.Series:
    return texts.str.replace(f"^{_FORMULA}", "'$1")


def unguarded(texts: pl.Series) -> pl.Series:
    return texts.str.replace(f"^'{_FORMULA}", "$1")
