import re
from pathlib import Path

import pytest

import chatview
from chatview.engine.registry import Plan, available
from chatview.errors import UsageError
from chatview.readers import available_readers

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"
ENTRY_POINTS = """
[chatview.analysers]
shouting = my_plugin:Shouting
broken = my_plugin:Missing
[chatview.readers]
arrows = my_plugin:ARROWS
"""


def test_a_plan_picks_analysers_and_types_their_settings():
    plan = Plan(("topics", "replies", "sentiment"), ("replies",), {"topics.label_words": "5"})
    (topics,) = plan.analysers(needed=("topics", "replies"))
    assert (topics.name, topics.label_words) == ("topics", 5)


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (Plan(only=("topix",)), "no analyser called 'topix'"),
        (Plan(settings={"topics.colour": 1}), "topics.label_words"),
        (Plan(settings={"topics.label_words": "many"}), "whole number"),
        (Plan(settings={"topics.label_words": 0}), "from 1 to"),
    ],
)
def test_bad_choices_name_the_good_ones(plan, message):
    with pytest.raises(UsageError, match=message):
        plan.check()


@pytest.fixture
def plug_ins(tmp_path, monkeypatch):
    """Install the manual's own examples."""
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8").partition("## Plug-ins")[2], re.S)
    (tmp_path / "my_plugin.py").write_text("\n".join(examples), "utf-8")
    info = tmp_path / "my_plugin-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: my-plugin\nVersion: 1\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    monkeypatch.syspath_prepend(tmp_path)
    available.cache_clear()
    available_readers.cache_clear()
    yield
    available.cache_clear()
    available_readers.cache_clear()


def test_plug_ins_are_found_by_entry_point_and_a_broken_one_is_left_out(plug_ins, tmp_path, caplog):
    (tmp_path / "talk.txt").write_text("ARROWS\nAna -> STOP that\nBen -> OK then\n")
    dialogue = chatview.read(tmp_path / "talk.txt")
    analysis = chatview.analyse(dialogue, only="shouting", settings={"shouting.letters": 4})
    assert analysis.table("utterances").select("speaker", "shouts").rows() == [("Ana", 1), ("Ben", 0)]
    assert "broken is left out" in caplog.text
