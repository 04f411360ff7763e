"""People, organisations, places, dates, money and the other things that a dialogue names."""

from dataclasses import dataclass
from typing import ClassVar

from chatview.analysers.entities.grouping import grouped
from chatview.analysers.entities.names import completed, reconsidered, tidied
from chatview.analysers.entities.participants import participant_spans, participants
from chatview.analysers.entities.patterns import pattern_spans
from chatview.analysers.entities.pipeline import pipeline_spans
from chatview.analysers.entities.spans import without_overlaps
from chatview.analysers.entities.tagger import shipped_tagger
from chatview.model.analyser import Progress, setting
from chatview.model.dialogue import Dialogue
from chatview.model.layers import MentionLayer
from chatview.text.tokens import tokens_of


@dataclass(frozen=True)
class Entities:
    """Find people, organisations, places, dates, times, money, links, addresses and phone numbers.

    Names come from a small tagger of English, or from a spaCy pipeline; the rest come from patterns.
    """

    name: ClassVar[str] = "entities"
    version: ClassVar[int] = 2
    needs: ClassVar = (tokens_of,)

    model: str = setting(
        "", "The name or folder of an installed spaCy pipeline to use instead of the tagger."
    )

    def analyse(self, dialogue: Dialogue, progress: Progress) -> MentionLayer:
        tokens, tagger = dialogue.derived(tokens_of), shipped_tagger()

        def tagging(share: float) -> None:
            progress(0.6 * share)

        people, everyday = participants(dialogue), tagger.everyday_terms(tokens)
        if self.model:
            names = [tidied(tokens, pipeline_spans(self.model, dialogue.text, tokens, tagging))]
        else:
            tagged = completed(tokens, tidied(tokens, tagger.find(tokens, tagging)), everyday)
            names = reconsidered(tokens, tagged, everyday)
        progress(0.7)
        named = participant_spans(tokens, people, everyday)
        in_full = named["last"] > named["first"]
        ranked = [
            *pattern_spans(dialogue.text, tokens),
            named.filter(in_full),
            *names,
            named.filter(~in_full),
        ]
        spans = without_overlaps(tokens, ranked)
        progress(0.9)
        mentions, entities = grouped(tokens, spans, people)
        progress(1.0)
        return MentionLayer(mentions, entities, note=self.model or "names in English")
