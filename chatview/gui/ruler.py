"""The ruler over the panels: what the interval is, and boxes that count its utterances."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from chatview.gui import theme
from chatview.gui.controls import named, tip
from chatview.gui.lanes.lane_view import TICK_SPACING_PX
from chatview.gui.lanes.scale import MARGIN_PX
from chatview.gui.lanes.view import AxisView
from chatview.gui.painting import CENTRE, rounded, text
from chatview.gui.theme import Size, colour, font
from chatview.model.axis import AxisKind, Interval
from chatview.model.selection import Selection
from chatview.query.lanes import EVERYONE
from chatview.query.phrases import counted, duration, interval_name
from chatview.query.ticks import ticks
from chatview.state.workspace import Change, Workspace


class Box(NamedTuple):
    interval: Interval
    label: str
    utterances: int


class Ruler(AxisView):
    """Clicking a box zooms to it."""

    follows = Change.SELECTION | Change.ANALYSIS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        named(self, "counts", "Counts of utterances")
        self.setFixedHeight(50)

    def boxes(self) -> list[Box]:
        scale, workspace = self.scale, self.workspace
        labels = dict(ticks(workspace.dialogue, scale.interval, scale.width // TICK_SPACING_PX))
        edges = sorted({scale.interval.start, *labels, scale.interval.end})
        counts = (
            workspace.analysis.scope(workspace.selection).tally(None, EVERYONE, np.array(edges)).counts[0]
        )
        return [
            Box(Interval(start, end), labels.get(start, ""), count)
            for start, end, count in zip(edges, edges[1:], counts.tolist(), strict=False)
        ]

    def summary(self) -> str:
        workspace = self.workspace
        present = len(workspace.analysis.rows(Selection(workspace.interval)))
        selected = len(workspace.analysis.rows(workspace.selection))
        parts = [f"{selected:,} of " * workspace.selection.has_picks + counted(present, "utterance")]
        if workspace.dialogue.axis.kind is not AxisKind.SEQUENCE:
            parts.insert(0, duration(workspace.interval.length))
        return " · ".join(parts)

    def draw(self, painter: QPainter) -> None:
        colours, scale, small = theme.current(), self.scale, font(Size.SMALL)
        header = QRectF(MARGIN_PX, 4, scale.left - 2 * MARGIN_PX, 24)
        name = interval_name(self.workspace.dialogue, scale.interval)
        text(painter, header, name, colours.text, font(Size.TITLE, bold=True))
        text(painter, header.translated(0, 21), self.summary(), colours.muted, small)
        boxes = self.boxes()
        most = max([1, *(box.utterances for box in boxes)])
        for box in boxes:
            left, right = round(scale.x(box.interval.start)), round(scale.x(box.interval.end))
            area = QRectF(left + 1, 24, max(1, right - left - 1), 21)
            fill = colour(colours.accent, round(0.07 + 0.2 * box.utterances / most, 2))
            rounded(painter, area, 5, fill if box.utterances else colour(colours.band))
            painter.setFont(small)
            count, room = f"{box.utterances:,}", painter.fontMetrics().horizontalAdvance
            if room(count) + 4 <= area.width():
                text(painter, area, count, colours.text if box.utterances else colours.muted, small, CENTRE)
            label = QRectF(left + 1, 4, area.width() - 4 + (box is boxes[-1]) * MARGIN_PX, 18)
            if min(room(box.label), 60) <= label.width():
                text(painter, label, box.label, colours.muted, small)

    def _box_at(self, x: float) -> Box | None:
        scale = self.scale
        return next(
            (b for b in self.boxes() if scale.x(b.interval.start) <= x < scale.x(b.interval.end)), None
        )

    def tooltip(self, point: QPointF) -> str:
        box = self._box_at(point.x())
        if box is None:
            return ""
        name = interval_name(self.workspace.dialogue, box.interval)
        return tip(name, counted(box.utterances, "utterance"), "Click to zoom in.")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        on_box = self._box_at(event.position().x())
        self.setCursor(Qt.CursorShape.PointingHandCursor if on_box else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (box := self._box_at(event.position().x())):
            self.workspace.select_interval(box.interval)
