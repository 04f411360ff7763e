"""Finds the analysers, built in and plugged in, and applies a user's choices and settings to them."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import Field, dataclass, field, fields
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from chatview.errors import UsageError
from chatview.model.analyser import Analyser

_GROUP = "chatview.analysers"
BUILT_IN = ("participation", "sentiment", "replies", "topics", "entities")
"""In the order they start: quickest first."""
_BOOLEANS = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


@cache
def available() -> dict[str, type[Analyser]]:
    """Return every analyser by name. A plug-in with a built-in's name takes its place."""
    found = {
        name: EntryPoint(name, f"chatview.analysers.{name}:{name.title()}", _GROUP).load()
        for name in BUILT_IN
    }
    for point in entry_points(group=_GROUP):
        try:
            analyser = point.load()
            found[analyser.name] = analyser
        except Exception as error:
            logging.getLogger("chatview").warning("The plug-in %s is left out: %s", point.name, error)
    return found


@dataclass(frozen=True)
class Plan:
    """Which analysers to run, and their settings by `analyser.setting`."""

    only: Collection[str] | None = None
    without: Collection[str] = ()
    settings: Mapping[str, object] = field(default_factory=dict)

    def analysers(self, needed: Collection[str] | None = None) -> list[Analyser]:
        """Check the plan and return its analysers. Built-ins that are not `needed` are left out."""
        known = available()
        for name in (*(self.only or ()), *self.without, *(key.partition(".")[0] for key in self.settings)):
            if name not in known:
                raise UsageError(
                    f"There is no analyser called {name!r}.", f"Choose from: {', '.join(known)}."
                )
        configured = [self.configured(name) for name in known]
        return [
            analyser
            for analyser in configured
            if (self.only is None or analyser.name in self.only)
            and analyser.name not in self.without
            and (needed is None or analyser.name in needed or analyser.name not in BUILT_IN)
        ]

    def configured(self, name: str) -> Analyser:
        kind = available()[name]
        declared = {setting.name: setting for setting in fields(kind)}
        values = {}
        for key, value in self.settings.items():
            owner, _, setting = key.partition(".")
            if owner != name:
                continue
            if setting not in declared:
                options = ", ".join(f"{name}.{known}" for known in declared)
                raise UsageError(f"There is no setting {key}.", f"Choose from: {options}." if options else "")
            values[setting] = _converted(key, declared[setting], str(value))
        return kind(**values)


def _converted(key: str, setting: Field[Any], text: str) -> object:
    """Give a setting the type of its default, and hold it to its choices and limits."""
    kind = type(setting.default)
    try:
        value = _BOOLEANS[text.lower()] if kind is bool else kind(text) if kind in (int, float) else text
    except (KeyError, ValueError):
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
        raise UsageError(f"{key} cannot be {text!r}.", f"Give {wanted}.") from None
    if (choices := setting.metadata.get("choices")) and value not in choices:
        raise UsageError(f"{key} cannot be {text!r}.", f"Choose from: {', '.join(choices)}.")
    if (limits := setting.metadata.get("limits")) and not limits[0] <= value <= limits[1]:
        raise UsageError(f"{key} cannot be {text}.", f"Give a number from {limits[0]} to {limits[1]}.")
    if setting.metadata.get("file") and text:
        return str(Path(text).expanduser())
    return value
