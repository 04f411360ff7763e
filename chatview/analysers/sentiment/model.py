"""The trained model: weights on words, then a small network that judges their sum."""

from dataclasses import dataclass

import numpy as np

from chatview.analysers.sentiment.english import negators
from chatview.analysers.sentiment.features import Reading
from chatview.data_files import data_path
from chatview.model.analyser import Progress
from chatview.model.arrays import Bools, Floats, Ints
from chatview.text.ngrams import NgramModel, Runs
from chatview.text.stop_words import stop_words_among
from chatview.text.tokens import Kind

MODEL_PATH = data_path("resources", "sentiment", "model.npz")
_NEUTRAL_BONUS = 0.1
"""Added to the log odds of neutral, since training weighs the three classes equally."""
_TELLING_LEAN = 0.6
"""How hard a word must pull to be given as a reason, whatever the length of its utterance."""
_SHARE_OF_STRONGEST = 0.5
_MOST_MARKS = 3


@dataclass(frozen=True, eq=False)
class Reasons:
    """Runs of tokens, in order and never overlapping, and which way each one points."""

    first: Ints
    last: Ints
    sign: Ints


def judge(model: NgramModel, reading: Reading, progress: Progress) -> tuple[Floats, Reasons]:
    """Return each utterance's score and the words behind it. Where no word tells, the score is zero."""
    tokens = reading.tokens
    content = (tokens.term_kinds == Kind.WORD) & ~stop_words_among(tokens.terms, "en") & ~negators(tokens)
    content &= ~tokens.terms.str.contains("'", literal=True).to_numpy()
    content |= np.isin(tokens.term_kinds, (Kind.EMOJI, Kind.HANDLE))
    scores, marks = [], []
    for rows, _ in tokens.batches():
        runs = reading.runs(rows)
        parts = [model.weigh(feature) for feature in reading.features(runs)]
        pulls = sum(parts[1:], parts[0])
        score = _score(model.extras, reading.summary(runs, pulls))
        sign = np.sign(score).astype(np.int8)[runs.row]
        whole, pair = ((p[:, 2] - p[:, 0]) * sign / reading.share(runs) for p in (pulls, parts[-1]))
        chosen, reach = _telling(reading, runs, content[tokens.term_ids[runs.places]], whole, pair)
        scores.append(np.where(np.bincount(runs.row[chosen], minlength=len(score)) > 0, score, 0.0))
        marks.append((runs.places[chosen] - reach, runs.places[chosen], sign[chosen]))
        progress(rows.stop / max(1, len(tokens.offsets) - 1))
    return np.concatenate(scores), _joined(*map(np.concatenate, zip(*marks, strict=True)))


def _score(network: dict[str, Floats], summary: Floats) -> Floats:
    """Return the chance of positive less that of negative, or zero where neutral is likeliest."""
    hidden = (summary @ network["hidden"] + network["hidden_bias"]).clip(min=0)
    logits = hidden @ network["output"] + network["output_bias"] + (0, _NEUTRAL_BONUS, 0)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.where(odds[:, 1] < 1, (odds[:, 2] - odds[:, 0]) / odds.sum(axis=1), 0.0)


def _telling(reading: Reading, runs: Runs, content: Bools, lean: Floats, pair: Floats) -> tuple[Ints, Ints]:
    """Return the tokens that pull hardest their utterance's way, and how far back each one's mark reaches."""
    adjacent = (runs.before > 0) & (np.diff(runs.places, prepend=0) == 1)
    worded = reading.tokens.term_kinds[reading.tokens.term_ids[runs.places]] == Kind.WORD
    paired = (pair > lean / 2) & adjacent & worded & runs.shifted(worded, -1)
    rated = reading.rating[runs.places] != 0
    lean = lean * (content | rated | paired & runs.shifted(content, -1))
    strongest = runs.reduced(np.maximum, lean)[runs.row]
    chosen = np.flatnonzero(lean >= np.maximum(_TELLING_LEAN, strongest * _SHARE_OF_STRONGEST))
    chosen = chosen[np.lexsort((-lean[chosen], runs.row[chosen]))]
    rank = np.arange(len(chosen)) - np.searchsorted(runs.row[chosen], runs.row[chosen])
    chosen = np.sort(chosen[rank < _MOST_MARKS])
    places = runs.places[chosen]
    return chosen, np.maximum(reading.phrase_length[places] - 1 + reading.negation[places], paired[chosen])


def _joined(first: Ints, last: Ints, sign: Ints) -> Reasons:
    """Make one mark of those that overlap, as two words after one `not` do."""
    first = np.minimum.accumulate(first[::-1])[::-1]
    opens = first > np.append(-1, last[:-1])
    return Reasons(first[opens], last[np.roll(opens, -1)], sign[opens])
