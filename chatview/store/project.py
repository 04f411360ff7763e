"""The `.chatview` project: a dialogue, its analysis and the user's work in one bundle.

A field with a default can be added to any record here, or to `Edits`, without a new format version.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
import polars as pl

from chatview.errors import ReadError, WriteError
from chatview.model.axis import Axis
from chatview.model.dialogue import Dialogue
from chatview.model.edits import Edits, StoredSelection
from chatview.model.layers import Layer, LinkLayer, MentionLayer, TopicLayer, UtteranceLayer
from chatview.model.report import ReadReport, SourceReport
from chatview.store.atomic import remove_abandoned
from chatview.store.bundle import DAMAGE, has_mark, layer_content, layer_from, read_bundle, write_bundle

FORMAT_VERSION = 1
SUFFIX = ".chatview"
_MARK = "chatview-project"
_COLUMNS = {"conversation", "speaker", "start", "end", "zoned", "text", "reply_to", "source", "line"}


@dataclass(frozen=True)
class View:
    """Where the user was looking. The topics' level is in the selection, and the zone on the axis."""

    selection: StoredSelection = field(default_factory=StoredSelection)
    label_words: int | None = None
    front: str = ""


@dataclass(frozen=True)
class Method:
    """How the dialogue is analysed."""

    off: tuple[str, ...] = ()
    settings: dict[str, str] = field(default_factory=dict)
    versions: dict[str, int] = field(default_factory=dict)
    """Of the analyser behind each layer, in the layers' order."""


@dataclass(frozen=True, eq=False)
class Project:
    dialogue: Dialogue
    """As read, before any correction. So are the layers."""
    layers: Mapping[str, Layer] = field(default_factory=dict)
    method: Method = field(default_factory=Method)
    edits: Edits = field(default_factory=Edits)
    view: View = field(default_factory=View)
    whole: bool = True
    """False if its file holds kinds of work that this version does not know, which saving would lose."""


@dataclass(frozen=True)
class _Header:
    title: str
    axis: Axis
    speakers: tuple[str, ...]
    written_names: tuple[str, ...]
    conversations: tuple[str, ...]
    sources: tuple[SourceReport, ...]
    notices: tuple[str, ...]


def is_project(path: Path) -> bool:
    return has_mark(path, _MARK)


def write_project(path: Path, project: Project) -> None:
    """Write atomically, readable by the owner alone."""
    dialogue, report = project.dialogue, project.dialogue.report
    names = dialogue.speakers, dialogue.written_names, dialogue.conversations
    header = _Header(dialogue.title, dialogue.axis, *names, report.sources, report.notices)
    records = {"dialogue": header, "method": project.method, "edits": project.edits, "view": project.view}
    content = {
        "version": FORMAT_VERSION,
        **msgspec.to_builtins(records),
        "utterances": dialogue.utterances,
        "positions": pl.DataFrame({"position": dialogue.position}),
        "origins": pl.DataFrame({"origin": dialogue.origins}),
        "extras": dialogue.extras,
        "skipped": report.skipped,
    }
    for name, layer in project.layers.items():
        content |= {f"layers/{name}/{part}": value for part, value in layer_content(layer).items()}
    write_bundle(path, content, mark=_MARK)
    remove_abandoned(path.parent)


def read_project(path: Path) -> Project:
    try:
        _check_version(path)
        content = read_bundle(path)
        dialogue, method = _dialogue(content), msgspec.convert(content["method"], Method)
        layers = {name: _layer(content, name, dialogue) for name in method.versions}
        edits, view = msgspec.convert(content["edits"], Edits), msgspec.convert(content["view"], View)
    except (*DAMAGE, msgspec.MsgspecError) as error:
        raise ReadError(
            f"{path.name} is a chatview project, but it is damaged or incomplete.",
            "It has been left as it is. Copy it again, or open a backup.",
        ) from error
    whole = not _loses(content["edits"], msgspec.to_builtins(edits))
    if not whole:
        notice = "Some work in this project was made with a newer chatview, and is left out."
        report = replace(dialogue.report, notices=(*dialogue.report.notices, notice))
        dialogue = replace(dialogue, report=report)
    return Project(dialogue, layers, method, edits, view, whole)


def refuse_to_lose_work(path: Path, edits: Edits) -> None:
    """Refuse to replace a project that cannot be read, or that holds work which `edits` lack."""
    if not is_project(path):
        return
    there = read_project(path)
    kinds = [kind.name for kind in fields(Edits)]
    if not there.whole or any(set(getattr(there.edits, kind)) - set(getattr(edits, kind)) for kind in kinds):
        raise WriteError(
            f"{path.name} holds corrections or notes that would be lost.",
            "Choose another name, or delete it first.",
        )


def _check_version(path: Path) -> None:
    if (version := read_bundle(path, frames=False)["version"]) > FORMAT_VERSION:
        raise ReadError(
            f"{path.name} was saved by a newer chatview (project format {version}).",
            "It has been left as it is. Update chatview to open it.",
        )


def _loses(stored: Any, known: Any) -> bool:
    """Tell whether a stored record has something in a field that reading it passed over."""
    if isinstance(stored, dict):
        return any(
            _loses(value, known[key]) if key in known else bool(value) for key, value in stored.items()
        )
    return isinstance(stored, list) and any(map(_loses, stored, known))


def _dialogue(content: Mapping[str, Any]) -> Dialogue:
    header = msgspec.convert(content["dialogue"], _Header)
    ZoneInfo(header.axis.zone or "UTC")
    table, position, origins = content["utterances"], content["positions"]["position"], content["origins"]
    if not (
        set(table.columns) >= _COLUMNS
        and len(position) == table.height
        and position.is_sorted()
        and content["extras"].height in (0, table.height)
        and origins.height == len(header.conversations)
        and len(header.speakers) == len(header.written_names)
        and _within(table["speaker"], len(header.speakers))
        and _within(table["conversation"], len(header.conversations))
        and _within(table["reply_to"], table.height)
    ):
        raise ValueError("the dialogue's parts do not fit together")
    return Dialogue(
        table,
        header.axis,
        position.to_numpy(),
        header.speakers,
        header.written_names,
        header.conversations,
        origins["origin"].to_numpy(),
        content["extras"],
        ReadReport(header.sources, content["skipped"], header.notices),
        header.title,
    )


def _layer(content: Mapping[str, Any], name: str, dialogue: Dialogue) -> Layer:
    prefix = f"layers/{name}/"
    layer = layer_from({key.removeprefix(prefix): content[key] for key in content if key.startswith(prefix)})
    match layer:
        case MentionLayer(mentions=found, entities=entities):
            fits = _within(found["utterance"], len(dialogue)) and _within(found["entity"], entities.height)
        case UtteranceLayer(columns=rows) | TopicLayer(leaves=rows) | LinkLayer(parents=rows):
            fits = rows.height == len(dialogue)
    if not fits:
        raise ValueError(f"the {name} layer does not fit the dialogue")
    return layer


def _within(numbers: pl.Series, count: int) -> bool:
    return bool(numbers.is_between(0, count, closed="left").all())
