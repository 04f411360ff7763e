"""Joins the forms of a word: with the Snowball stemmers, and in Arabic by taking off its clitics."""

import polars as pl

_ALGORITHMS = {
    "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "en": "english", "es": "spanish",
    "et": "estonian", "eu": "basque", "fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi",
    "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian", "lt": "lithuanian",
    "nb": "norwegian", "ne": "nepali", "nl": "dutch", "no": "norwegian", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish", "ta": "tamil", "tr": "turkish",
}  # fmt: skip
_ARABIC_VARIANTS = {"أ": "ا", "إ": "ا", "آ": "ا", "ٱ": "ا", "ى": "ي", "ی": "ي", "ة": "ه", "ک": "ك"}
_ARABIC_MARKS = r"[\x{064B}-\x{0652}\x{0670}\x{0640}]"


def plainly_spelt(words: pl.Series) -> pl.Series:
    """Drop Arabic vowel marks and stretching, and join the letters that writers use for one another."""
    return words.str.replace_all(_ARABIC_MARKS, "").str.replace_many(_ARABIC_VARIANTS)


def stems(words: pl.Series, language: str) -> pl.Series:
    """Return the stem of each lower-case word. In a language with no stemmer, a word is its own stem."""
    if language == "ar":
        return _arabic_stems(words)
    if language not in _ALGORITHMS:
        return words
    import Stemmer  # type: ignore[import-not-found]

    # The words are distinct, so a cache would only cost time.
    stemmer = Stemmer.Stemmer(_ALGORITHMS[language], 0)
    return pl.Series(stemmer.stemWords(words.to_list()), dtype=pl.String)


def _arabic_stems(words: pl.Series) -> pl.Series:
    """Stem lightly, after Larkey, Ballesteros and Connell (2007). Snowball's joins unrelated words.

    Many words merely begin with a one-letter clitic's letter, so it goes only if the rest is a word too.
    """
    plain = plainly_spelt(words)
    bare = plain.str.replace(r"^[وف]?(?:[بك]?ال|لل)(.{2,})$", "$1")
    rest = bare.str.replace(r"^(?:[وف][بل]?|[بل])(.{3,})$", "$1")
    bare = rest.zip_with((bare == plain) & rest.is_in(bare.implode()), bare)
    return bare.str.replace(r"^(.{3,}?)(?:ت?(?:ها|هم|كم|نا|ه|ي|ك)|ات|ون|ين|يه)$", "$1")
