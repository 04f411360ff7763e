"""One spelling for the many that writers use, and Buckwalter's transliteration."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import polars as pl

LETTERS = "ءآأؤإئابةتثجحخدذرزسشصضطظعغـفقكلمنهوىي"
VOWEL_MARKS = r"\x{064B}-\x{065F}\x{0670}\x{06D6}-\x{06ED}"
"""As the inside of a character class."""
ARABIC_WORD = r"^[[\p{Arabic}&&\p{L}]ـ" + VOWEL_MARKS + "]+$"
_BUCKWALTER = dict(
    zip(
        LETTERS + "\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652\u0670ٱپچڤگیک،؛؟٠١٢٣٤٥٦٧٨٩",
        "'|>&<}AbptvjHxd*rzs$SDTZEg_fqklmnhwYy" + "FNKaui~o`{PJVGyk,;?0123456789",
        strict=True,
    )
)
_VARIANTS = {
    **dict.fromkeys("أإآٱ", "ا"), **dict.fromkeys("ىی", "ي"), **dict.fromkeys("ؤئ", "ء"),
    **dict.fromkeys("کڪ", "ك"), **dict.fromkeys("ھہ", "ه"),
}  # fmt: skip
_UNSPOKEN = f"[ـ{VOWEL_MARKS}]"
_STRETCHABLE = "اويهبتجحخدرزسشصطعغفقكلمن"
DRAWN_OUT = "|".join(f"({letter}){letter}{{2,}}" for letter in _STRETCHABLE)
_ONCE = "".join(f"${{{group + 1}}}" for group in range(len(_STRETCHABLE)))


def plainly_spelt(words: pl.Series) -> pl.Series:
    """Drop vowel marks and tatweel, and join the letters that writers use for one another."""
    return words.str.replace_all(_UNSPOKEN, "").str.replace_many(_VARIANTS | {"ة": "ه"})


def regular(words: pl.Series) -> pl.Series:
    """Spell plainly, undo ligatures and shorten drawn-out letters, but keep ة, which marks an ending."""
    plain = words.str.normalize("NFKC").str.replace_all(_UNSPOKEN, "").str.replace_many(_VARIANTS)
    # "To the" before a word in ل has three of them, and a laugh is nothing but its repeats.
    meant = plain.str.contains("^[وف]?للل[^ل]|^[هخ]+$")
    return plain.zip_with(meant, plain.str.replace_all(DRAWN_OUT, _ONCE))


def normalised(words: pl.Series) -> pl.Series:
    return plainly_spelt(regular(words))


def buckwalter(words: pl.Series) -> pl.Series:
    """Transliterate letter for letter, after Buckwalter (2002). Other characters stay."""
    return words.str.normalize("NFKC").str.replace_many(_BUCKWALTER)


def cut_as_written(written: str, pieces: Sequence[str]) -> list[str]:
    """Cut a word where its `regular` spelling is cut into these pieces. Marks stay with their letter."""
    plain = "".join(pieces)
    owner = [number for number, piece in enumerate(pieces) for _ in piece]
    cut, place, current = [""] * len(pieces), 0, 0
    for character in written:
        letters = _plain_letters(character)
        if letters and plain.startswith(letters, place):
            current, place = owner[place], place + len(letters)
        cut[current] += character
    return [piece for piece in cut if piece]


@cache
def _plain_letters(character: str) -> str:
    return "".join(_VARIANTS.get(letter, letter) for letter in unicodedata.normalize("NFKC", character))
