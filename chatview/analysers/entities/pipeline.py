"""Names from a spaCy pipeline that the user has installed."""

import polars as pl

from chatview.errors import AnalysisError
from chatview.model.analyser import Progress
from chatview.text.spans import covering_tokens, spans_of
from chatview.text.tokens import Tokens

_TYPES = {"GPE": "PLACE", "LOC": "PLACE", "FAC": "PLACE", "PER": "PERSON"}
_PIECE_CHARS = 50_000
"""spaCy needs about a gigabyte for 100,000 characters, so longer utterances go in pieces."""


def pipeline_spans(model: str, texts: pl.Series, tokens: Tokens, progress: Progress) -> pl.DataFrame:
    """Return what the pipeline finds, widened to whole tokens."""
    import spacy

    try:
        nlp = spacy.load(model)
    except (OSError, ValueError, ImportError, AttributeError, TypeError) as error:
        raise AnalysisError(
            f"The spaCy pipeline {model} is not installed, or cannot be loaded.",
            hint=f"Install it with `python -m spacy download {model}`, or clear the setting entities.model.",
        ) from error
    pieces = (
        (text[start : start + _PIECE_CHARS], (row, start))
        for row, text in enumerate(texts)
        for start in range(0, len(text), _PIECE_CHARS)
    )
    rows = []
    for doc, (row, start) in nlp.pipe(pieces, as_tuples=True):
        rows += [(row, start + name.start_char, start + name.end_char, name.label_) for name in doc.ents]
        if row % 200 == 0:
            progress(row / len(texts))
    schema = {"row": pl.Int64, "start": pl.Int64, "end": pl.Int64, "type": pl.String}
    found = pl.DataFrame(rows, schema=pl.Schema(schema), orient="row")
    first, last = covering_tokens(tokens, *(found[name].to_numpy() for name in ("row", "start", "end")))
    return spans_of(first, last, found["type"].replace(_TYPES)).filter(last >= first)
