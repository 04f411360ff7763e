"""Topics: rank the gaps between utterances, cut at several levels, group the segments, label the groups."""

from chatview.analysers.topics.analyser import Topics

__all__ = ["Topics"]
