"""The key under the graph, with a note of what the picture leaves out."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from chatview.gui import theme
from chatview.gui.graph.painting import draw_link
from chatview.gui.graph.shapes import draw_mark
from chatview.query.graphs import Graph
from chatview.query.graphs.graph import NODE_KINDS

_LINE_PX = 20
_MARGIN_PX = 16


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(2 * _LINE_PX + 8)
        self.entries: list[tuple[str, str]] = []
        """Each mark, and what it means."""
        self.note = ""

    def describe(self, shown: Graph, whole: Graph) -> None:
        kinds = [kind for kind in NODE_KINDS if (shown.nodes["kind"] == kind).any()]
        self.entries = [(kind, kind.title()) for kind in kinds]
        notes = []
        if shown.directed:
            self.entries += [("solid", "Replies to"), ("dashed", "Replies to, mostly inferred")]
            notes += ["Size shows utterances; width shows replies."]
        elif shown.centre and (shared := shown.nodes.filter("shared")).height:
            self.entries += [(f"shared {shared['kind'][0]}", "Shared")]
        cut = [
            f"{part.height:,} of {full.height:,} {noun}"
            for part, full, noun in ((shown.nodes, whole.nodes, "nodes"), (shown.edges, whole.edges, "links"))
            if part.height < full.height
        ]
        if cut:
            notes += [f"Showing the strongest {' and '.join(cut)}; graph files hold all."]
        self.note = " ".join(notes)
        self.setAccessibleDescription(self.note)
        self.update()

    def clear(self) -> None:
        self.entries, self.note = [], ""
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour(colours.surface))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(theme.Size.SMALL))
            metrics, left = painter.fontMetrics(), float(_MARGIN_PX)
            for mark, meaning in self.entries:
                left += _draw_key(painter, mark, left) + 6
                painter.setPen(theme.colour(colours.text))
                painter.drawText(QRectF(left, 2, 400, _LINE_PX), Qt.AlignmentFlag.AlignVCenter, meaning)
                left += metrics.horizontalAdvance(meaning) + 18
            room = self.width() - 2 * _MARGIN_PX
            painter.setPen(theme.colour(colours.muted))
            note = metrics.elidedText(self.note, Qt.TextElideMode.ElideRight, room)
            painter.drawText(
                QRectF(_MARGIN_PX, _LINE_PX + 2, room, _LINE_PX), Qt.AlignmentFlag.AlignVCenter, note
            )


def _draw_key(painter: QPainter, mark: str, left: float) -> int:
    """Draw one mark and return its width."""
    middle = 2 + _LINE_PX / 2
    if mark in ("solid", "dashed"):
        line = np.linspace((left, middle), (left + 32, middle), 4)
        draw_link(painter, line, theme.colour(theme.current().mark), 1.5, arrow=True, dashed=mark == "dashed")
        return 32
    shared, _, kind = mark.rpartition(" ")
    draw_mark(painter, kind, QPointF(left + 6, middle), 3.5 if shared else 5.5, ringed=bool(shared))
    return 14 if shared else 12
