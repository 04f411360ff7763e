import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatview.errors import AnalysisError
from chatview.text import ngrams
from chatview.text.ngrams import Feature, KeyIndex, NgramModel, Runs, hashed, keyed


def words(*texts):
    return Feature(keyed("word", hashed(pl.Series(texts))), np.arange(len(texts)), np.full(len(texts), 2.0))


@given(st.lists(st.lists(st.integers(1, 9), max_size=4), max_size=5), st.sampled_from([-2, -1, 1, 2]))
def test_runs_keep_to_their_utterance(rows, step):
    values = np.array([value for row in rows for value in row], int)
    runs = Runs(np.arange(len(values)), np.array([len(row) for row in rows], int))
    beside = [row[n + step] if 0 <= n + step < len(row) else 0 for row in rows for n in range(len(row))]
    assert runs.shifted(values, step).tolist() == beside
    assert runs.reduced(np.add, values).tolist() == [sum(row) for row in rows]


def test_a_saved_model_weighs_common_keys_only(tmp_path):
    index = KeyIndex.of_common([words("good", "good", "rare")], at_least=2)
    NgramModel(index, np.array([[1.5]]), {}).save(tmp_path / "model.npz")
    asked = words("rare", "good", "new")
    assert NgramModel.load(tmp_path / "model.npz").weigh(asked).tolist() == [[0], [3], [0]]
    assert index.matrix([asked], 3).toarray().tolist() == [[0], [2], [0]]


def test_a_model_of_another_format_is_refused(tmp_path, monkeypatch):
    NgramModel(KeyIndex(words("good").keys), np.ones((1, 1)), {}).save(tmp_path / "model.npz")
    monkeypatch.setattr(ngrams, "FORMAT", ngrams.FORMAT + 1)
    with pytest.raises(AnalysisError, match="another version"):
        NgramModel.load(tmp_path / "model.npz")
