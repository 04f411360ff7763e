"""Write the sample recording with no words: an invented radio panel, from a script of who holds the floor."""

import random
from pathlib import Path

HOST, GUESTS = "Maren", ("Tobias", "Ines", "Callum")
TARGET = Path(__file__).parents[1] / "sample_data" / "Radio panel.rttm"


class Recording:
    def __init__(self) -> None:
        self.chance = random.Random(7)
        self.now = 1.5
        self.rows: list[tuple[float, float, str]] = []

    def say(self, speaker: str, seconds: float, *, cutting_in: bool = False) -> None:
        """Add a turn as talkspurts with pauses between, and the listeners' murmurs."""
        between = self.chance.uniform
        self.now += -between(1.0, 2.2) if cutting_in else between(0.2, 1.1)
        stop = self.now + seconds * between(0.7, 1.3)
        while True:
            length = between(3, 11) if stop - self.now > 11 else max(3, stop - self.now)
            self.rows.append((self.now, length, speaker))
            if length > 7 and self.chance.random() < 0.4:
                listener = self.chance.choice([name for name in (HOST, HOST, *GUESTS) if name != speaker])
                self.rows.append((self.now + between(2.5, 4), between(0.3, 0.7), listener))
            self.now += length
            if self.now >= stop:
                return
            self.now += between(0.35, 0.9)

    def round(self, seconds: float) -> None:
        for guest in self.chance.sample(GUESTS, len(GUESTS)):
            self.say(HOST, 12)
            self.say(guest, seconds)


def panel() -> Recording:
    show = Recording()
    show.say(HOST, 55)
    for seconds in (14, 50, 40):
        show.round(seconds)
    show.say(HOST, 15)
    for bout in range(13):
        show.say("Ines", 7, cutting_in=bout % 4 == 3)
        show.say("Tobias", 15, cutting_in=True)
    show.say(HOST, 20, cutting_in=True)
    show.now += 7
    show.say(HOST, 8)
    show.say("Ines", 95)
    show.say("Callum", 30)
    for seconds in (35, 15):
        show.round(seconds)
    show.say(HOST, 40)
    return show


if __name__ == "__main__":
    lines = (
        f"SPEAKER panel 1 {start:.2f} {length:.2f} <NA> <NA> {speaker} <NA> <NA>\n"
        for start, length, speaker in sorted(panel().rows)
    )
    TARGET.write_text("".join(lines), encoding="utf-8", newline="\n")
