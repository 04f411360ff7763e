"""What a format provides, and the list of formats."""

import logging
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module

import polars as pl

from chatview.errors import ReadError
from chatview.plugins import load_plugins
from chatview.readers import formats
from chatview.readers.source import UNFORESEEN, Source

CERTAIN = 1.0
"""A signature that only this format has."""
LIKELY = 0.8
"""The layout of one particular app."""
GENERIC = 0.5
"""A general layout, such as a table, that a particular app's reader should beat."""
LAST_RESORT = 0.1
"""Probably not readable, but this reader can best say why."""


@dataclass(frozen=True)
class Reader:
    """A format. Its frames are in file order, with the columns that `model.assemble` lists.

    Rows with no `conversation` make one conversation for each file. Rows with equal values there are one
    conversation, whichever files they come from. Import heavy libraries inside the function that reads.
    """

    name: str
    """For `--format`: "whatsapp"."""
    title: str
    """As a person would say it: "WhatsApp export"."""
    sniff: Callable[[Source], float]
    """How sure it is, from 0 to CERTAIN, judging by the file's head. The surest reader gets the file."""
    read: Callable[[Source], pl.DataFrame] | None = None
    read_together: Callable[[Sequence[Source]], pl.DataFrame] | None = None
    """Instead of `read`, where files refer to one another, as mails do. It gets every file of the format,
    reads each inside `with source.guard()`, and puts each row's `source.name` in the column `source`."""
    binary: bool = False
    """Whether `sniff` is also shown files that are not text."""
    general: bool = False
    """Whether it is a general layout, which is not tried on a file that another reader finds LIKELY."""


def _guarded(plugin: Reader) -> Reader:
    """A plug-in is shown every file, so a fault in its `sniff` must not stop other formats from opening."""
    warned = False

    def sniff(source: Source) -> float:
        nonlocal warned
        try:
            return float(plugin.sniff(source))
        except ReadError:
            raise
        except UNFORESEEN as error:
            if not warned:
                message = "The plug-in %s failed to judge a file (%s), and was passed over."
                logging.getLogger("chatview").warning(message, plugin.name, type(error).__name__)
            warned = True
            return 0.0

    return replace(plugin, sniff=sniff)


@cache
def available_readers() -> dict[str, Reader]:
    """Return the readers by name. A plug-in in the entry-point group `chatview.readers` can replace ours."""
    modules = (import_module(f"{formats.__name__}.{m.name}") for m in pkgutil.iter_modules(formats.__path__))
    readers = [module.READER for module in modules if hasattr(module, "READER")]
    readers += map(_guarded, load_plugins("chatview.readers"))
    return {reader.name: reader for reader in readers}
