"""The pinned panel."""

from PySide6.QtWidgets import QWidget

from chatview.gui.lanes.panel import Panel
from chatview.gui.lanes.rows import RowsView
from chatview.state.workspace import Workspace


class PinnedPanel(Panel):
    body: RowsView

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("pinned", "Pinned", QWidget())
        self.hide()
