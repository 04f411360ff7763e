"""WebVTT captions and transcripts, as Teams, Zoom and video sites write them."""

import polars as pl

from chatview.readers.cues import Cue, read_cues
from chatview.readers.reader import CERTAIN, Reader
from chatview.readers.source import Source


def sniff_webvtt(source: Source) -> float:
    return CERTAIN * any(line.lstrip().upper().startswith("WEBVTT") for line in source.head_lines[:3])


def read_webvtt(source: Source) -> pl.DataFrame:
    import webvtt

    def parse(cues: str) -> list[Cue]:
        return [
            (
                int(cue.identifier or 0),
                cue.start_time.in_milliseconds(),
                cue.end_time.in_milliseconds(),
                cue.raw_text,
            )
            for cue in webvtt.from_string(f"WEBVTT\n\n{cues}").captions
        ]

    return read_cues(source, parse)


READER = Reader("vtt", "WebVTT transcript", sniff_webvtt, read_webvtt)
