"""Joins the forms of a word, with the Snowball stemmers."""

import polars as pl

_ALGORITHMS = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "es": "spanish", "et": "estonian", "eu": "basque", "fi": "finnish", "fr": "french", "ga": "irish",
    "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian",
    "lt": "lithuanian", "nb": "norwegian", "ne": "nepali", "nl": "dutch", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish", "ta": "tamil", "tr": "turkish",
}  # fmt: skip


def stems(words: pl.Series, language: str) -> pl.Series:
    """Return the stem of each lower-case word. In a language with no stemmer, a word is its own stem."""
    if language not in _ALGORITHMS:
        return words
    import snowballstemmer

    stemmer = snowballstemmer.stemmer(_ALGORITHMS[language])
    return pl.Series(stemmer.stemWords(words.to_list()), dtype=pl.String)
