import numpy as np
import pytest

from chatview.learn.cases import cases_of
from chatview.learn.features import lexical, morphology
from chatview.learn.features.measures import FeatureOptions
from chatview.model.labels import Unit

TALK = [
    (0, "A", "أنا مش فاهمة إزاي"),
    (1, "B", "انا تعبان بالموبايل انا"),
    (2, "C", "جاهزة She walked and talked"),
    (3, "D", "ezay keda yalla bye"),
    (4, "E", ""),
]


def measured(group, dialogue):
    return group.measure(cases_of(dialogue, Unit.SPEAKER), FeatureOptions())


@pytest.mark.parametrize(
    ("group", "name", "shares"),
    [
        (morphology, "Arabic feminine predicate after “I”", [1 / 4, 0, 0, 0]),
        (morphology, "Arabic masculine predicate after “I”", [0, 1 / 4, 0, 0]),
        (morphology, "Arabic proclitic: article", [0, 1 / 4, 0, 0]),
        (morphology, "Arabic spelling: a bare opening alif", [0, 2 / 4, 0, 0]),
        (morphology, "English ending: -ed", [0, 0, 2 / 5, 0]),
        (lexical, "Arabic class: egyptian", [1 / 4, 0, 0, 2 / 4]),
        (lexical, "Arabic class: loan", [0, 1 / 4, 0, 0]),
        (lexical, "English class: conjunction", [0, 0, 1 / 5, 0]),
    ],
)
def test_shares_of_words(make_dialogue, group, name, shares):
    found = measured(group, make_dialogue(TALK))
    assert found.values[:, found.names.index(name)] ** 2 == pytest.approx([*shares, np.nan], nan_ok=True)
