import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatview.text.tokens import Kind, tokenise, word_counts

TRICKY = st.text(" \n\t\u00a0\u200d\ufe0f\x1cabS'’&-@#.:)D3<İß我们ก👍🏽\u0301") | st.text()


def split(*texts):
    tokens = tokenise(pl.Series(texts, dtype=pl.String))
    written = tokens.vocabulary.gather(tokens.ids).to_list()
    return [written[a:b] for a, b in zip(tokens.offsets, tokens.offsets[1:], strict=False)]


@pytest.mark.parametrize(
    "parts",
    [
        ["don't", "R&D", "mm-hmm", "3.50"],
        ["https://example.org/a?b=1", "ana@example.org", "@ana", "#tag"],
        ["👍🏽", "👨‍👩‍👧", ":-)", "..."],
    ],
)
def test_units_stay_whole(parts):
    assert split(" ".join(parts)) == [parts]


def test_possessives_and_final_stops_are_split_off():
    assert split("Ana’s www.example.org.") == [["Ana", "’s", "www.example.org", "."]]


def test_empty_utterances_keep_their_place():
    assert split("", "a b", "  ", "c") == [[], ["a", "b"], [], ["c"]]


def test_terms_ignore_case_and_apostrophe_style():
    tokens = tokenise(pl.Series(["Don’t DON'T", "do"]))
    assert tokens.count(tokens.terms_among({"don't"})).tolist() == [2, 0]


def test_kinds():
    tokens = tokenise(pl.Series(["hi 12 www.example.org a@example.org @ana :D ,"]))
    assert tokens.term_kinds[tokens.term_ids].tolist() == list(Kind)


@given(st.lists(TRICKY, max_size=5))
def test_tokens_cover_the_text_at_their_offsets(texts):
    tokens = tokenise(pl.Series(texts, dtype=pl.String))
    written = tokens.vocabulary.gather(tokens.ids).to_list()
    spans = zip(tokens.utterance, tokens.start_char, tokens.end_char(slice(None)), strict=True)
    assert [texts[row][start:end] for row, start, end in spans] == written
    assert "".join("".join(written).split()) == "".join("".join(texts).split())


@given(st.lists(st.text("ab1 \n-'s.:?é@"), max_size=5))
def test_words_are_runs_with_a_letter_or_digit(make_dialogue, texts):
    counts = word_counts(make_dialogue([(None, "Ana", text) for text in texts]))
    assert counts.tolist() == [sum(any(map(str.isalnum, run)) for run in text.split()) for text in texts]


def test_chinese_is_counted_in_words(make_dialogue):
    assert word_counts(make_dialogue([(0, "Ana", "我们明天去北京。")])).tolist() == [4]
