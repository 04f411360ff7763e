"""Learning and predicting for an analysis, which may be in disguise while the labels use real names."""

from dataclasses import replace

import polars as pl

from chatview.learn.features.measures import FeatureOptions
from chatview.learn.labelling import Labelled, match_labels
from chatview.learn.recipe import Recipe
from chatview.learn.result import Result
from chatview.learn.trained import Model, Predictions
from chatview.learn.training import learn
from chatview.learn.validation import quietly
from chatview.model.analyser import Progress
from chatview.model.arrays import Ints
from chatview.query.analysis import Analysis
from chatview.query.pseudonyms.disguise import Disguise, Disguised


def _unmasked(analysis: Analysis) -> tuple[Analysis, Disguise | None]:
    if isinstance(analysis, Disguised) and analysis.original:
        return analysis.original, analysis.disguise
    return analysis, None


def _hidden_classes(
    classes: tuple[str, ...], real: Analysis, shown: Analysis, disguise: Disguise
) -> tuple[str, ...]:
    """A label can be somebody's name. Labels that get one stand-in stay distinct."""
    people = dict(zip(map(str.casefold, real.dialogue.speakers), shown.dialogue.speakers, strict=True))
    hidden = [people.get(name.casefold(), "") * (len(name) > 1) or disguise.text(name) for name in classes]
    return tuple(name + f" ({n + 1})" * (hidden.count(name) > 1) for n, name in enumerate(hidden))


def labelled_in(
    analysis: Analysis, labels: pl.DataFrame, target: str, group: str | None = None, rows: Ints | None = None
) -> Labelled:
    """Match labels by real names. In disguise, nothing in the answer holds one, not even the cases' text."""
    real, disguise = _unmasked(analysis)
    found = match_labels(real.dialogue, labels, target, group, rows=rows, discreet=bool(disguise))
    if not disguise:
        return found
    return replace(
        found,
        cases=replace(found.cases, dialogue=analysis.dialogue),
        target=disguise.text(found.target),
        group_column=disguise.text(found.group_column),
        classes=_hidden_classes(found.classes, real, analysis, disguise),
    )


def train(
    analysis: Analysis,
    labels: pl.DataFrame,
    target: str,
    recipe: Recipe,
    *,
    group: str | None = None,
    rows: Ints | None = None,
    progress: Progress = quietly,
    leave_out: bool = True,
) -> Result:
    """Learn a column of labels from the utterances in `rows`, or from all. `progress` may raise to cancel."""
    if (disguise := _unmasked(analysis)[1]) and recipe.options.categories:
        # A model keeps the user's categories, and one may well list people.
        categories = {
            disguise.text(name): tuple(word for word in words if disguise.text(word.title()) == word.title())
            for name, words in recipe.options.categories.items()
        }
        recipe = replace(recipe, options=FeatureOptions(categories))
    return learn(labelled_in(analysis, labels, target, group, rows), recipe, progress, leave_out=leave_out)


def predict(
    analysis: Analysis, model: Model, rows: Ints | None = None, progress: Progress = quietly
) -> Predictions:
    """Label every case. A disguise changes the names in the answer, and never which label a case gets."""
    real, disguise = _unmasked(analysis)
    found = model.predict(real.dialogue, rows, progress)
    if not disguise:
        return found
    card = found.card
    classes = _hidden_classes(card.classes, real, analysis, disguise)
    card = replace(
        card, classes=classes, target=disguise.text(card.target), verdict=disguise.text(card.verdict)
    )
    return replace(found, card=card, cases=replace(found.cases, dialogue=analysis.dialogue))
