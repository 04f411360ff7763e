"""The colours of the window and of exported files, by role."""

from dataclasses import dataclass
from typing import TypeAlias

Colour: TypeAlias = str | int
"""The name of a role, such as "positive", or the number of a hue."""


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
    """Spaced so that every pair stays apart for colour-blind readers, and the first six furthest."""

    def hue(self, number: int) -> str:
        """Return a topic's colour from its `colour` number."""
        return self.hues[number % len(self.hues)]

    def of(self, colour: Colour) -> str:
        """Return the `#rrggbb` of a role or a hue number."""
        return self.hue(colour) if isinstance(colour, int) else str(getattr(self, colour))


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
    negative="#d97a30",
    positive_text="#1a6cb0",
    negative_text="#ad4f09",
    hues=(
        *("#4e71cd", "#d29813", "#1aa298", "#a7489a", "#e3666b", "#72861c"),
        *("#57bbf6", "#815e3a", "#f39ac3", "#5643a1", "#156c74", "#b8ad76"),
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
        *("#5780f7", "#f7b634", "#46bc94", "#c472be", "#f7855c", "#70840d"),
        *("#77c6f7", "#9b8164", "#ceaac7", "#9a92f1", "#25838e", "#d6cf97"),
    ),
)
