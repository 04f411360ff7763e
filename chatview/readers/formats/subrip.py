"""SubRip (SRT) subtitles."""

import re
from datetime import timedelta

import polars as pl

from chatview.readers.cues import TIMING, Cue, read_cues
from chatview.readers.reader import LIKELY, Reader
from chatview.readers.source import Source


def sniff_subrip(source: Source) -> float:
    return LIKELY * any(re.match(TIMING, line) for line in source.head_lines[:8])


def read_subrip(source: Source) -> pl.DataFrame:
    import srt

    def parse(cues: str) -> list[Cue]:
        ms = timedelta(milliseconds=1)
        return [(cue.index, cue.start // ms, cue.end // ms, cue.content) for cue in srt.parse(cues)]

    return read_cues(source, parse)


READER = Reader("srt", "SRT subtitles", sniff_subrip, read_subrip)
