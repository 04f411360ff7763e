"""The default English lexicon, and negation."""

import re
from importlib.resources import files

import numpy as np

from chatview.data_files import data_path
from chatview.model.arrays import Bools, Ints
from chatview.text.lexicon_files import read_sentiment_lexicon
from chatview.text.lexicons import Lexicon, shipped_list
from chatview.text.matching import beside
from chatview.text.tokens import Kind, Tokens

ADDED_PATH = data_path("resources", "lexicons", "sentiment.csv")
# VADER's other emoticons, such as `8)` and `d:`, and its numbers are more often plain text.
_USABLE = re.compile(r"[a-z][a-z0-9' -]+|[:;=]['-]?[()]|[:;]-?[dp]|</?3")
_NEGATORS = (
    "not no never nothing nobody none neither nor without hardly barely cannot "
    "dont doesnt didnt isnt wasnt arent werent cant couldnt wont wouldnt shouldnt aint"
).split()
_NEGATION_REACH = 3


def vader_ratings() -> dict[str, float]:
    """Return VADER's ratings (Hutto and Gilbert 2014)."""
    text = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in text.lower().splitlines() if line)
    return {row[0]: float(row[1]) for row in rows if _USABLE.fullmatch(row[0])}


def default_lexicon() -> Lexicon:
    """Return VADER's ratings, less fillers and plus emoji and a few phrases."""
    added = read_sentiment_lexicon(ADDED_PATH)
    return Lexicon({**vader_ratings(), **dict.fromkeys(shipped_list("no_sentiment"), 0.0), **added.weights})


def negators(tokens: Tokens) -> Bools:
    """Say which terms are words of negation."""
    contracted: Bools = tokens.terms.str.ends_with("n't").to_numpy()
    return contracted | tokens.terms_among(_NEGATORS)


def negation_distance(tokens: Tokens) -> Ints:
    """Say how far each word is behind a negation in its clause; zero where there is none close by."""
    negator = negators(tokens)
    word = tokens.term_kinds == Kind.WORD
    within = word & ~tokens.terms_among(("but", "and", "because", "only", "just", "if"))
    distance = np.zeros(len(tokens.ids), np.int8)
    reached = np.flatnonzero(negator[tokens.term_ids])
    for step in range(1, _NEGATION_REACH + 1):
        reached = reached[beside(tokens, reached, 1, within & ~negator)] + 1
        distance[reached] = step
    return distance
