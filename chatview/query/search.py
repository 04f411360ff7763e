"""Finds text in utterances."""

import polars as pl

from chatview.model.arrays import Bools
from chatview.model.dialogue import Dialogue


def _pattern(search: str) -> str:
    return "(?i)" + r"\s+".join(pl.escape_regex(word) for word in search.split())


def search_hits(dialogue: Dialogue, search: str) -> Bools:
    """Return whether each utterance holds the text, in any letter case."""
    # The streaming engine shares the rows among the cores.
    hits = dialogue.text.to_frame().lazy().select(pl.col("text").str.contains(_pattern(search)))
    return hits.collect(engine="streaming").to_series().to_numpy()


def hit_spans(text: str, search: str) -> list[tuple[int, int]]:
    """Return where a search matches in one text, in code points."""
    if not search.strip():
        return []
    spans, place = [], 0
    for hit in pl.Series([text]).str.extract_all(_pattern(search))[0]:
        start = text.index(hit, place)
        place = start + len(hit)
        spans.append((start, place))
    return spans
