"""The file that every trained model is kept in: named arrays and a format number, and never a pickle."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chatview.errors import AnalysisError


def load_arrays(path: Path, version: int) -> dict[str, NDArray[Any]]:
    """Return a model's arrays, if the file has this format."""
    with np.load(path, allow_pickle=False) as file:
        arrays = dict(file)
    if arrays.pop("format", None) != version:
        raise AnalysisError(f"{path.name} is from another version of chatview.", "Reinstall chatview.")
    return arrays


def save_arrays(path: Path, version: int, arrays: Mapping[str, NDArray[Any]]) -> None:
    np.savez_compressed(path, allow_pickle=False, format=np.array(version), **arrays)
