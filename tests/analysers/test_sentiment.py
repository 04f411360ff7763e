import pytest

from chatview.analysers.sentiment import Sentiment


@pytest.fixture
def analyse(make_dialogue):
    def analyse(*texts, **settings):
        dialogue = make_dialogue([(n, "Grace Okafor", text) for n, text in enumerate(texts)])
        return Sentiment(**settings).analyse(dialogue, lambda _: None)

    return analyse


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("A GREAT result", "positive"),
        ("That was awful", "negative"),
        ("It isn’t very good", "negative"),
        ("No, good work", "positive"),
        ("No problem", "positive"),
        ("👍🏽", "positive"),
        ("Yeah, okay, it's like a box", "neutral"),
        ("I sent it to Grace", "neutral"),
        ("See https://example.org/great (page 8)", "neutral"),
        ("", None),
        (" \n", None),
        ("Это ужасно", None),
    ],
)
def test_labels(analyse, text, label):
    row = analyse(text).columns.row(0, named=True)
    assert row["sentiment"] == label
    assert (row["sentiment_score"] is None) == (row["positive_words"] is None) == (label is None)


def test_marks_are_the_counted_words(analyse):
    layer = analyse("the table", "𝒜 good day, a lovely view, a terrible meal")
    assert layer.marks.rows() == [(1, 2, 6, 1), (1, 14, 20, 1), (1, 29, 37, -1)]
    assert layer.columns.select("positive_words", "negative_words").rows() == [(0, 0), (2, 1)]


def test_a_users_lexicon_replaces_the_default(analyse, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("ужасно,negative\n开心,positive", encoding="utf-8")
    layer = analyse("Это ужасно", "我很开心", "great", lexicon=str(path))
    assert layer.columns["sentiment"].to_list() == ["negative", "positive", "neutral"]


def test_awkward_dialogues_get_a_row_each(awkward_dialogue):
    columns = Sentiment().analyse(awkward_dialogue, lambda _: None).columns
    assert columns.height == len(awkward_dialogue)
    assert columns["sentiment_score"].is_between(-1, 1).all()
