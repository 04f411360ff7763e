"""Weighs each name that the tagger found against all its uses in the dialogue."""

import numpy as np
import polars as pl

from chatview.analysers.entities.tagger import Familiarity
from chatview.model.arrays import Bools, Ints
from chatview.text.matching import Matches, beside, find_phrases
from chatview.text.spans import count_within, spans_of, written
from chatview.text.tokens import Tokens

_RARELY, _OFTEN = 0.2, 0.3
"""Shares of a phrase's uses that the tagger took for a name."""
_CASED_SHARE = 0.25
"""A dialogue that capitalises this share of its names is one where the lack of a capital tells."""
_CUES = {
    "software": (
        "install installed installing reinstall uninstall run running use using upgrade upgrading compile "
        "configure boot launch download downloaded enable disable restart sudo",
        "installed installer install package packages version plugin driver drivers config crashes crashed "
        "server kernel repo repos api command",
    ),
    "firm": (
        "pay paid hire hired contact contacted emailed phoned rang sue",
        "billed bills charged charges refunded quoted invoiced promised want wants sent said says offered "
        "replied agreed invoice order payment deposit contract quote refund",
    ),
    "place": ("in near around across visit visiting to from", "area residents"),
    "thing": ("a an my your his her their our the this that", ""),
}
"""Words before and after a name that hint at what it is. The lists are model-written."""


def capitalised_inside(tokens: Tokens, places: Ints) -> Bools:
    """Return whether each token has a capital that the start of a sentence does not explain."""
    stops = tokens.terms.str.contains(r"""^(?:[.!?:"“(*-]+|@.+)$""").to_numpy()
    capital = tokens.vocabulary.str.contains(r"^#?\p{Lu}").to_numpy()[tokens.ids[places]]
    return np.asarray(capital & ~beside(tokens, places, -1, stops, edge=True))


def reconsidered(tokens: Tokens, names: pl.DataFrame, words: Familiarity) -> pl.DataFrame:
    """Return the names worth keeping and, marked `again`, their other uses in any letter case."""
    text = pl.col("text")
    found = names.with_columns(
        text=written(tokens, names),
        rare=count_within(tokens, names, ~words.everyday) > 0,
        proper=count_within(tokens, names, words.proper) > 0,
        unknown=count_within(tokens, names, words.unknown) > 0,
    ).with_columns(phrase=text.str.to_lowercase().str.replace_all("’", "'"))
    phrases = found.group_by("phrase", maintain_order=True).agg(
        pl.col("type").mode().sort().first(),
        pl.col("rare", "proper", "unknown", "text").first(),
        tagged=pl.len(),
        capitals=text.str.contains(r"^\p{Lu}.*\p{Ll}").sum(),
        long=(pl.col("last") > pl.col("first")).first(),
    )
    uses = find_phrases(tokens, phrases["phrase"])
    cased = found["text"].str.contains(r"\p{Lu}").sum() > _CASED_SHARE * len(found)
    phrases = phrases.hstack(_counted(tokens, uses, len(phrases)))
    phrases = _judged(phrases.with_columns(stump=_starts_a_word(tokens, phrases["phrase"], words)), cased)
    phrases = phrases.with_columns(retyped=_evident_type(words))
    kept = found.join(phrases.filter(~pl.col("slip")).select("phrase", "retyped"), on="phrase")
    kept = kept.select("first", "last", type=pl.coalesce("retyped", "type"), again=False)
    uses = uses.only((phrases["spreads"] & ~phrases["slip"]).to_numpy()[uses.phrase])
    types = phrases["retyped"].fill_null(phrases["type"]).gather(uses.phrase)
    return pl.concat([kept, spans_of(uses.first, uses.last, types).with_columns(again=True)])


def _counted(tokens: Tokens, uses: Matches, phrases: int) -> pl.DataFrame:
    """Count each phrase's uses: all, those in lower case, those with a telling capital, and each cue's."""
    flags = {
        "uses": np.ones(len(uses.first), np.bool_),
        "lower": ~tokens.vocabulary.str.contains(r"\p{Lu}").to_numpy()[tokens.ids[uses.first]],
        "inside": capitalised_inside(tokens, uses.first),
    }
    for cue, sides in _CUES.items():
        before, after = (tokens.terms_among(side.split()) for side in sides)
        flags[cue] = beside(tokens, uses.first, -1, before) | beside(tokens, uses.last, 1, after)
    return pl.DataFrame({name: np.bincount(uses.phrase[f], minlength=phrases) for name, f in flags.items()})


def _starts_a_word(tokens: Tokens, phrases: pl.Series, words: Familiarity) -> pl.Series:
    """Return whether each phrase could be an everyday word of the dialogue broken off, like "Exac"."""
    whole = tokens.terms.filter(words.everyday).sort().append(pl.Series([""]))
    return whole.gather(whole.head(-1).search_sorted(phrases, side="right")).str.starts_with(pl.lit(phrases))


def _judged(phrases: pl.DataFrame, cased: bool) -> pl.DataFrame:
    """Add whether each phrase `spreads` to its other uses, and whether tagging it was a `slip`."""
    uses, lower, inside, capitals = map(pl.col, ("uses", "lower", "inside", "capitals"))
    rare, proper, unknown, long = map(pl.col, ("rare", "proper", "unknown", "long"))
    share = pl.col("tagged") / uses.clip(1)
    trusted = (share >= _OFTEN) | ((capitals > 1) & (share >= _OFTEN / 6))
    trusted |= (capitals > 0) & (inside > 0) & (unknown | (rare & (long | (lower == 0))))
    never_capitalised = (lower == uses) & (uses > 0) & (capitals == 0)
    common_noun = never_capitalised & (pl.col("type") == "PERSON") & (pl.col("thing") * 3 >= uses)
    untold = (inside == 0) & ((lower > 0) | (uses == 1))
    outnumbered = (inside * 2 < lower) | ((inside == 1) & (lower + pl.col("thing") > 0))
    stray_capital = ~rare & ~long & ~proper & (untold | (outnumbered & (pl.col("type") != "PERSON")))
    brief = pl.col("text").str.contains(r"^\p{Latin}\p{Ll}$")
    clipped = (uses == 1) & ((brief & (~proper | (lower > 0))) | (pl.col("stump") & ~proper))
    code = pl.col("text").str.contains(r"^\p{Ll}{2,}\p{Lu}\w+$") & unknown
    unlike_a_name = (never_capitalised & ~proper) | common_noun | stray_capital | clipped | code
    return phrases.with_columns(
        spreads=trusted & (rare | (long & (capitals > 0))),
        slip=(~trusted & (share < _RARELY)) | (unlike_a_name & cased),
    )


def _evident_type(words: Familiarity) -> pl.Expr:
    """Return the type that a name's uses show it to have, or null to leave it to the tagger."""
    uses, software, firm, place = map(pl.col, ("uses", "software", "firm", "place"))
    unfamiliar = pl.col("unknown") | ~pl.col("proper")
    parts = pl.col("text").str.extract_all(r"\p{Lu}\p{Ll}+")
    plain = parts.list.eval(pl.element().str.to_lowercase().is_in(words.common.implode())).list.all()
    compound = pl.col("text").str.contains(r"^(?:\p{Lu}\p{Ll}+){2,}$") & plain & pl.col("unknown")
    used = (software * 5 >= uses) & (software > firm) & (software >= pl.when(unfamiliar).then(1).otherwise(2))
    used |= (pl.col("type") == "PERSON") & pl.col("unknown") & (pl.col("thing") >= (uses / 3).clip(2))
    acts = (pl.col("type") == "PLACE") & pl.col("unknown")
    acts &= ((firm >= 2) & (firm > place / 2)) | (~pl.col("long") & (uses >= 5) & (place == 0))
    return (
        pl.when(compound | used).then(pl.lit("PRODUCT")).when(acts).then(pl.lit("ORG")).cast(pl.Categorical)
    )


def recurring(tokens: Tokens, words: Familiarity) -> pl.DataFrame:
    """Return pairs such as "Eastvale Water": an unknown word and a common one, repeatedly capitalised."""
    titled = tokens.vocabulary.str.contains(r"^\p{Lu}\p{Ll}{2,}$").to_numpy()
    first = np.flatnonzero((titled & words.unknown[tokens.term_of])[tokens.ids[:-1]])
    second = tokens.ids[first + 1]
    fits = titled[second] & words.everyday[tokens.term_of[second]]
    first = first[fits & (tokens.utterance[first] == tokens.utterance[first + 1])]
    pairs = pl.DataFrame({"head": tokens.ids[first], "tail": tokens.ids[first + 1]})
    first = first[pairs.select(pl.len().over("head", "tail") > 2).to_series().to_numpy()]
    return spans_of(first, first + 1, "ORG")
