"""Participants: share of talk, questions and mood, and when each spoke, in the topic's colour."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from chatview.gui import theme
from chatview.gui.controls import label, tip
from chatview.gui.correcting.rows import CorrectableRows
from chatview.gui.lanes.panel import Panel
from chatview.gui.lanes.rows import Order, Row
from chatview.gui.painting import DIMMED, PILL_WIDTH_PX, RIGHT, rectangles, rounded, text
from chatview.gui.theme import Size, colour, font
from chatview.model.arrays import Floats, Ints
from chatview.model.selection import Selection
from chatview.query.labels import speaker_lines
from chatview.query.phrases import counted, percent
from chatview.state.workspace import Change, Workspace

_BIN_PX = 3
_TICK_PX = 16
_SHARE_PX = 38
_FIGURES = {
    "words": "word",
    "question": "question",
    "answer": "answer",
    "_unsolicited": "unsolicited statement",
}
_FEW = 4
"""Up to this many utterances in a bin, ticks are all one height."""


class SpeakerRows(CorrectableRows):
    kind = "speakers"

    def ready(self) -> bool:
        return True

    def empty_message(self) -> str:
        return "" if len(self.listed()) else "Nobody speaks."

    def listed(self) -> Ints:
        return np.flatnonzero(self.workspace.analysis.scope(Selection()).counts("speakers", None))

    def draw_headers(self, painter: QPainter, rows: list[Row], areas: list[QRectF]) -> None:
        colours, counts = theme.current(), self.counts()
        total, most = int(counts.sum()), int(counts.max())
        questions = np.nan_to_num(self.totals(np.array([row.group for row in rows])).sum("question"))
        for row, area, asked in zip(rows, areas, questions.tolist(), strict=True):
            share = area.adjusted(0, 0, -PILL_WIDTH_PX - 6, 0)
            longest = round(area.width() * 0.22)
            left = share.right() - _SHARE_PX - longest
            self.draw_name(painter, row, area.adjusted(0, 0, left - area.right() - 8 if row.count else 0, 0))
            if not row.count:
                continue
            bar = QRectF(left, area.center().y() - 5, max(2, round(longest * row.count / most)), 10)
            rounded(painter, bar, 2, None, colour(colours.mark))
            bar.setWidth(bar.width() * (1 - asked / row.count))
            rounded(painter, bar, 2, colour(colours.mark))
            text(painter, share, percent(row.count, total), colours.muted, font(Size.SMALL), RIGHT)
            self.draw_mood(painter, row, area)

    def draw_lanes(self, painter: QPainter, rows: list[Row], middles: Floats) -> None:
        colours, topics = theme.current(), self.workspace.analysis.topics
        lanes = self.lanes(rows, _BIN_PX)
        lefts, width = self.scale.bars(lanes.edges, 1, widest_px=8)
        most = lanes.whole.counts.max()
        for tally, opacity in ((lanes.whole, DIMMED), (lanes.matching, 1.0))[not lanes.filtered :]:
            lane, place = tally.counts.nonzero()
            fullness = np.sqrt(tally.counts[lane, place] / most) if most > _FEW else np.ones(len(lane))
            halves = np.ceil(fullness * (_TICK_PX / 2 + (most > _FEW) * 2))
            hues = (
                topics.colour[topics.topic[tally.samples()]] % len(colours.hues)
                if topics
                else np.zeros_like(lane)
            )
            for hue in np.unique(hues).tolist():
                of = hues == hue
                ink = colour(colours.hue(hue) if topics else colours.mark, opacity)
                rectangles(
                    painter, ink, lefts[place[of]], middles[lane[of]] - halves[of], width, 2 * halves[of]
                )

    def describe(self, row: Row) -> str:
        totals = self.totals(np.array([row.group]))
        known = {name: totals.sum(name)[0] for name in self.workspace.analysis.columns if name in _FIGURES}
        lines = [f"{counted(row.count, 'utterance')}, {percent(row.count, self.counts().sum())} of the talk"]
        lines += [counted(int(known[name]), noun) for name, noun in _FIGURES.items() if name in known]
        rates = [
            f"{100 * rate[0]:.1f} {style}" for style, rate in totals.style_rates().items() if rate[0] >= 0
        ]
        lines += [f"In 100 words: {', '.join(rates)}"] * bool(rates)
        return tip(
            row.name, *lines, row.mood_words, *speaker_lines(self.workspace.analysis.labels, row.group)
        )


class ParticipantsPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        self.body = SpeakerRows(workspace)
        self.key = label("■ statements  □ questions", "note")
        self.order = self.body.order_chooser({"by share": Order.COUNT, "by name": Order.NAME})
        super().__init__("participants", "Participants", self.body, self.key, self.order)
        workspace.listen(self._on_change)
        self._on_change(Change.ANALYSIS)

    def _on_change(self, change: Change) -> None:
        if Change.ANALYSIS in change:
            self.key.setVisible("question" in self.body.workspace.analysis.columns)
