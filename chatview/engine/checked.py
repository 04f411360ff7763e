"""Runs one analyser and checks what it returns."""

from chatview.errors import AnalysisError
from chatview.model.analyser import Analyser, Progress
from chatview.model.dialogue import Dialogue
from chatview.model.layers import Layer, LinkLayer, MentionLayer, TopicLayer, UtteranceLayer


def checked_layer(analyser: Analyser, dialogue: Dialogue, progress: Progress) -> Layer:
    layer: object = analyser.analyse(dialogue, progress)
    match layer:
        case MentionLayer():
            return layer
        case UtteranceLayer(columns=rows) | TopicLayer(leaves=rows) | LinkLayer(parents=rows):
            if rows.height == len(dialogue):
                return layer
    raise AnalysisError(
        f"The {analyser.name} analyser did not return a layer with a row for each utterance.",
        hint="Tell its author, or switch it off.",
    )
