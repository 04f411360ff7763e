"""Finds text in utterances. One linear-time engine, that of Polars, both finds the hits and marks them."""

from functools import lru_cache

import numpy as np
import polars as pl

from chatview.errors import UsageError
from chatview.model.arrays import Bools
from chatview.model.dialogue import Dialogue
from chatview.query.search.folding import NEVER_FOLDED, fold_all, fold_with_places, folded_text
from chatview.query.search.syntax import Term, parse_search


def check_search(dialogue: Dialogue, search: str) -> None:
    """Raise a UsageError for a search that is half typed, or that names somebody who is not there."""
    for clause in parse_search(search):
        for term in clause:
            if term.speaker and not len(_speakers_called(dialogue, term.speaker)):
                raise UsageError(f"Nobody here is called “{term.speaker}”.", "Give the start of a name.")


def search_hits(dialogue: Dialogue, search: str) -> Bools:
    """Return whether each utterance meets a search. One that cannot be read finds nothing."""
    try:
        clauses = parse_search(search)
    except UsageError:
        return np.zeros(len(dialogue), bool)
    hits = np.ones(len(dialogue), bool)
    # Speakers are the cheapest to test, and each clause reads only what the ones before it left.
    for clause in sorted(clauses, key=lambda clause: not clause[0].speaker):
        rows = None if hits.all() else np.flatnonzero(hits)
        found = np.logical_or.reduce([_holds(dialogue, term, rows) != term.excluded for term in clause])
        hits[slice(None) if rows is None else rows] = found
    return hits


def _holds(dialogue: Dialogue, term: Term, rows: np.ndarray | None) -> Bools:
    if term.speaker:
        speaker = dialogue.speaker if rows is None else dialogue.speaker[rows]
        return np.isin(speaker, _speakers_called(dialogue, term.speaker))
    text = folded_text(dialogue) if rows is None else folded_text(dialogue).gather(rows)
    if not term.within:
        return _contains(text, term.pattern)
    found = _contains(text, term.within).copy()
    found[found] = _contains(text.filter(found), term.pattern)
    return found


def _contains(text: pl.Series, pattern: str) -> Bools:
    # The streaming engine shares the rows among the cores.
    found = text.to_frame("text").lazy().select(pl.col("text").str.contains(pattern))
    return found.collect(engine="streaming").to_series().to_numpy()


def _speakers_called(dialogue: Dialogue, name: str) -> np.ndarray:
    """Return who has just this folded name; failing that, who has a word that starts so."""
    names = pl.Series([*dialogue.speakers, *dialogue.written_names], dtype=pl.String)
    names = fold_all(names).str.replace_all(r"\s+", " ")
    found = names == name
    if not found.any():
        found = names.str.contains(r"(?:^|[\W_\p{Han}\p{Hangul}])" + pl.escape_regex(name))
    return np.flatnonzero(found.to_numpy().reshape(2, len(dialogue.speakers)).any(axis=0))


@lru_cache(maxsize=32)
def _marked_patterns(search: str) -> list[str]:
    try:
        clauses = parse_search(search)
    except UsageError:
        return []
    return [term.pattern for clause in clauses for term in clause if term.pattern and not term.excluded]


def hit_spans(text: str, search: str) -> list[tuple[int, int]]:
    """Return where a search's words lie in one text, in code points, in order and without overlaps."""
    patterns = _marked_patterns(search)
    if not patterns or not text:
        return []
    folded, starts, ends = fold_with_places(text)
    found: list[tuple[int, int]] = []
    for pattern in patterns:
        # Polars gives no places for matches, so we have it fence each one.
        fenced = pl.Series([folded]).str.replace_all(f"(?:{pattern})", f"{NEVER_FOLDED}${{0}}{NEVER_FOLDED}")
        cuts = np.cumsum([len(piece) for piece in fenced[0].split(NEVER_FOLDED)])[:-1].reshape(-1, 2)
        found += [(int(starts[first]), int(ends[after - 1])) for first, after in cuts if after > first]
    spans: list[tuple[int, int]] = []
    for start, end in sorted(found):
        if spans and start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans
