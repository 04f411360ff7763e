"""Finds the shipped data folders, in a checkout and in an install alike."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent


def data_path(folder: Literal["resources", "sample_data"], *parts: str) -> Path:
    """Return a shipped file or folder. A wheel keeps them in the package, a checkout beside it."""
    installed = _PACKAGE / "_data"
    return (installed if installed.is_dir() else _PACKAGE.parent).joinpath(folder, *parts)


def resource_lines(*parts: str) -> list[str]:
    """Return the lines of a shipped list that are neither blank nor a comment."""
    lines = data_path("resources", *parts).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")]
