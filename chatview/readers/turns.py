"""What line-based formats share: turns that run over several lines, and names before a colon."""

import polars as pl


def join_continuations(source_lines: pl.DataFrame, opens: pl.Series) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the lines that open a turn, and those before the first turn.

    Each turn gets `more`: the `raw` lines up to the next turn, each after a line feed, or "".
    """
    lines = source_lines.with_columns(turn=opens.cum_sum())
    rest = lines.filter(~opens)
    more = rest.group_by("turn").agg(more=pl.lit("\n") + pl.col("raw").str.join("\n"))
    turns = lines.filter(opens).join(more, on="turn", how="left", maintain_order="left")
    before = rest.filter(pl.col("turn") == 0, pl.col("raw").str.contains(r"\S"))
    return turns.drop("turn").with_columns(pl.col("more").fill_null("")), before.drop("turn")
