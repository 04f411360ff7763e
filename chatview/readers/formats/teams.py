"""The text of a Teams transcript: name and time above each turn or, in older ones, time range then name."""

import re

import polars as pl

from chatview.readers.cues import TIMING, cue_lines, cue_times
from chatview.readers.headings import has_headings, headed_turns
from chatview.readers.reader import LIKELY, Reader
from chatview.readers.source import Source
from chatview.readers.turns import is_name_like

_NOTICE = r"^\s*\p{L}[^.?!]{0,80} (?:(?:started|stopped) transcription|(?:joined|left) the meeting)\s*$"
# Model-written: how "transcription" starts in the notices of other languages.
_TRANSCRIPTION = (
    r"(?i)trans[ck]ri|trascri|litteroin|транскри|расшифров|文字起こし|转录|听录|轉錄|謄寫|전사|대화 기록"
)


def _has_ranges(source: Source) -> bool:
    """Unlike subtitles, these cues have no numbers and their first line is a name."""
    lines = source.head_lines
    starts = [at for at, line in enumerate(lines) if re.match(TIMING, line)]
    if not starts or starts[0] > 8 or any(at and lines[at - 1].strip().isdigit() for at in starts[:1]):
        return False
    ends = [*starts[1:], len(lines)]
    names = pl.Series(
        [lines[at + 1].strip() for at, end in zip(starts, ends, strict=True) if end - at > 2], dtype=pl.String
    )
    is_unpadded = any(re.match(r"\s*\d:\d:", lines[at]) for at in starts)
    is_name = is_name_like(pl.first()) & ~pl.first().str.contains(r"[:\]]|\w{3}\.$")
    if is_unpadded:
        return len(names) * 2 > len(starts) and not names.str.contains("<v").any()
    return names.n_unique() < len(names) and names.to_frame().select(is_name.sum()).item() * 2 > len(starts)


def sniff_teams(source: Source) -> float:
    if _has_ranges(source):
        return LIKELY + 0.1
    is_spaced = any(re.search(r"\S[ \xa0]{3}\d+:\d\d(?::\d\d)?\s*$", line) for line in source.head_lines)
    is_teams = is_spaced or "started transcription" in source.head
    return (LIKELY - 0.05) * (is_teams and "otter.ai" not in source.head and has_headings(source))


def read_teams(source: Source) -> pl.DataFrame:
    if _has_ranges(source):
        return _read_ranges(source)
    raw = pl.col("raw")
    names_someone = raw.str.contains_any(pl.col("speaker").filter("opens").drop_nulls().unique().implode())
    stands_alone = pl.col("after_gap") & pl.col("opens").shift(-1, fill_value=True)
    is_translated = (
        raw.str.contains(_TRANSCRIPTION)
        & (raw.str.len_chars() < 120)
        & ~pl.col("opens").shift(1, fill_value=False)
        & stands_alone
        & (names_someone | ~raw.str.contains(r"[.?!。？！]\s*$"))
    )
    return headed_turns(source, raw.str.contains(_NOTICE) | is_translated, "system notice")


def _read_ranges(source: Source) -> pl.DataFrame:
    """A cue of one line has words but no name, unless that line is a name from another cue."""
    parts = pl.col("more").str.strip_chars().str.splitn("\n", 2).struct
    first, rest = parts[0].str.strip_chars(), parts[1]
    is_named = rest.is_not_null().any().over(first)
    return cue_lines(source).select(
        "line",
        **cue_times(),
        speaker=pl.when(is_named).then(first),
        text=pl.when(is_named).then(rest).otherwise(first),
    )


READER = Reader("teams", "Teams transcript", sniff_teams, read_teams)
