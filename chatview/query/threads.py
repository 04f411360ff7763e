"""What reply links say about each utterance: its thread, and whether it answers a question."""

import numpy as np
import polars as pl

from chatview.model.arrays import Ints
from chatview.model.dialogue import UNKNOWN, Dialogue
from chatview.model.layers import LinkLayer


def reply_columns(dialogue: Dialogue, links: LinkLayer, question: pl.Series | None) -> dict[str, pl.Series]:
    """An *answer* is a statement whose parent is another person's question; any other is *unsolicited*."""
    parent = links.parents["parent"]
    columns = {}
    if question is not None:
        speaker = dialogue.utterances["speaker"]
        asked = (question.gather(parent) & (speaker.gather(parent) != speaker).fill_null(True)).fill_null(
            False
        )
        columns = {"answer": asked & ~question, "_unsolicited": ~asked & ~question}
    return columns | {
        "parent": parent,
        "parent_inferred": links.parents["inferred"],
        "thread": pl.Series(thread_roots(parent.fill_null(UNKNOWN).to_numpy())),
    }


def thread_roots(parent: Ints) -> Ints:
    """Return the utterance that opens each one's thread. If stated links run in a ring, its first does."""
    lowest = np.arange(len(parent), dtype=np.int32)
    above = np.where(parent == UNKNOWN, lowest, parent)
    for _ in range(len(parent).bit_length() + 1):
        lowest, further = np.minimum(lowest, lowest[above]), above[above]
        if (parent[further] == UNKNOWN).all():
            return further
        above = further
    return lowest[above]
