"""Colours by role, three type sizes, and the style sheet that gives Qt's own widgets the same look."""

from dataclasses import asdict, dataclass
from enum import Enum
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from chatview.data_files import data_path


@dataclass(frozen=True)
class Theme:
    name: str
    surface: str
    band: str
    """Toolbars and title bars."""
    line: str
    text: str
    muted: str
    faint: str
    """The absent, and marks outside the selection."""
    mark: str
    """Bars and dots that have no hue of their own."""
    accent: str
    on_accent: str
    wash: str
    """A pale accent behind what is picked."""
    positive: str
    negative: str
    positive_text: str
    negative_text: str
    """The two moods, strong enough for lettering."""
    hues: tuple[str, ...]

    def hue(self, number: int) -> str:
        """Return a topic's colour from its `colour` number."""
        return self.hues[number % len(self.hues)]


LIGHT = Theme(
    name="light",
    surface="#ffffff",
    band="#f5f6f8",
    line="#e2e5ea",
    text="#1b1f27",
    muted="#626b7a",
    faint="#c0c6d0",
    mark="#5c6573",
    accent="#3758d9",
    on_accent="#ffffff",
    wash="#e9edfc",
    positive="#3f8cc9",
    negative="#e0823a",
    positive_text="#1a6cb0",
    negative_text="#b4530a",
    hues=(
        *("#4a76c9", "#e3a020", "#2e9f88", "#b35cb0", "#d6604d", "#7a9236"),
        *("#56b4e9", "#8c613c", "#e68fb4", "#5b4ba8", "#166b78", "#a9a06a"),
    ),
)
DARK = Theme(
    name="dark",
    surface="#16191f",
    band="#1e222a",
    line="#2e343f",
    text="#e6e9ef",
    muted="#9aa3b2",
    faint="#4b5361",
    mark="#a0a9b8",
    accent="#7f9bff",
    on_accent="#10131a",
    wash="#252e4d",
    positive="#5aa7e0",
    negative="#ef9a55",
    positive_text="#7dbdf0",
    negative_text="#f5ad72",
    hues=(
        *("#6590e6", "#eab040", "#3fb89f", "#c878c5", "#e67866", "#97b14b"),
        *("#86d0f7", "#b4865c", "#f2a9c8", "#8f7fe0", "#2f94a3", "#cfc78f"),
    ),
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}
_applied: list[Theme] = []


class Size(Enum):
    SMALL = 12
    BODY = 13
    TITLE = 16


def current() -> Theme:
    return _applied[0] if _applied else LIGHT


@cache
def colour(name: str, opacity: float = 1.0) -> QColor:
    """Return one of a theme's colours for painting. The result is shared, so do not change it."""
    made = QColor(name)
    made.setAlphaF(opacity)
    return made


@cache
def font(size: Size = Size.BODY, *, bold: bool = False) -> QFont:
    made = QFont(QApplication.font())
    made.setPixelSize(size.value)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setFeature(QFont.Tag("tnum"), 1)
    return made


def apply(name: str) -> None:
    """Restyle the application: "light", "dark" or "system". Widgets then get a palette change event."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    theme = THEMES.get(name) or (DARK if app.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT)
    if _applied == [theme]:
        return
    if not _applied:
        app.setStyle("Fusion")
        app.setFont(font())
    _applied[:] = [theme]
    app.setPalette(_palette(theme))
    sheet = Template(data_path("resources", "style", "widgets.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(theme), icons=data_path("resources", "style").as_posix()))


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(colour(theme.band), colour(theme.surface))
    for roles, name in (
        ((role.Base, role.ToolTipBase), theme.surface),
        ((role.AlternateBase,), theme.band),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), theme.text),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
    ):
        for each in roles:
            palette.setColor(each, colour(name))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour(theme.faint))
    return palette
