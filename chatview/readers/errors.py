"""Faults in an input that its owner can settle by answering a question."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from chatview.errors import ReadError

DATE_ORDERS = {"dmy": "day/month/year", "mdy": "month/day/year", "ymd": "year/month/day"}


class DateOrderError(ReadError):
    """The dates of a file can be read in several `orders`, each a value for the setting `date_order`."""

    def __init__(self, source: str, orders: tuple[str, ...], example: str) -> None:
        super().__init__(
            f"{source} does not show whether dates such as {example} are "
            f"{' or '.join(DATE_ORDERS[order] for order in orders)}.",
            hint=f"Say which with {' or '.join(f'--set read.date_order={order}' for order in orders)}.",
        )
        self.source = source
        self.orders = orders
        self.example = example

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.source, self.orders, self.example)


class ColumnsError(ReadError):
    """A table's columns need choosing. `guessed` maps settings, such as `text`, to the columns found."""

    def __init__(self, message: str, hint: str, preview: pl.DataFrame, guessed: Mapping[str, str]) -> None:
        super().__init__(message, hint)
        self.preview = preview
        self.columns = tuple(preview.columns)
        self.guessed = dict(guessed)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message, self.hint, self.preview, self.guessed)
