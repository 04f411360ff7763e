"""Puts labels beside nodes so that none covers a node or another label."""

from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF

from chatview.gui import theme
from chatview.model.arrays import Floats

LABEL_PX = 170
_SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])
_DIRECTIONS = _SIDES / np.linalg.norm(_SIDES, axis=1, keepdims=True)
_FEW = 24
"""Up to this many speakers have room for larger type."""


class Label(NamedTuple):
    text: str
    font: QFont
    box: QRectF


def place_labels(
    nodes: list[dict[str, Any]], centres: Floats, radii: Floats, sides: Floats, area: QRectF
) -> dict[int, Label]:
    """Return labels by node row. Earlier nodes choose first; one with no free side waits for a zoom."""
    taken = np.zeros((2 * len(nodes), 4))
    taken[: len(nodes)] = np.hstack([centres - radii[:, None], centres + radii[:, None]])
    bounds = np.array([area.left(), area.top()]), np.array([area.right(), area.bottom()])
    few = sum(node["kind"] == "speaker" for node in nodes) <= _FEW
    labels = {}
    for row, node in enumerate(nodes):
        if not area.contains(*centres[row]):
            continue
        font = _font(node, few)
        metrics = QFontMetricsF(font)
        room = LABEL_PX * (1.5 if node.get("ring") == 0 else 1)
        text = metrics.elidedText(" ".join(node["label"][:200].split()), Qt.TextElideMode.ElideRight, room)
        half = np.array([metrics.horizontalAdvance(text) + 6, font.pixelSize() + 3]) / 2
        middles = centres[row] + _DIRECTIONS * (radii[row] * 1.2 + 2) + _SIDES * half
        low, high = middles - half, middles + half
        clash = ((low[:, None] < taken[:, 2:]) & (high[:, None] > taken[:, :2])).all(axis=2)
        clash[:, row] = False
        free = ~clash.any(axis=1) & ((low >= bounds[0]) & (high <= bounds[1])).all(axis=1)
        if free.any():
            side = np.where(free, _DIRECTIONS @ sides[row], -np.inf).argmax()
            taken[len(nodes) + row] = *low[side], *high[side]
            labels[row] = Label(text, font, QRectF(*low[side], *2 * half))
    return labels


def _font(node: dict[str, Any], few_speakers: bool) -> QFont:
    if node.get("ring") == 0:
        return theme.font(theme.Size.TITLE, bold=True)
    if node["kind"] == "speaker" and few_speakers:
        return theme.font(bold=True)
    return theme.font(theme.Size.SMALL, bold=bool(node.get("shared")))
