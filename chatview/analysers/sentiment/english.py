"""The default English lexicon, and negation."""

import re
from importlib.resources import files

import numpy as np

from chatview.data_files import data_path
from chatview.model.arrays import Bools, Ints
from chatview.text.lexicons import Lexicon, read_sentiment_lexicon, shipped_list
from chatview.text.matching import beside
from chatview.text.tokens import Kind, Tokens

# VADER's other emoticons, such as `8)` and `d:`, and its numbers are more often plain text.
_USABLE = re.compile(r"[a-z][a-z0-9' -]+|[:;=]['-]?[()]|[:;]-?[dp]|</?3")
_NEGATORS = (
    "not no never nothing nobody none neither nor without hardly barely cannot "
    "dont doesnt didnt isnt wasnt arent werent cant couldnt wont wouldnt shouldnt aint"
).split()
_NEGATION_REACH = 3


def default_lexicon() -> Lexicon:
    """Return VADER's ratings (Hutto and Gilbert 2014), less fillers and plus emoji and a few phrases."""
    text = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in text.lower().splitlines() if line)
    rated = {row[0]: float(row[1]) for row in rows if _USABLE.fullmatch(row[0])}
    added = read_sentiment_lexicon(data_path("resources", "lexicons", "sentiment.csv"))
    return Lexicon({**rated, **dict.fromkeys(shipped_list("no_sentiment"), 0.0), **added.weights})


def negated(tokens: Tokens, places: Ints) -> Bools:
    """Say which words closely follow a negation in their clause."""
    negator = tokens.terms_among(_NEGATORS) | tokens.terms.str.ends_with("n't").to_numpy()
    word = tokens.term_kinds == Kind.WORD
    within = word & ~tokens.terms_among(("but", "and", "because", "only", "just", "if"))
    found, reachable = np.zeros(len(places), bool), word[tokens.term_ids[places]]
    for step in range(1, _NEGATION_REACH + 1):
        found |= reachable & beside(tokens, places, -step, negator)
        reachable &= beside(tokens, places, -step, within)
    return found
