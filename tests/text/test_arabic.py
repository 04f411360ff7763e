import random

import polars as pl
import pytest

from chatview.text.arabic.clitics import analyse
from chatview.text.arabic.latin import in_arabic_letters
from chatview.text.arabic.spelling import LETTERS, buckwalter, cut_as_written, normalised
from chatview.text.arabic.words import describe
from chatview.text.direction import reads_right_to_left
from chatview.text.sentences import sentences_and_paragraphs
from chatview.text.tokens import tokenise


def each(function, words):
    return function(pl.Series(words.split()))


def test_spellings_of_one_word_meet():
    assert set(each(normalised, "إسلامية اسلاميه إِسْلامِيَّة اســلامية اسلاااامية اسﻻمية")) == {"اسلاميه"}
    assert set(each(normalised, "مسؤول مسئول")) == {"مسءول"}


def test_buckwalter_is_letter_for_letter():
    assert each(buckwalter, "الش\u064e\u0651م\u0652س مدرسة إلى سؤال ذئب").to_list() == [
        "Al$a~mos",
        "mdrsp",
        "<lY",
        "s&Al",
        "*}b",
    ]
    assert buckwalter(pl.Series(list(LETTERS))).n_unique() == len(LETTERS)


def test_clitics_are_cut_and_lookalikes_are_not():
    cuts = "و+ب+ال+مدرس+ة ل+ل+بيت كتاب+هم سيار+ت+ها م+ب+يعرف+ش س+يكتب+ون"
    cuts += " قل+ت+ل+ك و+الله في+ها وزير بيت كتاب ملك الله هههههه"
    assert each(analyse, cuts.replace("+", ""))["cut"].to_list() == cuts.split()


def test_the_forms_of_a_root_lead_back_to_it():
    assert set(each(analyse, "كتاب المكتبة يكتبون كاتبة مكتوب")["root"]) == {"كتب"}
    assert set(each(analyse, "قال يقول قالت")["root"]) == {"قول"}
    assert each(analyse, "مدحوض")["root", "known"].row(0) == ("دحض", False)


def test_person_gender_and_number():
    found = each(analyse, "نكتب تكتبين يكتبوا معلمات هي كتابها")
    assert found["inflection"].to_list() == ["1-p", "2fs", "3-p", "-fp", "3fs", None]
    assert found["pronoun"].to_list() == [None] * 5 + ["3fs"]


def test_word_classes_are_seen_through_clitics():
    assert each(describe, "وإزاي الموبايل عليهم شجرة")["classes"].to_list() == [
        ["conjunction", "interrogative", "egyptian"], ["loan"], ["preposition", "pronoun"], [],
    ]  # fmt: skip


def test_the_pieces_of_any_word_spell_it():
    chance = random.Random(1)
    letters = [*LETTERS, *"َُّﻻﷲ", "ال", "ااا", "ها", "و"]
    words = ["".join(chance.choices(letters, k=chance.randint(1, 9))) for _ in range(2000)]
    for word, (plain, cut) in zip(words, analyse(pl.Series(words))["word", "cut"].rows(), strict=True):
        assert cut.replace("+", "") == plain
        assert "".join(cut_as_written(word, cut.split("+"))) == word


def test_latin_letters_keep_their_digits_and_apostrophes():
    words = tokenise(pl.Series(["3'areeb mabla3' 7ob 'sda3'"])).vocabulary
    assert words.to_list() == ["3'areeb", "mabla3'", "7ob", "'", "sda3"]
    assert in_arabic_letters(words.head(4)).to_list() == ["غريب", "مبلغ", "حب", None]


@pytest.mark.parametrize(
    ("text", "sentences", "paragraphs"),
    [
        ("وصلت؟! 😂 نعم\n\nشكرا", "000012", "000001"),
        ("قال د. سامي\nنعم", "00001", "00000"),
        ('"Go." Mr. Li\r\nwent\r\n \r\nok', "000011112", "000000001"),
        ("... see a.org", "00000", "00000"),
    ],
)
def test_sentences_and_paragraphs(text, sentences, paragraphs):
    texts = pl.Series(["Before.\n\n", "", text])
    found = sentences_and_paragraphs(tokenise(texts), texts)
    assert ["".join(map(str, numbers[2:])) for numbers in found] == [sentences, paragraphs]


def test_direction_follows_the_words_not_the_first_letter():
    assert reads_right_to_left("@sam https://example.org/a Netflix حلو")
    assert not reads_right_to_left("سلمى sent the file this morning")
