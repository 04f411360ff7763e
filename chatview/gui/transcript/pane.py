"""The transcript under a title bar that says what it lists."""

from chatview.gui.controls import ElidedLabel, button
from chatview.gui.lanes.panel import Panel
from chatview.gui.transcript.view import Transcript
from chatview.query.phrases import counted
from chatview.state.workspace import Change, Workspace


class TranscriptPane(Panel):
    def __init__(self, workspace: Workspace) -> None:
        self.view = Transcript(workspace)
        self.note = ElidedLabel(role="note")
        self.back = button("Show all", lambda: workspace.show_excerpt(None), "chip")
        super().__init__("transcript pane", "Transcript", self.view, self.note, self.back)
        self.setMinimumWidth(240)
        workspace.listen(self._on_change)
        self._on_change(Change.SELECTION)

    def _on_change(self, change: Change) -> None:
        if change & (Change.SELECTION | Change.EXCERPT | Change.ANALYSIS):
            excerpt, count = self.view.workspace.excerpt, len(self.view.rows)
            self.note.setText(f"{count:,} · {excerpt.title}" if excerpt else counted(count, "utterance"))
            self.back.setVisible(excerpt is not None)
