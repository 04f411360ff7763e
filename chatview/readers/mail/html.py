"""HTML mail as plain text, with `>` before quoted lines. Nothing is run and nothing is fetched.

One pass over the tags: `html.parser` takes quadratic time on markup that is never closed.
"""

import re
from html import unescape

_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?P<hidden>script|style|title|xml)\b.*?(?:</(?P=hidden)\s*>|\Z)"
    r"|<(?P<closes>/?)(?P<tag>[a-z!?][^\s<>/]*+)(?P<attributes>[^<>]*+)>|(?P<text>[^<]+|<)",
    re.I | re.S,
)
_PARAGRAPHS = frozenset("p h1 h2 h3 h4 h5 h6 table ul ol".split())
_BLOCKS = _PARAGRAPHS | frozenset("div tr li dt dd pre hr blockquote section article center".split())
_MAX_MARKS = 20
_LONG_NUMBER = re.compile(r"&#\d{9,}")


def html_to_text(markup: str) -> str:
    page = _Page()
    for token in _TOKEN.finditer(markup):
        if token["text"]:
            page.write(unescape(_LONG_NUMBER.sub("\ufffd", token["text"])))
        elif token["tag"]:
            page.tag(token["tag"].lower(), token["attributes"], closes=bool(token["closes"]))
    page.end_line()
    return "\n".join(page.lines)


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.pieces: list[str] = []
        self.quotes = 0
        self.is_preformatted = False

    def write(self, text: str) -> None:
        first, *others = text.split("\n") if self.is_preformatted else [text]
        self.pieces.append(first)
        for line in others:
            self.end_line(even_if_empty=True)
            self.pieces.append(line)

    def tag(self, name: str, attributes: str, *, closes: bool) -> None:
        if name == "br" or name in _BLOCKS:
            self.end_line(even_if_empty=name == "br")
        if name == "blockquote":
            self.quotes = max(0, self.quotes + (-1 if closes else 1))
        elif name == "pre":
            self.is_preformatted = not closes
        elif name in ("td", "th"):
            self.pieces.append(" ")
        elif name in _PARAGRAPHS and closes and self.lines and self.lines[-1]:
            self.lines.append("")
        elif name == "div" and "gmail_signature" in attributes:
            self.pieces.append("--")
            self.end_line()

    def end_line(self, *, even_if_empty: bool = False) -> None:
        line = " ".join("".join(self.pieces).split())
        self.pieces = []
        if line or even_if_empty:
            marks = "> " * min(self.quotes, _MAX_MARKS)
            self.lines.append(marks + ("-- " if line == "--" else line))
