"""The sheet of keys and gestures."""

from collections.abc import Iterable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFormLayout, QWidget

from chatview.gui.controls import STRETCH, column, label, row
from chatview.gui.dialogs.base import Dialog
from chatview.gui.transcript.commands import Command

_GESTURES = {
    "Drag on the strip": "Select, slide or resize the interval",
    "Double-click the strip": "Show the whole time",
    "Scroll over a lane": "Zoom; with Shift, pan",
    "Drag a lane": "Pan",
    "Click a lane": "Go to that utterance",
    "Click a count box": "Zoom to it",
    "Click a name": "Pick it, or drop the pick",
    "Right-click a name": "Rename, merge or hide it; also Shift+F10",
    "[ ]": "Previous and next moment, in the strip",
    "Scroll over names": "Move through the list",
    "Tab": "Go to the next part",
    "↑ ↓, then Space": "Pick a row from the keyboard",
    "← →, + −": "Pan and zoom, in the strip or a list",
}


def show_shortcuts(parent: QWidget, actions: Iterable[QAction], commands: Iterable[Command]) -> None:
    keys = {
        action.shortcut().toString(QKeySequence.SequenceFormat.NativeText): action.iconText().rstrip("…")
        for action in actions
        if not action.shortcut().isEmpty()
    }
    sides = []
    in_transcript = {command.key: f"In the transcript: {command.caption.lower()}" for command in commands}
    for pairs in (keys, _GESTURES | in_transcript):
        form = QFormLayout(horizontalSpacing=16)
        for how, what in pairs.items():
            form.addRow(label(how, "heading"), label(what))
        sides.append(column(STRETCH))
        sides[-1].insertLayout(0, form)
    dialog = Dialog(parent, "Keys and gestures")
    dialog.fill(row(*sides, gap=36), buttons={"Close": dialog.accept})
    dialog.open()
