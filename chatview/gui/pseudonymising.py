"""The command that switches stand-ins on and off, and the sign that shows while they are on."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from chatview.gui.controls import button, tip
from chatview.gui.dialogs.base import ask
from chatview.gui.dialogs.pseudonyms import PseudonymsDialog
from chatview.query.pseudonyms import LIMITS, Disguise
from chatview.state.disguising import pseudonymise, show_real_names
from chatview.state.workspace import Workspace

if TYPE_CHECKING:
    from chatview.gui.menus import Menus
    from chatview.gui.window import Window


def install(window: "Window", menus: "Menus") -> None:
    _Switch(window, menus)


class _Switch:
    def __init__(self, window: "Window", menus: "Menus") -> None:
        self._window = window
        self._last: WeakKeyDictionary[Workspace, Disguise] = WeakKeyDictionary()
        menus.edit.addSeparator()
        self._action = menus.command(
            menus.edit, "&Pseudonymise…", self._toggle, "Ctrl+Shift+P", when=self._follow
        )
        self._action.setCheckable(True)
        self._sign = button("Pseudonymised", self._action.trigger, "chip")
        self._sign.setToolTip(tip("Stand-ins are shown and exported", LIMITS))
        window.status.addPermanentWidget(self._sign)
        self._sign.hide()

    def _follow(self, workspace: Workspace) -> bool:
        """Bring the tick and the sign into line, however the disguise came or went."""
        on = workspace.disguise is not None
        self._action.setChecked(on)
        if isinstance(workspace.disguise, Disguise):
            workspace.disguise.searches_real_text = False
        self._sign.setVisible(on)
        return True

    def _toggle(self, workspace: Workspace) -> None:
        self._follow(workspace)
        if workspace.disguise:
            # A stray key must not put real names on a shared screen.
            answers = {
                "Show the real names": lambda: show_real_names(workspace),
                "Change the words to replace…": lambda: self._preview(workspace),
            }
            ask(self._window, "Stand-ins are on", "Both of these put real names on the screen.", answers)
        else:
            self._preview(workspace)

    def _preview(self, workspace: Workspace) -> None:
        def apply(disguise: Disguise) -> None:
            self._last[workspace] = disguise
            pseudonymise(workspace, disguise)

        last = workspace.disguise if isinstance(workspace.disguise, Disguise) else self._last.get(workspace)
        PseudonymsDialog(self._window, workspace, last, apply).open()
