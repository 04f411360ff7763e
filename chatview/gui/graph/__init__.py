"""The graph view."""

from chatview.gui.graph.view import GraphView

__all__ = ["GraphView"]
