import numpy as np
import polars as pl
import pytest

from chatview.errors import ReadError, UsageError
from chatview.learn.labelling import match_labels, name_table
from chatview.model.labels import Unit
from chatview.state.label_files import read_labels
from chatview.state.label_import import match_file

SAVED = {
    "utf-8": "speaker,role\nZoë,chair\nBen,member\n007,chair\n",
    "utf-8-sig": "Roles, 2024;;\r\n;;\r\n Speaker ;ROLE;\r\nzoë ; chair;\r\n;;\r\nBEN;member\r\n7;Chair\r\n",
    "utf-16": "speaker_id\trole\nZoë\tchair\nBen\tmember\n7.0\tchair\nCy\tN/A\n",
    "utf-8 with sep": 'sep=|\nconversation|speaker|role\n|"Zoë"|chair\n|Ben|member\n|007|chair\n|Cy|\n',
    "cp1252": "Name,role\nZoë,chair\nBen,member\n007,chair\nBen,Member\n",
    "utf-8 json": '{"speaker": "Zoë", "role": "chair"}\n\n{"speaker": "Ben", "role": "member"}\n'
    '{"speaker": 7, "role": "chair"}\n{"speaker": "Cy", "role": null}',
}


@pytest.fixture
def people(said):
    return said([("c", name, "hello") for name in ("Zoë", "Ben", "007", "Cy")])


def labels_of(found):
    names = name_table(found.cases).rows()
    return {
        " ".join(names[case]): found.classes[each] for case, each in enumerate(found.class_of) if each >= 0
    }


@pytest.mark.parametrize("way", [*SAVED, "workbook"])
def test_a_file_as_people_save_it_gives_the_same_labels(way, people, tmp_path):
    path = tmp_path / "labels"
    if way == "workbook":
        from openpyxl import Workbook

        book = Workbook()
        book.active.append(["Notes", "none"])
        sheet = book.create_sheet()
        for row in (["Roles"], [], ["Speaker", "Role"], ["Zoë", "chair"], ["Ben", "member"], [7, "chair"]):
            sheet.append(row)
        book.save(path)
    else:
        path.write_bytes(SAVED[way].encode(way.split()[0]))
    found = match_labels(people, read_labels(path, "role"), "role")
    assert (found.cases.unit, labels_of(found)) == (
        Unit.SPEAKER,
        {"Zoë": "chair", "Ben": "member", "007": "chair"},
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no row of column names"),
        (b"Ben,chair\nCy,member\n", "no row of column names"),
        (b"speaker,role\nKay, Ben,chair\n", "more cells than the header"),
        (b"\x00\x01\x04\x05" * 99, "not CSV"),
        (b"PK\x03\x04 cut", "damaged"),
        (b'{"speaker": "Ben", "role": "x"}\n{"speaker": \n', "Line 2"),
        (b"speaker,role\nBen,\n", "no labels"),
        (b"speaker,role\nNobody,chair\n", "No label matches a speaker of the input: Nobody"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(content, cause, people, tmp_path):
    (tmp_path / "labels.csv").write_bytes(content)
    with pytest.raises(ReadError, match=cause):
        match_labels(people, read_labels(tmp_path / "labels.csv", "role"), "role")


def test_conflicts_and_strangers_are_left_out_and_named(people):
    table = pl.DataFrame({"speaker": ["Ben", "Cy", "Ben", "Dee"], "role": ["x", "x", "y", "x"]})
    found = match_labels(people, table, "role")
    assert labels_of(found) == {"Cy": "x"}
    assert "1 label matching no speaker: Dee" in found.notices[0]
    assert "1 case whose labels conflict: Ben" in found.notices[1]
    with pytest.raises(UsageError, match="speaker, role"):
        match_labels(people, table, "rank")


def test_a_placeholder_is_found_only_with_its_conversation(said):
    dialogue = said([(c, who, "hi") for c in ("one", "two") for who in "AB"])
    both = pl.DataFrame({"conversation": ["one.vtt", "two"], "speaker": ["a", "A (two)"], "role": ["x", "y"]})
    assert labels_of(match_labels(dialogue, both, "role")) == {"one A": "x", "two A": "y"}
    alone = match_labels(dialogue, both.drop("conversation"), "role")
    assert labels_of(alone) == {"A (two)": "y"}
    assert "add a conversation column" in alone.notices[0]


def test_a_file_may_label_far_more_than_is_open(said, tmp_path):
    dialogue = said([(f"m{n}", who, "hi") for n in (0, 1) for who in ("Ana", "Ben")])
    rows = [(f"m{n}", who, f"role {n % 2}") for n in range(30) for who in ("Ana", "Ben" if n < 4 else "Cy")]
    for people in ("speaker", "person"):
        table = pl.DataFrame(rows, ["meeting", people, "role"], orient="row")
        assert labels_of(match_labels(dialogue, table, "role")) == {f"{c} {who}": r for c, who, r in rows[:4]}
        table.write_csv(tmp_path / "labels.csv")
        assert match_file(tmp_path / "labels.csv", dialogue, dialogue).unit is Unit.PARTICIPANT


@pytest.mark.parametrize(
    ("columns", "unit"),
    [
        ({"conversation": ["1", "2", "3"], "name": ["Ana", "Tax", "Rent"]}, Unit.CONVERSATION),
        ({"speaker": ["Ana", "Ben", "Cy"], "call": ["2", "3", "9"]}, Unit.SPEAKER),
        ({"speaker": ["Ana", "Ben", "Cy"], "meeting": ["daily", "weekly", "daily"]}, Unit.SPEAKER),
    ],
)
def test_a_column_that_only_looks_like_names_is_passed_over_openly(columns, unit, said):
    dialogue = said([("1", "Ana", "hi"), ("2", "Ben", "hi"), ("3", "Cy", "hi")])
    found = match_labels(dialogue, pl.DataFrame({**columns, "kind": list("xyx")}), "kind")
    assert (found.cases.unit, found.class_of.tolist()) == (unit, [0, 1, 0])
    assert found.notices[0].startswith(f"The column {list(columns)[1]} does not fit")


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([10, 20, 30, 40, 50, 60, 70, 80], "low low middle middle middle middle high high"),
        (["1,5", "2,5", "3", "4", "5", "6", "7,25", "10"], "low low middle middle middle middle high high"),
        (
            ["900", "1,000", "2,000", "3,000", "4,000", "5,000", "6,000", "1,000,000"],
            "low low middle middle middle middle high high",
        ),
        (
            "9,5|900|1.000|2.000,5|3.000|4 000|５０００|1.000.000".split("|"),
            "low low middle middle middle middle high high",
        ),
        ([1, 2, 3, 4, 5, 9, 9, 9], "low low middle middle middle high high high"),
        (["0", "1", "1.0", "0", "2", "2", "0", "1"], "0 1 1 0 2 2 0 1"),
    ],
)
def test_amounts_are_cut_at_their_quartiles_and_codes_are_classes(values, expected, said):
    names = [f"person{n}" for n in range(8)]
    found = match_labels(
        said([("c", name, "hi") for name in names]), pl.DataFrame({"speaker": names, "age": values}), "age"
    )
    assert list(labels_of(found).values()) == expected.split()


def test_a_point_that_could_mark_thousands_is_not_guessed(people):
    table = pl.DataFrame({"speaker": ["Ben", "Cy"], "pay": ["900", "1.200"]})
    with pytest.raises(ReadError, match="could be over a thousand"):
        match_labels(people, table, "pay")


def test_curly_marks_wide_letters_and_spreadsheet_errors_are_what_they_mean(said):
    dialogue = said([("c", name, "hi") for name in ("O'Neil", "Ben", "Cy")])
    table = pl.DataFrame({"speaker": ["O’Neil", "Ｂｅｎ", "Cy"], "vote": ["won't", "won’t", "#DIV/0!"]})
    assert labels_of(match_labels(dialogue, table, "vote")) == {"O'Neil": "won't", "Ben": "won't"}


def test_labels_outside_the_selection_are_not_called_strangers(make_dialogue):
    dialogue = make_dialogue([(n, name, "Hello") for n, name in enumerate(("Ana", "Ben", "Cy", "Di"))])
    labels = pl.DataFrame({"speaker": ["Ana", "Ben", "Cy"], "team": ["red", "blue", "red"]})
    assert match_labels(dialogue, labels, "team", rows=np.array([0, 1])).notices == ()
    with pytest.raises(ReadError, match="selection holds no labelled speaker"):
        match_labels(dialogue, labels, "team", rows=np.array([3]))
