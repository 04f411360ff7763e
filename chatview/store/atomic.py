"""Every write goes to a temporary file that is then renamed, so a failure leaves the old file whole."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from chatview.errors import WriteError

UNFINISHED = ".chatview-*.part"
_ABANDONED_S = 600
"""A half-written file this old was left by a process that was killed."""


def remove_abandoned(folder: Path) -> None:
    for path in folder.glob(UNFINISHED):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED_S:
                path.unlink()


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once the block ends well.

    A private file is readable by its owner alone. Any other keeps the permissions of the file it replaces.
    """
    mode = 0o600 if private else 0o666
    temporary = path.with_name(UNFINISHED.replace("*", secrets.token_hex(6)))
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if not private and path.is_file():
                shutil.copymode(path, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise WriteError(
            f"Cannot write {path}: {(error.strerror or str(error)).lower()}.",
            hint="Choose a folder that exists, has room and that you may write to.",
        ) from error
    finally:
        if temporary.exists():
            temporary.unlink()
