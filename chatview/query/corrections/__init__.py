"""Applies a user's corrections, by making a dialogue and layers that look right from the start.

No utterance changes its row. A correction whose subject is missing does nothing, and is kept for later.
"""

from collections.abc import Sequence
from dataclasses import replace

from chatview.model.edits import Correction
from chatview.model.layers import Layer, LinkLayer, MentionLayer, TopicLayer
from chatview.query.analysis import Analysis
from chatview.query.corrections.entities import corrected_entities
from chatview.query.corrections.sentiment import corrected_sentiment
from chatview.query.corrections.speakers import People, corrected_people
from chatview.query.corrections.topics import corrected_topics


def corrected(source: Analysis, corrections: Sequence[Correction]) -> Analysis:
    if not corrections:
        return source
    people = corrected_people(source.dialogue, corrections)
    layers = {name: _layer(source, layer, people, corrections) for name, layer in source.layers.items()}
    return replace(source, dialogue=people.dialogue, layers=layers, hidden_speakers=people.hidden)


def _layer(source: Analysis, layer: Layer, people: People, corrections: Sequence[Correction]) -> Layer:
    if isinstance(layer, LinkLayer):
        addressed = layer.addressed.with_columns(people.renumbered(layer.addressed["speaker"]))
        return replace(layer, addressed=addressed.unique(maintain_order=True))
    if isinstance(layer, MentionLayer):
        return corrected_entities(source.dialogue, layer, people, corrections)
    if isinstance(layer, TopicLayer):
        return corrected_topics(source.dialogue, layer, corrections)
    return corrected_sentiment(source.dialogue, layer, corrections)
