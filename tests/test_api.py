import subprocess
import sys

import pytest

import chatview
from chatview.engine.run import SMALL_BYTES

SCRIPT = """
import chatview

print("started")
dialogue = chatview.read("chat.txt")
analysis = chatview.analyse(dialogue{options})
print(analysis.table("speakers", start="2024-03-01").select("speaker", "questions").rows())
window = chatview.show(analysis, block=False)
print(window.inherits("QMainWindow"), window.isVisible())
"""
EARLY = "28/02/2024, 09:00 - Cy: " + "Nothing to report so far. " * 20 + "\n"
LATE = "13/03/2024, 09:00 - Ana: Is the hall booked?\n13/03/2024, 09:01 - Ben: Yes it is\n"


def python(folder, script):
    (folder / "script.py").write_text(script)
    done = subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout.splitlines()


@pytest.mark.parametrize(
    ("copies", "options"),
    [(1, ""), (SMALL_BYTES // 500, ", only=['participation']")],
    ids=["small", "with workers"],
)
def test_a_script_needs_no_main_guard(tmp_path, copies, options):
    (tmp_path / "chat.txt").write_text(EARLY * copies + LATE)
    printed = python(tmp_path, SCRIPT.format(options=options))
    assert printed == ["started", "[('Ana', 1), ('Ben', 0)]", "True True"]


def test_importing_loads_nothing_heavy(tmp_path):
    loaded = python(tmp_path, "import sys, chatview; print(*sys.modules, sep='\\n')")
    assert "chatview" in loaded and not {"PySide6", "spacy", "gensim", "sklearn"} & set(loaded)


def test_read_takes_several_paths_or_a_list_and_settings(tmp_path):
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for path in paths:
        path.write_text(f"speaker,boss,text\nAna,{path.stem}x,Hello\n")
    assert chatview.read(*map(str, paths)).conversations == ("a", "b")
    assert chatview.read(paths, settings={"speaker": "boss"}).speakers == ("ax", "bx")


@pytest.mark.parametrize("call", [chatview.analyse, chatview.show])
def test_a_path_in_place_of_a_dialogue_points_to_read(call):
    with pytest.raises(chatview.ChatviewError, match=r"chatview\.read"):
        call("chat.txt")


def test_reading_nothing_is_refused():
    with pytest.raises(chatview.ChatviewError):
        chatview.read([])
