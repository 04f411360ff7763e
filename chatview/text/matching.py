"""Finds many words and phrases at once among token ids."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from chatview.model.arrays import Bools, Ints
from chatview.model.dialogue import UNKNOWN
from chatview.text.tokens import Tokens, tokenise


@dataclass(frozen=True, eq=False)
class Matches:
    """Runs of tokens, in order and never overlapping. `first` and `last` are places in `Tokens.ids`."""

    first: Ints
    last: Ints
    phrase: Ints

    def only(self, chosen: Bools) -> "Matches":
        return Matches(self.first[chosen], self.last[chosen], self.phrase[chosen])


def find_phrases(tokens: Tokens, phrases: pl.Series) -> Matches:
    """Match phrases in any letter case, within an utterance. The earlier and then the longer match wins.

    Of phrases that are the same tokens, the first in the list is reported.
    """
    wanted = tokenise(phrases)
    known = wanted.terms.cast(pl.Enum(tokens.terms), strict=False).to_physical().cast(pl.Int64)
    wanted_terms = known.fill_null(UNKNOWN).to_numpy()[wanted.term_ids]
    lengths = np.diff(wanted.offsets)
    alive = np.flatnonzero((lengths > 0) & (wanted.count(known.is_null().to_numpy()) == 0))
    opens = np.zeros(len(tokens.terms), bool)
    opens[wanted_terms[wanted.offsets[alive]]] = True
    first = np.flatnonzero(opens[tokens.term_ids])
    stop = tokens.offsets[tokens.utterance[first] + 1]
    last, phrase = first.copy(), np.full(len(first), UNKNOWN)

    # Walk a trie one level at a time: an edge is a node and a term, and its rank is the next node.
    walking = np.arange(len(first))
    text_node, phrase_node = np.zeros(len(first), np.int64), np.zeros(len(alive), np.int64)
    depth = 0
    while len(alive) and len(walking):
        steps = phrase_node * len(opens) + wanted_terms[wanted.offsets[alive] + depth]
        edges, phrase_node = np.unique(steps, return_inverse=True)
        ends = lengths[alive] == depth + 1
        ending = np.full(len(edges), len(phrases))
        np.minimum.at(ending, phrase_node[ends], alive[ends])
        taken = text_node * len(opens) + tokens.term_ids[first[walking] + depth]
        text_node = np.searchsorted(edges, taken).clip(max=len(edges) - 1)
        fits = edges[text_node] == taken
        done = fits & (ending[text_node] < len(phrases))
        phrase[walking[done]] = ending[text_node[done]]
        last[walking[done]] = first[walking[done]] + depth
        depth += 1
        fits &= first[walking] + depth < stop[walking]
        walking, text_node = walking[fits], text_node[fits]
        alive, phrase_node = alive[~ends], phrase_node[~ends]
    found = Matches(first, last, phrase).only(phrase != UNKNOWN)
    return found.only(found.first > np.maximum.accumulate(np.append(UNKNOWN, found.last))[:-1])


def beside(tokens: Tokens, places: Ints, step: int, chosen_terms: Bools, *, edge: bool = False) -> Bools:
    """Say whether the token `step` away from each place is a chosen term; `edge` if the utterance ends."""
    utterance, target = tokens.utterance[places], places + step
    inside = (target >= tokens.offsets[utterance]) & (target < tokens.offsets[utterance + 1])
    return np.where(inside, chosen_terms[tokens.term_ids[np.where(inside, target, places)]], edge)
