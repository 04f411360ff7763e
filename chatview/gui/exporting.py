"""The Export menu: ask where, write the selection, and say how it went."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QMenu

from chatview.errors import ChatviewError
from chatview.export.graphs import GRAPH_SUFFIXES, companions, write_graph
from chatview.export.protect import refuse_to_overwrite
from chatview.export.tables import TABLE_SUFFIXES, write_table
from chatview.gui.capture import PICTURE_SUFFIXES, save_picture
from chatview.gui.dialogs.base import ask, show_error
from chatview.query.tables import TABLES, table

if TYPE_CHECKING:
    from chatview.gui.window import Window

_PICTURE_SCALE = 2.0


class ExportMenu(QMenu):
    def __init__(self, window: "Window") -> None:
        super().__init__("&Export", window)
        self._window = window
        self.addAction("&Graph for Gephi and others…", "Ctrl+E", self._graph)
        self.addAction("&Picture of this view…", "Ctrl+Shift+E", self._picture)
        self.addSeparator()
        for name in TABLES:
            self.addAction(f"Table of {name}…", partial(self._table, name))

    def _graph(self) -> None:
        self._save(
            "graph",
            GRAPH_SUFFIXES,
            lambda path: write_graph(self._window.graph.full_graph(), path),
            companions,
        )

    def _picture(self) -> None:
        self._save(
            "picture",
            PICTURE_SUFFIXES,
            lambda path: save_picture(self._window.viewer.figure, path, _PICTURE_SCALE),
        )

    def _table(self, name: str) -> None:
        workspace = self._window.viewer.workspace
        self._save(
            name,
            TABLE_SUFFIXES,
            lambda path: write_table(table(name, workspace.analysis, workspace.selection), path),
        )

    def _save(
        self,
        what: str,
        suffixes: Sequence[str],
        write: Callable[[Path], None],
        others: Callable[[Path], list[Path]] = lambda path: [],
    ) -> None:
        window = self._window
        filters = {f"{suffix[1:].upper()} (*{suffix})": suffix[1:] for suffix in suffixes}
        stem = "".join(
            letter for letter in window.viewer.workspace.dialogue.title if letter.isalnum() or letter in " -_"
        )
        dialog = QFileDialog(window, f"Export the {what}", acceptMode=QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(filters))
        # The dialog adds the suffix itself, so that it asks before replacing the right file.
        dialog.setDefaultSuffix(suffixes[0][1:])
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
        dialog.selectFile(f"{stem[:60]} {what}".strip())
        dialog.fileSelected.connect(lambda name: self._write(Path(name), write, others(Path(name))))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _write(self, path: Path, write: Callable[[Path], None], others: list[Path]) -> None:
        """Write `path`. The file dialog knew nothing of the `others` written with it, so ask about those."""
        window = self._window
        try:
            for each in (path, *others):
                refuse_to_overwrite(each, window.request.paths)
            if taken := [other.name for other in others if other.exists()]:
                question = f"This export also writes {', '.join(taken)}, which exists."
                ask(window, "Replace a file?", question, {"Replace it": lambda: self._write(path, write, [])})
                return
            write(path)
        except ChatviewError as error:
            show_error(window, "Nothing was exported", error)
        else:
            window.statusBar().showMessage(f"Wrote {path}", 8000)
