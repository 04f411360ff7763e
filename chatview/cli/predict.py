"""`chatview predict`."""

from pathlib import Path
from typing import Annotated

import typer

from chatview.cli.options import Inputs, Loading, Picks, check_output
from chatview.cli.output import Output
from chatview.cli.terminal import progress_bar, tell
from chatview.export.tables import TABLE_SUFFIXES
from chatview.learn.model_file import read_model
from chatview.state import learning


def predict(
    inputs: Inputs,
    model: Annotated[Path, typer.Option("--model", metavar="MODEL", help="A file from `chatview learn -o`.")],
    output: Output,
    picks: Picks,
    loading: Loading,
) -> None:
    """Label every conversation or person with a model that you have trained."""
    check_output(output.path, TABLE_SUFFIXES, [*inputs, model])
    trained = read_model(model)
    workspace = loading.open(inputs, (), picks)
    with progress_bar("Predicting") as progress:
        found = learning.predict(workspace.analysis, trained, workspace.listed_rows, progress)
    tell("\n".join(found.notices))
    output.emit(found.table())
