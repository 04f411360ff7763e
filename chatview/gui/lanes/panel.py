"""A title bar over a body."""

from PySide6.QtWidgets import QFrame, QWidget

from chatview.gui.controls import STRETCH, column, label, named, row, styled
from chatview.gui.lanes.scale import MARGIN_PX

TITLE_BAR_PX = 28


def title_bar(title: str, *controls: QWidget) -> QFrame:
    bar = styled(QFrame(), "band")
    bar.setFixedHeight(TITLE_BAR_PX)
    bar.setLayout(row(label(title, "heading"), STRETCH, *controls, margins=(MARGIN_PX, 0), gap=6))
    return bar


class Panel(QWidget):
    def __init__(self, object_name: str, title: str, body: QWidget, *controls: QWidget) -> None:
        super().__init__()
        named(self, object_name, title)
        body.setAccessibleName(f"{title} list")
        body.setMinimumHeight(34)
        box = column(title_bar(title, *controls), body, gap=0)
        box.setStretchFactor(body, 1)
        self.setLayout(box)
