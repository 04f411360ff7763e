import random
from dataclasses import replace

import polars as pl
import pytest

from chatview.cli import main
from chatview.learn.fitting import _INNER_FOLDS
from chatview.learn.learners import LEARNERS
from chatview.model.assemble import assemble

SHARED = "the a we it is was so and then today well okay right maybe about that this very quite now".split()
OWN = {
    "business": "invoice order account delivery refund contract".split(),
    "personal": "dinner garden holiday cousin birthday recipe".split(),
    "support": "password router screen restart cable printer".split(),
}


def build_calls(count=24, kinds=("business", "personal"), seed=0):
    """Calls between two people of their own, in which every fourth word tells the kind."""
    chance, rows, labels = random.Random(seed), [], []
    for call in range(count):
        kind = kinds[call % len(kinds)]
        labels.append((f"call {call}", kind))
        for turn in range(4):
            words = [chance.choice(SHARED if n % 4 else OWN[kind]) for n in range(12)]
            rows.append((f"call {call}", f"caller{2 * call + turn % 2}", " ".join(words)))
    return (
        pl.DataFrame(rows, ["conversation", "speaker", "text"], orient="row"),
        pl.DataFrame(labels, ["conversation", "kind"], orient="row"),
    )


@pytest.fixture(scope="session")
def call_tables():
    return build_calls


@pytest.fixture(scope="session")
def calls():
    def build(*arguments, **options):
        utterances, labels = build_calls(*arguments, **options)
        return assemble([utterances]), labels

    return build


@pytest.fixture(scope="session")
def said():
    """Build a dialogue from (conversation, speaker, text) rows."""
    return lambda rows: assemble([pl.DataFrame(rows, ["conversation", "speaker", "text"], orient="row")])


@pytest.fixture(scope="module", autouse=True)
def little_tuning():
    """Try one setting, or two for a tree, in two inner folds. Yields the learners as they ship."""
    shipped = dict(LEARNERS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("chatview.learn.fitting._INNER_FOLDS", 2)
        for name, learner in shipped.items():
            patch.setitem(LEARNERS, name, replace(learner, grid=learner.grid[: 1 + (name == "tree")]))
        yield shipped


@pytest.fixture
def full_tuning(little_tuning, monkeypatch):
    monkeypatch.setattr("chatview.learn.fitting._INNER_FOLDS", _INNER_FOLDS)
    for name, learner in little_tuning.items():
        monkeypatch.setitem(LEARNERS, name, learner)


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder, and return its status, output and notices."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, words)))
        return stop.value.code, *capsys.readouterr()

    return run
