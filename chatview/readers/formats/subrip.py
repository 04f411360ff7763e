"""SubRip (SRT) subtitles."""

import re

from chatview.readers.cues import TIMING, read_cues
from chatview.readers.reader import LIKELY, Reader
from chatview.readers.source import Source


def sniff_subrip(source: Source) -> float:
    return LIKELY * any(re.match(TIMING, line) for line in source.head_lines[:8])


READER = Reader("srt", "SRT subtitles", sniff_subrip, read_cues)
