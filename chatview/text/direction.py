"""Which way a text reads."""

import re

_LEFTWARD = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_WORD = re.compile(r"(?:[@#]|https?://|www\.)\S+|([^\W\d_]\S*)")
_READ_CHARS = 1000


def reads_right_to_left(text: str) -> bool:
    """Go by the words, less links and handles. The first letter, Unicode's rule, is often that of an @name.

    A third is enough, since Arabic and Hebrew take in English far more often than the reverse.
    """
    if text.isascii() or not _LEFTWARD.search(text, 0, _READ_CHARS):
        return False
    leftward = [bool(_LEFTWARD.match(word)) for word in _WORD.findall(text, 0, _READ_CHARS) if word]
    return 3 * sum(leftward) >= len(leftward)


def isolated(text: str) -> str:
    """Fence a name or quotation, so that its direction and that of the line round it do not mix."""
    if text.isascii() or not _LEFTWARD.search(text):
        return text
    opening = "\u2067" if reads_right_to_left(text) else "\u2066"
    return f"{opening}{text}\u2069"
