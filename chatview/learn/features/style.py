"""Character features after Estival et al. 2007: punctuation, case, word lengths and Arabic spelling."""

import numpy as np
import polars as pl

from chatview.learn.cases import Cases
from chatview.learn.features.measures import FeatureOptions, Measures
from chatview.learn.features.sums import ratio, token_totals, total, word_totals
from chatview.learn.features.surface import word_lengths
from chatview.text.tokens import Kind, Tokens, tokens_of

_LONGEST_WORD = 13
_ARABIC_LETTERS = "ابتثجحخدذرزسشصضطظعغفقكلمنهوي"
_TRIPLED = "|".join(f"{letter}{{3}}" for letter in "abcdefghijklmnopqrstuvwxyz" + _ARABIC_LETTERS)
_MARKS = {
    "full stops": r"^[.。]$",
    "commas": "^[,，、]$",
    "question marks": "[?？]",
    "exclamation marks": "[!！]",
    "colons": "^:$",
    "semicolons": "^;$",
    "ellipses": r"\.\.|…",
    "dashes": "^[-–—]$",
    "double quotes": '["“”„«»]',
    "single quotes": "^['‘’`]$",
    "round brackets": "[()]",
    "square and curly brackets": r"[\[\]{}]",
    "angle brackets": "[<>]",
    "slashes": r"[/\\]",
    "asterisks": r"\*",
    "ampersands": "&",
    "per cent signs": "[%٪]",
    "currency signs": r"\p{Sc}",
    "plus and equals signs": "[+=]",
    "underscores, bars and tildes": "[_|~^]",
    "decorative symbols": r"\p{So}",
    "Arabic commas": "[،؛]",
    "Arabic question marks": "؟",
}
_WORDS = {
    "capitalised words": r"^\p{Lu}\p{Ll}",
    "words in capitals": r"^\p{Lu}{2,}$",
    "words in lower case": r"^[\p{Ll}'’-]+$",
    "words with a capital inside": r"\p{Ll}\p{Lu}",
    "lower-case “i”": "^i(?:$|['’])",
    "apostrophes in words": "['’]",
    "hyphenated words": "-",
    "words with digits": r"\d",
    "stretched words (sooo)": f"(?i){_TRIPLED}",
    "words in Latin letters": r"\p{Latin}",
    "words with accents": r"[\p{Latin}--a-zA-Z]",
    "words in Arabic letters": r"\p{Arabic}",
    "words in other scripts": r"[\p{L}--[\p{Latin}\p{Arabic}\x{0640}]]",
    "Arabic elongation (tatweel)": r"\x{0640}",
    "Arabic short vowels": r"[\x{064E}-\x{0650}\x{0652}]",
    "Arabic tanwin": r"[\x{064B}-\x{064D}]",
    "Arabic shadda": r"\x{0651}",
    "alef with hamza above": "أ",
    "alef with hamza below": "إ",
    "alef with madda": "آ",
    "bare alef at a word's start": "^ا(?:[^ل]|$)",
    "hamza on the line": "ء",
    "hamza on waw or yeh": "[ؤئ]",
    "final teh marbuta": "ة$",
    "final heh": "ه$",
    "final alef maksura": "ى$",
    "final yeh": "ي$",
    "final waw": "و$",
    "final waw and alef": "وا$",
    "waw written apart": "^و$",
    "Persian and dialect letters": "[پچژڤڨگکیھہۆ]",
    "Arabic ligatures": r"[\x{FB50}-\x{FDFF}\x{FE70}-\x{FEFC}]",
    **{f"words with {letter}": letter for letter in _ARABIC_LETTERS},
    # The letters that are also prefixes and suffixes.
    **{f"words starting with {letter}": f"^{letter}" for letter in "بتحشعفكلمنهوي"},
    **{f"words ending in {letter}": f"{letter}$" for letter in "اتجشكمن"},
}
_NUMBERS = {"Western digits": "[0-9]", "Arabic-Indic digits": "[٠-٩۰-۹]"}
_EMOJI = {
    "emoji": r"^[^\x00-\x7F]",
    "emoticons": r"^[\x00-\x7F]",
    "heart emoji": "[❤♥❣💓-💟🖤🤍🧡😍😘🥰]|<3",
    "laughing emoji": "[😀-😆😂🤣😹]",
    "smiling emoji": "[☺😇-😌🙂🤗]",
    "sad emoji": "[😔😞😟😢😣😥😩😫😭☹🙁]",
    "hand emoji": "[👆-👐✊-✌💪🙌🙏]",
    "flower and sparkle emoji": "[🌷-🍃💐✨⭐🌟💫🎀]",
    "flag emoji": r"\p{Regional_Indicator}",
}
_BY_KIND = {Kind.PUNCTUATION: _MARKS, Kind.WORD: _WORDS, Kind.NUMBER: _NUMBERS, Kind.EMOJI: _EMOJI}
_IN_TEXT = {
    "repeated ! or ?": "[!?؟]{2,}",
    "spaces before punctuation": r" [,.!?،؟](?:\s|$)",
    "commas with no space after": r"[,،]\p{L}",
    "double spaces": r"\S  +\S",
    "sentences begun in lower case": r"(?:^|[.!?] +)\p{Ll}",
}


def measure(cases: Cases, options: FeatureOptions) -> Measures:
    """Return uses per 100 words. Marks and letters inside links, addresses and handles do not count."""
    by_entry = _vocabulary_counts(cases.dialogue.derived(tokens_of))
    table = np.zeros((len(by_entry), by_entry.width + len(_IN_TEXT)), np.uint16)
    table[:, : by_entry.width] = by_entry.to_numpy()
    rates = token_totals(cases, table)
    for column, pattern in enumerate(_IN_TEXT.values(), by_entry.width):
        rates[:, column] = total(cases, cases.dialogue.text.str.count_matches(pattern).to_numpy())
    rates *= ratio(np.array(100), word_totals(cases))[:, None]
    return Measures((*by_entry.columns, *_IN_TEXT), rates)


def _vocabulary_counts(tokens: Tokens) -> pl.DataFrame:
    """Return what each vocabulary entry adds to each feature."""
    kinds, lengths = tokens.term_kinds[tokens.term_of], word_lengths(tokens).clip(max=_LONGEST_WORD)
    columns = {}
    for kind, patterns in _BY_KIND.items():
        chosen, entry = np.flatnonzero(kinds == kind), pl.first().str
        tests = entry.count_matches if kind is Kind.NUMBER else entry.contains
        entries = tokens.vocabulary.gather(chosen).to_frame()
        for found in entries.select(**{name: tests(pattern) for name, pattern in patterns.items()}):
            columns[found.name] = np.zeros(len(kinds), np.uint16)
            columns[found.name][chosen] = found.to_numpy()
    for length in range(1, _LONGEST_WORD + 1):
        name = f"words of {length} or more letters" if length == _LONGEST_WORD else f"{length}-letter words"
        columns[name] = (lengths == length).astype(np.uint16)
    return pl.DataFrame(columns)
