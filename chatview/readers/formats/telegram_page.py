"""Telegram Desktop's HTML export, which is its default. It has no ids for people or chats."""

import html
import re

import polars as pl

from chatview.readers.exports import NOTICE, Messages
from chatview.readers.source import Source

_MESSAGE_START = '<div class="message '
_STAMP = re.compile(r'date details" title="(\d\d)\.(\d\d)\.(\d{4}) ([\d:]+)(?: UTC([+-][\d:]+))?"')


def is_page(source: Source) -> bool:
    head = source.head
    return head.lstrip().startswith("<") and '<div class="history">' in head and _MESSAGE_START in head


def read_page(source: Source) -> pl.DataFrame:
    header, *blocks = source.text().split(_MESSAGE_START)
    messages, speaker, folder = Messages(source), None, source.path.parent.name
    messages.enter_chat(folder if re.fullmatch(r"chat_\d+", folder) else None, _content(header, "text bold"))
    for block in blocks:
        kind, id = block.partition('"')[0].split(), re.search(r'id="message(\d+)"', block[:100])
        if "service" in kind:
            if id:  # The headings between days have negative ids.
                source.skip(NOTICE, _content(block, "body details"))
            continue
        if "joined" not in kind:  # A run of messages names its sender once.
            speaker = _content(block, "from_name", ends_at="<span")
        stamp, parent = _STAMP.search(block), re.search(r'reply_to details">[^<]*<a href="([^"]*)"', block)
        link = parent and re.fullmatch(r"(?:messages\d*\.html)?#go_to_message(\d+)", parent[1])
        messages.add(
            speaker,
            _content(block, "text") or _content(block, "question bold"),
            stamp.expand(r"\3-\2-\1T\4\5") if stamp else None,
            id=id[1] if id else None,
            reply_to=link[1] if link else None,
        )
    return messages.frame()


def _content(block: str, style: str, ends_at: str = "</div>") -> str:
    """Return the text of the first division with this class."""
    markup = block.partition(f'<div class="{style}">')[2].partition("</div>")[0].partition(ends_at)[0]
    return html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"<br ?/?>", "\n", markup))).strip()
