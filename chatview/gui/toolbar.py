"""The toolbar: open, what is open, search, a chip for each pick, the views, export."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QButtonGroup, QFrame, QLineEdit, QMenu, QPushButton, QWidget

from chatview.gui.controls import STRETCH, ElidedLabel, button, caption, named, row, styled, tip
from chatview.gui.dialogs.conversations import ConversationsDialog
from chatview.model.selection import PICK_KINDS, PickKind, Selection
from chatview.query.phrases import counted
from chatview.state.workspace import Change, Workspace

_TYPING_PAUSE_MS = 150
_MOST_CHIPS = 3
_MOST_IN_MENU = 20
_CHIP_TEXT_PX = 120


class Toolbar(QFrame):
    def __init__(
        self,
        workspace: Workspace,
        views: dict[str, Callable[[], None]],
        open_files: Callable[[], None],
        exports: QMenu,
    ) -> None:
        super().__init__()
        styled(self, "toolbar")
        self.workspace = workspace
        dialogue = workspace.dialogue
        title = ElidedLabel(dialogue.title, "title")
        title.setMaximumWidth(320)
        sizes = [counted(len(dialogue), "utterance"), counted(len(dialogue.speakers), "person", "people")]
        self.conversations = button(
            counted(len(dialogue.conversations), "conversation"), self.pick_conversations
        )
        self.conversations.setToolTip("Pick conversations")
        if len(dialogue.conversations) < 2:
            self.conversations.hide()
        self.search = self._search_box()
        self._chips = QWidget()
        self._chips.setLayout(row(gap=6))
        self._chips_for: object = None
        self.tabs = {name: button(name, show, "tab") for name, show in views.items()}
        self._tab_group = QButtonGroup(self)
        for tab in self.tabs.values():
            tab.setCheckable(True)
            self._tab_group.addButton(tab)
        export = styled(QPushButton("Export"), "primary")
        export.setAccessibleName("Export")
        export.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        export.setMenu(exports)
        heading = (button("Open", open_files), title, ElidedLabel(" · ".join(sizes), "muted"))
        tabs = row(*self.tabs.values(), gap=2)
        box = row(
            *heading,
            self.conversations,
            self.search,
            self._chips,
            STRETCH,
            tabs,
            export,
            margins=(16, 8),
            gap=12,
        )
        box.setStretchFactor(self.search, 8)
        self.setLayout(box)
        workspace.listen(self._on_change)
        self._on_change(Change.SELECTION)

    def _search_box(self) -> QLineEdit:
        search = named(
            QLineEdit(placeholderText="Search the words", clearButtonEnabled=True), "search", "Search"
        )
        search.setMinimumWidth(150)
        search.setMaximumWidth(300)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing.timeout.connect(self._search)
        search.textChanged.connect(lambda: self._typing.start())
        search.returnPressed.connect(self._search)
        return search

    def pick_conversations(self) -> None:
        ConversationsDialog(self.window(), self.workspace).open()

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _search(self) -> None:
        self.workspace.select(
            replace(self.workspace.selection, search=self.search.text().strip()), self.search
        )

    def _on_change(self, change: Change) -> None:
        if not change & (Change.SELECTION | Change.ANALYSIS):
            return
        selection, analysis = self.workspace.selection, self.workspace.analysis
        if selection.search != self.search.text().strip() and not self._typing.isActive():
            self.search.setText(selection.search)
            self._typing.stop()
        picks = [
            (kind, n, analysis.names(kind)[n]) for kind in PICK_KINDS for n in sorted(selection.picked(kind))
        ]
        if picks != self._chips_for:
            self._chips_for = picks
            self._show_chips(picks)

    def chips(self) -> list[QPushButton]:
        return [chip for chip in self._chips.findChildren(QPushButton) if not chip.isHidden()]

    def _show_chips(self, picks: list[tuple[PickKind, int, str]]) -> None:
        for old in self.chips():
            old.hide()
            old.deleteLater()
        apart = picks if len(picks) <= _MOST_CHIPS else picks[: _MOST_CHIPS - 1]
        chips = []
        for kind, number, name in apart:
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _CHIP_TEXT_PX)
            chips.append(button(f"{short}  ×", partial(self._unpick, kind, number), "chip"))
            chips[-1].setToolTip(tip(name, "Click to drop this pick."))
        if rest := picks[len(apart) :]:
            chips.append(button(f"{len(rest)} more", lambda: None, "chip"))
            menu = QMenu(chips[-1])
            for kind, number, name in rest[:_MOST_IN_MENU]:
                menu.addAction(caption(f"Drop {name[:60]}"), partial(self._unpick, kind, number))
            menu.addAction(
                "Drop all picks", lambda: self.workspace.select(Selection(self.workspace.selection.interval))
            )
            chips[-1].setMenu(menu)
        box = self._chips.layout()
        assert box
        for chip in chips:
            box.addWidget(chip)
            chip.show()

    def _unpick(self, kind: PickKind, number: int) -> None:
        self.workspace.select(self.workspace.selection.toggled(kind, number))
