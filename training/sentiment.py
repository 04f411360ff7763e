"""Rebuild resources/sentiment/model.npz.

    python training/sentiment.py FOLDER

FOLDER holds:
- `sentiment/<set>-train.jsonl.gz` for each labelled set in the model's card, with lines such as
  `{"text": "Thanks!", "label": "positive"}`;
- `ami/speakers.csv` (`meeting`, `split`) and `ami/<meeting>.csv` (`text`);
- `irc/train/*.log`.
"""

import argparse
import random
import re
from itertools import permutations, product
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from chatview.analysers.sentiment.english import ADDED_PATH, default_lexicon
from chatview.analysers.sentiment.features import Reading
from chatview.analysers.sentiment.model import MODEL_PATH
from chatview.model.arrays import Floats, Ints
from chatview.text.lexicon_files import read_sentiment_lexicon
from chatview.text.ngrams import Feature, KeyIndex, NgramModel
from chatview.text.tokens import tokenise

SETS = ("goemotions", "xed", "senti4sd", "vader-tweets", "dynasent")
LABELS = ("negative", "neutral", "positive")
PLAIN_ROWS = 4000
PLAIN_WEIGHT = 0.4
TECHNICAL = (
    "error errors kill killed killing fail fails failed failure problem problems help support supported "
    "missing crash crashes warning disable disabled dead fatal block blocked attack bug stop stopped "
    "security secure safe clean fresh accept resolve resolved super true win empty ignore force dump"
).split()
"""Rated words that are plain fact in a support channel."""
GOOD = "good great nice happy helpful fun fair useful pleased impressive lovely perfect".split()
BAD = "bad terrible awful horrible wrong stupid ugly boring useless annoying poor rude".split()
THINGS = ("it", "that", "the plan", "the room", "this one", "the rest")
FOLDS = 4
NETWORKS = 8


def labelled_rows(folder: Path) -> pl.DataFrame:
    """Weigh a set by the square root of its size, and its three classes equally."""
    sets = [
        pl.read_ndjson(folder / "sentiment" / f"{name}-train.jsonl.gz").with_columns(
            weight=pl.len().sqrt() / pl.len().over("label")
        )
        for name in SETS
    ]
    return pl.concat(sets).select("text", "label", pl.col("weight") / pl.col("weight").mean())


def plain_rows(folder: Path) -> pl.DataFrame:
    """Take meeting and support talk for neutral where it has no rated word, or only a mild one in a question.

    The labelled sets hold little of either.
    """
    meetings = pl.read_csv(folder / "ami" / "speakers.csv").filter(split="train")["meeting"].unique().sort()
    spoken = pl.concat(pl.read_csv(folder / "ami" / f"{name}.csv")["text"] for name in meetings)
    logs = "".join(log.read_text("utf-8", "replace") for log in sorted(folder.glob("irc/train/*.log")))
    typed = pl.Series("text", re.findall(r"(?m)^\[\d+:\d+\] <[^>]+> (?:\S+[:,] )?(.+)", logs))
    samples = []
    for texts, facts in ((spoken.drop_nulls(), []), (typed, TECHNICAL)):
        tokens = tokenise(texts)
        matches, ratings = default_lexicon().find(tokens)
        rated = tokens.utterance[matches.first]
        factual = tokens.terms_among(facts)[tokens.term_ids[matches.first]]
        asked = texts.str.contains(r"^[^.!]*\?$").to_numpy()[rated] & (np.abs(ratings) < 2)
        plain = np.setdiff1d(np.arange(len(texts)), rated[~factual & ~asked])
        samples.append(texts.gather(np.random.default_rng(0).choice(plain, PLAIN_ROWS, replace=False)))
    return pl.concat(samples).to_frame().with_columns(label=pl.lit("neutral"), weight=PLAIN_WEIGHT)


def made_rows(plain: pl.Series) -> pl.DataFrame:
    """Fill model-written patterns for what the labelled sets seldom show: emoji, contrast, bare phrases."""
    dice, rows = random.Random(0), []
    for entry, rating in read_sentiment_lexicon(ADDED_PATH).weights.items():
        label, shown = LABELS[1 + int(np.sign(rating))], entry.rstrip("*")
        rows += [(shown, label)] * (6 if shown.isascii() else 2)
        if not shown.isascii():
            rows += [(f"{dice.choice(plain)} {shown}", label), (shown * 2, label)]
    for good, bad in product(GOOD, BAD):
        one, other = dice.sample(THINGS, 2)
        stop, mild = dice.choice(("", ".")), dice.choice(("is not", "wasn't", "isn't that"))
        rows += [
            (f"{one} was {good} but {other} was {bad}{stop}", "negative"),
            (f"{one} is {bad}, but {other} is {good}{stop}", "positive"),
            dice.choice(
                [(f"{one} {mild} {bad}{stop}", "positive"), (f"{one} {mild} {good}{stop}", "negative")]
            ),
        ]
    for denial, thing in product(("don't hate", "didn't hate", "do not hate", "don't dislike"), THINGS):
        rows += [(f"{who} {denial} {thing}", "neutral") for who in ("I", "we")] * 3
    steps = (
        "kill the process",
        "kill the job",
        "read the error log",
        "paste the error message",
        "dump the table",
    )
    rows += [
        (f"{one} {then} {other}", "neutral")
        for one, other in permutations(steps, 2)
        for then in ("and", "then")
    ]
    asked = (
        "Sorry?",
        "Sorry, what?",
        "sorry, which one?",
        "Any problems?",
        "Any complaints?",
        "Any worries?",
    )
    rows += [(text, "neutral") for text in asked] * 8
    return pl.DataFrame(rows, ["text", "label"], orient="row").with_columns(weight=1.0)


def fit_words(matrix: Any, labels: Ints, weights: Floats) -> Floats:
    """Fit each class against the rest, restraining least the features that are lopsided to begin with."""
    present, columns = (matrix > 0).astype(np.float32).T, []
    for label in range(len(LABELS)):
        inside, outside = present @ (weights * (labels == label)), present @ (weights * (labels != label))
        usual = inside.sum() / outside.sum()
        scale = (0.3 + np.abs(np.log((inside / usual + 2) / (outside + 2)))) ** 0.8
        learner = LogisticRegression(C=0.4, solver="liblinear", dual=True, tol=0.3, random_state=0)
        columns.append(learner.fit(matrix.multiply(scale).tocsr(), labels == label, weights).coef_[0] * scale)
    return np.column_stack(columns).astype(np.float32)


def fit_network(summary: Floats, labels: Ints, weights: Floats) -> dict[str, Floats]:
    """Average several small networks, laid side by side as one that takes the summary unscaled."""
    centre, spread = summary.mean(axis=0), summary.std(axis=0)
    networks = [
        MLPClassifier(
            (24,),
            alpha=0.02,
            batch_size=512,
            learning_rate_init=0.002,
            tol=1e-3,
            n_iter_no_change=5,
            random_state=seed,
        ).fit((summary - centre) / spread, labels, weights)
        for seed in range(NETWORKS)
    ]
    hidden = np.hstack([network.coefs_[0] for network in networks]) / spread[:, None]
    return {
        "hidden": hidden,
        "hidden_bias": np.hstack([network.intercepts_[0] for network in networks]) - centre @ hidden,
        "output": np.vstack([network.coefs_[1] for network in networks]) / NETWORKS,
        "output_bias": np.mean([network.intercepts_[1] for network in networks], axis=0),
    }


def train(rows: pl.DataFrame) -> NgramModel:
    labels, weights = rows["label"].cast(pl.Enum(LABELS)).to_physical().to_numpy(), rows["weight"].to_numpy()
    tokens = tokenise(rows["text"])
    reading = Reading(tokens, *default_lexicon().find(tokens), np.zeros(len(tokens.ids), bool))
    runs = reading.runs(slice(0, rows.height))
    features = list(reading.features(runs))
    index = KeyIndex.of_common(features, at_least=2)
    matrix = index.matrix(features, rows.height)

    # The network must learn how far to trust the words on rows that they were not fitted to.
    folds, pulls = np.arange(rows.height) % FOLDS, np.zeros((len(runs.places), len(LABELS)), np.float32)
    for fold in range(FOLDS):
        seen, held = folds != fold, (folds == fold)[runs.row]
        model = NgramModel(index, fit_words(matrix[seen], labels[seen], weights[seen]), {})
        pulls[held] = sum(model.weigh(Feature(f.keys[held], f.rows[held], f.values[held])) for f in features)
    network = fit_network(reading.summary(runs, pulls), labels, weights)
    return NgramModel(index, fit_words(matrix, labels, weights), network)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=MODEL_PATH)
    arguments = parser.parse_args()
    plain = plain_rows(arguments.folder)
    train(pl.concat([labelled_rows(arguments.folder), plain, made_rows(plain["text"])])).save(
        arguments.output
    )


if __name__ == "__main__":
    main()
