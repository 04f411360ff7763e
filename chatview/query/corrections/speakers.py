"""Renames, merges and hides speakers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from chatview.model.dialogue import Dialogue
from chatview.model.edits import Action, Correction


@dataclass(frozen=True, eq=False)
class People:
    dialogue: Dialogue
    new_numbers: pl.Series
    """The number that each speaker of the source now has."""
    hidden: frozenset[int]

    def renumbered(self, speakers: pl.Series) -> pl.Series:
        return self.new_numbers.gather(speakers).alias(speakers.name)


def corrected_people(dialogue: Dialogue, corrections: Sequence[Correction]) -> People:
    labels, hidden = list(dialogue.speakers), set()
    for correction in corrections:
        if correction.action is Action.RENAME_SPEAKER:
            labels = [correction.value if label == correction.subject else label for label in labels]
        elif correction.action is Action.HIDE_SPEAKER:
            hidden.add(correction.subject)
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    people = People(
        dialogue,
        pl.Series([numbers[label] for label in labels], dtype=pl.Int32),
        frozenset(numbers[label] for label in hidden if label in numbers),
    )
    if tuple(labels) == dialogue.speakers:
        return people
    table = dialogue.utterances.with_columns(people.renumbered(dialogue.utterances["speaker"]))
    if "recipients" in table:
        renumber = pl.element().replace_strict(dict(enumerate(people.new_numbers)), return_dtype=pl.Int32)
        table = table.with_columns(pl.col("recipients").list.eval(renumber).list.unique(maintain_order=True))
    written = dict(zip(dialogue.speakers, dialogue.written_names, strict=True))
    names = tuple(written.get(label, label) for label in numbers)
    return replace(
        people,
        dialogue=replace(dialogue, utterances=table, speakers=tuple(numbers), written_names=names, memo={}),
    )
