"""The one window. It shows the welcome screen, a file being read, or an open dialogue."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QWidget

from chatview.engine.registry import Plan
from chatview.engine.run import STOPPING_S
from chatview.errors import ChatviewError, UsageError
from chatview.gui import theme
from chatview.gui.autosaving import Claim
from chatview.gui.dialogs.base import show_error
from chatview.gui.dialogs.read_failure import explain_failure
from chatview.gui.dialogs.report import show_report
from chatview.gui.dialogs.zone import ZoneDialog
from chatview.gui.graph import GraphView
from chatview.gui.keeping import Keeper
from chatview.gui.menus import Menus
from chatview.gui.moments.finder import MomentFinder
from chatview.gui.status import StatusBar
from chatview.gui.viewer import VIEWS, Viewer
from chatview.gui.waiting import when_done
from chatview.gui.welcome import Reading, Welcome, app_icon
from chatview.model.dialogue import Dialogue
from chatview.query.pseudonyms import Disguise
from chatview.state.background import in_background
from chatview.state.disguising import pseudonymise, with_people
from chatview.state.opening import Request, start_reading
from chatview.state.preferences import Preferences
from chatview.state.projects import opened
from chatview.state.workspace import Change, Workspace
from chatview.store.cache import Cache
from chatview.store.project import Project

_POLL_MS = 25
Disguising = Callable[[Workspace], None]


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
        self.disguised = False
        """Whether every dialogue opens with stand-ins for its names."""
        self.keeper = Keeper(self)
        self._reading: Future[Project] | None = None
        self._veil: Disguising | None = None
        """What must be done to the open dialogue before it may be seen."""
        self._viewer: Viewer | None = None
        self.setWindowIcon(app_icon())
        self.setWindowTitle("chatview[*]")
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
            if self.request.paths and not self.request.projects:
                self.request = self.request.with_settings({"zone": zone})
                self.preferences.remember(self.request)

        ZoneDialog(self, workspace.dialogue.axis.zone or "UTC", show).open()

    def choose_columns(self) -> None:
        if self.keeper.path and self.request.projects:
            error = UsageError("A project keeps the columns that it was read with.", "Open the table itself.")
            show_error(self, "The columns cannot be changed", error)
        else:
            self.open_request(replace(self.request, ask_columns=True))

    # Opening

    def choose_files(self) -> None:
        self._choose(
            "Open chats, transcripts or a project", QFileDialog.FileMode.ExistingFiles, self.open_request
        )

    def choose_folder(self) -> None:
        self._choose("Open a folder", QFileDialog.FileMode.Directory, self.open_request)

    def choose_update(self) -> None:
        self._choose("Update from a newer export", QFileDialog.FileMode.ExistingFiles, self.update_from)

    def _choose(self, title: str, mode: QFileDialog.FileMode, then: Callable[[Request], None]) -> None:
        dialog = QFileDialog(self, title, fileMode=mode)
        dialog.filesSelected.connect(lambda names: then(Request(tuple(map(Path, names)))))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def open_request(self, request: Request, begun: Future[Project] | None = None) -> None:
        """Read in the background. What is open stays, out of sight, in case the files cannot be read."""
        self.keeper.before_leaving(partial(self._open, request, begun))

    def _open(self, request: Request, begun: Future[Project] | None = None) -> None:
        def show(project: Project) -> None:
            self.show_project(project)
            self.request = request
            self.preferences.remember(request)
            files = request.projects
            self.keeper.begin(project.edits, files[0] if len(files) == 1 and project.whole else None)
            self.keeper.updated = bool(files) and len(request.paths) > 1
            self.keeper.notice_change()

        self._read(request, begun or start_reading(request, cache=self._cache), show, self._open)

    def update_from(self, request: Request) -> None:
        """Merge a newer export into the open dialogue, which keeps its work and its file."""
        before, worn = self.request, self.viewer.workspace.disguise

        def show(project: Project) -> None:
            with self.keeper.carrying_on():
                self.show_project(project, partial(_disguise_like, worn) if worn else None)
            self.request = replace(before, paths=before.paths + request.paths)

        self._read(
            request, start_reading(request, self.keeper.snapshot(), self._cache), show, self.update_from
        )

    def recover(self, claim: Claim) -> None:
        def show(project: Project) -> None:
            self.show_project(project)
            self.keeper.begin(None, recovered=claim)

        def read() -> None:
            self.on_open = None
            self._read(Request((Path("your work"),)), in_background(claim.recovery.read), show, self._open)

        self.keeper.before_leaving(read)

    def _read(
        self,
        request: Request,
        reading: Future[Project],
        show: Callable[[Project], None],
        retry: Callable[[Request], None],
    ) -> None:
        def finish(_: object) -> None:
            if self._reading is not reading:
                return
            if error := reading.exception():
                self._stop_reading()
                explain_failure(self, request, error, retry)
            else:
                show(reading.result())

        self._reading = reading
        secret = self.disguised or (self.workspace and self.workspace.disguise)
        self._show_page(Reading("Reading…" if secret else f"Reading {request.name}…", self._stop_reading))
        when_done(self, reading, finish)

    def _stop_reading(self) -> None:
        self._reading = None
        if self._viewer and not self._veil:
            self._show_page(self._viewer)
        else:
            self.show_welcome()

    def _poll(self) -> None:
        if self.workspace:
            self.workspace.poll()
        if not (self.workspace and self.workspace.working):
            self._timer.stop()
            if self._veil and not self._reading:
                self._unveil(self._veil)

    def _unveil(self, disguise: Disguising) -> None:
        try:
            disguise(self.viewer.workspace)
        except ChatviewError as error:
            self.show_welcome()
            show_error(self, "The names cannot be replaced", error)
            return
        self._veil = None
        self.viewer.workspace.forget_history()
        self._show_page(self.viewer)
        self.viewer.strip.setFocus()

    def show_dialogue(self, dialogue: Dialogue) -> None:
        """Show a dialogue at once, and analyse it in the background."""
        self.show_project(Project(dialogue))

    def show_project(self, project: Project, disguise: Disguising | None = None) -> None:
        workspace = opened(project, self.plan, self._cache)
        on_open, self.on_open = self.on_open, None
        if on_open:
            on_open(workspace)
        self.show_workspace(workspace, disguise or (pseudonymise if self.disguised else None))
        if project.view.front in VIEWS:
            self.viewer.show_view(project.view.front)

    def show_workspace(self, workspace: Workspace, disguise: Disguising | None = None) -> None:
        """A dialogue that is to be disguised stays out of sight until the people in it have been found."""
        self._close_workspace()
        self.workspace = workspace
        self._viewer = Viewer(workspace, self.choose_files, self.menus.exports, self.menus.utterance_commands)
        self._viewer.setParent(self)
        # With no parent, its last timer would destroy it while that timer is itself being destroyed.
        MomentFinder.of(workspace).setParent(self._viewer)
        workspace.listen(self._on_change)
        self.keeper.begin(workspace.edits)
        self._veil = disguise
        if disguise:
            self._show_page(Reading("Finding the names to replace…", self._stop_reading))
        else:
            self._show_page(self._viewer)
            self._viewer.strip.setFocus()
        self._on_change(Change.PROGRESS)

    def show_welcome(self) -> None:
        def show() -> None:
            self._close_workspace()
            self.keeper.begin(None)
            recent = [] if self.disguised else self.preferences.recent
            self._show_page(Welcome(self.open_request, self.choose_files, recent))

        self.keeper.before_leaving(show)

    def _close_workspace(self) -> None:
        if self.workspace and self._viewer:
            self.workspace.close()
            self._viewer.deleteLater()
        self.workspace = self._viewer = self._reading = None
        self.request, self._veil = Request(()), None

    def _show_page(self, page: QWidget) -> None:
        old = self.takeCentralWidget()
        if old is not None:
            # With no parent it would be Python's, and the collector could destroy it from another thread.
            old.setParent(self)
            old.hide()
            if old is not self._viewer:
                old.deleteLater()
        self.setCentralWidget(page)
        page.show()
        shown = self.workspace if page is self._viewer else None
        self._describe(shown)
        self.menus.refresh(shown)

    def _describe(self, shown: Workspace | None) -> None:
        # Qt reads [*] in a title as the place of its "modified" mark, unless it is doubled.
        name = shown.dialogue.title.replace("[*]", "[*][*]") if shown else ""
        self.setWindowTitle(f"{name}[*] – chatview" if shown else "chatview[*]")
        self.status.describe(shown)

    def _on_change(self, change: Change) -> None:
        if Change.PROGRESS in change:
            self._timer.start()
        if change & (Change.EDITS | Change.ANALYSIS):
            self.keeper.notice_change()
        if self.centralWidget() is not self._viewer:
            return
        if change & (Change.SELECTION | Change.PROGRESS | Change.EDITS):
            self.menus.refresh(self.workspace)
        if change & (Change.PROGRESS | Change.ANALYSIS):
            self._describe(self.workspace)

    def _give_up_and_close(self) -> None:
        self.keeper.begin(self.workspace.edits if self.workspace else None)
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.keeper.unsaved or self.keeper.saving:
            event.ignore()
            self.keeper.before_leaving(self._give_up_and_close)
            return
        self.keeper.drop_copy()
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


def _disguise_like(worn: object, workspace: Workspace) -> None:
    """Keep the words that the user chose to replace or to spare."""
    words = (worn.also, worn.spare) if isinstance(worn, Disguise) else ()
    pseudonymise(workspace, Disguise(with_people(workspace.source, workspace.cache), *words))


def _local_paths(data: QMimeData) -> tuple[Path, ...]:
    return tuple(Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile())
