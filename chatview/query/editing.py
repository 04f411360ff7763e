"""An analysis as its user has left it."""

from dataclasses import replace

from chatview.model.edits import Edits
from chatview.query.analysis import Analysis
from chatview.query.corrections import corrected
from chatview.query.notes import placed


def edited(source: Analysis, edits: Edits) -> Analysis:
    """Return what the analysers found, with the corrections applied and the notes placed."""
    analysis = corrected(source, edits.corrections)
    return replace(analysis, notes=placed(source.dialogue, edits.notes)) if edits.notes else analysis
