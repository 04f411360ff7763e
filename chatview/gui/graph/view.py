"""The graph view: follows the workspace, and turns clicks into excerpts and picks."""

import time

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QPalette, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QWidget

from chatview.gui.controls import STRETCH, ElidedLabel, button, column, label, named, row, styled, tip
from chatview.gui.graph import wording
from chatview.gui.graph.canvas import Canvas
from chatview.gui.graph.chooser import Chooser
from chatview.gui.graph.drawing import Part
from chatview.gui.graph.legend import Legend
from chatview.query.graphs import GRAPH_KINDS, Graph, Node, build_graph, checked_kind
from chatview.query.graphs.evidence import edge_utterances, node_utterances
from chatview.query.graphs.finding import finding
from chatview.query.graphs.layout import lay_out
from chatview.query.graphs.nodes import find_node
from chatview.query.graphs.thinning import inner_circle, overview, strongest
from chatview.state.workspace import Change, Excerpt, Workspace

MOST_NODES = 200
_ROW_PX = 22
_FRAME_MS = 16
_REST = 2.5
"""The pause between rebuilds, as a multiple of the last one's time, so that a drag stays smooth."""


class GraphView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        named(self, "graph", "Graph")
        self.workspace = workspace
        self.kind = "participants"
        self.centre: Node | None = None
        self._analysis = workspace.analysis
        self._whole: Graph | None = None
        self._places: dict[tuple[str, Node | None, int], dict[str, tuple[float, float]]] = {}
        self._dragged: dict[str, tuple[float, float]] = {}
        self._stale = True
        self._timer = QTimer(self, singleShot=True, interval=_FRAME_MS)
        self._timer.timeout.connect(self._refresh)
        self.canvas = named(Canvas(), "graph_canvas", "Graph canvas")
        self.canvas.chosen.connect(self._show_utterances)
        self.canvas.activated.connect(self._pick)
        self.canvas.hovered.connect(self._explain)
        self.canvas.node_moved.connect(self._keep_place)
        self.chooser = Chooser()
        self.chooser.chosen.connect(self._organise)
        self.chooser.hide()
        self.figure = self._figure()
        self.setLayout(column(self._title_bar(), row(self.chooser, self.figure, gap=0), gap=0))
        workspace.listen(self._changed)

    def _figure(self) -> QWidget:
        self.sentence = label(role="heading", wrap=True)
        self.sentence.setContentsMargins(16, 12, 16, 0)
        self.sentence.hide()
        self.legend = Legend()
        figure = QWidget()
        figure.setBackgroundRole(QPalette.ColorRole.Base)
        figure.setAutoFillBackground(True)
        layout = column(self.sentence, self.canvas, self.legend, gap=0)
        layout.setStretch(1, 1)
        figure.setLayout(layout)
        return figure

    def _title_bar(self) -> QFrame:
        self.tabs = {
            "participants": button("Participants", lambda: self.set_kind("participants"), "tab"),
            "semantic": button("Semantic", lambda: self.set_kind("semantic"), "tab"),
        }
        group = QButtonGroup(self)
        for kind, tab in self.tabs.items():
            tab.setCheckable(True)
            tab.setChecked(kind == self.kind)
            group.addButton(tab)
        self.status = ElidedLabel(role="note")
        self.status.setContentsMargins(10, 0, 0, 0)
        tidy = button("Tidy", self._tidy, "quiet")
        tidy.setToolTip("Lay the graph out afresh and fit it in the view")
        bar = styled(QFrame(), "toolbar")
        bar.setLayout(row(*self.tabs.values(), self.status, STRETCH, tidy, margins=(8, 4), gap=2))
        return bar

    # What the window and the commands call

    def set_kind(self, kind: str) -> None:
        self.kind = checked_kind(kind)
        self.tabs[kind].setChecked(True)
        self.chooser.setVisible(kind == "semantic")
        self._dragged.clear()
        self.canvas.set_current(None)
        self.canvas.fit()
        self._schedule()

    def organise_around(self, name: str | None) -> None:
        """Show the semantic graph round the node of that name or id; with None, the overview."""
        self._organise(None if name is None else find_node(self.workspace.analysis, name))

    def full_graph(self) -> Graph:
        """Return the graph on show with nothing left out."""
        return build_graph(self.workspace.analysis, self.workspace.selection, self.kind, self.centre)

    def settle(self) -> None:
        """Finish any pending work now."""
        # The sentence changes the canvas's height, and the height decides how many nodes fit.
        for _ in range(2):
            for widget in (self, self.figure):
                if layout := widget.layout():
                    layout.activate()
            self._refresh()

    # Following the workspace

    def _changed(self, change: Change) -> None:
        if Change.ANALYSIS in change:
            self._forget_renumbered()
        if self.workspace.excerpt is None and self.canvas.current:
            self.canvas.set_current(None)
        if change & (Change.SELECTION | Change.ANALYSIS):
            self._schedule()
        elif Change.PROGRESS in change:
            self._show_status()

    def _forget_renumbered(self) -> None:
        """Drop what is known by number, where the numbers now mean other topics or entities."""
        old, new = self._analysis, self.workspace.analysis
        self._analysis = new
        topics = [a.topics and (id(a.topics.layer.levels), a.topics.layer.level) for a in (old, new)]
        changed = {"topic": topics[0] != topics[1], "entity": old.mentions is not new.mentions}
        if self.centre and changed.get(self.centre.kind):
            self.centre = None
        if any(changed.values()):
            self._places = {key: places for key, places in self._places.items() if key[0] != "semantic"}
            if self.kind == "semantic":
                self._dragged.clear()
                self.canvas.set_current(None)

    def _schedule(self) -> None:
        self._stale = True
        if self.isVisible() and not self._timer.isActive():
            self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._schedule()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._schedule()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self.chooser.fill()

    def _refresh(self) -> None:
        started = time.perf_counter()
        self._timer.stop()
        self._stale = False
        analysis = self.workspace.analysis
        self._whole = self.full_graph() if self.kind == "semantic" or analysis.links else None
        if self.kind == "semantic":
            self.chooser.offer(analysis, self.centre)
        self.sentence.setText(finding(self._whole) if self._whole else "")
        self.sentence.setVisible(bool(self.sentence.text()))
        if self._whole and self._whole.nodes.height:
            self._draw(self._whole)
        else:
            self.legend.clear()
            self.canvas.show_message("Nobody with a name speaks in this selection.")
        self._show_status()
        spent_s = time.perf_counter() - started + self.canvas.paint_s
        self._timer.setInterval(_FRAME_MS + min(400, round(_REST * 1000 * spent_s)))

    def _draw(self, whole: Graph) -> None:
        rows = max(6, (self.canvas.height() - 50) // _ROW_PX)
        if whole.directed:
            shown = strongest(whole, MOST_NODES)
        else:
            shown = inner_circle(whole, rows) if whole.centre else overview(whole, rows)
        remembered = self._places.setdefault((self.kind, whole.centre, 0 if whole.directed else rows), {})
        ids = shown.nodes["id"].to_list()
        places = lay_out(shown, remembered)
        for number, node_id in enumerate(ids):
            places[number] = self._dragged.get(node_id, places[number])
        remembered.update(zip(ids, map(tuple, places.tolist()), strict=True))
        self.canvas.show_graph(shown, places)
        self.legend.describe(shown, whole)

    def _show_status(self) -> None:
        """Name what the graph shows, or else what it is still without."""
        analysis = self.workspace.analysis
        layers = {"replies": analysis.links, "topics": analysis.topics, "entities": analysis.mentions}
        lacks = " ".join(self._lack(name) for name in GRAPH_KINDS[self.kind] if not layers[name])
        if self.kind == "semantic":
            self.status.setText(lacks or "Who talks about what, and in which conversations")
        elif lacks:
            self.status.setText("Who answers whom")
            self.canvas.show_message(lacks)
        else:
            note = analysis.links.note if analysis.links else ""
            self.status.setText(" · ".join(filter(None, ["Who answers whom", note])))

    def _lack(self, analyser: str) -> str:
        job = self.workspace.jobs.get(analyser)
        if job is None:
            return f"The {analyser} analyser is switched off."
        if job.working:
            return f"Finding {analyser}… {job.done:.0%}"
        return str(job.error or f"The {analyser} analyser was stopped.")

    # Gestures

    def _organise(self, centre: Node | None) -> None:
        self.centre = centre
        self.set_kind("semantic")

    def _tidy(self) -> None:
        self._places.clear()
        self.set_kind(self.kind)

    def _keep_place(self, node_id: str, place: tuple[float, float]) -> None:
        self._dragged[node_id] = place

    def _explain(self, part: Part | None) -> None:
        text = ""
        if part and self._whole:
            hint = "Click to read, double-click to pick"
            text = tip(wording.title(self._whole, part), *wording.figures(self._whole, part), hint)
        self.canvas.viewport().setToolTip(text)

    def _show_utterances(self, part: Part | None) -> None:
        excerpt = None
        if part and (graph := self._whole):
            source = Node.of(part.source)
            if part.target:
                rows = edge_utterances(graph, source, Node.of(part.target))
            else:
                rows = node_utterances(graph, source)
            excerpt = Excerpt(wording.title(graph, part), rows)
        self.workspace.show_excerpt(excerpt)
        self.canvas.set_current(part)

    def _pick(self, part: Part) -> None:
        """Pick a node or both ends of an edge, or drop them if all are picked already."""
        selection = self.workspace.selection
        nodes = [Node.of(node_id) for node_id in part if node_id]
        unpicked = [node for node in nodes if node.number not in selection.picked(node.pick_kind)]
        for node in unpicked or nodes:
            selection = selection.toggled(node.pick_kind, node.number)
        self.workspace.select(selection)
