"""The sentence and paragraph of every token, in any language."""

import numpy as np
import polars as pl

from chatview.model.arrays import Bools, Ints, offsets_of
from chatview.text.tokens import Kind, Tokens

_STOP = r"^(?:[.!?؟۔।。！？…]|\.{2,})$"
_CLOSER = r"""^[\p{Pe}\p{Pf}"']$"""
_ABBREVIATION = r"^(?:\p{Lu}|[دأاصم]|[egi]|(?i:mrs?|ms|dr|prof|st|vs))$"


def sentences_and_paragraphs(tokens: Tokens, texts: pl.Series) -> tuple[Ints, Ints]:
    """Number both from 0 in each utterance, given the texts that were tokenised.

    A blank line ends a paragraph. A sentence ends at a stop with the quotes and emoji that trail it, or at a
    line's end, unless a small letter follows, as it does in wrapped mail.
    """

    def shaped(pattern: str) -> Bools:
        found: Bools = tokens.vocabulary.str.contains(pattern).to_numpy()[tokens.ids]
        return found

    places, first = np.arange(len(tokens.ids)), tokens.offsets[tokens.utterance]
    breaks = np.diff(_line_numbers(tokens, texts), prepend=0)
    touches = tokens.start_char == np.roll(tokens.end_char(places), 1)
    small, stop = shaped(r"^\p{Ll}"), shaped(_STOP)
    trails = stop | (shaped(_CLOSER) & touches) | (tokens.term_kinds == Kind.EMOJI)[tokens.term_ids]
    inside = (np.roll(shaped(_ABBREVIATION), 1) & touches) | np.roll(small & touches, -1)
    stop &= ~(inside & shaped(r"^\.$"))
    last_stop = np.maximum.accumulate(np.where(stop, places, -1))
    last_word = np.maximum.accumulate(np.where(trails, -1, places))
    after_stop = np.roll((last_stop > last_word) & (last_word >= first), 1) & ~trails
    paragraphs = np.cumsum(breaks > 1)
    sentences = np.cumsum(after_stop | (breaks > 1) | ((breaks > 0) & ~small))
    return sentences - sentences[first], paragraphs - paragraphs[first]


def _line_numbers(tokens: Tokens, texts: pl.Series) -> Ints:
    """Number lines through all the texts, as if each ended in a line break."""
    lines = texts.str.split("\n").explode().drop_nulls().str.len_chars().cast(pl.Int64).to_numpy()
    starts = offsets_of(texts.str.len_chars().cast(pl.Int64).to_numpy() + 1)
    return np.searchsorted(np.cumsum(lines + 1), starts[tokens.utterance] + tokens.start_char, "right")
