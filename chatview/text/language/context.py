"""Weighs an utterance's own words against what its speaker, conversation and dialogue mostly use."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from chatview.model.arrays import Floats, Ints
from chatview.model.dialogue import Dialogue
from chatview.text.language.evidence import STEP
from chatview.text.language.scripts import ENGLISH, LANGUAGES, LATIN, OTHER, WRITTEN_IN
from chatview.text.tokens import Tokens

_WIDESPREAD = "de nl fr es pt it ru ar zh ja ko hi tr pl id".split()
_BASE = np.array([0.5 if c == "en" else 0.025 if c in _WIDESPREAD else 0.002 for c in LANGUAGES], np.float32)
"""The chance of each language before anything is read."""
_SWITCH = 0.005
"""The chance that an utterance ignores its context."""
_FULL_VOTE_WORDS = 4
_SURE_LEAD = 3.0
_ROUNDS = 2
_BATCH = 100_000
"""Tokens and utterances together."""


@dataclass(frozen=True)
class Evidence:
    tokens: Tokens
    costs: Ints
    """A row for each term and a column for each language."""
    scripts: Ints
    """Of each utterance."""
    words: Ints
    """How many words of each utterance tell something."""

    def scores(self, languages: Ints) -> Iterator[tuple[slice, Floats]]:
        """Yield batches of utterances with their log likelihood in each of these languages."""
        from scipy.sparse import csr_array

        offsets, costs = self.tokens.offsets, self.costs.take(languages, axis=1)
        # Any language may turn up in Latin letters, if only as "ok" or a name.
        barred = np.where(WRITTEN_IN[:, languages], 0, -np.inf).astype(np.float32)
        barred[LATIN] = barred[OTHER:] = 0
        cuts = np.flatnonzero(np.diff((offsets[:-1] + np.arange(len(self.words))) // _BATCH, prepend=-1))
        for first, last in pairwise([*cuts, len(self.words)]):
            ids = self.tokens.term_of[self.tokens.ids[offsets[first] : offsets[last]]]
            used = np.flatnonzero(np.bincount(ids))
            column = np.empty(len(costs), np.int32)
            column[used] = np.arange(len(used))
            uses = csr_array(
                (
                    np.full(len(ids), STEP, np.float32),
                    column[ids],
                    offsets[first : last + 1] - offsets[first],
                ),
                (last - first, len(used)),
            )
            yield slice(first, last), barred[self.scripts[first:last]] - uses @ costs[used].astype(np.float32)


class _Votes:
    """The languages used within groups of utterances."""

    def __init__(self, group: Ints, choice: Ints, weight: Floats, width: int) -> None:
        from scipy.sparse import csr_array

        self._group, self._choice, self._weight = group, choice, weight
        self._totals = csr_array((weight, (group, choice)), (group.max() + 1, width))

    def shares(self, rows: slice, fallback: Floats, fallback_weight: float) -> Floats:
        """Return each language's share of the other utterances in each row's group."""
        votes: Floats = self._totals[self._group[rows]].toarray()
        votes[np.arange(len(votes)), self._choice[rows]] -= self._weight[rows]
        votes += fallback_weight * fallback
        votes /= np.einsum("ij->i", votes)[:, None]
        return votes


def choose_languages(dialogue: Dialogue, evidence: Evidence) -> Ints:
    """Return the likeliest of LANGUAGES for each utterance, even for one without words."""
    alone, languages = _read_alone(evidence)
    if len(languages) == 1:
        return np.full(len(alone), languages[0])
    # Votes are multiples of a quarter, so that sums are exact and an utterance's own comes off cleanly.
    full = (np.minimum(evidence.words, _FULL_VOTE_WORDS) / _FULL_VOTE_WORDS).astype(np.float32)
    weight = full * np.isin(alone, languages)
    choice = np.searchsorted(languages, alone).clip(max=len(languages) - 1)
    speaker = dialogue.speaker.astype(np.int64) + 1
    pair = np.unique(speaker * len(dialogue.conversations) + dialogue.conversation, return_inverse=True)[1]
    groups = (np.zeros_like(speaker), speaker, dialogue.conversation, pair)
    base = _BASE[languages]
    # A word or two is often borrowed, so context counts for more there.
    trust = np.array([1, 2.5, 1.5, 1], np.float32)[np.minimum(evidence.words, 3)]
    for _ in range(_ROUNDS):
        everyone, speakers, conversations, pairs = (_Votes(g, choice, weight, len(base)) for g in groups)
        choice = np.empty_like(choice)
        for rows, scores in evidence.scores(languages):
            habit = speakers.shares(rows, everyone.shares(rows, base, 0.25), 1)
            prior = pairs.shares(rows, (habit + conversations.shares(rows, habit, 2)) / 2, 0.5)
            choice[rows] = (scores + trust[rows, None] * np.log(prior + _SWITCH * base)).argmax(axis=1)
        weight = full
    return languages.take(choice)


def _read_alone(evidence: Evidence) -> tuple[Ints, Ints]:
    """Return each utterance's language by its own words, and the languages that are really present."""
    choice, lead = np.zeros(len(evidence.words), np.intp), np.zeros(len(evidence.words), np.float32)
    for rows, scores in evidence.scores(np.arange(len(LANGUAGES))):
        scores += np.log(_BASE)
        choice[rows] = scores.argmax(axis=1)
        lead[rows] = scores[np.arange(len(scores)), choice[rows]] - scores[:, ENGLISH]
    votes = np.bincount(choice, evidence.words > 0, len(LANGUAGES))
    present = votes > 0.02 * votes.sum()
    present[choice[lead > _SURE_LEAD]] = True
    present[ENGLISH] = True
    return choice, np.flatnonzero(present)
