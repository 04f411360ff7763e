"""Paints a drawing with plain shapes and text, which come out as vectors in SVG and PDF."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from chatview.gui import theme
from chatview.gui.graph.drawing import Drawing, Part
from chatview.gui.graph.shapes import draw_mark, draw_shape, kind_colour
from chatview.model.arrays import Floats
from chatview.query.graphs import Node

_DIMMED = 0.22
_BUSY = 80
"""With more edges than this, all are drawn finer."""


def paint(painter: QPainter, drawing: Drawing, lit: Part | None) -> None:
    """Paint edges, nodes and labels. What does not touch the `lit` part is dimmed."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    touching = [
        lit is not None and (lit == ends or (lit.target is None and lit.source in ends))
        for ends in ((edge["source"], edge["target"]) for edge in drawing.edges)
    ]
    for row in np.lexsort((drawing.strengths, np.array(touching))):
        painter.setOpacity(_DIMMED if lit and not touching[row] else 1)
        _paint_edge(painter, drawing, row, touching[row])
    near = set(drawing.ends[np.array(touching, bool)].ravel())
    for row, node in enumerate(drawing.nodes):
        chosen = lit == Part(node["id"])
        painter.setOpacity(_DIMMED if lit and not chosen and row not in near else 1)
        _paint_node(painter, drawing, row, chosen)
    for row in drawing.labels:
        painter.setOpacity(
            _DIMMED if lit and lit.source != drawing.nodes[row]["id"] and row not in near else 1
        )
        _paint_label(painter, drawing, row)
    painter.setOpacity(1)


def draw_link(
    painter: QPainter, curve: Floats, colour: QColor, width: float, *, arrow: bool, dashed: bool
) -> None:
    points = [QPointF(x, y) for x, y in curve.tolist()]
    if arrow:
        along = points[3] - points[2]
        along *= (5.5 + 1.5 * width) / (np.hypot(along.x(), along.y()) + 1e-6)
        base, across = points[3] - along, QPointF(along.y(), -along.x()) * 0.42
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawPolygon(QPolygonF([points[3], base + across, base - across]))
        points[3] = base
    pen = QPen(colour, width, c=Qt.PenCapStyle.FlatCap)
    if dashed:
        pen.setDashPattern([(5 + width) / width, 3 / width])
    path = QPainterPath(points[0])
    path.cubicTo(points[1], points[2], points[3])
    painter.strokePath(path, pen)


def _paint_edge(painter: QPainter, drawing: Drawing, row: int, lit: bool) -> None:
    edge, strength = drawing.edges[row], float(drawing.strengths[row])
    colours = theme.current()
    opacity = 0.9 if lit else round(0.42 + 0.4 * strength, 1)
    width = 1 + strength * (2 if len(drawing.edges) > _BUSY else 3.5)
    if drawing.graph.directed:
        colour = theme.colour(colours.accent if lit else colours.mark, opacity)
    elif drawing.graph.centre is None:
        colour = kind_colour(Node.of(edge["target"]).kind, opacity if lit else round(0.3 + 0.3 * strength, 1))
        width = 1 + 1.5 * strength**2 + lit
    else:
        outer = max((drawing.nodes[end] for end in drawing.ends[row]), key=lambda node: node["ring"])
        if outer["ring"] == 1 or outer["shared"] or lit:
            colour = kind_colour(Node.of(edge["target"]).kind, max(opacity, 0.5))
        else:
            colour, width = theme.colour(colours.faint), 1.25
    dashed = 2 * edge.get("inferred", 0) > edge["weight"]
    draw_link(painter, drawing.curves[row], colour, width, arrow=drawing.graph.directed, dashed=dashed)


def _paint_node(painter: QPainter, drawing: Drawing, row: int, chosen: bool) -> None:
    node, radius = drawing.nodes[row], float(drawing.radii[row])
    kind, centre = node["kind"], QPointF(*drawing.centres[row])
    colours, opacity = theme.current(), painter.opacity()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setOpacity(1)
    painter.setBrush(theme.colour(colours.surface))
    draw_shape(painter, kind, centre, radius + 1.5)
    painter.setOpacity(opacity)
    if chosen or _is_picked(drawing, row) or node.get("ring") == 0:
        painter.setBrush(kind_colour(kind, 0.2))
        draw_shape(painter, kind, centre, radius + 6)
    draw_mark(painter, kind, centre, radius, ringed=bool(node.get("shared")))


def _paint_label(painter: QPainter, drawing: Drawing, row: int) -> None:
    node, label, colours = drawing.nodes[row], drawing.labels[row], theme.current()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(colours.surface, 0.8))
    painter.drawRoundedRect(label.box, 4, 4)
    ink = colours.muted if node.get("ring") == 2 and not node["shared"] else colours.text
    painter.setPen(theme.colour(colours.accent if _is_picked(drawing, row) else ink))
    painter.setFont(label.font)
    painter.drawText(label.box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, label.text)


def _is_picked(drawing: Drawing, row: int) -> bool:
    node = Node.of(drawing.nodes[row]["id"])
    return node.number in drawing.graph.selection.picked(node.pick_kind)
