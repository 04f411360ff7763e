"""Joins overlapping exports of one chat, so that no message is doubled and none is lost.

A *strand* is what one file holds of one conversation. Two strands are one chat if they have the same name,
or if nearly all that each holds while both run is also in the other. A message that one export holds twice
was sent twice, and stays twice.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

_AGREEMENT = 0.8
_FEWEST_UNNAMED = 5
"""Without speakers' names to go by, fewer shared messages than this could be chance."""
_IDS = ("message_id", "reply_to_id")


def without_overlap(frames: Sequence[pl.DataFrame]) -> tuple[list[pl.DataFrame], pl.DataFrame]:
    """Return the frames without second copies, and those copies' `source`, `line` and `text`."""
    frames = list(frames)
    copies = [pl.DataFrame(schema={"source": pl.String, "line": pl.Int64, "text": pl.String})]
    # Two phones can know one person by different names, so a second pass ignores them.
    for by_speaker in (True, False):
        rows = _comparable(frames, by_speaker)
        if rows is None or not (pairs := _same_chat(rows, by_speaker)):
            continue
        rows = _with_originals(rows, pairs)
        copies.append(rows.filter("is_copy").select("source", "line", "text"))
        for (number,), part in rows.partition_by("frame", as_dict=True).items():
            frames[number] = _mended(frames[number], part)
    return frames, pl.concat(copies)


def _comparable(frames: Sequence[pl.DataFrame], by_speaker: bool) -> pl.DataFrame | None:
    """Return the timed rows with a `strand` and a `key` each, or None if they all come from one file."""
    # A mail has an id of its own wherever it is filed, and its reader has gone by that.
    timed = {
        number: frame
        for number, frame in enumerate(frames)
        if "recipients" not in frame
        and "start" in frame
        and frame["start"].dtype in (pl.Datetime, pl.Duration)
    }
    if len(timed) < 2 and all((frame["source"] == frame["source"].first()).all() for frame in timed.values()):
        return None
    fields = {"speaker": pl.String, "text": pl.String, "message_id": pl.String, "line": pl.Int64}
    parts = [
        frame.with_row_index("row").select(
            "row",
            "source",
            pl.col("conversation").cast(pl.String),
            *(
                (pl.col(name) if name in frame else pl.lit(None)).cast(kind).alias(name)
                for name, kind in fields.items()
            ),
            frame=pl.lit(number),
            on_clock=pl.lit(frame["start"].dtype == pl.Datetime),
            at=pl.col("start").dt.cast_time_unit("ms").to_physical(),
        )
        for number, frame in timed.items()
    ]
    key = pl.struct("on_clock", "at", pl.col("text").fill_null(""), *["speaker"] * by_speaker).hash()
    rows = pl.concat(parts).drop_nulls("at").with_columns(key=key)
    # Strands are numbered by when they begin, so that the earlier export is the one that is kept whole.
    strands = rows.group_by("source", "conversation", maintain_order=True).agg(pl.col("at").min())
    numbered = strands.sort("at", maintain_order=True).drop("at").with_row_index("strand")
    return rows.join(numbered, on=["source", "conversation"]).sort("strand", "row")


def _same_chat(rows: pl.DataFrame, by_speaker: bool) -> list[tuple[int, int]]:
    """Return the pairs of strands, from different files, that are exports of one chat."""
    repeated = rows.filter(pl.col("key").is_duplicated())
    shared = (
        repeated.with_columns(
            pl.col("strand", "source", "conversation").first().over("key").name.prefix("first_")
        )
        .filter(pl.col("source") != pl.col("first_source"))
        .group_by("first_strand", "strand")
        .agg(
            shared=pl.len(),
            voices=pl.col("speaker").n_unique(),
            on_clock=pl.col("on_clock").first(),
            same_name=(pl.col("conversation") == pl.col("first_conversation")).first(),
        )
    )
    if not shared.height:
        return []
    strands = rows.group_by("strand").agg(pl.col("at").sort(), pl.col("speaker").unique()).sort("strand")
    pairs = []
    for one, other, count, voices, on_clock, same_name in shared.iter_rows():
        casts = [set(strands["speaker"][strand]) for strand in (one, other)]
        # One person can send the same words to two chats in one minute, so more than that is needed.
        vouched = voices > 1 or (casts[0] == casts[1] and len(casts[0]) > 1)
        telling = on_clock and vouched and (by_speaker or count >= _FEWEST_UNNAMED)
        if (by_speaker and same_name) or (
            telling and count >= _AGREEMENT * _while_both_run(strands["at"], one, other)
        ):
            pairs.append((one, other))
    return pairs


def _while_both_run(times: pl.Series, one: int, other: int) -> int:
    """Count the messages in the time that two strands share, in the strand that has fewer there."""
    both = [times[strand].to_numpy() for strand in (one, other)]
    start, end = max(at[0] for at in both), min(at[-1] for at in both)
    # Either export may stop part of the way through the first or the last minute, so those count apart.
    edges = np.unique([start, start + 1, end, end + 1])
    return int(np.minimum(*(np.diff(np.searchsorted(at, edges)) for at in both)).sum())


def _with_originals(rows: pl.DataFrame, pairs: list[tuple[int, int]]) -> pl.DataFrame:
    """Keep the rows of joined strands, adding `is_copy`, the chat's `name`, and `new_id` where ids differ."""
    import networkx as nx

    chats = {strand: min(chat) for chat in nx.connected_components(nx.Graph(pairs)) for strand in chat}
    rows = rows.with_columns(chat=pl.col("strand").replace_strict(chats, default=None)).drop_nulls("chat")
    rows = rows.with_columns(nth=pl.int_range(pl.len()).over("strand", "key"))
    same, own_id = ("chat", "key", "nth"), pl.col("message_id")
    rows = rows.with_columns(
        is_copy=~pl.struct(same).is_first_distinct(),
        name=pl.col("conversation").first().over("chat"),
        kept_id=own_id.first().over(same),
    )
    # Ids that change between exports only number a file's own rows. Lasting ones also reveal an edited copy.
    renumbered = (pl.col("is_copy") & (own_id != pl.col("kept_id"))).any().over("chat")
    edited = own_id.is_not_null() & (
        pl.col("strand") != pl.col("strand").first().over("chat", "message_id", "at")
    )
    new_id = pl.when(renumbered).then((pl.col("strand").cast(pl.String) + "/" + own_id).first().over(same))
    return rows.with_columns(is_copy=pl.col("is_copy") | (edited & ~renumbered), new_id=new_id)


def _mended(frame: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Drop a frame's copies, give it the chat's name, and point its replies at the messages that stay."""
    strand = ["source", "conversation"]
    new_ids = rows.drop_nulls("new_id").unique([*strand, "message_id"], keep="first")
    for column in _IDS if new_ids.height else ():
        if column in frame:
            known = new_ids.select(*strand, "new_id", pl.col("message_id").alias(column))
            frame = frame.cast({column: pl.String}).join(
                known, on=[*strand, column], how="left", maintain_order="left"
            )
            frame = frame.with_columns(pl.coalesce("new_id", column).alias(column)).drop("new_id")
    named = frame.join(rows.select(*strand, "name").unique(), on=strand, how="left", maintain_order="left")
    is_copy = pl.int_range(pl.len()).is_in(rows.filter("is_copy")["row"].cast(pl.Int64).implode())
    return frame.with_columns(conversation=named["name"].fill_null(named["conversation"])).filter(~is_copy)
