"""The moments view."""

from chatview.gui.moments.chart import RhythmChart
from chatview.gui.moments.view import MomentsView

__all__ = ["MomentsView", "RhythmChart"]
