"""The surface that a graph is drawn on: zoom, pan, hover, click and drag."""

import time

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication, QGraphicsView, QToolTip

from chatview.gui import theme
from chatview.gui.graph.drawing import Drawing, Part
from chatview.gui.graph.labels import WRAPPED_PX, label_room
from chatview.gui.graph.painting import paint
from chatview.model.arrays import Floats
from chatview.query.graphs import Graph

_STEPS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """pyqtgraph's view box keeps the zoom and pan. Marks are painted in pixels, so they keep their size."""

    chosen = Signal(object)
    """A `Part` was clicked, or None for the background."""
    activated = Signal(object)
    hovered = Signal(object)
    node_moved = Signal(str, object)

    def __init__(self) -> None:
        super().__init__(background=None)
        self.graph: Graph | None = None
        self.message = ""
        self.paint_s = 0.0
        """How long the graph last took to paint."""
        self.current: Part | None = None
        self._places: Floats = np.zeros((0, 2))
        self._drawing: Drawing | None = None
        self._hovered: Part | None = None
        self._press: tuple[QPointF, Part | None] | None = None
        self._dragging = False
        self.box = pg.ViewBox(enableMenu=False, invertY=True, defaultPadding=0)
        self.box.setLimits(minXRange=0.04, minYRange=0.04, maxXRange=8, maxYRange=8)
        self.setCentralItem(self.box)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.box.sigRangeChanged.connect(self._invalidate)
        self.box.sigResized.connect(self._invalidate)
        self.fit()

    def show_graph(self, graph: Graph, places: Floats) -> None:
        self.graph, self._places, self.message = graph, places, ""
        self._press = None
        self._hover(None)
        self._invalidate()

    def show_message(self, message: str) -> None:
        self.graph, self.message = None, message
        self._press = None
        self._hover(None)
        self._invalidate()

    def set_current(self, part: Part | None) -> None:
        self.current = part
        self.viewport().update()

    def fit(self) -> None:
        self.box.setRange(xRange=(-1, 1), yRange=(-1, 1), padding=0)

    def _invalidate(self, *_: object) -> None:
        self._drawing = None
        self.viewport().update()

    def _mapping(self) -> tuple[Floats, Floats]:
        """Return the scale and shift that turn places into pixels, leaving a margin for labels."""
        size = np.array([self.width(), self.height()], float)
        margins = label_room(self.width()) + 26, 32
        if self.graph and (self.graph.directed or self.graph.centre):
            margins = (min(WRAPPED_PX + 24, size[0] / 6) if self.graph.centre else 70), 50
        inner = np.maximum(size - 2 * np.array(margins), size / 3)
        inner[0] = min(inner[0], 2 * inner[1])
        low, high = np.array(self.box.viewRange()).T
        scale = size / (high - low)
        return scale * inner / size, -low * scale

    @property
    def drawing(self) -> Drawing | None:
        if self._drawing is None and self.graph:
            scale, shift = self._mapping()
            self._drawing = Drawing(self.graph, self._places * scale + shift, QRectF(self.rect()))
        return self._drawing

    def _part_at(self, event: QMouseEvent) -> Part | None:
        return self.drawing.part_at(event.position()) if self.drawing else None

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        colours = theme.current()
        painter.fillRect(rect, theme.colour(colours.surface))
        if self.drawing:
            started = time.perf_counter()
            paint(painter, self.drawing, self._hovered or self.current)
            self.paint_s = time.perf_counter() - started
        else:
            painter.setFont(theme.font())
            painter.setPen(theme.colour(colours.muted))
            area = QRectF(self.rect()).adjusted(40, 0, -40, 0)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.message)

    # The mouse and keyboard

    def mousePressEvent(self, event: QMouseEvent) -> None:
        part = self._part_at(event)
        self._press = (event.position(), part) if event.button() == Qt.MouseButton.LeftButton else None
        self._dragging = False
        if not self._held_node():
            super().mousePressEvent(event)

    def _held_node(self) -> str | None:
        part = self._press and self._press[1]
        return part.source if part and part.target is None else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press:
            moved = (event.position() - self._press[0]).manhattanLength()
            self._dragging |= moved >= QApplication.startDragDistance()
        else:
            self._hover(self._part_at(event))
        if not (node_id := self._held_node()):
            super().mouseMoveEvent(event)
        elif self._dragging and self.graph:
            scale, shift = self._mapping()
            at = np.clip([event.position().x(), event.position().y()], 0, [self.width(), self.height()])
            place = self._places[self.graph.nodes["id"].to_list().index(node_id)] = (at - shift) / scale
            self.node_moved.emit(node_id, tuple(place))
            self._invalidate()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._held_node():
            super().mouseReleaseEvent(event)
        press, self._press = self._press, None
        if press and not self._dragging:
            self.chosen.emit(press[1])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if part := self._part_at(event):
            self.activated.emit(part)
        else:
            self.fit()

    def viewportEvent(self, event: QEvent) -> bool:
        # A graphics view would ask its scene's items for the tooltip, and our marks are not items.
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self.viewport().toolTip(), self.viewport())
            return True
        return bool(super().viewportEvent(event))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)
        super().leaveEvent(event)

    def _hover(self, part: Part | None) -> None:
        if part != self._hovered:
            self._hovered = part
            shape = Qt.CursorShape.PointingHandCursor if part else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(shape)
            self.viewport().update()
            QToolTip.hideText()
            self.hovered.emit(part)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        parts = [Part(node_id) for node_id in self.graph.nodes["id"]] if self.graph else []
        if parts and (step := _STEPS.get(Qt.Key(event.key()))):
            row = parts.index(self.current) + step if self.current in parts else 0
            self.chosen.emit(parts[row % len(parts)])
        elif self.current and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activated.emit(self.current)
        else:
            event.ignore()
