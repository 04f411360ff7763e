"""Tidies the names that a model found, and finds known names wherever else they stand."""

import numpy as np
import polars as pl

from chatview.analysers.entities.spans import NAME_TYPES, count_within, ends_of, spans_of
from chatview.model.arrays import Bools, Ints
from chatview.text.tokens import Kind, Tokens, tokenise

_FILLERS = (
    r"^(?:'?kay|o+k+(?:ay|ey|ie|i)?|k+|m{2,}|(?:m+|uh|u+m+|hm+)(?:-?h+[mu]+h?)*|e+r+m*|[aeo]+h+|o{2,}|uh-(?:uh|oh)"
    r"|y+e+[ahps]+|yup|nope|nah|huh|wow|oops|whoops|ugh|yay|meh|aw+|a?(?:h[ae]){2,}h?|hah|heh|lo+l+z?|lmf?ao|rofl"
    r"|omg|wtf|btw|brb|afaik|imh?o|iirc|idk|tbh|fyi|np|ty|thx|thanx|thanks|pl[sz]|hi+|he+y+|hiya|hello|bye|cheers"
    r"|alright|sorry|gonna|wanna|gotta|dunno|i|i'm|im|i'll|i've|i'd|xd|x+)$"
)
_LONGEST_NAME = 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def fillers(tokens: Tokens) -> Bools:
    """Return, for each term, whether it is a hesitation, greeting or chat shorthand (a model-written list)."""
    return tokens.terms.str.contains(_FILLERS).to_numpy()


def tidied(tokens: Tokens, spans: pl.DataFrame) -> pl.DataFrame:
    """Cut fillers, punctuation, a leading "the" and a final "'s" from names, and drop what is then no name."""
    is_name = spans["type"].is_in(NAME_TYPES)
    names, kinds = spans.filter(is_name), tokens.term_kinds
    loose = fillers(tokens) | np.isin(kinds, (Kind.PUNCTUATION, Kind.EMOJI, Kind.URL, Kind.EMAIL))
    # "Kay Adams" is a name, though "Kay" alone is a clipped "okay".
    opening = (loose & ~tokens.terms_among(["kay"])) | tokens.terms_among(["the", "'s"])
    closing = (loose & ~tokens.terms_among(["kay"])) | tokens.terms_among(["the", "'s", "of", "and"])
    first, last = (ends.copy() for ends in ends_of(names))
    for ends, step, unwanted in ((first, 1, opening), (last, -1, closing)):
        for _ in range(_LONGEST_NAME):
            ends += step * (unwanted[tokens.term_of[tokens.ids[ends]]] & (first < last))
    names = spans_of(first, last, names["type"]).filter(last - first < _LONGEST_NAME)
    worded = tokens.terms.str.contains(r"^[^@]*\p{L}[^@]*$").to_numpy() & ~loose & ~closing
    long_enough = tokens.terms.str.contains(r"\w.*\w|[^\p{Latin}]").to_numpy()
    single_letter = (names["first"] == names["last"]).to_numpy() & (
        count_within(tokens, names, long_enough) == 0
    )
    return pl.concat(
        [names.filter((count_within(tokens, names, worded) > 0) & ~single_letter), spans.filter(~is_name)]
    )


def occurrences(tokens: Tokens, phrases: pl.Series) -> tuple[Ints, Ints, Ints]:
    """Return the first token, last token and phrase of each place where one is written, in any case.

    An @ before a phrase's first word is ignored.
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
    for step in range(_LONGEST_NAME):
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
