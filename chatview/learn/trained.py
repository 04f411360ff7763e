"""A trained model, and labelling with it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from chatview.errors import ReadError
from chatview.learn.cases import Cases, cases_of
from chatview.learn.encoders import Encoder
from chatview.learn.fitting import Classifier, side_by_side
from chatview.learn.labelling import name_table
from chatview.learn.recipe import Recipe
from chatview.learn.validation import Features, conversations_of, decide, quietly
from chatview.learn.windows import only_cases, only_rows, words_in
from chatview.model.analyser import Progress
from chatview.model.arrays import Floats, Ints
from chatview.model.dialogue import Dialogue
from chatview.model.labels import Unit
from chatview.query.phrases import counted

_BATCH_WORDS = 1_000_000


@dataclass(frozen=True)
class Card:
    """What a model is, in plain values."""

    target: str
    unit: Unit
    classes: tuple[str, ...]
    recipe: Recipe
    verdict: str
    """How often it was right, to be shown wherever its predictions are."""
    cuts: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    card: Card
    encoders: dict[str, Encoder]
    classifier: Classifier

    def __repr__(self) -> str:
        return f"<Model of {self.card.target!r} for each {self.card.unit.value}>"

    def predict(
        self, dialogue: Dialogue, rows: Ints | None = None, progress: Progress = quietly
    ) -> "Predictions":
        """Label every case, however short, from the utterances in `rows` if those are given."""
        cases = only_rows(cases_of(dialogue, self.card.unit), rows)
        if not len(cases):
            if rows is None or len(rows):
                raise ReadError(
                    f"The model labels each {self.card.unit.value}, and the input names none.",
                    "`chatview read` shows what was read.",
                )
            return Predictions(self.card, cases, np.empty((0, len(self.card.classes))), np.empty(0, int))
        found, batches = np.empty((len(cases), len(self.card.classes))), _batches(cases)
        for number, batch in enumerate(batches):
            progress(number / len(batches))
            columns = Features.of(only_cases(cases, batch), self.card.recipe).columns(self.encoders)
            found[batch] = self.classifier.probabilities(side_by_side([*columns.values()]), found.shape[1])
        return Predictions(self.card, cases, found, decide(found))


def _batches(cases: Cases) -> list[Ints]:
    """Split cases, so that features fit in memory. A conversation's participants stay together."""
    conversations = conversations_of(cases)
    owner = np.arange(len(cases)) if conversations is None else conversations
    batch = (np.bincount(owner, words_in(cases)).cumsum() // _BATCH_WORDS)[owner]
    return [np.flatnonzero(batch == each) for each in np.unique(batch)]


@dataclass(frozen=True, eq=False)
class Predictions:
    card: Card
    cases: Cases
    probabilities: Floats
    """By case and class."""
    predicted: Ints

    def table(self) -> pl.DataFrame:
        """Return the unit's columns, `label` and `probability`."""
        return name_table(self.cases).with_columns(
            label=pl.Series(self.card.classes).gather(self.predicted),
            probability=self.probabilities[np.arange(len(self.predicted)), self.predicted].round(4),
        )

    @property
    def notices(self) -> list[str]:
        recipe = self.card.recipe
        short = int((words_in(self.cases) < max(1, recipe.min_words)).sum()) if recipe.reads_text else 0
        warning = f"The labels of {counted(short, 'case')} rest on fewer words than the model was scored on."
        return [f"These labels are predictions. {self.card.verdict}", *[warning] * bool(short)]
