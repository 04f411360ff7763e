"""Picks the words that can carry a subject, and counts them in each utterance."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from chatview.analysers.topics.vectors import Sparse
from chatview.model.arrays import Bools, Floats, Ints
from chatview.model.dialogue import Dialogue
from chatview.text.stems import stems
from chatview.text.stop_words import languages_present, stop_terms
from chatview.text.tokens import Kind, Tokens, tokenise, tokens_of

_DETERMINERS = ["the", "a", "an", "my", "your", "our", "their", "his", "its", "any", "some", "of", "about"]
_ARTICLES = ["the", "a", "an", "my"]
_PLACEHOLDER = (
    r"(?i)^\W*(?:\w+ omitted|(?:this message was|you) deleted(?: this message)?|missed \w+ call"
    r"|\[(?:photo|video|sticker|file|deleted|removed)\]?)\W*$"
)
_WORD_SHAPE = r"^[^\d_].{1,29}$"
_SHORT_AND_SMALL = r"^[A-Za-z][a-z0-9_]$"
"""Two Latin letters are mostly a word broken off, unless they are capitals, as in TV."""


@dataclass(frozen=True, eq=False)
class Content:
    """Sparse rows, one for each place, that hold 1 for each content word used there."""

    counts: Sparse
    """By stem."""
    forms: Sparse
    """By form: `button` and `buttons` are two forms of one stem."""
    stem_of: Ints
    spelling: pl.Series
    """How each form is usually written inside a sentence."""
    noun_share: Floats
    """The share of each stem's uses that follow an English determiner."""


def content_of(dialogue: Dialogue, rows: Ints) -> Content:
    from scipy.sparse import csr_array

    tokens = dialogue.derived(tokens_of)
    languages = languages_present(tokens)
    spelling = _spellings(tokens)
    wanted = (tokens.term_kinds == Kind.WORD) & ~stop_terms(tokens, languages) & ~_names(dialogue, tokens)
    wanted &= (spelling.str.contains(_WORD_SHAPE) & ~spelling.str.contains(_SHORT_AND_SMALL)).to_numpy()
    placeholder = dialogue.text.str.contains(_PLACEHOLDER).to_numpy()
    kept = np.flatnonzero(wanted[tokens.term_ids] & ~_in_address(tokens) & ~placeholder[tokens.utterance])

    terms = np.flatnonzero(wanted)
    form = (np.cumsum(wanted, dtype=np.int32) - 1)[tokens.term_ids[kept]]
    stemmed = stems(spelling.gather(terms).str.to_lowercase(), languages[0])
    stem_of = stemmed.rank("dense").cast(pl.Int32).to_numpy() - 1
    stem, stem_count = stem_of[form], stemmed.n_unique()

    def presence(columns: Ints, width: int) -> Sparse:
        offsets = np.searchsorted(kept, tokens.offsets).astype(np.int32)
        used = csr_array((np.ones(len(kept), bool), columns, offsets), (len(dialogue), width))[rows]
        used.sum_duplicates()
        return used.astype(np.float32)

    nouns = np.bincount(stem[_after(tokens, _DETERMINERS)[kept]], minlength=stem_count)
    noun_share = nouns / (np.bincount(stem, minlength=stem_count) + 1)
    return Content(
        presence(stem, stem_count), presence(form, len(terms)), stem_of, spelling.gather(terms), noun_share
    )


def _first_tokens(tokens: Tokens) -> Bools:
    first = np.zeros(len(tokens.ids) + 1, bool)
    first[tokens.offsets] = True
    return first[:-1]


def _after(tokens: Tokens, terms: list[str]) -> Bools:
    """Return whether each token follows one of these terms in its utterance."""
    return np.roll(tokens.terms_among(terms)[tokens.term_ids], 1) & ~_first_tokens(tokens)


def _spellings(tokens: Tokens) -> pl.Series:
    """Return each term's commonest spelling. A capital that opens a sentence counts for little."""
    inside = ~(_first_tokens(tokens) | _after(tokens, [".", "!", "?", ":"]))
    entries = pl.DataFrame(
        {
            "term": tokens.term_of,
            "written": tokens.vocabulary,
            "inside": np.bincount(tokens.ids[inside], minlength=len(tokens.vocabulary)),
        }
    )
    written = pl.col("written")
    best = entries.sort("term", "inside", "written").unique("term", keep="last", maintain_order=True)
    # Transcribers write spoken letters as L_C_D_.
    letters = written.str.contains(r"^(?:[A-Z]_)+s?$")
    return best.select(pl.when(letters).then(written.str.replace_all("_", "")).otherwise(written)).to_series()


def _names(dialogue: Dialogue, tokens: Tokens) -> Bools:
    """Return the terms that name a participant, or that mostly hail somebody, as in `sam: try this`.

    A nickname that is also an everyday noun (`the printer`) stays a word.
    """

    def uses(chosen: Bools | Ints | slice) -> Ints:
        return np.bincount(tokens.term_ids[chosen], minlength=len(tokens.terms))

    parts = tokenise(pl.Series(dialogue.written_names, dtype=pl.String)).terms
    named = tokens.terms_among({*parts, *parts.str.strip_chars("_-0123456789")})
    openers = tokens.offsets[:-1][np.diff(tokens.offsets) > 1]
    hailed = uses(openers[tokens.terms_among([":", ","])[tokens.term_ids[openers + 1]]])
    total = uses(slice(None))
    return (named & (uses(_after(tokens, _ARTICLES)) <= 0.2 * total)) | (hailed > 0.5 * total)


def _in_address(tokens: Tokens) -> Bools:
    """Return whether each token is a piece of a path or a bare address, such as `example.org/help`."""
    marks = np.flatnonzero(tokens.terms_among([".", "/", "\\", "="])[tokens.term_ids[:-1]])
    marks = marks[~_first_tokens(tokens)[marks + 1]]
    marks = marks[tokens.start_char[marks + 1] == tokens.end_char(marks)]
    # A full stop before a capital, or before another script, only lacks its space.
    small = tokens.vocabulary.str.contains("^[a-z0-9]").to_numpy()[tokens.ids[marks + 1]]
    marks = marks[small | ~tokens.terms_among(["."])[tokens.term_ids[marks]]]
    inside = np.zeros(len(tokens.ids), bool)
    inside[marks + 1] = True
    inside[marks[tokens.end_char(marks - 1) == tokens.start_char[marks]] - 1] = True
    return inside
