"""What a user, or a model of theirs, says about conversations and people."""

from dataclasses import dataclass
from enum import StrEnum


class Unit(StrEnum):
    """What is labelled."""

    CONVERSATION = "conversation"
    SPEAKER = "speaker"
    PARTICIPANT = "speaker in conversation"

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns of a table that name one case."""
        return ("conversation", "speaker") if self is Unit.PARTICIPANT else (self.value,)


@dataclass(frozen=True)
class Label:
    """Names are as read, before any correction. A speaker's `conversation` only tells namesakes apart."""

    conversation: str
    speaker: str
    value: str
    probability: float | None = None
    """Only a prediction has one."""


@dataclass(frozen=True)
class LabelColumn:
    name: str
    unit: Unit
    labels: tuple[Label, ...] = ()
    predicted: bool = False
    note: str = ""
    """For predictions, how often the model was right."""
