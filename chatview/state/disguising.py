"""Switches stand-ins on for an open dialogue."""

from chatview.state.workspace import Workspace


def pseudonymise(workspace: Workspace) -> None:
    raise NotImplementedError
