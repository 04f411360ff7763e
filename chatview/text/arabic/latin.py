"""Arabic in Latin letters: which words look like it, and a guess at their Arabic spelling."""

from functools import cache

import polars as pl

from chatview.model.arrays import Bools
from chatview.text.arabic.lists import written_lists

_WITH_DIGITS = (
    r"^(?:(?:[a-z]*[aeiouy][a-z]*|[a-z]{0,3})[2357]{1,2}'?[aeiouy][a-z]*[a-z]|[a-z]+[aeiou][37]'?[a-z]*"
    r"|[a-z]*[aeiou][37]'?[a-z]+|[a-z]+[37][aeiy]|[a-z]{1,2}[37][a-z]{2,}"
    r"|[a-z]*[aeiou][a-z]*[2357]'?[aeiouy]?[2357]'?[a-z]+)$"
)
_TECHNICAL = r"[pvx]|^(?:[shf]d[a-z]|id3|w3|s3|i3|ext)"
"""Arabic has no p, v or x, and these openings name disks and formats."""
_LIKELY = (
    r"kh|aa|^gh[aeiu]|[aeiou]h[bdflmnrstz][aeiou]|q[^u]|[aeiou]y[aey]y|yy[aeiou]|ww[aeiou]|^[bmt][bdfhkmntz]"
    r"|^[wy][bdfklmnstz]|^[a-z]+[25689][a-z]{2,}$|^[2357][a-z]{3,}$|^(?:el|al|il)-|^ma.{2,}[eiou]sh$"
    r"|^(?:bet|bey|ben|bte|bye|hat|han|hay|ye|yi)[a-z]*(?:[aeo][bfhklmz]|[bdfhkmnz][yoi])$"
    r"|...(?:l[aeio]k|[^aeio][ae]k|[^cstwgp]h(?:a|om|on|um)|k(?:om|on|um)|[^aeiou]e+ny|[eo]l[iy]|[^t]ah)$"
)
_UNLIKELY = r"[pvx]|c[^h]|(?:ing|tion|ness|ment|ight|ies|[^aeioubs]s)$|[aeiou]ng|ea|oa|wh"
_LETTERS = {
    "3'": "غ", "7'": "خ", "6'": "ظ", "9'": "ض", "kh": "خ", "gh": "غ", "sh": "ش", "ch": "ش", "th": "ث",
    "dh": "ذ", "aa": "ا", "ee": "ي", "ei": "ي", "oo": "و", "ou": "و", "'": "", "-": "",
    **dict(zip("23456789bcdfghjklmnpqrstvwxyzi", "ءعشخطحغقبكدفجهجكلمنبقرستفوشيزي", strict=True)),
    **dict.fromkeys("aeou", ""),
}  # fmt: skip
_DOUBLED = {letter * 2: letter for letter in "bdfgjklmnqrstwyz2357"}
_EDGES = (
    (r"^w?[aei]l-|^el", "ال"), (r"^2?[aeiou]+", "ا"), (r"(.)(?:ah?|eh)$", "${1}ا"), (r"(.)e+$", "${1}ي"),
    (r"(.)[ou]+$", "${1}و"),
)  # fmt: skip


@cache
def _spellings() -> pl.DataFrame:
    """Return each listed `word`, its `arabic`, and whether it is `shared` with another language."""
    word = pl.col("word")
    listed = written_lists("latin").select(
        word.str.strip_suffix("*"), arabic="name", shared=word.str.ends_with("*")
    )
    long = listed.filter(~pl.col("shared"), word.str.len_chars() > 3)
    stretched = long.with_columns(word + word.str.tail(1))
    joined = long.filter(word.str.contains("^[^aeiouh]")).with_columns(
        word="w" + word, arabic="و" + pl.col("arabic")
    )
    return pl.concat([listed, stretched, joined]).unique("word", keep="first", maintain_order=True)


def listed_spelling(terms: pl.Series, *, shared: bool) -> pl.Series:
    """Return the Arabic of each listed lower-case term, or null. `shared` admits those of other languages."""
    known = _spellings().filter(~pl.col("shared") | shared)
    return terms.replace_strict(known["word"], known["arabic"], default=None, return_dtype=pl.String)


def surely_arabic(terms: pl.Series) -> Bools:
    """Return whether each lower-case term is listed, or has digits where Arabic letters would be."""
    shaped = terms.str.contains(_WITH_DIGITS) & ~terms.str.contains(_TECHNICAL)
    return (shaped | listed_spelling(terms, shared=False).is_not_null()).to_numpy()


def perhaps_arabic(terms: pl.Series) -> Bools:
    """Return whether each term is shared with another language, or has letters in an Arabic order."""
    shaped = terms.str.contains(_LIKELY).to_numpy() & ~unlike_arabic(terms)
    found: Bools = shaped | listed_spelling(terms, shared=True).is_not_null().to_numpy()
    return found


def unlike_arabic(terms: pl.Series) -> Bools:
    """Return whether each term has letters or an ending that Arabic lacks."""
    return terms.str.contains(_UNLIKELY).to_numpy()


def in_arabic_letters(terms: pl.Series) -> pl.Series:
    """Spell lower-case terms in Arabic: from the list, or else letter by letter. Null if neither will do.

    Latin letters show neither vowel length nor emphatic consonants, so an unlisted word is only a guess.
    """
    guess = terms.str.replace_many(_DOUBLED)
    for pattern, letters in _EDGES:
        guess = guess.str.replace(pattern, letters)
    guess = guess.str.replace_many(_LETTERS, leftmost=True)
    guess = guess.set(~guess.str.contains("^[ء-ي]+$"), None)
    return listed_spelling(terms, shared=True).fill_null(guess)
