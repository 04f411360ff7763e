"""Names, folders and encodings as Windows and macOS hand them over."""

import base64
import codecs
import json
import unicodedata

import pytest

from chatview.errors import ReadError
from chatview.readers import read

SCRIPT = "Ana: Ça va?\nBen: Oui.\nAna: Bien.\n"


def test_a_name_with_its_accents_apart_is_the_usual_name(read_text):
    dialogue = read_text(SCRIPT, name=unicodedata.normalize("NFD", "Café.txt"))
    assert (dialogue.title, dialogue.conversations) == ("Café", ("Café",))
    assert dialogue.utterances["source"][0] == "Café.txt"


def test_a_folder_that_may_not_be_listed_is_not_passed_over(tmp_path, monkeypatch):
    def walk(root, onerror):
        onerror(PermissionError(1, "Operation not permitted", str(root / "Mail")))
        yield root, [], ["talk.txt"]

    (tmp_path / "Mail").mkdir()
    (tmp_path / "talk.txt").write_bytes(SCRIPT.encode())
    monkeypatch.setattr("os.walk", walk)
    dialogue = read([tmp_path])
    assert len(dialogue) == 3 and "Mail cannot be read" in dialogue.report.notices[0]


def test_a_name_that_the_system_refuses_gets_a_sentence(tmp_path):
    with pytest.raises(ReadError, match=r"cannot be read|does not exist"):
        read([tmp_path / ("a" * 300)])


def test_a_byte_order_mark_overrules_a_stated_encoding(fields):
    wide = codecs.BOM_UTF16_BE + SCRIPT.encode("utf-16-be")
    assert fields(wide, "text", encoding="utf-16")[0] == "Ça va?"
    assert fields(SCRIPT.encode("utf-8-sig"), "text", encoding="cp1252")[0] == "Ça va?"
    head = b"From: a@example.org\nSubject: Hi\nContent-Type: text/plain; charset=utf-16\n"
    assert fields(head + b"Content-Transfer-Encoding: base64\n\n" + base64.b64encode(wide), "text") == [
        SCRIPT.strip()
    ]


@pytest.mark.parametrize("layout", ["{}", "```json\n{}\n```\n", "// Saved today\n{}"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_whisper_is_found_below_a_long_text_however_it_is_saved(fields, layout, encoding):
    whole = {"text": "é " * 10_000, "segments": [{"start": 1, "end": 2, "text": "Ça va?"}]}
    saved = layout.format(json.dumps(whole, ensure_ascii=False)).encode(encoding)
    assert fields(saved, "start", "text") == [(1, "Ça va?")]
