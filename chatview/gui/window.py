"""The one window. It shows the welcome screen, a file being read, or an open dialogue."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QWidget

from chatview.engine.registry import Plan
from chatview.engine.run import STOPPING_S
from chatview.gui import theme
from chatview.gui.dialogs.read_failure import explain_failure
from chatview.gui.dialogs.report import show_report
from chatview.gui.dialogs.zone import ZoneDialog
from chatview.gui.graph import GraphView
from chatview.gui.menus import Menus
from chatview.gui.status import StatusBar
from chatview.gui.viewer import Viewer
from chatview.gui.welcome import Reading, Welcome, app_icon
from chatview.model.dialogue import Dialogue
from chatview.query.analysis import Analysis
from chatview.state.opening import Request, start_reading
from chatview.state.preferences import Preferences
from chatview.state.workspace import Change, Workspace
from chatview.store.cache import Cache

_POLL_MS = 25


class Window(QMainWindow):
    closed = Signal()

    def __init__(
        self, plan: Plan | None = None, cache: Cache | None = None, preferences: Preferences | None = None
    ) -> None:
        """Without `preferences`, the window starts from the defaults and remembers nothing."""
        super().__init__()
        self.plan, self._cache = plan or Plan(), cache
        self.preferences = preferences or Preferences()
        self.workspace: Workspace | None = None
        self.request = Request(())
        """What the open dialogue was read from."""
        self.on_open: Callable[[Workspace], None] | None = None
        """Called once, with the next dialogue that is read."""
        self._reading: tuple[Request, Future[Dialogue]] | None = None
        self._viewer: Viewer | None = None
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.status = StatusBar(self.show_report, self.choose_zone, lambda: self.viewer.workspace.cancel())
        self.setStatusBar(self.status)
        self.menus = Menus(self)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        if not self.restoreGeometry(QByteArray.fromBase64(self.preferences.geometry.encode())):
            self.resize(QSize(1600, 1000).boundedTo(self.screen().availableSize() * 0.94))
        self.show_welcome()

    @property
    def viewer(self) -> Viewer:
        assert self._viewer, "no dialogue is open"
        return self._viewer

    @property
    def graph(self) -> GraphView:
        return self.viewer.graph

    def set_theme(self, name: str) -> None:
        self.preferences.theme = name
        self.preferences.save()
        self._apply_theme()

    def _apply_theme(self) -> None:
        theme.apply(self.preferences.theme)

    def show_report(self) -> None:
        show_report(self, self.viewer.workspace.dialogue.report)

    def choose_zone(self) -> None:
        workspace = self.viewer.workspace

        def show(zone: str) -> None:
            workspace.show_zone(zone)
            if self.request.paths:
                self.request = self.request.with_settings({"zone": zone})
                self.preferences.remember(self.request)

        ZoneDialog(self, workspace.dialogue.axis.zone or "UTC", show).open()

    def choose_columns(self) -> None:
        self.open_request(replace(self.request, ask_columns=True))

    # Opening

    def choose_files(self) -> None:
        self._choose("Open chats or transcripts", QFileDialog.FileMode.ExistingFiles)

    def choose_folder(self) -> None:
        self._choose("Open a folder", QFileDialog.FileMode.Directory)

    def _choose(self, title: str, mode: QFileDialog.FileMode) -> None:
        dialog = QFileDialog(self, title, fileMode=mode)
        dialog.filesSelected.connect(lambda names: self.open_request(Request(tuple(map(Path, names)))))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def open_request(self, request: Request, begun: Future[Dialogue] | None = None) -> None:
        """Read in the background. What is open stays, out of sight, in case the files cannot be read."""
        self._reading = request, begun or start_reading(request)
        self._show_page(Reading(request, self._stop_reading))
        self._timer.start()

    def _stop_reading(self) -> None:
        self._reading = None
        if self._viewer:
            self._show_page(self._viewer)
        else:
            self.show_welcome()

    def _poll(self) -> None:
        if self._reading and self._reading[1].done():
            request, future = self._reading
            if error := future.exception():
                self._stop_reading()
                explain_failure(self, request, error, self.open_request)
            else:
                self.show_dialogue(future.result())
                self.request = request
                self.preferences.remember(request)
        if self.workspace:
            self.workspace.poll()
        if not self._reading and not (self.workspace and self.workspace.working):
            self._timer.stop()

    def show_dialogue(self, dialogue: Dialogue) -> None:
        """Show a dialogue at once, and analyse it in the background."""
        workspace = Workspace(Analysis(dialogue), self._cache)
        workspace.analyse(self.plan)
        self.show_workspace(workspace)
        on_open, self.on_open = self.on_open, None
        if on_open:
            on_open(workspace)

    def show_workspace(self, workspace: Workspace) -> None:
        self._close_workspace()
        self.workspace = workspace
        self._viewer = Viewer(workspace, self.choose_files, self.menus.exports, self.menus.utterance_commands)
        workspace.listen(self._on_change)
        self._show_page(self._viewer)
        self._viewer.strip.setFocus()
        self._on_change(Change.PROGRESS)

    def show_welcome(self) -> None:
        self._close_workspace()
        self._show_page(Welcome(self.open_request, self.choose_files, self.preferences.recent))

    def _close_workspace(self) -> None:
        if self.workspace and self._viewer:
            self.workspace.close()
            self._viewer.deleteLater()
        self.workspace = self._viewer = self._reading = None
        self.request = Request(())

    def _show_page(self, page: QWidget) -> None:
        old = self.takeCentralWidget()
        if old is not None and old is not self._viewer:
            old.deleteLater()
        self.setCentralWidget(page)
        page.show()
        shown = self.workspace if page is self._viewer else None
        # Qt reads [*] in a title as the place of its "modified" mark, unless it is doubled.
        self.setWindowTitle(
            f"{shown.dialogue.title.replace('[*]', '[*][*]')} – chatview" if shown else "chatview"
        )
        self.status.describe(shown)
        self.menus.refresh(shown)

    def _on_change(self, change: Change) -> None:
        if self.centralWidget() is not self._viewer:
            return
        if change & (Change.SELECTION | Change.PROGRESS | Change.EDITS):
            self.menus.refresh(self.workspace)
        if Change.PROGRESS in change:
            self.status.describe(self.workspace)
            self._timer.start()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._reading = None
        if self.workspace:
            self.workspace.cancel(STOPPING_S)
        self.preferences.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.preferences.save()
        self.closed.emit()

    # Dropping files

    def _light_drop_target(self, lit: bool) -> None:
        if isinstance(page := self.centralWidget(), Welcome):
            page.light_drop_target(lit)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self._light_drop_target(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._light_drop_target(False)

    def dropEvent(self, event: QDropEvent) -> None:
        # Accepting a proposed move would let the file manager delete the source.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.open_request(Request(_local_paths(event.mimeData())))


def _local_paths(data: QMimeData) -> tuple[Path, ...]:
    return tuple(Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile())
