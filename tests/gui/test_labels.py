import polars as pl
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from chatview.engine.registry import Plan
from chatview.gui.compare.side import choices
from chatview.state.labelling import column_from_frame, remove_label, set_column


def test_predictions_are_picked_and_coloured_as_predictions(open_window, qtbot):
    window = open_window([(n, ("Ana", "Ben")[n % 2], "Hello") for n in range(6)], Plan(only=("replies",)))
    workspace, frame = window.workspace, pl.DataFrame({"speaker": ["Ana", "Ben"], "label": ["red", "blue"]})
    set_column(workspace, column_from_frame(workspace, "team", frame, predicted=True, note="Right 80%.")[0])
    menu = window.findChild(QMenu, "label_picks")
    menu.aboutToShow.emit()
    values = menu.findChild(QMenu)
    values.show()
    qtbot.mouseClick(
        values, Qt.MouseButton.LeftButton, pos=values.actionGeometry(values.actions()[0]).center()
    )
    assert workspace.listed_rows.tolist() == [1, 3, 5]
    assert "blue (predicted)" in window.viewer.toolbar.chips()[0].text()
    assert choices(workspace, "Label")[0].name == "team: blue (predicted)"

    window.viewer.show_view("Graph")
    graph = window.graph
    graph.bar.label_choices["team", True].trigger()
    qtbot.waitUntil(lambda: graph.figure.legend.note.startswith("Predicted by a model. Right 80%."))
    remove_label(workspace, "team", only_predictions=True)
    assert graph.look.colour_by == "kind" and not graph.bar.label_choices
