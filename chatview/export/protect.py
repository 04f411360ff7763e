"""Sources are never modified."""

import os
from collections.abc import Iterable
from pathlib import Path

from chatview.errors import UsageError


def refuse_to_overwrite(output: Path, sources: Iterable[Path]) -> None:
    """Refuse an output that is one of the files being read, or an existing file in a folder being read."""
    if not os.path.exists(output):  # noqa: PTH110 (never raises)
        return
    places = [output, *(output.parent.resolve() / output.name).parents, *output.resolve().parents]
    if any(place.samefile(source) for source in sources if source.exists() for place in places):
        raise UsageError(
            f"{output.name} is an input, and chatview never changes those.",
            "Choose another name or folder.",
        )
