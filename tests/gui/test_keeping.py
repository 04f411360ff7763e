import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit

from chatview.engine.registry import Plan
from chatview.gui.window import Window
from chatview.model.edits import Action, Correction
from chatview.model.selection import Selection
from chatview.state.opening import Request
from chatview.store.project import read_project

RENAME = Correction(Action.RENAME_SPEAKER, "Ben", "Benno")
LINES = [f"13/03/2024, 09:0{n} - {('Anabel', 'Ben')[n % 2]}: Message {n}\n" for n in range(6)]


def dialogs(window, kind=QDialog):
    return [dialog for dialog in window.findChildren(kind) if dialog.isVisible()]


def press(qtbot, window, caption):
    qtbot.waitUntil(lambda: bool(dialogs(window)))
    qtbot.mouseClick(dialogs(window)[0].buttons[caption], Qt.MouseButton.LeftButton)


def choose(window, path):
    (dialog,) = dialogs(window, QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def wait_for_viewer(qtbot, window):
    qtbot.waitUntil(lambda: bool(window.workspace and window.viewer.isVisible()), timeout=60_000)


def copies(window):
    return list(window.keeper.autosaver.folder.glob("*/work.json"))


@pytest.fixture
def chat(tmp_path):
    (tmp_path / "Anabel.txt").write_text("".join(LINES[:4]))
    return tmp_path / "Anabel.txt"


@pytest.fixture
def window(open_window, qtbot, chat):
    window = open_window(plan=Plan(only=()))
    window.open_request(Request((chat,)))
    wait_for_viewer(qtbot, window)
    return window


def test_a_saved_project_opens_as_it_was_left(window, qtbot, tmp_path, chat):
    window.workspace.correct(RENAME)
    window.workspace.select(Selection(speakers=frozenset({1})))
    window.viewer.show_view("Graph")
    assert window.isWindowModified()
    qtbot.keyClick(window, Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    choose(window, tmp_path / "work")
    qtbot.waitUntil(lambda: not window.isWindowModified())
    window.show_welcome()
    chat.unlink()
    window.open_request(window.preferences.recent[0])
    wait_for_viewer(qtbot, window)
    assert window.workspace.dialogue.speakers == ("Anabel", "Benno")
    assert window.workspace.selection.speakers == {1} and window.graph.isVisible()
    assert window.keeper.path == tmp_path / "work.chatview" and not window.isWindowModified()


def test_a_changed_view_or_undone_work_never_asks(window):
    window.workspace.select(Selection(search="message"))
    window.workspace.correct(RENAME)
    window.workspace.undo()
    assert not window.isWindowModified() and window.close()


def test_leaving_unsaved_work_asks_first(window, qtbot, chat):
    window.workspace.correct(RENAME)
    for leave in (window.close, window.show_welcome, lambda: window.open_request(Request((chat,)))):
        leave()
        press(qtbot, window, "Cancel")
        assert window.viewer.isVisible() and window.workspace.edits.corrections == (RENAME,)
    qtbot.waitUntil(lambda: bool(copies(window)))
    window.close()
    press(qtbot, window, "Discard")
    qtbot.waitUntil(lambda: not window.isVisible() and not copies(window))


def test_closing_waits_for_a_save_that_succeeds(window, qtbot, tmp_path):
    window.workspace.correct(RENAME)
    window.keeper.path = tmp_path / "gone" / "work.chatview"
    window.close()
    press(qtbot, window, "Save")
    press(qtbot, window, "OK")
    assert window.isVisible() and window.isWindowModified()
    (tmp_path / "gone").mkdir()
    window.close()
    press(qtbot, window, "Save")
    qtbot.waitUntil(lambda: not window.isVisible() and not copies(window))
    assert read_project(window.keeper.path or tmp_path / "gone" / "work.chatview").edits.corrections == (
        RENAME,
    )


def test_a_file_changed_by_another_is_not_replaced_unasked(window, qtbot, tmp_path):
    path = tmp_path / "work.chatview"
    window.keeper.save_to(path)
    qtbot.waitUntil(lambda: not window.keeper.saving)
    path.write_bytes(b"theirs")
    window.keeper.save()
    press(qtbot, window, "Cancel")
    assert path.read_bytes() == b"theirs"


def test_an_update_keeps_the_work_unsaved(window, qtbot, chat):
    window.workspace.correct(RENAME)
    chat.write_text("".join(LINES))
    window.opener.choose_update()
    choose(window, chat)
    wait_for_viewer(qtbot, window)
    assert len(window.workspace.dialogue) == 6 and window.workspace.dialogue.speakers == ("Anabel", "Benno")
    assert window.keeper.unsaved


def test_work_is_offered_only_once_its_window_has_gone(window, open_window, qtbot, tmp_path):
    window.workspace.correct(RENAME)
    qtbot.waitUntil(lambda: bool(copies(window)))
    second = open_window(plan=Plan(only=()))
    second.keeper.offer_recovery()
    assert not dialogs(second)
    window.keeper.autosaver._claim.lock.unlock()  # As when its process dies.
    second.keeper.offer_recovery()
    press(qtbot, second, "Not now")
    second.keeper.offer_recovery()
    press(qtbot, second, "Recover")
    wait_for_viewer(qtbot, second)
    assert second.workspace.dialogue.speakers == ("Anabel", "Benno") and second.isWindowModified()
    second.keeper.save_to(tmp_path / "work.chatview")
    qtbot.waitUntil(lambda: not copies(second))


def test_a_window_without_preferences_keeps_no_copy(qtbot):
    qtbot.addWidget(window := Window())
    assert window.keeper.autosaver is None


def test_a_disguised_window_never_shows_the_real_dialogue(open_window, qtbot, chat, tmp_path):
    window, titles = open_window(plan=Plan(only=("entities",))), []
    window.disguised = True
    window.windowTitleChanged.connect(titles.append)
    window.open_request(Request((chat,)))
    wait_for_viewer(qtbot, window)
    assert "Anabel" not in window.workspace.dialogue.speakers and "Anabel" not in "".join(titles)
    window.keeper.save_to(tmp_path / "real.chatview")
    qtbot.waitUntil(lambda: not window.keeper.saving)
    assert read_project(tmp_path / "real.chatview").dialogue.speakers == ("Anabel", "Ben")
    window.workspace.set_disguise(None)
    assert window.windowTitle().startswith("Anabel")
