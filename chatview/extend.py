"""All that a plug-in needs to import. These names stay here, wherever their code moves."""

from chatview.errors import AnalysisError, ReadError
from chatview.model.analyser import Progress, setting
from chatview.model.dialogue import Dialogue
from chatview.model.layers import LinkLayer, MentionLayer, TopicLayer, UtteranceLayer
from chatview.readers import Reader, Source

__all__ = [
    "AnalysisError",
    "Dialogue",
    "LinkLayer",
    "MentionLayer",
    "Progress",
    "ReadError",
    "Reader",
    "Source",
    "TopicLayer",
    "UtteranceLayer",
    "setting",
]
