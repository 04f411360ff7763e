"""Write a random dialogue in each format and read it back."""

import csv
import html
import io
import json
from datetime import datetime, timedelta

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from chatview.export.tables import write_table
from chatview.query.listing import listing
from chatview.readers import read

quick = settings(max_examples=25)
names = st.sampled_from(["Ana", "Björn", "Chloé", "王芳"])
words = st.sampled_from(["yes", "R&D", "a: b", "10:30", "NA", '"so', "3,5", "ça", "🌱", "x - y", "<3", "好"])
sentences = st.lists(words, min_size=1, max_size=5).map(lambda parts: " ".join(["well", *parts]))
anything = st.text(st.one_of(st.sampled_from('",;\t\r\n |'), st.characters(codec="utf-8")), max_size=12)


def dialogues(texts=sentences):
    return st.lists(st.tuples(names, texts), max_size=8).map(
        lambda turns: [("Ana", "hi"), ("Björn", "hello"), ("Ana", "so"), *turns]
    )


def timed(turns):
    first = datetime(2023, 12, 30, 22, 5)
    return [(first + timedelta(minutes=407 * at), *turn) for at, turn in enumerate(turns)]


@settings(max_examples=80)
@given(dialogues(anything), st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_tables_keep_any_text_exactly(fields, turns, separator, quoting):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, quoting=quoting).writerows([("speaker", "text"), *turns])
    assert fields(out.getvalue(), "speaker", "text") == turns


@quick
@given(dialogues(anything), st.booleans())
def test_json_lines_keep_any_text_exactly(fields, turns, escaped):
    lines = (json.dumps({"author": name, "body": text}, ensure_ascii=escaped) for name, text in turns)
    assert fields("\n".join(lines), "speaker", "text") == turns


@quick
@given(
    dialogues(st.lists(sentences, min_size=1, max_size=3).map("\n".join)),
    st.sampled_from(
        ["%d/%m/%Y, %H:%M - ", "[%m/%d/%y, %I:%M:%S %p] ", "%Y-%m-%d %H.%M - ", "[%H:%M, %d.%m.%y] "]
    ),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_whatsapp(fields, turns, layout, line_end, encoding):
    chat = "".join(f"{time:{layout}}{name}: {text}\n" for time, name, text in timed(turns))
    found = fields(chat.replace("\n", line_end).encode(encoding), "start", "speaker", "text")
    assert found == [(time.isoformat(), name, text) for time, name, text in timed(turns)]


@quick
@given(dialogues(), st.sampled_from(["rust %Y-%m-%d [%H:%M:%S]", "[%Y-%m-%d %H:%M]", "%Y-%m-%dT%H:%M:%S"]))
def test_irc(fields, turns, layout):
    log = "".join(f"{time:{layout}} <{name}> {text}\n" for time, name, text in timed(turns))
    assert fields(log, "start", "speaker", "text") == [(t.isoformat(), *turn) for t, *turn in timed(turns)]


@quick
@given(dialogues())
def test_cues(fields, turns):
    vtt, srt = "WEBVTT\n\n", ""
    for at, (name, text) in enumerate(turns):
        vtt += f"{at:02}:00.250 --> {at:02}:30.000\n<v {name}>{html.escape(text)}\n\n"
        srt += f"{at + 1}\n00:{at:02}:00,250 --> 00:{at:02}:30,000\n{name}: {text}\n\n"
    expected = [(at * 60 + 0.25, at * 60 + 30, *turn) for at, turn in enumerate(turns)]
    assert fields(vtt, "start", "end", "speaker", "text") == expected
    assert fields(srt, "start", "end", "speaker", "text") == expected


@quick
@given(dialogues())
def test_script(fields, turns):
    assert fields("".join(f"{name}: {text}\n" for name, text in turns), "speaker", "text") == turns


def test_our_own_csv_keeps_formulas_and_their_apostrophes(make_dialogue, tmp_path):
    texts = ["=1", "'=1", "''-1", "' @a", "\tb", "'tis"]
    write_table(
        listing(make_dialogue([(0, "'=A", text) for text in texts]), np.arange(6)), tmp_path / "a.csv"
    )
    again = read([tmp_path / "a.csv"])
    assert (again.text.to_list(), again.speakers) == (texts, ("'=A",))
