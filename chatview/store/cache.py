"""Keeps slow reads and analysers' results between runs. A damaged or unwritable cache only costs time."""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
import polars as pl

from chatview.errors import WriteError
from chatview.model.analyser import Analyser
from chatview.model.dialogue import Dialogue
from chatview.model.layers import Layer
from chatview.store.atomic import remove_abandoned
from chatview.store.bundle import DAMAGE, layer_content, layer_from, read_bundle, write_bundle
from chatview.store.dialogues import dialogue_content, dialogue_from
from chatview.version import __version__

T = TypeVar("T")
FORMAT_VERSION = 1
LIMIT_BYTES = 2 * 2**30
_SUFFIX = ".chatview-cache"


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def content_key(dialogue: Dialogue) -> str:
    """Return a key for all that an analyser may depend on, wherever the file lies."""
    rows = dialogue.utterances.drop("source", "line").hash_rows().to_numpy()
    content = hashlib.sha256(rows.tobytes() + dialogue.position.tobytes()).hexdigest()
    # Polars promises the same row hashes only within one version.
    return _digest(content, dialogue.axis.kind, dialogue.speakers, dialogue.conversations, pl.__version__)


def files_key(paths: Sequence[Path], *how: object) -> str:
    """Return a key that changes when any file at or under these paths does, or `how` they are read."""
    states = []
    for path in paths:
        for file in (path, *sorted(path.rglob("*") if path.is_dir() else ())):
            with suppress(OSError):
                at = file.stat()
                states.append((file.absolute(), at.st_ino, at.st_size, at.st_mtime_ns, at.st_ctime_ns))
    return _digest(states, how, FORMAT_VERSION, __version__, pl.__version__)


def layer_key(dialogue: Dialogue, analyser: Analyser) -> str:
    files = [Path(getattr(analyser, f.name)) for f in fields(analyser) if f.metadata.get("file")]
    contents = [hashlib.sha256(path.read_bytes()).hexdigest() for path in files if path.is_file()]
    origin = (FORMAT_VERSION, __version__, type(analyser).__module__, analyser.version)
    return _digest(dialogue.derived(content_key), origin, analyser, contents)


@dataclass(frozen=True)
class Cache:
    folder: Path
    limit_bytes: int = LIMIT_BYTES

    @staticmethod
    def default() -> "Cache":
        return Cache(Path(os.environ.get("CHATVIEW_CACHE_DIR") or platformdirs.user_cache_dir("chatview")))

    def load(self, key: str) -> Layer | None:
        return self._load(key, layer_from)

    def save(self, key: str, layer: Layer) -> None:
        self._save(key, layer_content(layer))

    def load_dialogue(self, key: str) -> Dialogue | None:
        return self._load(key, dialogue_from)

    def save_dialogue(self, key: str, dialogue: Dialogue) -> None:
        self._save(key, dialogue_content(dialogue))

    def _load(self, key: str, build: Callable[[Mapping[str, Any]], T]) -> T | None:
        path = self.folder / (key + _SUFFIX)
        try:
            found = build(read_bundle(path))
        except DAMAGE:
            return None
        with suppress(OSError):
            os.utime(path)
        return found

    def _save(self, key: str, content: Mapping[str, Any]) -> None:
        with suppress(OSError, WriteError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_bundle(self.folder / (key + _SUFFIX), content)
            self.trim(self.limit_bytes)

    def trim(self, limit_bytes: int) -> int:
        """Drop the entries used longest ago until the rest fit. Returns the bytes freed."""
        entries = []
        remove_abandoned(self.folder)
        for path in self.folder.glob("*" + _SUFFIX):
            with suppress(OSError):  # Another instance may be trimming too.
                status = path.stat()
                entries.append((status.st_mtime, status.st_size, path))
        kept = freed = 0
        for _, size, path in sorted(entries, reverse=True):
            kept += size
            if kept > limit_bytes:
                with suppress(OSError):
                    path.unlink()
                    freed += size
        return freed
