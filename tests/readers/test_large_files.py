"""Large files are read a block at a time, which must give what reading them whole does."""

import io

import polars as pl
import pytest

from chatview.errors import ReadError
from chatview.readers import source

CHAT = "".join(f"13/03/2024, 09:{n:02} - Zoë: café {n}\nx^ goes on\n\n" for n in range(40))


@pytest.mark.parametrize(
    "data",
    [
        CHAT.encode(),
        CHAT.rstrip().encode("utf-8-sig"),
        CHAT.replace("\n", "\r\n").encode(),
        CHAT.replace("\n", "\r").encode(),
        CHAT.replace("x^", "it").encode(),
        CHAT.encode("utf-16"),
        CHAT.encode("ascii", "ignore") + "déjà vu".encode("cp1252"),
    ],
    ids=["plain", "marked", "crlf", "cr", "no zlib magic", "wide", "late legacy byte"],
)
@pytest.mark.parametrize("block", [64, 101])
def test_blocks_give_the_same_as_the_whole(read_text, monkeypatch, data, block):
    whole = read_text(data)
    monkeypatch.setattr(source, "_BLOCK_BYTES", block)
    in_blocks = read_text(data)
    assert len(whole) == 40
    assert in_blocks.utterances.drop("source").equals(whole.utterances.drop("source"))
    assert in_blocks.report.sources[0].encoding == whole.report.sources[0].encoding


def test_damaged_parquet_prints_nothing(read_text, capfd):
    table = pl.DataFrame({"speaker": ["Ana", "Ben"] * 5, "text": list("abcdefghij")})
    table.write_parquet(out := io.BytesIO(), compression="uncompressed")
    data, panics = out.getvalue(), 0
    for at in range(4, 64):
        try:
            read_text(data[:at] + b"\x7f" + data[at + 1 :])
        except ReadError as error:
            panics += isinstance(error.__cause__, pl.exceptions.PanicException)
    assert panics
    assert capfd.readouterr().err == ""
