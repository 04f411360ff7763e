"""One utterance of the transcript, laid out for a width."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QTextCharFormat, QTextLayout, QTextOption

from chatview.export.safe_text import terminal_safe
from chatview.gui import theme
from chatview.gui.painting import PILL_WIDTH_PX, mood_pill, rounded, text
from chatview.gui.theme import Size, colour, font
from chatview.model.selection import Selection
from chatview.query.analysis import Analysis
from chatview.query.marks import Mark, MarkKind, marks_in
from chatview.query.phrases import speaker_name, utterance_time

FOLDED_CHARS = 700
_FOLDED_LINES = 14
_LEFT_PX, _RIGHT_PX, _PADDING_PX, _HEADING_PX = 26, 14, 7, 20


class Entry:
    def __init__(
        self, analysis: Analysis, selection: Selection, row: int, width: int, unfolded: int = 0
    ) -> None:
        """Lay out the start of the text; each step of `unfolded` shows eight times as much."""
        self.row = row
        self._analysis, self._width = analysis, width
        whole = analysis.dialogue.text[row]
        self.shown = "\n".join(whole[: FOLDED_CHARS * 8**unfolded].split("\n")[: _FOLDED_LINES * 8**unfolded])
        self.cut_short = len(self.shown) < len(whole)
        self._marks = marks_in(analysis, selection, row, self.shown)
        self._layout = self._lay_out(selection)
        self._text_px = math.ceil(self._layout.boundingRect().height())
        self.height = 2 * _PADDING_PX + _HEADING_PX + self._text_px + self.cut_short * _HEADING_PX

    def _utf16(self, place: int) -> int:
        """Qt counts UTF-16 units where we count code points."""
        return len(self.shown[:place].encode("utf-16-le")) // 2

    def _lay_out(self, selection: Selection) -> QTextLayout:
        plain = terminal_safe(self.shown.replace("\r", " ").replace("\t", " ")).replace("\n", "\u2028")
        layout = QTextLayout(plain + "…" * self.cut_short or "(no words)", font())
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        ranges = []
        for mark in self._marks:
            marked = QTextLayout.FormatRange()
            marked.start = self._utf16(mark.start)
            marked.length = self._utf16(mark.end) - marked.start
            marked.format = _format(mark, selection)
            ranges.append(marked)
        layout.setFormats(ranges)
        layout.beginLayout()
        top = 0.0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(max(20, self._width - _LEFT_PX - _RIGHT_PX))
            line.setPosition(QPointF(0, top))
            top += math.ceil(line.height()) + 1
        layout.endLayout()
        return layout

    def draw(self, painter: QPainter, top: float) -> None:
        colours, analysis, dialogue = theme.current(), self._analysis, self._analysis.dialogue
        topics = analysis.topics
        hue = colours.hue(topics.colour[topics.topic[self.row]]) if topics else colours.faint
        rounded(
            painter, QRectF(14, top + _PADDING_PX + 2, 3, self.height - 2 * _PADDING_PX - 2), 1.5, colour(hue)
        )
        heading = QRectF(_LEFT_PX, top + _PADDING_PX, self._width - _LEFT_PX - _RIGHT_PX, _HEADING_PX)
        if "sentiment" in analysis.columns and analysis.columns["sentiment"][self.row] not in (
            None,
            "neutral",
        ):
            mood_pill(
                painter, heading.right(), heading.center().y(), analysis.columns["sentiment_score"][self.row]
            )
            heading.setRight(heading.right() - PILL_WIDTH_PX - 6)
        name_area = heading.adjusted(0, 0, -0.3 * heading.width(), 0)
        name_px = text(painter, name_area, speaker_name(dialogue, self.row), colours.text, font(bold=True))
        details = utterance_time(dialogue, self.row)
        if len(dialogue.conversations) > 1:
            details += f" · {dialogue.conversations[dialogue.conversation[self.row]]}"
        text(painter, heading.adjusted(name_px + 8, 1, 0, 0), details, colours.muted, font(Size.SMALL))
        painter.setPen(colour(colours.text if self.shown else colours.muted))
        self._layout.draw(painter, heading.bottomLeft())
        if self.cut_short:
            text(
                painter,
                heading.translated(0, _HEADING_PX + self._text_px),
                "Show more",
                colours.accent,
                font(Size.SMALL),
            )

    def is_on_more(self, point: QPointF) -> bool:
        return self.cut_short and point.y() >= _PADDING_PX + _HEADING_PX + self._text_px

    def entity_at(self, point: QPointF) -> int | None:
        """Return the entity whose mention is at a point measured from this entry's top left."""
        point = point - QPointF(_LEFT_PX, _PADDING_PX + _HEADING_PX)
        lines = (self._layout.lineAt(number) for number in range(self._layout.lineCount()))
        line = next((line for line in lines if line.naturalTextRect().contains(point)), None)
        if line is None:
            return None
        place = line.xToCursor(point.x(), line.CursorPosition.CursorOnCharacter)
        mentions = (mark for mark in self._marks if mark.kind is MarkKind.ENTITY)
        return next((m.entity for m in mentions if self._utf16(m.start) <= place < self._utf16(m.end)), None)


def _format(mark: Mark, selection: Selection) -> QTextCharFormat:
    colours, style = theme.current(), QTextCharFormat()
    if mark.kind is MarkKind.HIT or mark.entity in selection.entities:
        style.setBackground(colour(colours.accent, 0.22))
    elif mark.kind is MarkKind.ENTITY:
        style.setFontUnderline(True)
        style.setUnderlineColor(colour(colours.muted))
    else:
        style.setForeground(
            colour(colours.positive_text if mark.kind is MarkKind.POSITIVE else colours.negative_text)
        )
    return style
