"""The welcome screen: a drop target, the samples and recent files."""

import json
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QPushButton, QWidget

from chatview.data_files import data_path
from chatview.gui.controls import STRETCH, button, column, label, named, row, styled, tip
from chatview.state.opening import Request

_WIDTH_PX = 940
_MOST_RECENT = 5
_FORMATS = "WhatsApp, Telegram, Slack, Discord, IRC, mail, meeting transcripts, spreadsheets and more"


def app_icon() -> QIcon:
    return QIcon(str(data_path("resources", "style", "icon.svg")))


def _centred(text: QLabel) -> QLabel:
    text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return text


class Welcome(QWidget):
    def __init__(
        self, open_request: Callable[[Request], None], choose_files: Callable[[], None], recent: list[Request]
    ) -> None:
        super().__init__()
        named(self, "welcome", "Welcome")
        self._open = open_request
        icon = QLabel()
        icon.setPixmap(app_icon().pixmap(44, 44))
        about = label("See who said what, when, about which things and in what mood.", "muted")
        self.drop_target = styled(QFrame(), "drop")
        self.drop_target.setLayout(
            column(
                _centred(label("Drop chats, transcripts or a folder here", "title")),
                _centred(label(f"{_FORMATS}.\nNothing leaves this computer.", "muted", wrap=True)),
                row(STRETCH, button("Choose files…", choose_files, "primary"), STRETCH),
                margins=(24, 34),
                gap=12,
            )
        )
        samples = json.loads(data_path("sample_data", "samples.json").read_bytes())
        self.samples = [self._sample_card(sample) for sample in samples]
        present = [request for request in recent if all(path.exists() for path in request.paths)]
        self.recent = [self._recent_row(request) for request in present[:_MOST_RECENT]]
        page = QWidget()
        page.setMaximumWidth(_WIDTH_PX)
        page.setLayout(
            column(
                row(icon, column(label("chatview", "title"), about, gap=0), STRETCH, gap=14),
                self.drop_target,
                column(label("Try a sample", "heading"), row(*self.samples, gap=12)),
                column(*[label("Recent", "heading")] * bool(self.recent), *self.recent, gap=2),
                gap=22,
            )
        )
        middle = row(STRETCH, page, STRETCH, margins=(24, 12))
        middle.setStretchFactor(page, 100)
        self.setLayout(column(STRETCH, middle, STRETCH))

    def _sample_card(self, sample: dict[str, str]) -> QPushButton:
        card = button("", partial(self._open, Request((data_path("sample_data", sample["file"]),))), "card")
        card.setAccessibleName(sample["title"])
        card.setCursor(Qt.CursorShape.PointingHandCursor)
        card.setFixedHeight(142)
        lines = (
            label(sample["kind"], "note"),
            label(sample["title"], "heading"),
            label(sample["teaser"], "muted", wrap=True),
        )
        card.setLayout(column(*lines, STRETCH, margins=(14, 12), gap=3))
        return card

    def _recent_row(self, request: Request) -> QPushButton:
        text = f"{request.name}  ·  {request.paths[0].parent}"
        short = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, _WIDTH_PX - 60)
        made = button(short, partial(self._open, request), "row")
        made.setToolTip(tip("", *map(str, request.paths[:10])))
        return made

    def light_drop_target(self, lit: bool) -> None:
        self.drop_target.setProperty("active", lit)
        self.drop_target.style().polish(self.drop_target)


class Reading(QWidget):
    """Shown while files are read."""

    def __init__(self, text: str, cancel: Callable[[], None]) -> None:
        super().__init__()
        busy = QProgressBar(minimum=0, maximum=0, textVisible=False)
        busy.setFixedWidth(220)
        self.cancel = button("Cancel", cancel)
        title = _centred(label(text, "title", wrap=True))
        self.setLayout(
            column(
                STRETCH,
                title,
                row(STRETCH, busy, STRETCH),
                row(STRETCH, self.cancel, STRETCH),
                STRETCH,
                gap=16,
            )
        )
