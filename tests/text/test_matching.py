import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from chatview.text.matching import find_phrases
from chatview.text.tokens import tokenise

RUNS = st.lists(st.lists(st.sampled_from("abc"), max_size=4).map(" ".join), max_size=6)


def found(texts, phrases):
    tokens = tokenise(pl.Series(texts, dtype=pl.String))
    matches = find_phrases(tokens, pl.Series(phrases, dtype=pl.String))
    spans = tokens.utterance[matches.first], tokens.start_char[matches.first], tokens.end_char(matches.last)
    return [(texts[row][a:b], phrases[n]) for row, a, b, n in zip(*spans, matches.phrase, strict=True)]


def test_the_longest_phrase_wins_in_any_case():
    assert found(["NOT sure, sure"], ["sure", "not", "not sure"]) == [
        ("NOT sure", "not sure"),
        ("sure", "sure"),
    ]


def test_a_phrase_stays_within_its_utterance():
    assert found(["not", "sure"], ["not sure"]) == []


@given(RUNS, RUNS)
def test_a_match_is_its_phrase_and_some_match_is_found(texts, phrases):
    matches = found(texts, phrases)
    assert all(text == phrase for text, phrase in matches)
    assert bool(matches) == any(phrase and phrase in text for text in texts for phrase in phrases)
