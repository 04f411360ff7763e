"""An output's suffix picks its format."""

from collections.abc import Collection
from pathlib import Path

from chatview.errors import UsageError


def checked_suffix(path: Path, known: Collection[str]) -> str:
    """Return the suffix in lower case, or refuse one that is not known."""
    suffix = path.suffix.lower()
    if suffix not in known:
        raise UsageError(
            f"Cannot tell what format to give {path.name}.", f"End its name with {', '.join(known)}."
        )
    return suffix
