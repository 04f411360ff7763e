"""Notes."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chatview.gui.menus import Menus
    from chatview.gui.window import Window


def install(window: "Window", menus: "Menus") -> None:
    pass
