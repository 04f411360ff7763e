"""`chatview save`."""

from dataclasses import astuple, replace
from pathlib import Path
from typing import Annotated

import typer

from chatview.cli.options import Inputs, Loading, Picks, check_output
from chatview.cli.terminal import tell
from chatview.state.projects import disguised_project_of, project_of
from chatview.store.project import SUFFIX, refuse_to_lose_work, write_project


def save(
    inputs: Inputs,
    output: Annotated[Path, typer.Option("-o", "--output", help="A .chatview file.")],
    picks: Picks,
    loading: Loading,
) -> None:
    """Save the whole dialogue and its analysis as a project, which opens without its sources."""
    check_output(output, [SUFFIX], inputs)
    read = loading.read(inputs)
    refuse_to_lose_work(output, read.edits)
    workspace = loading.analyse(read, None, picks)
    selecting = any(astuple(picks))
    if loading.pseudonymise:
        project = disguised_project_of(workspace)
        if read.edits.selections or read.edits.pinned:
            tell("Saved selections and pinned searches are left out, since they can hold names.")
    else:
        project = project_of(workspace)
        if not selecting:
            left = replace(read.view.selection, topic_level=project.view.selection.topic_level)
            project = replace(project, view=replace(project.view, selection=left, front=read.view.front))
    write_project(output, project)
    tell(f"Wrote {output}." + " It holds the whole dialogue, and opens on the selection." * selecting)
