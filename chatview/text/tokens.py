"""Every utterance as token ids, so that analysers work on a vocabulary and on arrays, not on strings."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import polars as pl

from chatview.model.arrays import Bools, Ints, offsets_of, ranges
from chatview.model.dialogue import Dialogue

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""Scripts written without spaces, as the inside of a character class."""
_LETTER = rf"[\w--[{UNSPACED}\x{{FE0F}}\x{{200D}}]]"
_URL = rf"""(?i:https?://|ftp://|www\.)[^\s<>"{UNSPACED}]*[^\s<>".,;:!?)\]'’{UNSPACED}]"""
_EMAIL = r"[A-Za-z0-9][A-Za-z0-9._+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
_HANDLE = rf"[@#]{_LETTER}+"
_NUMBER = r"\d+(?:[.,:]\d+)+"
_WORD = rf"{_LETTER}+(?:['’&-]{_LETTER}+)*"
_PICTURE = r"\p{Extended_Pictographic}[\x{FE0F}\p{Emoji_Modifier}]*"
_EMOTICON = r"[:;=]['-]?[()]|[:;]-?[DPp](?-u:\b)|<3"
_EMOJI = rf"{_PICTURE}(?:\x{{200D}}{_PICTURE})*|\p{{Regional_Indicator}}{{2}}|{_EMOTICON}"
_TOKEN = rf"{_URL}|{_EMAIL}|{_HANDLE}|{_NUMBER}|{_WORD}|[{UNSPACED}]+|{_EMOJI}|\.{{2,}}|\S"
_BATCH_ROWS = 100_000


class Kind(IntEnum):
    WORD = 0
    NUMBER = 1
    URL = 2
    EMAIL = 3
    HANDLE = 4
    """An @name or a #tag."""
    EMOJI = 5
    """Emoticons too."""
    PUNCTUATION = 6


@dataclass(frozen=True, eq=False)
class Tokens:
    """Utterance n is `ids[offsets[n]:offsets[n + 1]]`. Every character but white space is in one token.

    URLs, addresses, handles, `3.50`, `don't`, `R&D` and `mm-hmm` are one token each. A final `'s` is a
    token of its own. ICU's dictionaries split the scripts that are written without spaces.
    """

    vocabulary: pl.Series
    """Each distinct token as written, in order of first use."""
    ids: Ints
    offsets: Ints
    start_char: Ints
    """Where each token starts in its utterance, in code points."""
    terms: pl.Series
    """Each distinct token in lower case and with plain apostrophes."""
    term_of: Ints
    """The term of each vocabulary entry."""

    @cached_property
    def term_ids(self) -> Ints:
        return self.term_of[self.ids]

    @cached_property
    def utterance(self) -> Ints:
        """The utterance of each token."""
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), np.diff(self.offsets))

    @cached_property
    def term_kinds(self) -> Ints:
        """The Kind of each term."""
        patterns = {
            Kind.URL: f"^(?:{_URL})$",
            Kind.EMAIL: f"^(?:{_EMAIL})$",
            Kind.HANDLE: f"^(?:{_HANDLE})$",
            Kind.EMOJI: f"(?i)^(?:{_EMOJI})$",
            Kind.WORD: r"\p{L}",
            Kind.NUMBER: r"\d",
        }
        found = [self.terms.str.contains(pattern).to_numpy() for pattern in patterns.values()]
        return np.select(found, list(patterns), Kind.PUNCTUATION).astype(np.int8)

    @cached_property
    def _lengths(self) -> Ints:
        return self.vocabulary.str.len_chars().cast(pl.Int32).to_numpy()

    def end_char(self, tokens: Ints | slice) -> Ints:
        """Return where the tokens at these places in `ids` end."""
        return self.start_char[tokens] + self._lengths[self.ids[tokens]]

    def terms_among(self, words: Collection[str]) -> Bools:
        """Return, for each term, whether it is one of these lower-case words."""
        return self.terms.is_in(pl.Series(list(words), dtype=pl.String).implode()).to_numpy()

    def count(self, chosen_terms: Bools) -> Ints:
        """Return how many tokens of each utterance are chosen terms."""
        hits = np.flatnonzero(chosen_terms[self.term_of][self.ids])
        return np.diff(np.searchsorted(hits, self.offsets)).astype(np.int32)


def tokens_of(dialogue: Dialogue) -> Tokens:
    """Tokenise a dialogue. Call it as `dialogue.derived(tokens_of)`, which does so only once."""
    return tokenise(dialogue.text)


def tokenise(texts: pl.Series) -> Tokens:
    # A piece is a token with the white space before it, so lengths add up to offsets with no second search.
    pieces, piece_ids, counts = _pieces(texts)
    bare = pieces.str.strip_chars_start()
    parts = _split_further(bare)
    part_counts = parts.list.len().cast(pl.Int32).to_numpy()
    first_part = offsets_of(part_counts)
    flat = parts.explode().drop_nulls()
    lengths = flat.str.len_chars().cast(pl.Int32).to_numpy()
    steps = lengths.copy()
    steps[first_part[:-1]] += (pieces.str.len_chars() - bare.str.len_chars()).cast(pl.Int32).to_numpy()
    vocabulary, part_ids = _numbered(flat)
    terms, term_of = _numbered(vocabulary.str.to_lowercase().str.replace_all("’", "'", literal=True))

    ids: list[Ints] = [np.empty(0, np.int32)]
    starts, sizes = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
    for batch, batch_counts in zip(piece_ids, counts, strict=True):
        part = ranges(first_part[batch], part_counts[batch])
        offsets = offsets_of(part_counts[batch])[offsets_of(batch_counts)]
        ends = offsets_of(steps[part])
        sizes.append(np.diff(offsets))
        starts.append((ends[1:] - lengths[part] - np.repeat(ends[offsets[:-1]], sizes[-1])).astype(np.int32))
        ids.append(part_ids[part])
    return Tokens(
        vocabulary,
        np.concatenate(ids),
        offsets_of(np.concatenate(sizes)),
        np.concatenate(starts),
        terms,
        term_of,
    )


def _pieces(texts: pl.Series) -> tuple[pl.Series, list[Ints], list[Ints]]:
    """Return the distinct pieces and, batch by batch, their ids and the number in each text."""
    known = pl.Series(dtype=pl.String)
    ids, counts = [], []
    for first in range(0, len(texts), _BATCH_ROWS):
        found = texts.slice(first, _BATCH_ROWS).str.extract_all(rf"\s*(?:{_TOKEN})")
        distinct, local = _numbered(found.explode().drop_nulls())
        before = len(known)
        known, numbers = _numbered(pl.concat([known, distinct]))
        ids.append(numbers[before:][local])
        counts.append(found.list.len().to_numpy())
    return known, ids, counts


def _numbered(strings: pl.Series) -> tuple[pl.Series, Ints]:
    distinct = strings.unique(maintain_order=True)
    return distinct, strings.cast(pl.Enum(distinct)).to_physical().cast(pl.Int32).to_numpy()


def _split_further(tokens: pl.Series) -> pl.Series:
    """Return each token as a list of parts. No token holds a space, so one can mark the cuts."""
    marked = tokens.str.replace(r"^([\w&'’-]+)(['’][sS])$", "$1 $2")
    unspaced = tokens.str.contains(f"^[{UNSPACED}]{{2}}").arg_true()
    if len(unspaced):
        from icu4py.breakers import WordBreaker

        marked = marked.scatter(
            unspaced, [" ".join(WordBreaker(run, "und")) for run in tokens.gather(unspaced)]
        )
    return marked.str.split(" ")


def word_counts(dialogue: Dialogue) -> Ints:
    """Count runs between spaces that hold a letter or digit, splitting scripts written without spaces."""
    tokens = dialogue.derived(tokens_of)
    if not len(tokens.ids):
        return np.zeros(len(dialogue), np.int32)
    worded = tokens.vocabulary.str.contains(r"[\p{L}\p{N}]").to_numpy()[tokens.ids]
    unspaced = tokens.vocabulary.str.contains(f"^[{UNSPACED}]").to_numpy()[tokens.ids]
    opens = unspaced.copy()
    opens[1:] |= unspaced[:-1] | (tokens.start_char[1:] != tokens.end_char(slice(-1)))
    opens[tokens.offsets[:-1][np.diff(tokens.offsets) > 0]] = True
    words = np.flatnonzero(worded)
    runs = np.cumsum(opens, dtype=np.int32)[words]
    firsts = words[np.diff(runs, prepend=0) > 0]
    return np.diff(np.searchsorted(firsts, tokens.offsets)).astype(np.int32)
