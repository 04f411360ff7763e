import pytest

from chatview.errors import ReadError
from chatview.readers import ColumnsError


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2024-03-14 21:05", "2024-03-14T21:05:00"),
        ("2024-03-14T21:05:09.25+01:00", "2024-03-14T20:05:09.250000Z"),
        ("2024-03-14 21:05:09 UTC", "2024-03-14T21:05:09Z"),
        ("3/14/24 9:05 PM", "2024-03-14T21:05:00"),
        ("14.3.2024 21.05", "2024-03-14T21:05:00"),
        ("14-Mar-24 21:05", "2024-03-14T21:05:00"),
        ("March 14, 2024 at 9:05pm", "2024-03-14T21:05:00"),
        ("Thursday, March 14th, 2024", "2024-03-14T00:00:00"),
        ("14. März 2024, 21:05 Uhr", "2024-03-14T21:05:00"),
        ("Thu, 14 Mar 2024 21:05:09 -0500", "2024-03-15T02:05:09Z"),
        ("Thu Mar 14 21:05:09 +0000 2024", "2024-03-14T21:05:09Z"),
        ("2024年3月14日 下午9:05", "2024-03-14T21:05:00"),
        ("20240314T210509", "2024-03-14T21:05:09"),
        ("20240314", "2024-03-14T00:00:00"),
        ("1710450309", "2024-03-14T21:05:09Z"),
        ("1710450309000000", "2024-03-14T21:05:09Z"),
        ("45365.875", "2024-03-14T21:00:00"),
        ("12,5", 12.5),
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("01:05", 65),
        ("1:01:05,5", 3665.5),
        ("9:05 PM", 75900),
    ],
)
def test_time_spellings(fields, written, expected):
    assert fields(f"Timestamp;Speaker;Text\n{written};Ana;hi\n", "start") == [expected]


def test_title_rows_empty_rows_and_repeated_headers_are_left_out(read_text):
    table = (
        'sep=;\nCalls in May;;\n\nSPEAKER; Text ;Mood\nAna;"a\nb";up\n;;\n\nSPEAKER; Text ;Mood\nBen;;down\n'
    )
    dialogue = read_text(table)
    assert dialogue.utterances.select("line", "text").rows() == [(5, "a\nb"), (10, "")]
    assert dialogue.extras["Mood"].to_list() == ["up", "down"]
    assert dialogue.report.skipped["reason"].to_list() == ["line above the header", "repeated header"]


def test_unquoted_commas_stay_in_the_text(fields):
    assert fields("speaker,text,start\nAna,yes, of course,1\nBen,no,2\n", "text", "start") == [
        ("yes, of course", 1),
        ("no", 2),
    ]


def test_two_stray_quotes_in_tsv_swallow_nothing(fields):
    assert fields('speaker\ttext\nA\t"one\nB\ttwo\nA\tthree"\n', "text") == ['"one', "two", 'three"']


def test_unknown_columns_are_asked_for(read_text, fields):
    table = "wer,was\nAna,hi\nBen,hello\n"
    with pytest.raises(ColumnsError, match=r"read\.text") as caught:
        read_text(table)
    assert caught.value.columns == ("wer", "was")
    assert caught.value.preview.rows() == [("Ana", "hi"), ("Ben", "hello")]
    assert fields(table, "speaker", "text", speaker="wer", text="WAS") == [("Ana", "hi"), ("Ben", "hello")]


def test_unreadable_times_are_named(read_text):
    with pytest.raises(ReadError, match="teatime"):
        read_text("time,speaker,text\nteatime,Ana,hi\n")
    dialogue = read_text("time,speaker,text\n1,Ana,hi\nteatime,Ben,so\n3,Ana,bye\n")
    assert len(dialogue) == 3
    assert "teatime" in dialogue.report.notices[0]


def test_a_turn_can_end_after_midnight(fields):
    table = "date,start,end,speaker,text\n2024-03-14,23:59,00:01,Ana,hi\n"
    assert fields(table, "start", "end") == [("2024-03-14T23:59:00", "2024-03-15T00:01:00")]


def test_ids_saved_as_decimals_still_link(fields):
    assert fields("id,reply_to,speaker,text\n10,,Ana,hi\n11,10.0,Ben,so\n", "reply_to") == [None, 0]


def test_json_keeps_long_ids_and_names_nested_people(fields):
    lines = (
        '{"id": 12000000000000000001, "user": {"name": "Ana"}, "text": "cut \\ud83d"}\n{broken\n'
        '{"id": 12000000000000000002, "user": "Ben", "text": 7, "parent": 12000000000000000001}\n'
    )
    assert fields(lines, "speaker", "text", "reply_to") == [("Ana", "cut \ufffd", None), ("Ben", "7", 0)]


def test_typed_tables_lose_their_padding_and_totals(fields):
    table = "speaker, text, start\nAna, hi, 1\nBen, so, ２\nTotal,,3\n"
    assert fields(table, "speaker", "text", "start") == [("Ana", "hi", 1), ("Ben", "so", 2)]


def test_names_that_look_the_same_are_one_speaker(read_text):
    assert read_text("speaker,text\nZo\u00eb Li,a\nZoe\u0308\u00a0Li,b\n").speakers == ("Zo\u00eb Li",)


def test_a_link_can_cross_conversations_unless_ids_repeat(fields):
    table = "conversation,id,reply_to,speaker,text\na,1,,Ana,x\nb,2,1,Ben,y\nb,3,3,Ana,z\nb,4,9,Ana,z\n"
    assert fields(table, "reply_to") == [None, 0, None, None]
    assert fields(table + "c,2,,Ana,x\n", "reply_to") == [None] * 5


def test_the_rule_under_a_typed_header_is_no_utterance(fields):
    assert fields("| speaker | text |\n|---|---|\n|Ana|hi|\n", "speaker", "text") == [("Ana", "hi")]


def test_typed_names_in_another_case_are_one_person_but_ids_are_not(fields):
    table = "speaker,text\nAna,a\nANA,b\nAna,c\nana,d\nx1B,e\nx1b,f\naB,g\nAb,h\n"
    assert fields(table, "speaker") == ["Ana"] * 4 + ["x1B", "x1b", "aB", "Ab"]
    assert fields("Ana: one\nBen: two\nANA: three\nBen: four\n", "speaker") == ["Ana", "Ben"] * 2
