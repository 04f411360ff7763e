"""TalkBank's CHAT transcripts. Main lines are utterances, with the transcriber's codes taken out."""

import re

import polars as pl

from chatview.readers.reader import CERTAIN, LIKELY, Reader
from chatview.readers.source import Source
from chatview.readers.turns import join_continuations, uncoloured

_MAIN = r"(?s)^\*([^\s:*]+) ?:\s*(.*)$"
_BULLET = r"[\x15•·](?:%\w+:\"[^\"]*\"_)?[0-9]{1,12}_[0-9]{1,12}-?[\x15•·]"
# In order. Codes that take up a whole word rely on each word having its own space on either side.
_CODES = (
    (rf"{_BULLET}|\x15[^\x15]*\x15|\[[^\[\]]*\]", " "),
    (r"\s+|^|$", "  "),
    (r" \+(?:[<^,+\"≈≋]) ", " "),  # Links to the utterance before.
    (r"[<>‹›⌈⌉⌊⌋↑↓⇗↗→↘⇘∆∇°▁▔☺♋⁇∬Ϋ∮§◉∙≈≋≠ˈˌ\x01-\x08]|↫[^↫]*↫", ""),  # Scopes, overlaps and prosody.
    (r" \+\.\.\. ", " ... "),
    (r" \+[/.\"!=]*([.?]) ", " $1 "),  # Interruptions and other special endings.
    (r" \((?:\.{1,3}|[0-9:]*\.[0-9]*)\) ", " "),  # Pauses.
    (
        r" (?:&[=*{}+]\S*|0(?:\p{L}\S*)?|xxx|yyy|www) ",
        " ",
    ),  # Events, fragments, words not said or not made out.
    (r" &[-~]?", " "),  # Fillers are words.
    (r"@[\w:$+&*-]+|\$[a-z:]+", ""),
    (r"[()]", ""),
    (r"(\p{L})[:^]+", "$1"),
    (r"(\w)[+_]", "$1 "),
    (r"[‡„]", ","),
    (r"\s+", " "),
)


def sniff_talkbank(source: Source) -> float:
    lines = source.head_lines
    if any(re.match(r"@(?:UTF8|Begin)\s*$|@Participants:\s", line) for line in lines[:6]):
        return CERTAIN
    tiers = sum(bool(re.match(r"\*[A-Z0-9]{1,7}:\t|%\w+:\t|\t|@\w", line)) for line in lines)
    return LIKELY * (tiers == len(lines) and any(line.startswith("*") for line in lines))


def read_talkbank(source: Source) -> pl.DataFrame:
    lines = uncoloured(source.nonblank_lines())
    tiers, before = join_continuations(lines, lines["raw"].str.contains(r"^\ufeff?[*%@]"))
    source.report_skipped(before, "line before the first tier")
    raw = pl.col("raw")
    tiers = tiers.with_columns(raw=raw + pl.col("more"))
    is_main = raw.str.contains(_MAIN)
    for mark, reason in (("@", "header"), ("%", "dependent tier"), (r"\*", "damaged main line")):
        source.report_skipped(tiers.filter(raw.str.contains(rf"^\ufeff?{mark}") & ~is_main), reason)
    text = raw.str.extract(_MAIN, 2)
    for code, plain in _CODES:
        text = text.str.replace_all(code, plain)
    bullets = raw.str.extract_all(_BULLET).list
    start, end = (
        bullets.first().str.extract(r"([0-9]+)_[0-9]+\D+$"),
        bullets.last().str.extract(r"([0-9]+)\D+$"),
    )
    turns = tiers.filter(is_main).select(
        "line",
        speaker=raw.str.extract(_MAIN, 1),
        text=text.str.strip_chars().str.replace(r"^[.?!]$", ""),
        start=start.cast(pl.Int64).cast(pl.Duration("ms")),
        end=end.cast(pl.Int64).cast(pl.Duration("ms")),
    )
    source.dates = "milliseconds" if turns["start"].count() else None
    return turns


READER = Reader("cha", "CHAT transcript", sniff_talkbank, read_talkbank)
