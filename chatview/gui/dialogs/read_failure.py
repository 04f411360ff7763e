"""Says why files could not be read, or asks for what the reader needs to know."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from chatview.gui.dialogs.base import ask, show_error
from chatview.gui.dialogs.columns import ColumnsDialog
from chatview.readers.errors import DATE_ORDERS, ColumnsError, DateOrderError
from chatview.state.opening import Request


def explain_failure(
    parent: QWidget, request: Request, error: BaseException, retry: Callable[[Request], None]
) -> None:
    if isinstance(error, DateOrderError):
        answers = {
            DATE_ORDERS[order].capitalize(): partial(retry, request.with_settings({"date_order": order}))
            for order in error.orders
        }
        question = f"Nothing in {request.name} settles how to read a date such as {error.example}."
        ask(parent, "In which order are the dates written?", question, answers)
    elif isinstance(error, ColumnsError):
        ColumnsDialog(parent, request, error, retry).open()
    else:
        show_error(parent, f"Cannot open {request.name}", error)
