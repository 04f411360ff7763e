"""Draws the window, or one of its views, to a file without showing it."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QLoggingCategory, QSize, Qt
from PySide6.QtWidgets import QApplication, QLayout

from chatview.gui import theme
from chatview.gui.capture import save_picture
from chatview.gui.window import Window
from chatview.state.workspace import Workspace


def render(
    workspace: Workspace,
    path: Path,
    *,
    view: str = "window",
    size: tuple[int, int] = (1600, 1000),
    theme_name: str = "light",
    prepare: Callable[[Window], None] | None = None,
) -> None:
    """Draw the "window", "timeline" or "graph" at exactly `size`. `prepare` may adjust the window first."""
    # Elsewhere Qt needs no display, and its offscreen platform would find no fonts.
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    # The offscreen platform warns of every window hint that it has no use for.
    QLoggingCategory.setFilterRules("default.warning=false")
    app = QApplication.instance() or QApplication(["chatview", *platform])
    theme.apply(theme_name)
    window = Window()
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.menuBar().hide()
    window.show_workspace(workspace)
    window.viewer.show_view("Graph" if view == "graph" else "Timeline")
    if prepare:
        prepare(window)
    if layout := window.layout():
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
    window.resize(*size)
    window.show()
    app.processEvents()
    figure = window if view == "window" else window.viewer.figure
    figure.setFixedSize(QSize(*size))
    app.processEvents()
    save_picture(window if view == "window" else window.viewer.figure, path)
    window.close()
    window.deleteLater()
