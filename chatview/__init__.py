"""See who said what, when, about which things and in what mood, in any threaded dialogue."""

from chatview.api import analyse, load, read, save, show
from chatview.errors import ChatviewError
from chatview.version import __version__

__all__ = ["ChatviewError", "__version__", "analyse", "load", "read", "save", "show"]
