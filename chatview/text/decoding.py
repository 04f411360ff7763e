"""Bytes to text, in this one place. Beautiful Soup's UnicodeDammit, with chardet, finds the encoding."""

import codecs
import logging

WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
"""How UTF-16 and UTF-32 files start."""
_STEP_BYTES = 1 << 18
# Mail programs label text with the smaller set and write the larger.
_WIDER = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "ks_c_5601-1987": "cp949"}
_LOOKS_LIKE_ASCII = ("iso-2022", "utf-7", "utf-16", "utf-32", "hz")

# Beautiful Soup logs undecodable bytes, which Python would print without naming the file.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return the text and the name of its encoding. A byte order mark overrules `encoding`, and goes."""
    if not data or (not encoding and is_utf8(data)):  # Most files need not wait for the import.
        return data.decode().removeprefix("\ufeff"), "utf-8"
    from bs4 import UnicodeDammit

    found = UnicodeDammit(data, user_encodings=[encoding, "utf-8"] if encoding else [])
    return found.unicode_markup or "", found.original_encoding or "utf-8"


def decode_start(data: bytes, encoding: str | None = None) -> str:
    """Decode the first part of a file, which may stop inside a character."""
    if data.startswith(WIDE_MARKS):
        return decode(data[: data.rfind(b" ") // 4 * 4 or None], encoding)[0]
    return decode(data.rstrip(bytes(range(128, 256))), encoding)[0]


def decode_labelled(data: bytes, charset: str) -> str:
    """Decode part of a mail, whose label may be wrong. What is valid UTF-8 hardly ever is anything else."""
    if not charset.startswith(_LOOKS_LIKE_ASCII) and is_utf8(data):
        return data.decode().removeprefix("\ufeff")
    return decode(data, _WIDER.get(charset, charset))[0].encode(errors="replace").decode()


def is_utf8(data: bytes) -> bool:
    """Say whether bytes can be used as they are. Decoding them whole can take four times their size."""
    if data.isascii():
        return True
    steps = (data[at : at + _STEP_BYTES] for at in range(0, len(data), _STEP_BYTES))
    try:
        for _ in codecs.iterdecode(steps, "utf-8"):
            pass
    except UnicodeDecodeError:
        return False
    return True
