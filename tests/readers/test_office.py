"""Word, Excel and Parquet, and the tables that chatview writes."""

import io
import random
import zipfile
from datetime import date, datetime, time, timedelta

import docx
import numpy as np
import openpyxl
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from chatview.errors import ReadError
from chatview.export.tables import TABLE_SUFFIXES, write_table
from chatview.model.assemble import assemble
from chatview.query.listing import listing
from chatview.readers import ColumnsError, office, read
from chatview.readers.formats import word

quick = settings(max_examples=8)
texts = st.sampled_from(["well, yes", "NA", "=)", "so <b> & c", "好", "10.0", "a: b"])
dialogues = st.lists(st.tuples(st.sampled_from(["Ana", "王芳"]), texts), max_size=5).map(
    lambda turns: [("Ana", "hi"), ("Björn", "hello"), ("Ana", "so"), *turns]
)
HEADER = ("Speaker", "Text")


def saved(save):
    save(out := io.BytesIO())
    return out.getvalue()


def document(paragraphs=(), rows=()):
    made = docx.Document()
    for text in paragraphs:
        made.add_paragraph(text)
    if rows:
        for row, values in zip(made.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
            for cell, value in zip(row.cells, values, strict=True):
                cell.text = value
    return saved(made.save)


def workbook(**sheets):
    book = openpyxl.Workbook()  # Its first sheet stays empty.
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def rezipped(data, change):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return out.getvalue()


@quick
@given(dialogues, st.sampled_from(["paragraphs", "table", "bare table"]))
def test_word_reads_back(fields, turns, layout):
    if layout == "paragraphs":
        data = document(f"{name}:\t{text}" for name, text in turns)
    else:
        data = document(["Bees"], [HEADER] * (layout == "table") + turns)
    assert fields(data, "speaker", "text") == turns


@quick
@given(dialogues)
def test_workbook_and_parquet_read_back(fields, turns):
    assert fields(workbook(talk=[HEADER, *turns]), "speaker", "text") == turns
    table = pl.DataFrame(turns, schema=HEADER, orient="row")
    assert fields(saved(table.write_parquet), "speaker", "text") == turns


def test_word_table_with_times_and_no_header(fields):
    rows = [("1", "00:05", "Ana:", "Why?"), ("2", "01:10", "Ben", "Honey."), ("3", "01:15", "Ana", "Oh.")]
    assert fields(document(rows=rows), "start", "speaker") == [(5, "Ana"), (70, "Ben"), (75, "Ana")]


def test_word_accepts_tracked_changes(fields):
    change = b"<w:del><w:r><w:t>old</w:t></w:r></w:del><w:ins><w:r><w:t> new</w:t></w:r></w:ins></w:p>"
    data = rezipped(document(["Ana: a", "Ben: b"]), lambda _, part: part.replace(b"</w:p>", change))
    assert fields(data, "text") == ["a new", "b new"]


def test_word_prose_is_refused(read_text):
    with pytest.raises(ReadError, match="no transcript"):
        read_text(document(["It rained all day.", "Note: bring boots."]))


def test_sheets_are_conversations_and_the_rest_is_reported(read_text):
    sheets = {"May": [["Calls"], [], HEADER, ["Ana", "a"]], "Sums": [[1, 2]], "June": [HEADER, ["Ben", 7]]}
    dialogue = read_text(workbook(**sheets), name="b.xlsx")
    assert dialogue.conversations == ("May (b.xlsx)", "June (b.xlsx)")
    assert dialogue.utterances.select("line", "text").rows() == [(4, "a"), (2, "7")]
    assert sorted(dialogue.report.skipped["text"]) == ["Calls", "Sums"]


@pytest.mark.parametrize(
    ("cells", "start"),
    [
        ({"date": date(2024, 3, 1), "time": time(9, 5)}, "2024-03-01T09:05:00"),
        ({"start": datetime(2024, 3, 1, 9, 5)}, "2024-03-01T09:05:00"),
        ({"start": timedelta(hours=25, seconds=1.5)}, 90001.5),
        ({"start": time(0, 1, 5)}, 65),
    ],
)
def test_typed_times(fields, cells, start):
    row = {"speaker": "Ana", "text": "hi"} | cells
    assert fields(workbook(a=[list(row), list(row.values())]), "start") == [start]
    assert fields(saved(pl.DataFrame([row]).write_parquet), "start") == [start]


def test_parquet_zones_people_and_binary_columns(read_text, rows_of):
    table = pl.DataFrame(
        [{"user": {"name": "Ana"}, "text": "hi", "audio": b"\0", "ts": datetime(2024, 3, 1, 9)}]
    )
    table = table.with_columns(pl.col("ts").dt.replace_time_zone("Europe/Paris"))
    dialogue = read_text(saved(table.write_parquet))
    assert [(row["speaker"], row["start"]) for row in rows_of(dialogue)] == [("Ana", "2024-03-01T08:00:00Z")]
    assert dialogue.report.skipped["text"].to_list() == ["audio"]


def test_formulas_give_their_results_and_charts_are_passed_over(fields):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=talk!$A$1:$A$2"})
        book.add_chartsheet().set_chart(chart)
        sheet = book.add_worksheet("talk")
        sheet.print_area(0, 0, 2, 1)
        sheet.write_column(0, 0, ["text"])
        sheet.write_formula(1, 0, '="a"&"b"', None, "ab")
        sheet.write_formula(2, 0, "=-yes", None, "#NAME?")
    assert fields(out.getvalue(), "text") == ["ab", "-yes"]


def test_unknown_sheet_columns_are_asked_for(read_text, fields):
    data = workbook(a=[["Titel"], ["wer", "was"], ["Ana", "hi"]])
    with pytest.raises(ColumnsError) as caught:
        read_text(data)
    assert caught.value.preview.to_dicts() == [{"wer": "Ana", "was": "hi"}]
    assert fields(data, "speaker", "text", speaker="wer", text="was") == [("Ana", "hi")]


@pytest.fixture(params=["docx", "xlsx"])
def package(request):
    rows = [HEADER, ("Ana", "hi")]
    return document(rows=rows) if request.param == "docx" else workbook(a=rows)


def test_entities_are_refused(read_text, package):
    def declare(name, part):
        if "document.xml" not in name and "sheet2" not in name:
            return part
        return b'<!DOCTYPE a [<!ENTITY e "x">]>' + part.split(b"?>")[-1]

    with pytest.raises(ReadError, match="entities"):
        read_text(rezipped(package, declare))


def test_a_package_that_unpacks_too_far_is_refused(read_text, package, monkeypatch):
    for module in (office, word):
        monkeypatch.setattr(module, "MAX_TREE_BYTES", 100)
    with pytest.raises(ReadError, match="unpacks to more than"):
        read_text(package)


def test_damaged_parts_give_a_dialogue_or_a_clear_error(read_text, package):
    chance = random.Random(3)

    def damage(_, part):
        at = chance.randrange(len(part))
        return part[:at] + part[at + 3 :] if chance.random() < 0.2 else part

    for _ in range(8):
        try:
            assert len(read_text(rezipped(package, damage)))
        except ReadError as error:
            assert "Error" not in error.message


def test_cut_parquet_and_old_office_files_are_explained(read_text):
    with pytest.raises(ReadError, match="cut short"):
        read_text(saved(pl.DataFrame({"text": ["hi"]}).write_parquet)[:-9])
    with pytest.raises(ReadError, match="old Office format"):
        read_text(office.OLD_OFFICE_MARK + bytes(600), name="talk.doc")


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
@pytest.mark.parametrize(
    "times",
    [
        None,
        [timedelta(seconds=s) for s in (0, 900, 1800, 2700)],
        [datetime(2024, 3, d, 0, 0, 1, 5000) for d in (1, 2, 3, 4)],
    ],
    ids=["sequence", "elapsed", "clock"],
)
def test_our_own_tables_read_back(tmp_path, rows_of, suffix, times):
    turns = {
        "conversation": ["-a", "-a", "b"],
        "speaker": ["+44 1", None, "NA"],
        "text": ["=1+1", "", ' "two"\r\nlines '],
        "message_id": ["x", "y", "z"],
        "reply_to_id": [None, "x", None],
        "subject": ["Hi", None, "So"],
        "recipients": [["NA", "Li, Bo"], None, ["NA"]],
        "extra:mood": ["up", None, "down"],
    }
    original = assemble([pl.DataFrame(turns | ({"start": times[:3], "end": times[1:]} if times else {}))])
    write_table(listing(original, np.arange(3)), path := tmp_path / f"out{suffix}")
    again = read([path])
    place = {"source": None, "line": None}
    assert [row | place for row in rows_of(again)] == [row | place for row in rows_of(original)]
    assert again.extras["mood"].to_list() == turns["extra:mood"]


@pytest.mark.parametrize("parent", ["1.00E+03", "1,00E+03", "１０００", "1000,0", "1,000", "1 000"])
def test_respelled_ids_still_link(fields, parent):
    assert fields(f"id;reply_to;speaker;text\n1000;;Ana;hi\n11;{parent};Ben;so\n", "reply_to") == [None, 0]


def test_ids_rounded_into_one_link_nothing(read_text):
    dialogue = read_text("id,reply_to,speaker,text\n1.2E+17,,A,a\n1.2E+17,,B,b\n1.3E+17,1.2E+17,A,c\n")
    assert dialogue.utterances["reply_to"].count() == 0
    assert "rounded" in dialogue.report.notices[0]
