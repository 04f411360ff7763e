"""The compare view."""

from PySide6.QtWidgets import QWidget

from chatview.state.workspace import Workspace


class CompareView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
