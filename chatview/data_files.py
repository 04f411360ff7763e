"""Finds the shipped data folders, in a checkout and in an install alike."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent


def data_path(folder: Literal["resources", "sample_data"], *parts: str) -> Path:
    """Return a shipped file or folder. A wheel keeps them in the package, a checkout beside it."""
    installed = _PACKAGE / "_data"
    return (installed if installed.is_dir() else _PACKAGE.parent).joinpath(folder, *parts)
