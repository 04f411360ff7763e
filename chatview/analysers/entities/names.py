"""Tidies the names that a model found, and weighs them against the rest of the dialogue."""

import numpy as np
import polars as pl

from chatview.analysers.entities.phrases import occurrences
from chatview.analysers.entities.spans import (
    LONGEST_NAME,
    NAME_TYPES,
    count_within,
    ends_of,
    spans_of,
    written,
)
from chatview.model.arrays import Bools, Ints, offsets_of, ranges
from chatview.text.tokens import Kind, Tokens

_FILLERS = (
    r"^(?:'?kay|o+k+(?:ay|ey|ie|i)?|k+|m{2,}|(?:m+|uh|u+m+|hm+)(?:-?h+[mu]+h?)*|e+r+m*|[aeo]+h+|o{2,}|uh-(?:uh|oh)"
    r"|y+e+[ahps]+|yup|nope|nah|huh|wow|oops|whoops|ugh|yay|meh|aw+|a?(?:h[ae]){2,}h?|hah|heh|lo+l+z?|lmf?ao|rofl"
    r"|omg|wtf|btw|brb|afaik|imh?o|iirc|idk|tbh|fyi|np|ty|thx|thanx|thanks|pl[sz]|hi+|he+y+|hiya|hello|bye|cheers"
    r"|alright|sorry|gonna|wanna|gotta|dunno|i|i'm|im|i'll|i've|i'd|xd|x+|oka|god|gosh|jeez)$"
)
"""Hesitations, greetings and chat shorthand. The list is model-written."""
_RARELY, _OFTEN = 0.2, 0.3
"""Shares of a phrase's uses that the tagger took for a name."""


def fillers(tokens: Tokens) -> Bools:
    """Return, for each term, whether it is a filler."""
    return tokens.terms.str.contains(_FILLERS).to_numpy()


def tidied(tokens: Tokens, spans: pl.DataFrame) -> pl.DataFrame:
    """Cut fillers, punctuation, "the" and "'s" from the ends of names. Drop what is then no name."""
    is_name = spans["type"].is_in(NAME_TYPES)
    names = _split_at_pauses(tokens, spans.filter(is_name))
    wordless = np.isin(tokens.term_kinds, (Kind.PUNCTUATION, Kind.EMOJI, Kind.URL, Kind.EMAIL))
    empty = fillers(tokens) | wordless | tokens.terms_among(["the", "'s", "of", "and"])
    # "Kay Adams" is a name, though "Kay" alone is a clipped "okay".
    loose = empty & ~tokens.terms_among(["kay"])
    names = _trimmed(tokens, names, loose)
    worded = tokens.terms.str.contains(r"^[^@]*\p{L}").to_numpy() & ~empty
    initial = tokens.terms.str.contains(r"^\p{Latin}$").to_numpy()
    # The stop lets "U.S" through, where a lone letter is no name.
    real = count_within(tokens, names, (worded & ~initial) | tokens.terms_among(".")) > 0
    short = (names["last"] - names["first"]).to_numpy() < LONGEST_NAME
    return pl.concat([names.filter(real & short), spans.filter(~is_name)])


def _trimmed(tokens: Tokens, names: pl.DataFrame, loose_terms: Bools) -> pl.DataFrame:
    """Shrink each name to its first and last token that is neither loose nor stammered."""
    first, last = ends_of(names)
    sizes = last - first + 1
    places, owner = ranges(first, sizes), np.repeat(np.arange(len(sizes)), sizes)
    firm = ~loose_terms[tokens.term_of[tokens.ids[places]]] & ~_stammered(tokens, places)
    places, owner = places[firm], owner[firm]
    begins = np.diff(owner, prepend=-1) > 0
    return spans_of(places[begins], places[np.roll(begins, -1)], names["type"].gather(owner[begins]))


def _stammered(tokens: Tokens, places: Ints) -> Bools:
    """Return whether each token is a false start of the next, as in "Ma Matthew" and "I don don't"."""
    word, following = (tokens.vocabulary.gather(tokens.ids.take(places + n, mode="clip")) for n in (0, 1))
    brief = (word.str.len_chars() <= 2) | word.str.contains(r"^\p{Ll}{3}$") | (word == following)
    repeated = brief & following.str.to_lowercase().str.starts_with(pl.lit(word.str.to_lowercase()))
    stammered = repeated.to_numpy().copy()
    stammered[stammered] = ~np.isin(places[stammered] + 1, tokens.offsets)
    return stammered


def completed(tokens: Tokens, names: pl.DataFrame, everyday: Bools) -> pl.DataFrame:
    """Extend "Granger" to "Granger Quarry": a common word has its capital because it is part of the name."""
    first, last = ends_of(names)
    titled = tokens.vocabulary.str.contains(r"^\p{Lu}\p{Ll}{2,}$").to_numpy()
    plain = tokens.vocabulary.str.contains(r"^[\p{Ll}.,;?!'’]").to_numpy()
    end = tokens.offsets[np.searchsorted(tokens.offsets, last, side="right")]
    following, beyond = (tokens.ids.take(last + step, mode="clip") for step in (1, 2))
    grows = (
        (last + 1 < end) & titled[tokens.ids[last]] & titled[following] & everyday[tokens.term_of[following]]
    )
    grows &= ((last + 2 == end) | plain[beyond]) & (names["type"] != "PERSON").to_numpy()
    return spans_of(first, last + grows, names["type"])


def _split_at_pauses(tokens: Tokens, names: pl.DataFrame) -> pl.DataFrame:
    """No name runs over a comma or the end of a sentence, though "St. Ives" holds a full stop."""
    first, last = ends_of(names)
    sizes = last - first + 1
    places, owner = ranges(first, sizes), np.repeat(np.arange(len(sizes)), sizes)
    term, before = tokens.term_of[tokens.ids[places]], tokens.term_of[tokens.ids[places - 1]]
    whole_word = tokens.terms.str.len_chars().to_numpy() > len("prof")
    pause = tokens.terms_among(",:;!?()")[term] | (tokens.terms_among(".")[term] & whole_word[before])
    pause[offsets_of(sizes)[:-1]] = True
    return spans_of(places[pause], places[np.roll(pause, -1)], names["type"].gather(owner[pause]))


def reconsidered(tokens: Tokens, names: pl.DataFrame, everyday: Bools) -> list[pl.DataFrame]:
    """Return sets of spans, the most trusted first, after comparing all uses of each name.

    A name that the tagger often finds is a name in its other places too, whatever its capitals, unless it is
    made of `everyday` terms. A word that it nearly always passes over was a slip the few other times.
    """
    text = pl.col("text")
    found = names.with_columns(
        text=written(tokens, names), rare=count_within(tokens, names, ~everyday) > 0
    ).with_columns(phrase=text.str.to_lowercase(), capital=text.str.contains(r"^\p{Lu}.*\p{Ll}"))
    phrases = found.group_by("phrase", maintain_order=True).agg(
        pl.col("type").mode().sort().first(),
        pl.col("rare").first(),
        tagged=pl.len(),
        capitals=pl.col("capital").sum(),
        long=(pl.col("last") > pl.col("first")).first(),
    )
    first, last, phrase = occurrences(tokens, phrases["phrase"])
    uses = np.bincount(phrase, minlength=len(phrases)).clip(1)
    share, capitals = pl.col("tagged") / pl.Series(uses), pl.col("capitals")
    trusted = (share >= _OFTEN) | ((capitals > 1) & (share >= _OFTEN / 6))
    distinctive = pl.col("rare") | (pl.col("long") & (capitals > 0))
    phrases = phrases.with_columns(spreads=trusted & distinctive, slip=~trusted & (share < _RARELY))
    kept = found.join(phrases.filter("slip"), on="phrase", how="anti").select(names.columns)
    again = phrases["spreads"].to_numpy()[phrase] & ~_is_handle(tokens, first)
    others = spans_of(first[again], last[again], phrases["type"].gather(phrase[again]))
    long = pl.col("last") > pl.col("first")
    # A full name outranks a part of it that was tagged alone.
    return [kept.filter(long), others.filter(long), kept.filter(~long), others.filter(~long)]


def _is_handle(tokens: Tokens, places: Ints) -> Bools:
    return tokens.vocabulary.str.starts_with("@").to_numpy()[tokens.ids[places]]
