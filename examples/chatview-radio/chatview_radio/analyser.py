"""Three columns, one of each kind that the window draws: a number, a yes or no, and a category."""

from dataclasses import dataclass

import polars as pl

from chatview.extend import Dialogue, Progress, UtteranceLayer, setting


@dataclass(frozen=True)
class Calls:
    """Count urgent words, find requests to repeat, and note how each call ends."""

    name = "calls"
    version = 1  # Raise it when results change, so that cached ones are dropped.

    urgent: str = setting("urgent, priority, casualty, injured", "Words that are urgent, with commas between")

    def analyse(self, dialogue: Dialogue, progress: Progress) -> UtteranceLayer:
        urgent = self.urgent.lower().replace(",", " ").split()
        text = pl.col("text").str.to_lowercase()
        columns = dialogue.utterances.select(
            urgent_words=text.str.extract_all(r"\w+").list.eval(pl.element().is_in(urgent)).list.sum(),
            say_again=text.str.contains(r"\bsay again\b"),
            ending=text.str.extract(r"\b(over|out)\W*$").fill_null("neither"),
        )
        progress(1.0)
        return UtteranceLayer(columns, note="Found by English keywords")
