"""The tables behind a panel."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from chatview.gui.figures.sheet import MOST_ROWS
from chatview.gui.lanes.lane_view import LaneView
from chatview.gui.lanes.panel import Panel
from chatview.gui.lanes.rows import RowsView
from chatview.gui.panels.pinned import PinnedRows
from chatview.query.lanes import EVERYONE
from chatview.query.pinned import hit_rows
from chatview.query.series import hit_series, series, totals

_TOTALS, _SERIES = "Data: &totals…", "Data: through ti&me"


def panel_tables(panel: Panel) -> dict[str, tuple[str, Callable[[], pl.DataFrame]]]:
    """Return, by name, each table's caption and a way to make it on another thread."""
    body = panel.content
    if not isinstance(body, LaneView) or body.message():
        return {}
    # A copy has indexes of its own, so that two threads never build the same one.
    analysis = replace(body.workspace.analysis)
    if isinstance(body, PinnedRows):
        names, pins, picks = [row.name for row in body.rows()], body.pins, body.picks
        searched = body.workspace.edited.dialogue

        def hits(binned: bool) -> pl.DataFrame:
            # As in the panel, the real text is searched, and only row numbers come out of it.
            return hit_series(
                analysis, picks, names, [hit_rows(searched, pin.search) for pin in pins], binned=binned
            )

        return {"totals": (_TOTALS, partial(hits, False)), "series": (f"{_SERIES}…", partial(hits, True))}
    if isinstance(body, RowsView):
        selection, kind, groups = body.picks, body.kind, np.array([row.group for row in body.rows()])
    else:
        selection, kind, groups = body.workspace.selection, None, EVERYONE
    which = f", top {MOST_ROWS} rows" * (len(groups) > MOST_ROWS)
    return {
        "totals": (_TOTALS, partial(totals, analysis, selection, kind, groups)),
        "series": (f"{_SERIES}{which}…", partial(series, analysis, selection, kind, groups[:MOST_ROWS])),
    }
