"""The things that are classified, and the utterances of each."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from chatview.model.arrays import Ints
from chatview.model.dialogue import UNKNOWN, Dialogue
from chatview.model.labels import Unit


@dataclass(frozen=True, eq=False)
class Cases:
    dialogue: Dialogue
    unit: Unit
    keys: pl.DataFrame
    """One row for each case, with the unit's columns as numbers into the dialogue's names."""
    case_of: Ints
    """Each utterance's case, or UNKNOWN."""

    def __len__(self) -> int:
        return self.keys.height


def cases_of(dialogue: Dialogue, unit: Unit) -> Cases:
    """Return every case, in order of first utterance. An utterance with no speaker is no person's."""
    named = dialogue.utterances.select(unit.columns)
    keys = named.drop_nulls().unique(maintain_order=True)
    found = named.join(keys.with_row_index("case"), on=unit.columns, how="left", maintain_order="left")
    return Cases(
        dialogue, unit, keys, found["case"].cast(pl.Int64).fill_null(UNKNOWN).to_numpy().astype(np.int32)
    )
