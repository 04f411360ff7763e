"""`chatview cache`."""

import typer

from chatview.cli.terminal import tell
from chatview.store.cache import Cache

app = typer.Typer(
    help="Look after the cache of analysed results.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
def clear() -> None:
    """Delete every cached result."""
    cache = Cache.default()
    tell(f"Freed {cache.trim(0) / 1e6:,.1f} MB in {cache.folder}.")
