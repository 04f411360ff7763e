"""Runs one analyser and checks what it returns."""

from chatview.errors import AnalysisError
from chatview.model.analyser import Analyser, Progress
from chatview.model.dialogue import Dialogue
from chatview.model.layers import Layer, fits


def checked_layer(analyser: Analyser, dialogue: Dialogue, progress: Progress) -> Layer:
    layer = analyser.analyse(dialogue, progress)
    if fits(layer, len(dialogue)):
        return layer
    raise AnalysisError(
        f"The {analyser.name} analyser did not return a layer with a row for each utterance.",
        hint="Tell its author, or switch it off.",
    )
