"""RTTM: who spoke when, with no words, for one recording or several."""

import re

import polars as pl

from chatview.readers.reader import CERTAIN, Reader
from chatview.readers.source import Source
from chatview.readers.times import seconds

_NUMBER = r"[+-]?(?:[0-9]+[.,]?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
# Some programs leave spaces in the names of recordings and speakers.
_TURN = (
    rf"(?i)^[\s\ufeff]*SPEAKER\s+(?P<conversation>\S.{{0,250}}?)\s+\S+\s+(?P<start>{_NUMBER})\s+"
    rf"(?P<length>{_NUMBER})\s+[^\s\d]\S*\s+\S+\s+(?P<speaker>\S.{{0,250}}?)(?:\s+(?:<NA>|{_NUMBER})){{0,2}}\s*$"
)
_OTHER_RECORD = r"^\s*[A-Z][A-Z/_-]+\s+\S+\s+\S+\s+(?:<NA>|[0-9.]+)\s+(?:<NA>|[0-9.]+)\s"
_UNNAMED = ["<NA>", "audio", "waveform", "stream", "file"]
"""What diarisers write for a recording that has no name. Two files that do so are not one recording."""
_LONGEST_SECONDS = 1e9


def sniff_rttm(source: Source) -> float:
    lines = [line[:600] for line in source.head_lines if not line.lstrip().startswith((";", "#"))][:20]
    records = [line for line in lines if re.match(_TURN, line) or re.match(_OTHER_RECORD, line)]
    is_marked = source.path.suffix.lower() == ".rttm" or any("<NA>" in line for line in records)
    return CERTAIN * (is_marked and len(records) > 0 and len(records) * 3 >= len(lines))


def read_rttm(source: Source) -> pl.DataFrame:
    raw = pl.col("raw")
    lines = source.nonblank_lines().with_columns(parts=raw.str.extract_groups(_TURN)).unnest("parts")
    numbers = pl.col("start", "length").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    start, length = pl.col("start"), pl.col("length")
    is_turn = (start.abs() < _LONGEST_SECONDS) & length.is_between(0, _LONGEST_SECONDS)
    lines = lines.with_columns(numbers).with_columns(is_turn=is_turn.fill_null(False))
    if not lines["is_turn"].all():
        rest, is_damaged = lines.filter(~pl.col("is_turn")), raw.str.contains(r"(?i)^\s*SPEAKER\s")
        source.report_skipped(rest.filter(is_damaged), "damaged turn")
        source.report_skipped(rest.filter(~is_damaged), "line that is not a turn")
    source.dates = "seconds"
    return lines.filter("is_turn").select(
        "line",
        pl.col("conversation").replace(_UNNAMED, None),
        pl.col("speaker").replace("<NA>", None),
        start=seconds(start),
        end=seconds(start + length),
    )


READER = Reader("rttm", "RTTM speaker turns", sniff_rttm, read_rttm)
