"""`chatview render`."""

import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from chatview.cli.options import Inputs, Loading, Picks, check_output
from chatview.cli.terminal import tell
from chatview.errors import UsageError

_SIDES_PX = range(400, 8001)


def render(
    inputs: Inputs,
    output: Annotated[Path, typer.Option("-o", "--output", help="A .png, .svg or .pdf file.")],
    picks: Picks,
    loading: Loading,
    view: Annotated[Literal["window", "timeline", "graph"], typer.Option(help="What to draw.")] = "window",
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1600x1000",
    theme: Annotated[Literal["light", "dark"], typer.Option()] = "light",
) -> None:
    """Draw the window, the timeline or the graph to a file. Needs no display."""
    from chatview.gui.loader import require_qt

    require_qt()
    from chatview.gui.capture import PICTURE_SUFFIXES
    from chatview.gui.render import render as draw

    check_output(output, PICTURE_SUFFIXES, inputs)
    sides = re.fullmatch(r"(\d{1,5})[xX×](\d{1,5})", size)
    if not sides or not all(int(side) in _SIDES_PX for side in sides.groups()):
        raise UsageError(f"{size} is not a size.", "Give one such as 1600x1000, each side from 400 to 8000.")
    workspace = loading.open(inputs, None, picks)
    draw(workspace, output, view=view, size=(int(sides[1]), int(sides[2])), theme_name=theme)
    tell(f"Wrote {output}.")
