"""Which terms say nothing about a subject: stop words of the languages present, and fillers."""

import runpy
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from chatview.data_files import data_path
from chatview.model.arrays import Bools
from chatview.text.tokens import Kind, Tokens

_BATCH_ROWS = 50_000
_VOTE_WORDS = 3
"""An utterance votes for a language when it holds this many of its stop words."""
_VOTE_SHARE = 0.02
_LAUGHTER = r"^(?:[abm]?u?(?:[hj][aei]){2,}h?|l(?:o+l)+z?|[ха]{4,}|ه{3,}|[哈呵嘿]+)$"
_DRAWN_OUT = "|".join(letter * 3 for letter in "aehmorsuwyz")
_CONTRACTION = r"n't$|'(?:m|re|ve|ll|d)$"


@cache
def _lists() -> dict[str, frozenset[str]]:
    """Read spaCy's lists, English first, without the seconds that importing spaCy takes."""
    spec = find_spec("spacy")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'spacy'", name="spacy")
    paths = Path(spec.origin).parent.glob("lang/*/stop_words.py")
    return {
        path.parent.name: frozenset(runpy.run_path(str(path))["STOP_WORDS"])
        for path in sorted(paths, key=lambda path: (path.parent.name != "en", path))
    }


@cache
def _empty_words() -> frozenset[str]:
    lines = data_path("resources", "topics", "empty_words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def languages_present(tokens: Tokens) -> list[str]:
    """Return spaCy's codes for the languages of a fair share of the utterances, the main one first."""
    from scipy.sparse import csr_array

    lists = _lists()
    words = tokens.term_kinds == Kind.WORD
    listed = np.flatnonzero(tokens.terms_among(frozenset().union(*lists.values())) & words)
    terms = tokens.terms.gather(listed).to_list()
    member = np.array([[term in stops for stops in lists.values()] for term in terms], np.float32)
    member = member.reshape(len(terms), len(lists))
    shape = (len(tokens.offsets) - 1, len(tokens.terms))
    uses = csr_array((np.ones(len(tokens.ids), bool), tokens.term_ids, tokens.offsets), shape)[:, listed]
    uses.sum_duplicates()
    overall = np.bincount(uses.indices, minlength=len(listed)) @ member
    # Related languages share words, so a tie goes to the one that fits the whole text better.
    order = np.argsort(-overall, kind="stable")
    votes = np.zeros(len(lists), np.int64)
    for first in range(0, shape[0], _BATCH_ROWS):
        hits = uses[first : first + _BATCH_ROWS] @ member[:, order]
        votes += np.bincount(hits.argmax(axis=1)[hits.max(axis=1) >= _VOTE_WORDS], minlength=len(lists))
    present = votes > _VOTE_SHARE * votes.sum()
    present[0] = True
    codes = list(lists)
    return [codes[n] for n in order[present]]


def stop_terms(tokens: Tokens, languages: list[str]) -> Bools:
    """Return, for each term, whether it is a stop word of these languages, a filler or an empty word."""
    listed = tokens.terms_among(_empty_words().union(*(_lists()[code] for code in languages)))
    shaped: Bools = tokens.terms.str.contains(f"{_LAUGHTER}|{_DRAWN_OUT}|{_CONTRACTION}").to_numpy()
    return listed | shaped
