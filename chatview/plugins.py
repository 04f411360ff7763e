"""Loads what other packages register under chatview's entry-point groups."""

import logging
from importlib.metadata import entry_points
from typing import Any


def load_plugins(group: str) -> list[Any]:
    """Return a group's readers or analysers. One that cannot be loaded is reported and costs only itself."""
    found = []
    for point in entry_points(group=group):
        try:
            plugin = point.load()
            if not isinstance(getattr(plugin, "name", None), str):
                raise TypeError("it has no name")
            found.append(plugin)
        except Exception as error:
            logging.getLogger("chatview").warning("The plug-in %s is left out: %s", point.name, error)
    return found
