"""The menu bar. Every command is declared once, with its key and when it applies."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from chatview.engine.registry import available
from chatview.gui.controls import caption
from chatview.gui.dialogs.analysers import AnalysersDialog
from chatview.gui.dialogs.shortcuts import show_shortcuts
from chatview.gui.exporting import ExportMenu
from chatview.model.selection import Selection
from chatview.state.workspace import Workspace
from chatview.store.cache import Cache

if TYPE_CHECKING:
    from chatview.gui.window import Window

_Key = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self.actions: list[QAction] = []
        self._conditions: dict[QAction, Callable[[Workspace], bool]] = {}
        self.exports = ExportMenu(window)
        for title, fill in (
            ("&File", self._file),
            ("&Selection", self._selection),
            ("&View", self._view),
            ("&Analysis", self._analysis),
            ("&Help", self._help),
        ):
            fill(window.menuBar().addMenu(title))

    def refresh(self, workspace: Workspace | None) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(workspace is not None and condition(workspace))

    def _always(self, menu: QMenu, text: str, run: Callable[[], object], *keys: str | _Key) -> QAction:
        action = menu.addAction(text)
        action.setShortcuts(
            list(dict.fromkeys(sequence for key in keys if not (sequence := QKeySequence(key)).isEmpty()))
        )
        action.triggered.connect(lambda: run())
        self.actions.append(action)
        return action

    def _command(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[Workspace], object],
        *keys: str | _Key,
        when: Callable[[Workspace], bool] = bool,
    ) -> None:
        """Add a command that needs an open dialogue."""
        self._conditions[self._always(menu, text, lambda: run(self._window.viewer.workspace), *keys)] = when

    def _file(self, menu: QMenu) -> None:
        window = self._window
        self._always(menu, "&Open files…", window.choose_files, _Key.Open)
        self._always(menu, "Open a &folder…", window.choose_folder, "Ctrl+Shift+O")
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        self._command(menu, "&How this was read…", lambda _: window.show_report(), "Ctrl+I")
        self._command(menu, "Choose the co&lumns…", lambda _: window.choose_columns(), when=self._is_table)
        menu.addSeparator()
        self.actions += self.exports.actions()
        for action in (menu.addMenu(self.exports), *self.exports.actions()):
            self._conditions[action] = bool
        menu.addSeparator()
        self._command(menu, "&Close", lambda _: window.show_welcome(), "Ctrl+W")
        self._always(menu, "&Quit", window.close, "Ctrl+Q")

    def _is_table(self, workspace: Workspace) -> bool:
        return bool(self._window.request.paths) and any(
            s.has_columns for s in workspace.dialogue.report.sources
        )

    def _list_recent(self, menu: QMenu) -> None:
        preferences = self._window.preferences
        menu.clear()
        for request in preferences.recent:
            menu.addAction(caption(request.name), partial(self._window.open_request, request))
        menu.addSeparator()
        menu.addAction("Forget these", preferences.forget_recent).setEnabled(bool(preferences.recent))

    def _selection(self, menu: QMenu) -> None:
        add = partial(self._command, menu)
        add("&Undo", Workspace.undo, _Key.Undo, when=lambda open: open.can_undo)
        add("&Redo", Workspace.redo, "Ctrl+Shift+Z", "Ctrl+Y", when=lambda open: open.can_redo)
        menu.addSeparator()
        add("&Search", lambda _: self._window.viewer.toolbar.start_search(), _Key.Find, "/")
        add("Pick &conversations…", lambda _: self._window.viewer.toolbar.pick_conversations(), "Ctrl+L")
        add("Unanswered &questions", lambda open: open.list_unanswered(not open.only_unanswered), "Ctrl+U")
        add("&Drop the picks", _drop_picks, "Esc")
        add("Show the &whole time", lambda open: open.select_interval(None), "Ctrl+0")
        menu.addSeparator()
        add("Zoom &in", lambda open: open.zoom(0.5), "Ctrl++", "Ctrl+=")
        add("Zoom &out", lambda open: open.zoom(2), "Ctrl+-")
        add("&Earlier", lambda open: open.pan(-0.5), "Alt+Left")
        add("&Later", lambda open: open.pan(0.5), "Alt+Right")

    def _view(self, menu: QMenu) -> None:
        window = self._window
        for number, name in enumerate(("Timeline", "Graph"), 1):
            self._command(menu, f"&{name}", partial(self._show_view, name), f"Ctrl+{number}")
        self._command(
            menu,
            "Time &zone…",
            lambda _: window.choose_zone(),
            when=lambda open: bool(open.dialogue.axis.zone),
        )
        menu.addSeparator()
        themes = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}
        choices = {
            name: self._always(menu, text, partial(window.set_theme, name)) for name, text in themes.items()
        }

        def tick() -> None:
            for name, action in choices.items():
                action.setCheckable(True)
                action.setChecked(name == window.preferences.theme)

        menu.aboutToShow.connect(tick)

    def _show_view(self, name: str, _: Workspace) -> None:
        self._window.viewer.show_view(name)

    def _analysis(self, menu: QMenu) -> None:
        window = self._window
        self._command(menu, "&Settings…", lambda open: AnalysersDialog(window, open).open(), "Ctrl+,")
        menu.addSeparator()
        self.switches = {}
        for name in available():
            self._command(menu, caption(name.capitalize()), partial(_switch, name))
            self.switches[name] = self.actions[-1]
            self.switches[name].setCheckable(True)
        menu.aboutToShow.connect(self._tick_analysers)
        menu.addSeparator()
        self._command(menu, "S&top analysing", Workspace.cancel, "Ctrl+.", when=lambda open: open.working)
        self._command(
            menu,
            "&Run again",
            lambda open: open.analyse(open.plan),
            "Ctrl+R",
            when=lambda open: any(job.error or job.cancelled for job in open.jobs.values()),
        )
        self._always(menu, "&Clear the cache", self._clear_cache)

    def _tick_analysers(self) -> None:
        workspace = self._window.workspace
        for name, action in self.switches.items():
            action.setChecked((workspace or self._window).plan.includes(name))

    def _clear_cache(self) -> None:
        self._window.statusBar().showMessage(f"Freed {Cache.default().trim(0) / 1e6:,.1f} MB", 8000)

    def _help(self, menu: QMenu) -> None:
        self._always(
            menu, "&Keys and gestures", lambda: show_shortcuts(self._window, self.actions), "?", "F1"
        )


def _drop_picks(workspace: Workspace) -> None:
    if workspace.excerpt:
        workspace.show_excerpt(None)
    else:
        workspace.select(Selection(workspace.selection.interval))


def _switch(name: str, workspace: Workspace) -> None:
    workspace.analyse(workspace.plan.switched(name, not workspace.plan.includes(name)))
