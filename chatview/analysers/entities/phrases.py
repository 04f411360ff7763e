"""Finds many phrases at once among the tokens."""

import numpy as np
import polars as pl

from chatview.analysers.entities.spans import LONGEST_NAME
from chatview.model.arrays import Ints
from chatview.text.tokens import Tokens, tokenise

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def occurrences(tokens: Tokens, phrases: pl.Series) -> tuple[Ints, Ints, Ints]:
    """Return the first token, last token and phrase of each place where one is written, in any case.

    An @ before a word is ignored. Runs of words are compared by a 64-bit hash, one word longer each round.
    """
    wanted = tokenise(phrases)
    words = wanted.terms.str.replace(r"^@(.)", "$1")
    known = pl.Enum(words.unique(maintain_order=True))
    theirs, ours = (
        (terms.cast(known, strict=False).to_physical().cast(pl.UInt32) + 1).fill_null(0).to_numpy()
        for terms in (words, tokens.terms.str.replace(r"^@(.)", "$1"))
    )
    theirs, ours = theirs[wanted.term_ids], ours[tokens.term_of]
    sizes, starts = np.diff(wanted.offsets), wanted.offsets[:-1]
    phrase = np.flatnonzero(sizes)
    places = np.flatnonzero(np.isin(ours, theirs[starts[phrase]])[tokens.ids])
    ends = tokens.offsets[np.searchsorted(tokens.offsets, places, side="right")]
    phrase_hash, place_hash = np.zeros(len(phrase), np.uint64), np.zeros(len(places), np.uint64)
    found = []
    for step in range(LONGEST_NAME):
        phrase_hash = (phrase_hash + theirs[starts[phrase] + step]) * _MIXER
        place_hash = (place_hash + ours[tokens.ids[places + step]]) * _MIXER
        done = sizes[phrase] == step + 1
        complete = pl.DataFrame({"hash": phrase_hash[done], "phrase": phrase[done]})
        here = pl.DataFrame({"hash": place_hash, "first": places, "last": places + step})
        found.append(here.join(complete, on="hash", maintain_order="left_right"))
        phrase, phrase_hash = phrase[~done], phrase_hash[~done]
        going = np.isin(place_hash, phrase_hash) & (places + step + 1 < ends)
        places, ends, place_hash = places[going], ends[going], place_hash[going]
    every = pl.concat(found)
    return every["first"].to_numpy(), every["last"].to_numpy(), every["phrase"].to_numpy()
