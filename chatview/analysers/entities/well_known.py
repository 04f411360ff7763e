"""Software, devices and firms that most readers know, which the tagger would type by guesswork."""

from functools import cache

import numpy as np
import polars as pl

from chatview.analysers.entities.usage import capitalised_inside
from chatview.data_files import resource_lines
from chatview.model.arrays import Bools
from chatview.text.matching import find_phrases
from chatview.text.spans import spans_of
from chatview.text.tokens import Tokens

_CAPITALISED_SHARE = 0.1
_SHOP_TALK = 0.02
"""Unmistakable products for each utterance, above which a dialogue is about software."""


@cache
def _well_known() -> pl.DataFrame:
    groups = (line.split(": ") for line in resource_lines("entities", "well_known.txt"))
    rows = [(n, kind.rstrip("?"), kind.endswith("?")) for kind, names in groups for n in names.split(", ")]
    return pl.DataFrame(rows, ["name", "type", "wordlike"], orient="row")


def well_known_spans(tokens: Tokens, everyday: Bools) -> pl.DataFrame:
    """Return spans with their `listed` name.

    A name that is also a word, such as "Windows", counts where it has a capital in mid-sentence, and
    everywhere if the dialogue often gives it one. In talk about software, a rare word such as "Mandrake"
    needs none.
    """
    known = _well_known()
    found = find_phrases(tokens, known["name"])
    capital = capitalised_inside(tokens, found.first)
    capitals, uses = (np.bincount(found.phrase, flags, len(known)) for flags in (capital, None))
    sure = ~known["wordlike"].to_numpy()
    usual = sure | (capitals >= np.maximum(2, uses * _CAPITALISED_SHARE))
    products = uses[sure & (known["type"] == "PRODUCT").to_numpy()].sum()
    shop_talk = products >= max(10, _SHOP_TALK * (len(tokens.offsets) - 1))
    found = found.only(capital | usual[found.phrase] | (shop_talk & ~everyday[tokens.term_ids[found.first]]))
    entries = known[found.phrase]
    return spans_of(found.first, found.last, entries["type"]).with_columns(listed=entries["name"])
