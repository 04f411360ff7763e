import pytest

from chatview import readers
from chatview.state import opening
from chatview.state.opening import Request, read_request
from chatview.store.cache import Cache


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Read with a cache for which every read is slow, and count the times that a reader ran."""
    real = readers.read

    def counted(*arguments, **options):
        reading.count += 1
        return real(*arguments, **options)

    def reading(path, **settings):
        return read_request(Request((path,), settings=settings), cache=Cache(tmp_path / "cache")).dialogue

    reading.count = 0
    monkeypatch.setattr(opening, "SLOW_READ_S", -1)
    monkeypatch.setattr(readers, "read", counted)
    return reading


@pytest.fixture
def table(tmp_path):
    (tmp_path / "in").mkdir()
    path = tmp_path / "in" / "talk.csv"
    path.write_text("speaker,text,room\nAna,Hello,North\nBen,Hi,South\n")
    return path


def test_a_slow_read_is_done_once(read, table):
    first, second = read(table), read(table)
    assert read.count == 1
    assert second.utterances.equals(first.utterances) and second.extras.equals(first.extras)
    assert (second.speakers, second.report.sources) == (("Ana", "Ben"), first.report.sources)


def test_other_settings_are_read_afresh(read, table):
    read(table)
    assert read(table, speaker="room").speakers == ("North", "South")


def test_a_changed_or_added_file_is_read_afresh(read, table):
    read(table.parent)
    table.write_text("speaker,text\nCy,Morning\n")
    assert read(table.parent).speakers == ("Cy",)
    table.with_name("more.csv").write_text("speaker,text\nDi,Evening\n")
    assert set(read(table.parent).speakers) == {"Cy", "Di"}
