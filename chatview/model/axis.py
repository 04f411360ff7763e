"""The one time axis of a dialogue, and intervals on it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MS = timedelta(milliseconds=1)


class AxisKind(StrEnum):
    CLOCK = "clock"
    """Positions are milliseconds since 1970: in UTC if the axis has a zone, else as on the wall."""
    ELAPSED = "elapsed"
    """Positions are milliseconds, with the recordings laid end to end."""
    SEQUENCE = "sequence"
    """Positions are row numbers."""


@dataclass(frozen=True)
class Axis:
    kind: AxisKind
    zone: str | None = None
    """The IANA zone that times are shown in; None when no source states a zone."""

    @property
    def shortest_view(self) -> int:
        """The length below which zooming in shows nothing more."""
        return 1 if self.kind is AxisKind.SEQUENCE else 2000

    def to_datetime(self, position: int) -> datetime:
        """Return the wall time that a reader of this axis sees at a clock position."""
        return (_EPOCH + int(position) * _MS).astimezone(ZoneInfo(self.zone or "UTC")).replace(tzinfo=None)

    def from_datetime(self, moment: datetime) -> int:
        """Return the clock position of a moment. One with no zone is wall time on this axis."""
        if moment.tzinfo is None or self.zone is None:
            moment = moment.replace(tzinfo=ZoneInfo(self.zone or "UTC"))
        return (moment - _EPOCH) // _MS


@dataclass(frozen=True, order=True)
class Interval:
    """A stretch of the axis: start included, end excluded."""

    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start

    def moved(self, step: int, bounds: "Interval") -> "Interval":
        """Slide by `step`, stopping at the bounds and keeping the length where it fits."""
        length = min(self.length, bounds.length)
        start = min(max(self.start + step, bounds.start), bounds.end - length)
        return Interval(start, start + length)

    def zoomed(self, factor: float, anchor: int, bounds: "Interval") -> "Interval":
        """Scale the length by `factor` about `anchor`, by one unit at least, inside the bounds."""
        length = round(self.length * factor)
        if length == self.length and factor != 1:
            length += 1 if factor > 1 else -1
        length = max(1, length)
        start = anchor - round((anchor - self.start) * length / max(1, self.length))
        return Interval(start, start + length).moved(0, bounds)

    @staticmethod
    def between(one: int, other: int, bounds: "Interval") -> "Interval":
        """Return the stretch between two positions in either order: inside the bounds, never empty."""
        start = min(max(min(one, other), bounds.start), bounds.end - 1)
        return Interval(start, max(start + 1, min(max(one, other), bounds.end)))
