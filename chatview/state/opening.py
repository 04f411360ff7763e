"""Reads files in the background, so that the window keeps answering."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path

from chatview import readers
from chatview.model.dialogue import Dialogue
from chatview.state.background import in_background


@dataclass(frozen=True)
class Request:
    """What to open, and how to read it."""

    paths: tuple[Path, ...]
    format: str | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    ask_columns: bool = False
    """Whether a table should fail with its preview, even if its columns can be guessed."""

    @property
    def name(self) -> str:
        return self.paths[0].name + (f" and {len(self.paths) - 1} more" if len(self.paths) > 1 else "")

    def with_settings(self, settings: Mapping[str, str]) -> "Request":
        return replace(self, settings={**self.settings, **settings}, ask_columns=False)


def start_reading(request: Request) -> Future[Dialogue]:
    settings = {**request.settings, "text": ""} if request.ask_columns else request.settings
    return in_background(lambda: readers.read(request.paths, format=request.format, settings=settings))
