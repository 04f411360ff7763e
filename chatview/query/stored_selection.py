"""Turns a selection's numbers into names that last, and back."""

from chatview.model.dialogue import Dialogue
from chatview.model.edits import StoredSelection
from chatview.model.keys import key_of, rows_of
from chatview.model.selection import PickKind, Selection
from chatview.query.analysis import Analysis

_NAMED: tuple[PickKind, ...] = ("speakers", "entities", "conversations", "tags")


def stored(as_read: Dialogue, analysis: Analysis, selection: Selection, name: str = "") -> StoredSelection:
    speakers, entities, conversations, tags = (
        tuple(analysis.names(kind)[number] for number in sorted(selection.picked(kind))) for kind in _NAMED
    )
    anchors, level = [], None
    if topics := analysis.topics:
        anchors = [key_of(as_read, topics.anchor(topic)) for topic in sorted(selection.topics)]
        level = topics.layer.level
    return StoredSelection(
        name,
        selection.interval,
        speakers,
        entities,
        conversations,
        tags,
        tuple(anchors),
        level,
        selection.search,
    )


def restored(as_read: Dialogue, analysis: Analysis, saved: StoredSelection) -> Selection:
    """Return the selection, without the picks that the analysis does not have."""
    selection = Selection(saved.interval, search=saved.search)
    for kind in _NAMED:
        if wanted := set(getattr(saved, kind)):
            numbers = (number for number, name in enumerate(analysis.names(kind)) if name in wanted)
            selection = selection.with_picks(kind, frozenset(numbers))
    if topics := analysis.topics:
        rows = [row for row in rows_of(as_read, saved.topics) if row is not None]
        selection = selection.with_picks("topics", frozenset(topics.topic[rows].tolist()))
    return selection
