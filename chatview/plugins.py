"""Loads what other packages register under chatview's entry-point groups."""

import logging
from dataclasses import is_dataclass
from importlib.metadata import entry_points
from typing import Any


def _check_analyser(plugin: Any) -> None:
    if not (isinstance(plugin, type) and is_dataclass(plugin) and hasattr(plugin, "analyse")):
        raise TypeError("it is not a dataclass with an analyse method")
    if not isinstance(getattr(plugin, "version", None), int):
        raise TypeError("it has no version")
    plugin()  # Fails if a setting has no default.


def _check_reader(plugin: Any) -> None:
    if not (is_dataclass(type(plugin)) and (plugin.read or plugin.read_together)):
        raise TypeError("it is not a Reader with a read function")


_CHECKS = {"chatview.analysers": _check_analyser, "chatview.readers": _check_reader}


def plugin_versions(group: str) -> list[tuple[str, str]]:
    """Return each entry point of a group with its package's version, for a cache key."""
    return sorted(
        (point.value, point.dist.version if point.dist else "") for point in entry_points(group=group)
    )


def load_plugins(group: str) -> list[Any]:
    """Return a group's readers or analysers. One that cannot be loaded is reported and costs only itself."""
    found = []
    for point in entry_points(group=group):
        try:
            plugin = point.load()
            if not isinstance(getattr(plugin, "name", None), str):
                raise TypeError("it has no name")
            _CHECKS[group](plugin)
            found.append(plugin)
        except Exception as error:
            logging.getLogger("chatview").warning("The plug-in %s is left out: %s", point.name, error)
    return found
