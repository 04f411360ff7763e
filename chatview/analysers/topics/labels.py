"""Names each topic by its distinctive words, and finds utterances that stand for it."""

import numpy as np
import polars as pl

from chatview.analysers.topics.content import Content
from chatview.analysers.topics.vectors import summed
from chatview.model.arrays import Ints, offsets_of
from chatview.model.dialogue import Dialogue
from chatview.text.tokens import tokens_of

LABEL_WORDS = 10
_TYPICAL = 3
_CANDIDATES = 50
_READABLE_TOKENS = (8, 35)
_PRIOR_WORDS = 200
_SCHEMA = pl.Schema({"topic": pl.Int32(), "words": pl.List(pl.String), "typical": pl.List(pl.Int32)})


class Labeller:
    def __init__(self, content: Content, dialogue: Dialogue, rows: Ints) -> None:
        self._content = content
        self._text = dialogue.text
        self._rows = rows
        self._uses = np.bincount(content.counts.indices, minlength=content.counts.shape[1])
        length = np.diff(dialogue.derived(tokens_of).offsets)[rows]
        shortest, longest = _READABLE_TOKENS
        cluttered = dialogue.text.str.contains(r"\n|://").to_numpy()[rows]
        fitting = np.minimum(length / shortest, 1) * longest / np.maximum(length, longest)
        self._readable = fitting / (1 + cluttered)

    def describe(self, topic: Ints, topics: int) -> pl.DataFrame:
        """Return `topic`, `words` and `typical` for each topic, given the topic of each place."""
        order = np.argsort(topic.astype(np.int16), kind="stable")
        offsets = offsets_of(np.bincount(topic, minlength=topics))
        forms = summed(self._content.forms, topic, topics)
        described = []
        for number in range(topics):
            places = order[offsets[number] : offsets[number + 1]]
            counts = self._content.counts[places]
            stems = self._distinctive(np.bincount(counts.indices, minlength=len(self._uses)))
            weights = np.zeros(len(self._uses), np.float32)
            weights[stems] = 1 / np.sqrt(np.arange(len(stems)) + 1)
            fit = (counts @ weights + 0.01) * self._readable[places]
            used = slice(forms.indptr[number], forms.indptr[number + 1])
            words = self._spelt(stems, forms.indices[used], forms.data[used])
            described.append((number, words, self._unrepeated(places[np.argsort(-fit, kind="stable")])))
        return pl.DataFrame(described, _SCHEMA, orient="row")

    def _distinctive(self, uses: Ints) -> Ints:
        """Return the stems that are both frequent here and rarer elsewhere, best first, favouring nouns."""
        stems = np.flatnonzero(uses)
        here = uses[stems]
        rate_elsewhere = (self._uses[stems] - here + 1) / (self._uses.sum() - here.sum() + _PRIOR_WORDS)
        lift = here / here.sum() / rate_elsewhere
        noun = 1 + np.minimum(2 * self._content.noun_share[stems], 0.7)
        score = (here - 0.5) ** 0.6 * np.log1p(lift) * noun
        return stems[np.argsort(-score, kind="stable")[: 2 * LABEL_WORDS]]

    def _spelt(self, stems: Ints, forms: Ints, uses: Ints) -> list[str]:
        """Write each stem in the form that the topic uses most, leaving out near repeats."""
        stem_of = self._content.stem_of[forms]
        words: list[str] = []
        for stem in stems:
            own = stem_of == stem
            word = self._content.spelling[int(forms[own][uses[own].argmax()])]
            if not any(_nearly_same(word, earlier) for earlier in words):
                words.append(word)
        return words[:LABEL_WORDS]

    def _unrepeated(self, places: Ints) -> list[int]:
        found: dict[str, int] = {}
        for row in self._rows[places[:_CANDIDATES]].tolist():
            if text := self._text[row].strip().casefold():
                found.setdefault(text, row)
        return list(found.values())[:_TYPICAL]


def _nearly_same(one: str, other: str) -> bool:
    """Catch what stemming misses: `e-mail` and `email`, or a plural in the text's second language."""
    short, long = sorted((word.casefold().replace("-", "") for word in (one, other)), key=len)
    return long.startswith(short) and long[len(short) :] in ("", "s", "es", "en", "er", "ers")
