import pytest

from chatview.analysers.participation import Participation
from chatview.errors import ReadError

CATEGORIES = ["_strong", "_weak", "_cooperative", "_conflict"]


@pytest.fixture
def analyse(make_dialogue):
    def analyse(*texts, **settings):
        dialogue = make_dialogue([(n, "Ana", text) for n, text in enumerate(texts)])
        return Participation(**settings).analyse(dialogue, lambda _: None).columns

    return analyse


@pytest.mark.parametrize(
    "text",
    [
        "Ready? Good.",
        "好吗？",
        "هل وصلت؟",
        "¿vienes",
        "Τι κάνεις;",
        "um so do do you agree",
        "ben: how does it work",
    ],
)
def test_questions(analyse, text):
    assert analyse(text)["question"].item()


@pytest.mark.parametrize(
    "text",
    [
        "see https://example.org/?q=1",
        "what we need is time",
        "do it now",
        "How lovely!",
        "which is why",
        "a; b",
        "",
    ],
)
def test_statements(analyse, text):
    assert not analyse(text, "is it")["question"][0]


def test_words_and_categories(analyse):
    columns = analyse("I am sure - we must refuse", "I'm not sure, maybe", "I don't agree", "Agreed")
    assert columns["words"].to_list() == [6, 4, 3, 1]
    assert columns.select(CATEGORIES).rows() == [(2, 0, 0, 1), (0, 2, 0, 0), (0, 0, 0, 1), (0, 0, 1, 0)]


def test_a_users_inquirer_table_replaces_the_lists(analyse, tmp_path):
    path = tmp_path / "inquirer.csv"
    path.write_text("Entry,Strong,Weak,PowCon,PowCoop\nOAK#1,Strong,,,PowCoop\nREED,,Weak,,\n")
    assert analyse("must oak oak reeds", lexicon=str(path)).select(CATEGORIES).row(0) == (2, 1, 2, 0)


def test_another_kind_of_lexicon_is_refused(analyse, tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("good,1\n")
    with pytest.raises(ReadError, match="PowCoop"):
        analyse("good", lexicon=str(path))


def test_awkward_dialogues_get_a_row_each(awkward_dialogue):
    assert Participation().analyse(awkward_dialogue, lambda _: None).columns.height == len(awkward_dialogue)
