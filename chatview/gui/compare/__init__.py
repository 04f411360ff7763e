"""The compare view."""

from chatview.gui.compare.view import CompareView

__all__ = ["CompareView"]
