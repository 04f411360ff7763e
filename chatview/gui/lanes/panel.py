"""A title bar over a body."""

from typing import Protocol, runtime_checkable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QWidget

from chatview.gui.controls import STRETCH, column, label, named, row, styled
from chatview.gui.lanes.lane_view import LaneView
from chatview.gui.lanes.scale import MARGIN_PX

TITLE_BAR_PX = 28


def title_bar(title: str, *controls: QWidget) -> QFrame:
    bar = styled(QFrame(), "band")
    bar.setFixedHeight(TITLE_BAR_PX)
    bar.setLayout(row(label(title, "heading"), STRETCH, *controls, margins=(MARGIN_PX, 0), gap=6))
    return bar


@runtime_checkable
class _Exporter(Protocol):
    """The window's Export menu, which knows every panel and so cannot be imported by one."""

    def offer_panel(self, menu: QMenu, panel: "Panel") -> None: ...


class Panel(QWidget):
    def __init__(self, object_name: str, title: str, body: QWidget, *controls: QWidget) -> None:
        super().__init__()
        named(self, object_name, title)
        self.title = title
        self.content = body
        body.setAccessibleName(f"{title} list")
        body.setMinimumHeight(34)
        self.export_button = styled(QPushButton("Export"), "quiet")
        self.export_button.setAccessibleName(f"Export the {title} panel")
        self.export_button.setToolTip("Export this panel's figure or data")
        self.export_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._exports = QMenu(self)
        self._exports.aboutToShow.connect(self._offer_exports)
        self.export_button.setMenu(self._exports)
        box = column(title_bar(title, *controls, self.export_button), body, gap=0)
        box.setStretchFactor(body, 1)
        self.setLayout(box)
        if not isinstance(body, LaneView):
            self.export_button.hide()

    def _offer_exports(self) -> None:
        self._exports.clear()
        for menu in self.window().findChildren(QMenu):
            if isinstance(menu, _Exporter):
                menu.offer_panel(self._exports, self)
