"""The order that every step works in: one conversation after another, each in time order."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from chatview.model.arrays import Bools, Floats, Ints
from chatview.model.axis import AxisKind
from chatview.model.dialogue import Dialogue

_LONG_SILENCE_MS = 20 * 60_000
_USUAL_PAUSES = 5


@dataclass(frozen=True, eq=False)
class Sequence:
    """Arrays with one entry for each *place* in this order. A place's *gap* lies just before it."""

    rows: Ints
    """The utterance at each place."""
    conversation: Ints
    opens: Bools
    """Whether the place is the first of its conversation."""
    silence: Floats
    """The pause in each gap, where 1 is long: twenty minutes, or more where talk is always slow."""


def sequence_of(dialogue: Dialogue) -> Sequence:
    rows, _ = dialogue.by_conversation
    conversation = dialogue.conversation[rows]
    opens = np.diff(conversation, prepend=-1) != 0
    if dialogue.axis.kind is AxisKind.SEQUENCE:
        return Sequence(rows, conversation, opens, np.zeros(len(rows)))
    pause = pl.col("position").diff()
    long = (pause.median() * _USUAL_PAUSES).clip(lower_bound=_LONG_SILENCE_MS)
    places = pl.DataFrame({"conversation": conversation, "position": dialogue.position[rows]})
    silence = places.select((pause / long).over("conversation").fill_null(0)).to_series()
    return Sequence(rows, conversation, opens, silence.to_numpy())
