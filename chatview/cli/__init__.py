"""The command line, one module a command."""

import logging
import sys
from collections.abc import Callable
from io import TextIOWrapper
from typing import Annotated

import typer

from chatview.cli import cache, compare, graph, learn, predict, read, render, report, save, table, view
from chatview.cli.options import with_groups
from chatview.cli.terminal import tell
from chatview.errors import ChatviewError, UsageError
from chatview.version import __version__

COMMANDS: dict[str, Callable[..., None]] = {
    "open": view.open_window,
    "read": read.read,
    "table": table.table,
    "graph": graph.graph,
    "render": render.render,
    "compare": compare.compare,
    "report": report.report,
    "save": save.save,
    "learn": learn.learn,
    "predict": predict.predict,
}

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name, _command in COMMANDS.items():
    app.command(_name)(with_groups(_command))
app.add_typer(cache.app, name="cache")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"chatview {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """See who said what, when, about which things and in what mood. `chatview INPUT...` opens the window."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit: 0 on success, 1 for bad input, 2 for bad usage."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0] not in (*COMMANDS, "cache", "-h", "--help", "--version"):
        arguments = ["open", *arguments]
    logging.basicConfig(format="chatview: %(message)s")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(arguments, prog_name="chatview")
    except ChatviewError as error:
        tell(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
