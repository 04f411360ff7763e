"""WebVTT captions and transcripts, as Teams, Zoom and video sites write them."""

from chatview.readers.cues import read_cues
from chatview.readers.reader import CERTAIN, Reader
from chatview.readers.source import Source


def sniff_webvtt(source: Source) -> float:
    return CERTAIN * any(line.lstrip().upper().startswith("WEBVTT") for line in source.head_lines[:3])


READER = Reader("vtt", "WebVTT transcript", sniff_webvtt, read_cues)
