"""What the lists of speakers share: who is listed, their talk time, and a description of it."""

import numpy as np

from chatview.gui.correcting.rows import CorrectableRows
from chatview.model.arrays import Ints
from chatview.model.selection import Selection
from chatview.query.phrases import counted, percent
from chatview.query.talk.bars import interruptions, spoken_ms
from chatview.query.talk.recordings import length_words


class PeopleRows(CorrectableRows):
    """All but `listed` needs `shows_talk`."""

    kind = "speakers"

    def listed(self) -> Ints:
        return np.flatnonzero(self.workspace.analysis.scope(Selection()).counts("speakers", None))

    @property
    def ends(self) -> Ints:
        return np.array([self.workspace.interval.start, self.workspace.interval.end])

    def talk_times(self) -> Ints:
        """Return how long each speaker is heard within the interval, in milliseconds."""
        analysis = self.workspace.analysis
        return spoken_ms(analysis, self.picks, np.arange(len(analysis.names("speakers"))), self.ends)[:, 0]

    def is_named(self, speaker: int) -> bool:
        """Unnamed speech may be several people's, so only its amount is known."""
        return speaker < len(self.workspace.dialogue.speakers)

    def is_timed(self, speaker: int) -> bool:
        whole = self.workspace.analysis.scope(Selection()).total("speakers", np.array([speaker]), None)
        return bool(whole.sum("_timed")[0])

    def talk_lines(self, speaker: int) -> list[str]:
        if not self.is_timed(speaker):
            return ["Talk time unknown: no end times"]
        group, times = np.array([speaker]), self.talk_times()
        lines = [
            f"Talks for {length_words(times[speaker])}, {percent(times[speaker], times.sum())} of all talk"
        ]
        if not self.is_named(speaker):
            return lines
        totals = self.totals(group)
        turns, backs = (int(totals.sum(column)[0]) for column in ("_turns", "_backchannels"))
        given, received = (
            n[0, 0] for n in interruptions(self.workspace.analysis, self.picks, group, self.ends)
        )
        each = f", with {length_words(totals.sum('_talk_ms')[0] / turns)} of talk to a turn" if turns else ""
        return [
            *lines,
            counted(turns, "turn") + each,
            f"Interruptions: {given:,} given, {received:,} received",
            counted(backs, "back-channel"),
        ]
