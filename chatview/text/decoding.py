"""Bytes to text, in this one place."""


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, without any byte order mark, and the name of the encoding that was used."""
    from bs4 import UnicodeDammit

    known = [encoding] if encoding else []
    found = UnicodeDammit(data, known_definite_encodings=known, user_encodings=["utf-8"])
    return found.unicode_markup or "", found.original_encoding or "utf-8"
