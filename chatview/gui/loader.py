"""Says in words why Qt cannot start, where it would otherwise abort."""

import ctypes
import os
import sys
from pathlib import Path

from chatview.errors import ChatviewError

_HINT = "On Debian or Ubuntu, `python scripts/dev.py libraries` in chatview's source prints what to install."


def require_qt() -> None:
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        raise ChatviewError(f"Qt cannot be loaded: {error}.", _HINT) from error


def require_display() -> None:
    if sys.platform != "linux" or os.environ.get("QT_QPA_PLATFORM") or os.environ.get("WAYLAND_DISPLAY"):
        return
    if not os.environ.get("DISPLAY"):
        raise ChatviewError(
            "There is no display to open the window on.",
            "`chatview render INPUT -o window.png` draws it to a file.",
        )
    from PySide6.QtCore import QLibraryInfo

    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except OSError as error:
        raise ChatviewError(f"Qt cannot use this display: {error}.", _HINT) from error
