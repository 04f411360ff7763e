import gzip
import pickle

import pytest

from chatview.errors import ReadError, UsageError
from chatview.readers import DateOrderError, read

SCRIPT = "Ana: Ready?\nBen: Yes.\nAna: Go.\n"
UNSETTLED = "01/02/2024, 10:00 - Ana: hi\n01/03/2024, 10:00 - Ben: hello\n"


def save(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in files]


def test_files_with_one_stem_stay_apart(tmp_path):
    dialogue = read(save(tmp_path, {"may/call.txt": SCRIPT, "june/call.txt": SCRIPT, "other.txt": SCRIPT}))
    assert dialogue.conversations == ("may/call.txt", "june/call.txt", "other")
    assert dialogue.title == "3 files"


def test_a_path_given_twice_is_read_once(tmp_path):
    assert len(read(save(tmp_path, {"a.txt": SCRIPT}) * 2)) == 3


def test_daily_logs_make_one_conversation_a_channel(tmp_path):
    names = ["#a/2024-01-01.log", "#a/2024-01-02.log", "#b/2024-01-01.log", "#b_20240102.log"]
    save(tmp_path, dict.fromkeys(names, "[10:00:00] <ana> hi\n"))
    assert read([tmp_path]).conversations == ("#a", "#b")


def test_a_damaged_file_in_a_folder_costs_only_itself(tmp_path):
    save(tmp_path, {"a.txt": SCRIPT, "b.zip": "PK\x03\x04 cut", "c.txt": "Just a remark."})
    dialogue = read([tmp_path])
    assert len(dialogue) == 3
    assert dialogue.report.skipped["reason"].to_list() == ["unreadable file", "file in no known format"]
    assert "b.zip is damaged" in dialogue.report.notices[0]


def test_a_damaged_file_given_by_name_is_refused(tmp_path):
    with pytest.raises(ReadError, match=r"b\.zip is damaged"):
        read(save(tmp_path, {"a.txt": SCRIPT, "b.zip": "PK\x03\x04 cut"}))


def test_gzip_is_recognised_by_content(read_text):
    assert len(read_text(gzip.compress(SCRIPT.encode()), name="talk.dat")) == 3
    with pytest.raises(ReadError, match="cut short"):
        read_text(gzip.compress(SCRIPT.encode())[:-12])


def test_an_unsettled_date_order_is_asked_for(read_text, fields):
    with pytest.raises(DateOrderError, match=r"read\.date_order") as caught:
        read_text(UNSETTLED)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.orders, error.example) == (("dmy", "mdy"), "01/02/2024")
    assert fields(UNSETTLED, "start", date_order="mdy")[0] == "2024-01-02T10:00:00"


def test_skipped_lines_are_listed_with_their_text(read_text):
    report = read_text("My title\n\n" + SCRIPT).report
    assert report.skipped.rows() == [("input.txt", 1, "line before the first turn", "My title")]


@pytest.mark.parametrize("key", ["colour", "date_order", "zone", "encoding"])
def test_unknown_settings_are_usage_errors(read_text, key):
    with pytest.raises(UsageError, match=f"read.{key}"):
        read_text(SCRIPT, **{key: "blue"})


def test_unknown_format_and_missing_file(tmp_path):
    with pytest.raises(UsageError, match="whatsapp"):
        read([tmp_path], format="semaphore")
    with pytest.raises(ReadError, match="does not exist"):
        read([tmp_path / "gone.txt"])
