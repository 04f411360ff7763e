import os
import pickle
from pathlib import Path

import polars as pl
import pytest

import chatview
from chatview.errors import ReadError, UsageError
from chatview.store.bundle import read_bundle, write_bundle

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture(scope="module")
def tree(calls):
    return chatview.train(*calls(8), "kind", features="words", learner="tree", folds=2)


@pytest.fixture
def path(tree, tmp_path):
    chatview.save_model(tree, tmp_path / "kind.model")
    return tmp_path / "kind.model"


def test_a_model_of_the_first_format_still_predicts(said):
    dialogue = said([("one", "Ana", "the invoice and the refund"), ("two", "Ben", "a birthday dinner")])
    assert chatview.predict(dialogue, FIXTURES / "kind-1.model")["label"].to_list() == [
        "business",
        "personal",
    ]


def test_a_model_is_private_and_replaces_only_a_model(tree, path):
    chatview.save_model(tree, path)
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    path.write_text("my thesis")
    with pytest.raises(UsageError, match="not a model"):
        chatview.save_model(tree, path)
    assert path.read_text() == "my thesis"


def test_files_that_are_not_whole_models_are_refused(path):
    whole = path.read_bytes()
    for content, cause in (
        (whole[: len(whole) // 2], "damaged"),
        (whole.replace(b"business", b"busyness"), "damaged"),
        (pickle.dumps({"format": 1}), "not a chatview model"),
        ((FIXTURES / "project-1.chatview").read_bytes(), "a project"),
    ):
        path.write_bytes(content)
        with pytest.raises(ReadError, match=cause):
            chatview.load_model(path)


def filled(part, value):
    def change(content):
        name = content["classifier"]["predictor"][part]["name"]
        content[name] = pl.DataFrame({"value": [value] * content[name].height})

    return change


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda content: content.update(format=3), "newer"),
        (lambda content: content["card"]["recipe"].update(features=["os"]), "no feature group called os"),
        (lambda content: content["card"].update(classes=["one"]), "damaged"),
        (lambda content: content["classifier"].update(type="Popen"), "damaged"),
        (lambda content: content["classifier"].update(predictor=3), "damaged"),
        (lambda content: content["classifier"].update(sharpness=float("nan")), "damaged"),
        (filled("left", 0), "damaged"),
        (filled("right", 99), "damaged"),
        (filled("column", 10**6), "damaged"),
        (filled("roots", -5), "damaged"),
        (filled("threshold", "text"), "damaged"),
    ],
)
def test_a_model_whose_parts_do_not_fit_is_refused_on_loading(change, cause, path):
    content = read_bundle(path)
    change(content)
    write_bundle(path, content, mark="chatview-model")
    with pytest.raises(ReadError, match=cause):
        chatview.load_model(path)
