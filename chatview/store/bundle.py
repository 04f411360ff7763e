"""One file that holds Polars frames and plain values: a zip of Arrow files and JSON, with no code in it."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from chatview.store.atomic import replacing

_VALUES = "values.json"
_FRAME = ".arrow"
DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    KeyError,
    RuntimeError,
    zipfile.BadZipFile,
    pl.exceptions.PolarsError,
)
"""What reading a damaged bundle can raise."""


def write_bundle(path: Path, content: Mapping[str, Any]) -> None:
    """Write atomically, readable by the owner alone."""
    frames = {name: value for name, value in content.items() if isinstance(value, pl.DataFrame)}
    with replacing(path, private=True) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_VALUES, json.dumps({name: content[name] for name in content if name not in frames}))
        for name, frame in frames.items():
            archive.writestr(name + _FRAME, frame.write_ipc(None, compression="lz4").getbuffer())


def read_bundle(path: Path) -> dict[str, Any]:
    """Read what `write_bundle` wrote. The zip's checksums reveal damage."""
    with zipfile.ZipFile(path) as archive:
        frames = [name for name in archive.namelist() if name.endswith(_FRAME)]
        values: dict[str, Any] = json.loads(archive.read(_VALUES))
        return values | {name.removesuffix(_FRAME): pl.read_ipc(archive.read(name)) for name in frames}
