from dataclasses import dataclass
from typing import ClassVar

import polars as pl

from chatview.model.analyser import Progress
from chatview.model.dialogue import Dialogue
from chatview.model.layers import UtteranceLayer
from chatview.text.language import languages_of


@dataclass(frozen=True)
class Language:
    """Tell the language and script of each utterance.

    A short one leans on its speaker's other utterances, and on its conversation.
    """

    name: ClassVar[str] = "language"
    version: ClassVar[int] = 2
    needs: ClassVar = (languages_of,)

    def analyse(self, dialogue: Dialogue, progress: Progress) -> UtteranceLayer:
        found = dialogue.derived(languages_of)
        progress(1.0)
        return UtteranceLayer(pl.DataFrame({"language": found.language, "script": found.script}))
