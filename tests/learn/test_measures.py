"""The feature groups that fit nothing, against values worked out by hand."""

import math
import random
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache

import numpy as np
import polars as pl
import pytest

from chatview.errors import ReadError
from chatview.learn.cases import Cases, cases_of
from chatview.learn.features import categories, entities, lexical, morphology, structure, style, surface
from chatview.learn.features.measures import FeatureOptions
from chatview.model.assemble import assemble
from chatview.model.dialogue import UNKNOWN
from chatview.model.labels import Unit
from chatview.text import tokens
from chatview.text.categories import shipped_categories
from chatview.text.category_files import read_categories

GROUPS = [surface, categories, style, structure, entities]
MAIL = """Dear Ben,

The plan is ready. Can you read it?

Regards,
Ana
-- 
Ana Ortiz, Manager
555-201-3344

-----Original Message-----
From: Ben
Sent: Monday
Subject: Plan

Where is it?"""  # noqa: W291


def rows_of(group, dialogue, unit=Unit.SPEAKER, **options):
    found = group.measure(cases_of(dialogue, unit), FeatureOptions(**options))
    return [dict(zip(found.names, row.tolist(), strict=True)) for row in found.values]


def check(row, expected):
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-5, nan_ok=True)


@pytest.fixture
def said(make_dialogue):
    """Measure one text."""
    return lambda group, text, **options: rows_of(group, make_dialogue([(None, "Ana", text)]), **options)[0]


@pytest.fixture
def call(make_dialogue):
    rows = [(0, "Ana", "Go go, now then"), (10, "Ana", "Yes"), (20, "Ben", "No thanks Ana")]
    return make_dialogue(rows, end=[timedelta(seconds=2), None, timedelta(seconds=30)])


@cache
def names_of(group):
    return tuple(rows_of(group, assemble([pl.DataFrame({"speaker": "Ana", "text": "Hello"})]))[0])


@pytest.mark.parametrize("group", [*GROUPS, lexical, morphology])
def test_awkward_dialogues_give_the_same_features(group, awkward_dialogue):
    names = names_of(group)
    for unit in Unit if group in (surface, structure) else [Unit.SPEAKER]:  # Only those two mind the unit.
        cases = cases_of(awkward_dialogue, unit)
        found = group.measure(cases, FeatureOptions())
        assert found.names == names
        assert found.values.shape == (len(cases), len(names))
        assert not (np.isinf(found.values) | (found.values < 0)).any()


@pytest.mark.parametrize("group", GROUPS)
def test_a_case_depends_on_neither_batches_nor_other_cases(group, make_dialogue, monkeypatch):
    words = "I think we paid $20 for the Mother on Monday , sooo ! :) @ben thank you".split()
    chance = random.Random(3)
    rows = [(None, "AB"[n % 2], " ".join(chance.choices(words, k=9))) for n in range(30)]
    whole = group.measure(cases_of(make_dialogue(rows), Unit.SPEAKER), FeatureOptions())
    monkeypatch.setattr(tokens, "_BATCH_TOKENS", 20)
    monkeypatch.setattr(categories, "_BATCH_MATCHES", 7)
    cases = cases_of(make_dialogue(rows), Unit.SPEAKER)
    first = replace(cases, keys=cases.keys[:1], case_of=np.where(cases.case_of == 0, 0, UNKNOWN))
    np.testing.assert_allclose(group.measure(first, FeatureOptions()).values, whole.values[:1], rtol=1e-5)


def test_surface_of_a_conversation(call):
    expected = {"length (log of words)": math.log(9), "words a minute": 16, "word entropy": 2.75}
    expected |= {"words per utterance": 8 / 3, "letters per word": 25 / 8}
    check(rows_of(surface, call, Unit.CONVERSATION)[0], expected)


def test_blank_lines_make_no_line_shorter(said):
    check(said(surface, "One two three\n \n\nfour"), {"line length (log of words)": math.log(3)})


def test_a_persons_rate_counts_only_their_timed_words(call):
    assert [row["words a minute"] for row in rows_of(surface, call)] == [120, 18]


def test_the_dates_of_messages_give_no_speaking_rate(make_dialogue):
    chat = make_dialogue([(datetime(2024, 3, day), "Ana", "Any news?") for day in (1, 2)])
    assert math.isnan(rows_of(surface, chat, Unit.CONVERSATION)[0]["words a minute"])


def test_each_utterance_can_be_a_case(call):
    cases = Cases(call, Unit.CONVERSATION, pl.DataFrame({"conversation": [0] * 3}), np.arange(3))
    found = surface.measure(cases, FeatureOptions())
    assert found.values[:, found.names.index("word entropy")] == pytest.approx([1.5, 0, math.log2(3)])


def test_our_categories(said):
    row = said(categories, "I don’t think my mother is going to hire them")
    check(row, {"“I” words": 20, "negation words": 10, "family words": 10, "future words": 10})
    check(row, {"work words": 10, "money words": 0})


def test_our_lists_have_regular_endings_and_only_plain_entries():
    lists = shipped_categories()
    assert {"worries", "worried", "worrying"} <= set(lists["anxiety"])
    assert not [entry for listed in lists.values() for entry in listed if set(entry) & set("+_[],*")]


def test_english_lists_are_unknown_without_english(make_dialogue):
    arabic = "هل وصلت الفاتورة الى البيت"
    rows = [(None, "Ana", "We paid for the house"), (None, "Ana", arabic), (None, "Salma", arabic)]
    ana, salma = rows_of(categories, make_dialogue(rows))
    assert ana["money words"] == 20
    assert all(map(math.isnan, salma.values()))


def test_the_users_categories_read_any_language_and_the_most_specific_entry(said):
    own = {"home": ("البيت", "hous*"), "work": ("housework", "hous*")}
    assert said(categories, "البيت Houses housework no", categories=own) == {
        "home words": 50,
        "work words": 50,
    }


def test_style(said):
    row = said(style, "Sooo GOOD , i won 25!! 😂 :) www.a.org/b?c")
    one = 100 / 6
    check(row, {"stretched words (sooo)": one, "words in capitals": one, "lower-case “i”": one})
    check(row, {"exclamation marks": 2 * one, "repeated ! or ?": one, "question marks": 0, "slashes": 0})
    check(row, {"Western digits": 2 * one, "4-letter words": 2 * one, "spaces before punctuation": one})
    check(row, {"emoji": one, "laughing emoji": one, "emoticons": one})


def test_elongation_and_vowels_are_counted_but_make_no_word_longer(said):
    row = said(style, "جمـــيلة كَتَبَ؟")
    check(row, {"Arabic elongation (tatweel)": 50, "Arabic short vowels": 50, "Arabic question marks": 50})
    check(row, {"5-letter words": 50, "3-letter words": 50, "final teh marbuta": 50})


@pytest.mark.parametrize("form", ["raw", "windows", "read as mail"])
def test_the_parts_of_a_mail(make_dialogue, form):
    text = {"raw": MAIL, "windows": MAIL.replace("\n", "\r\n"), "read as mail": MAIL.split("\n-- ")[0]}[form]
    columns = {"quoted": [MAIL]} if form == "read as mail" else {}
    (row,) = rows_of(structure, make_dialogue([(None, "Ana", text)], **columns))
    check(row, {"lines per utterance (log)": math.log(5), "paragraphs per utterance (log)": math.log(4)})
    check(row, {"share of quoted lines": 5 / 12, "share of signature lines": 3 / 12})
    check(row, {"words per line (log)": math.log(4)})
    for part in ("opening with a greeting", "closing with a farewell", "with a reply line"):
        assert row[f"share of utterances {part}"] == 1


def test_sentences_run_over_wrapped_lines_and_decimals(said):
    row = said(structure, "It costs 3.50 or\nso. Really?! Highly odd")
    check(
        row, {"sentences per utterance (log)": math.log(4), "share of utterances opening with a greeting": 0}
    )


def test_turns(call):
    expected = {"turns (log)": math.log(3), "utterances per turn": 1.5, "speakers": 2}
    check(rows_of(structure, call, Unit.CONVERSATION)[0], expected | {"main speaker's share of words": 5 / 8})
    check(rows_of(structure, call)[0], {"utterances per turn": 2, "speakers": math.nan})


def test_entities_count_once_each(said):
    text = "@ben #plan pay $20 on Monday 3 March 2024 at 10:30 to 12 Mill Road or ana@example.org www.a.org"
    row = said(entities, text + " 555-201-3344 plan.pdf")
    assert row.pop("numbers in figures") > 0
    assert row == pytest.approx(dict.fromkeys(row, 5))


LIWC = "%\n1\tfamily (Family)\n2\tSocial Life\n%\nmother*\t1\t2\nbest friend\t2\n(to) like\t2\n"
FILES = {
    "LIWC": LIWC,
    "LIWC with spaces": LIWC.replace("\t", "  "),
    "LIWC from a spreadsheet": LIWC.replace("\t", ";")
    .replace("%", "%;;")
    .replace("best friend", '"best friend"'),
    "pairs": "mother*,family\nmother*,social life\nbest friend,social life\n",
    "several a line": "My lists\n\nMother* ; Family ; Social life\n;;\nbest friend;social life;\n",
    "reversed": "Category\tWord\nfamily\tmother*\nsocial life\tmother*\nsocial life\tbest friend\n",
    "notes": "word,category 1,category 2,note\nmother*,family,social life,ok\nbest friend,social life,,ok\n",
    "ticks": "DicTerm,family,social life\nmother*,X,X\nbest friend,,X\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", FILES)
def test_category_files_as_people_save_them(tmp_path, form, encoding):
    path = tmp_path / "categories.txt"
    path.write_text(FILES[form], encoding=encoding, newline="\r\n")
    assert read_categories(path) == {"family": ("mother*",), "social life": ("mother*", "best friend")}


def test_accents_saved_apart_from_their_letters_still_match(tmp_path):
    (tmp_path / "list.csv").write_text("cafe\u0301,food", encoding="utf-8")
    assert read_categories(tmp_path / "list.csv") == {"food": ("caf\xe9",)}


def test_the_general_inquirer_gives_main_senses_with_endings(tmp_path):
    path = tmp_path / "inquirer.csv"
    path.write_text(
        "Entry,Source,Positiv,Econ@,Othtags,Defined\nBANK#1,H4,Positiv,,Noun,| 9% verb\n"
        "BANK#2,H4,,Econ@,Noun,| 91% noun\nJOY,H4,Positiv,,Noun,\n"
    )
    found = {name: set(words) for name, words in read_categories(path).items()}
    assert found == {"positiv": {"joy"}, "econ@": {"bank", "banks", "banked", "banking"}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no word with a category"),
        ("mother\nfather\n", "no word with a category"),
        ("mother,family\nfather\n", "Line 2"),
        ("good,2\n", "a number in place of a category"),
        ("family,work\n" + "".join(f"aunt{n},boss{n}\n" for n in range(9)), "layout is unclear"),
        ("word,category\n" + "".join(f"a,c{n}\n" for n in range(501)), "more than 500 categories"),
    ],
)
def test_a_bad_category_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(ReadError, match=cause):
        read_categories(tmp_path / "bad.csv")
