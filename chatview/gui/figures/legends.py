"""What the marks in each panel mean."""

from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from chatview.gui import theme
from chatview.gui.lanes.panel import Panel
from chatview.gui.lanes.rows import RowsView
from chatview.gui.lanes.scale import MARGIN_PX, TimeScale
from chatview.gui.painting import DIMMED, PILL_WIDTH_PX, mood_pill, rounded, text
from chatview.gui.panels import sentiment
from chatview.gui.theme import Size, colour, font
from chatview.model.selection import Selection
from chatview.query.lanes import EVERYONE, largest
from chatview.state.workspace import Workspace

LINE_PX = 20
_LONGEST_PX = 520
_GAP_PX = 18


class Key(NamedTuple):
    words: str
    mark: Literal["none", "solid", "hollow", "pale", "mood", "unsure mood"] = "none"
    ink: str = ""

    @property
    def mark_px(self) -> int:
        return 0 if self.mark == "none" else PILL_WIDTH_PX + 6 if "mood" in self.mark else 16


def keys_of(panel: Panel, workspace: Workspace, width_px: int) -> list[Key]:
    colours, analysis, name = theme.current(), workspace.analysis, panel.objectName()
    moods = [Key("mood, inferred: −1 to +1", "mood"), Key("on little evidence", "unsure mood")]
    moods *= "sentiment" in analysis.columns
    questions = [Key("statements", "solid", colours.mark), Key("questions", "hollow", colours.mark)]
    keys = {
        "topics": [Key("Ribbons: when each inferred topic is discussed"), *moods],
        "sentiment": [
            Key("positive utterances", "solid", colours.positive),
            Key("negative utterances", "solid", colours.negative),
            Key(f"Inferred; neutral not drawn. The tallest bar is {_tallest_mood(workspace, width_px):,}"),
        ],
        "participants": [
            Key("Share of utterances:"),
            *questions * ("question" in analysis.columns),
            *moods,
            Key("Ticks: when each speaks" + ", coloured by topic:" * bool(analysis.topics)),
            *_topic_keys(workspace),
        ],
        "entities": [Key("mentions, found automatically; taller is more", "solid", colours.mark)],
        "notes": [Key("Marks: the utterances that carry each tag")],
        "pinned": [Key("Bars: utterances found, each lane on its own scale. A pale rate rests on few")],
    }.get(name, [])
    others = panel.content.picks if isinstance(panel.content, RowsView) else workspace.selection
    return keys + [Key("pale: left out by the picks", "pale", colours.mark)] * (
        others.has_picks and name != "pinned"
    )


def _tallest_mood(workspace: Workspace, width_px: int) -> int:
    edges = TimeScale.of_lanes(workspace.interval, width_px).edges(sentiment.BIN_PX)
    tally = workspace.analysis.scope(Selection()).tally(None, EVERYONE, edges)
    return int(np.nan_to_num([tally.sum("_is_positive"), tally.sum("_is_negative")]).max())


def _topic_keys(workspace: Workspace) -> list[Key]:
    """Name the largest topics. Hues come round again after these."""
    topics, colours = workspace.analysis.topics, theme.current()
    if not topics:
        return []
    counts = workspace.analysis.scope(Selection()).counts("topics", workspace.selection.interval)
    present = np.flatnonzero(counts)
    shown = largest(counts, present, len(colours.hues))
    keys = [Key(topics.labels[topic], "solid", colours.hue(topics.colour[topic])) for topic in shown]
    return keys + [Key(f"and {len(present) - len(shown):,} smaller")] * (len(present) > len(shown))


class Legend:
    """Keys flowed into lines."""

    def __init__(self, keys: list[Key], width_px: int, longest_px: int = _LONGEST_PX) -> None:
        metrics = QFontMetricsF(font(Size.SMALL))
        self._placed: list[tuple[Key, QRectF]] = []
        x, y = float(MARGIN_PX), 0
        for key in keys:
            wanted = key.mark_px + metrics.horizontalAdvance(key.words[:200]) + 4
            width = min(wanted, longest_px, width_px - 2 * MARGIN_PX)
            if x + width > width_px - MARGIN_PX:
                x, y = MARGIN_PX, y + LINE_PX
            self._placed.append((key, QRectF(x, y, width, LINE_PX)))
            x += width + _GAP_PX
        self.height_px = y + LINE_PX if keys else 0

    def draw(self, painter: QPainter) -> None:
        for key, area in self._placed:
            swatch = QRectF(area.left(), area.center().y() - 5, 10, 10)
            if "mood" in key.mark:
                evidence = np.inf if key.mark == "mood" else 0
                mood_pill(painter, area.left() + PILL_WIDTH_PX, area.center().y(), 0.5, evidence)
            elif key.mark == "hollow":
                rounded(painter, swatch, 2, None, colour(key.ink))
            elif key.mark != "none":
                rounded(painter, swatch, 2, colour(key.ink, DIMMED if key.mark == "pale" else 1))
            text(
                painter,
                area.adjusted(key.mark_px, 0, 0, 0),
                key.words,
                theme.current().muted,
                font(Size.SMALL),
            )
