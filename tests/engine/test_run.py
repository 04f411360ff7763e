import os
import sys
import time
from dataclasses import dataclass

import polars as pl
import pytest

from chatview.engine import run as engine
from chatview.engine.run import Run, finished_layers
from chatview.errors import AnalysisError
from chatview.model.analyser import setting
from chatview.model.layers import UtteranceLayer
from chatview.store.cache import Cache


@pytest.fixture
def dialogue(make_dialogue):
    return make_dialogue([(0, "Ana", "Hello"), (1, "Ben", "Hi")])


@pytest.fixture
def workers(monkeypatch):
    monkeypatch.setattr(engine, "SMALL_BYTES", 0)


def analyser(title, work, file=""):
    """Make an analyser whose column is `work(progress)`. A local class reaches a worker whole."""

    @dataclass(frozen=True)
    class Made:
        name, version = title, 1
        words: str = setting("", "A file", file=True)

        def analyse(self, dialogue, progress):
            return UtteranceLayer(pl.DataFrame({"value": work(progress)}))

    return Made(str(file))


def test_a_failing_analyser_takes_no_other_with_it(dialogue):
    works = {"bad": lambda _: 1 / 0, "short": lambda _: [1], "good": lambda _: [1, 2]}
    run = Run(dialogue, [analyser(*each) for each in works.items()], None)
    with pytest.raises(AnalysisError, match=r"bad analyser failed.*ZeroDivisionError"):
        finished_layers(run)
    assert "a row for each utterance" in str(run.jobs["short"].error)
    assert list(run.jobs["good"].layer.columns["value"]) == [1, 2]


def test_a_dying_worker_takes_no_other_with_it(dialogue, workers):
    run = Run(
        dialogue,
        [analyser("dies", lambda _: os._exit(3)), analyser("pid", lambda _: [os.getpid()] * 2)],
        None,
    )
    assert run.wait(120)
    assert "stopped unexpectedly" in str(run.jobs["dies"].error)
    assert run.jobs["pid"].layer.columns["value"][0] != os.getpid()


@pytest.mark.skipif(sys.platform == "win32", reason="Signal 0 does not probe a process on Windows")
def test_progress_arrives_and_cancelling_leaves_no_process(dialogue, workers, tmp_path):
    def stall(progress):
        (tmp_path / "pid").write_text(str(os.getpid()))
        progress(0.5)
        time.sleep(120)

    run = Run(dialogue, [analyser("slow", stall)], None)
    while run.jobs["slow"].done != 0.5:
        assert not run.wait(0.02)
    run.cancel()
    assert run.wait(60) and run.jobs["slow"].cancelled
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_the_cache_answers_until_the_text_or_a_settings_file_changes(dialogue, make_dialogue, tmp_path):
    numbers, words = iter(range(9)), tmp_path / "words.txt"
    counting = analyser("count", lambda _: [next(numbers)] * 2, words)

    def result(subject):
        return finished_layers(Run(subject, [counting], Cache(tmp_path / "cache")))["count"].columns[0, 0]

    words.write_text("good")
    assert [result(dialogue), result(dialogue)] == [0, 0]
    assert result(make_dialogue([(0, "Ana", "Hello"), (1, "Ben", "Ho")])) == 1
    words.write_text("bad")
    assert result(dialogue) == 2
