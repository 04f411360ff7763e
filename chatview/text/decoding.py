"""Bytes to text, in this one place."""

import codecs
import logging

_STEP_BYTES = 1 << 18
# Beautiful Soup logs undecodable bytes, which Python would print without naming the file.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, without any byte order mark, and the name of the encoding that was used."""
    from bs4 import UnicodeDammit

    if not data:
        return "", "utf-8"
    known = [encoding] if encoding else []
    found = UnicodeDammit(data, known_definite_encodings=known, user_encodings=["utf-8"])
    return found.unicode_markup or "", found.original_encoding or "utf-8"


def is_utf8(data: bytes) -> bool:
    """Say whether bytes can be used as they are. Decoding them whole can take four times their size."""
    steps = (data[at : at + _STEP_BYTES] for at in range(0, len(data), _STEP_BYTES))
    try:
        for _ in codecs.iterdecode(steps, "utf-8"):
            pass
    except UnicodeDecodeError:
        return False
    return True
