"""`STAGE FILE`: runs `chatview FILE`, which reads while Qt loads, and drives its window to that stage."""

import sys

from chatview import cli
from chatview.gui import loader


def main(stage: str, path: str) -> None:
    require_qt = loader.require_qt

    def with_driver() -> None:
        require_qt()
        from benchmarks.window_driver import drive_when_open

        drive_when_open(stage)

    loader.require_qt = with_driver
    cli.main(["open", path])


if __name__ == "__main__":
    main(*sys.argv[1:])
