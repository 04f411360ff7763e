"""The calls for scripts and notebooks. Each imports what it needs, so that `import chatview` is instant."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from chatview.errors import UsageError

if TYPE_CHECKING:
    from chatview.gui.window import Window
    from chatview.model.dialogue import Dialogue
    from chatview.query.analysis import Analysis

PathName: TypeAlias = str | PathLike[str]


def read(
    *paths: PathName | Iterable[PathName],
    format: str | None = None,
    settings: Mapping[str, object] | None = None,
) -> Dialogue:
    """Read files, archives or folders as one dialogue. Its `report` tells what was found and left out.

    `settings` are those of `--set read.NAME=VALUE`, such as `{"date_order": "dmy"}`.
    """
    from chatview import readers

    listed = [
        Path(path) for given in paths for path in ([given] if isinstance(given, str | PathLike) else given)
    ]
    options = {key.removeprefix("read."): str(value) for key, value in (settings or {}).items()}
    return readers.read([path.expanduser() for path in listed], format=format, settings=options)


def analyse(
    dialogue: Dialogue,
    *,
    only: str | Iterable[str] | None = None,
    without: str | Iterable[str] = (),
    settings: Mapping[str, object] | None = None,
    cache: bool = True,
) -> Analysis:
    """Run the analysers. `settings` are those of `--set`, such as `{"topics.label_words": 5}`."""
    from chatview.engine.registry import Plan, listed_names
    from chatview.engine.run import Run, finished_layers
    from chatview.query.analysis import Analysis
    from chatview.store.cache import Cache

    _refuse_path(dialogue)
    plan = Plan(None if only is None else listed_names(only), listed_names(without), dict(settings or {}))
    run = Run(dialogue, plan.analysers(), Cache.default() if cache else None)
    return Analysis(dialogue, finished_layers(run), plan.settings)


def show(subject: Analysis | Dialogue, *, block: bool = True) -> Window:
    """Open the window and return it: once it is closed, or at once with `block=False`.

    A dialogue is analysed in the background. An analysis is shown as it is.
    """
    _refuse_path(subject)
    from chatview.gui.application import show_window

    return show_window(subject, block=block)


def _refuse_path(subject: object) -> None:
    if isinstance(subject, str | PathLike):
        raise UsageError(f"{subject} is a path, not a dialogue.", "Pass it to chatview.read first.")
