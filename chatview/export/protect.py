"""Sources are never modified."""

from collections.abc import Iterable
from pathlib import Path

from chatview.errors import UsageError


def refuse_to_overwrite(output: Path, sources: Iterable[Path]) -> None:
    """Refuse an output that is one of the files being read."""
    if output.exists() and any(source.exists() and output.samefile(source) for source in sources):
        raise UsageError(
            f"{output.name} is an input, and chatview never changes those.", "Choose another name."
        )
