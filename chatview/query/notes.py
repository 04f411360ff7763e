"""Notes, placed on the rows of one dialogue."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from chatview.model.arrays import Ints, ranges
from chatview.model.dialogue import Dialogue
from chatview.model.edits import Note
from chatview.model.keys import rows_of


class PlacedNote(NamedTuple):
    first: int
    last: int
    tag: str
    text: str
    colour: int
    number: int
    """Its place in `Edits.notes`."""


def placed(dialogue: Dialogue, notes: Sequence[Note]) -> tuple[PlacedNote, ...]:
    """Return, in time order, the notes whose utterances the dialogue holds. One end is enough."""
    found = []
    for number, note in enumerate(notes):
        if rows := [row for row in rows_of(dialogue, (note.first, note.last)) if row is not None]:
            found.append(PlacedNote(min(rows), max(rows), note.tag, note.text, note.colour, number))
    return tuple(sorted(found))


def tag_names(notes: Sequence[PlacedNote]) -> list[str]:
    return list(dict.fromkeys(note.tag for note in sorted(notes, key=lambda note: note.number)))


def _covered(notes: Sequence[PlacedNote]) -> pl.DataFrame:
    """Return a row for each `note` and each `row` that it covers."""
    firsts = np.array([note.first for note in notes], np.int64)
    lengths = np.array([note.last + 1 for note in notes], np.int64) - firsts
    return pl.DataFrame({"row": ranges(firsts, lengths), "note": np.repeat(np.arange(len(notes)), lengths)})


def tagged(notes: Sequence[PlacedNote]) -> tuple[Ints, Ints]:
    """Return `(rows, tags)`: each utterance once for each of its tags, in row order."""
    names, covered = tag_names(notes), _covered(notes)
    tags = pl.Series([names.index(note.tag) for note in notes], dtype=pl.Int32).gather(covered["note"])
    pairs = covered.select(pl.col("row").cast(pl.Int32), tag=tags).unique().sort("row", "tag")
    return pairs["row"].to_numpy(), pairs["tag"].to_numpy()


def note_columns(notes: Sequence[PlacedNote], row_count: int) -> dict[str, pl.Series]:
    """Return each utterance's `tags` and `notes` as lists, null where it has none."""
    if not notes:
        return {}
    covered = _covered(notes)
    words = pl.DataFrame({"tags": [note.tag for note in notes], "notes": [note.text for note in notes]})
    lists = (
        words[covered["note"]]
        .with_columns(covered["row"])
        .group_by("row")
        .agg(pl.col("tags").unique(maintain_order=True), pl.col("notes").filter(pl.col("notes") != ""))
    )
    every = pl.DataFrame({"row": np.arange(row_count)})
    return every.join(lists, on="row", how="left", maintain_order="left").drop("row").to_dict()


def touching(notes: Sequence[PlacedNote], rows: Ints) -> list[PlacedNote]:
    """Return the notes that cover any of these rows, which are ascending."""
    return [note for note in notes if np.diff(np.searchsorted(rows, [note.first, note.last + 1]))[0]]
