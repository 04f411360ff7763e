"""Adds a newer export to a project's dialogue.

What the project holds stays exactly as it is, so the keys in corrections and notes still find it. A message
that was edited between the two exports counts as a new one.
"""

from dataclasses import replace

import polars as pl

from chatview.errors import ReadError
from chatview.model.assemble import EXTRA_PREFIX, assemble
from chatview.model.axis import AxisKind
from chatview.model.dialogue import Dialogue
from chatview.model.report import ReadReport
from chatview.query.phrases import counted
from chatview.readers.overlap import without_overlap

_AGREEMENT = 0.8
_LINKS = EXTRA_PREFIX + "\0links"
"""Carries ids through `assemble`, under a name that no table's column has."""


def merged(old: Dialogue, new: Dialogue) -> Dialogue:
    """Return both as one dialogue, with every message once. If nothing is new, the rows are `old`'s."""
    if old.axis.kind is not new.axis.kind:
        raise ReadError(
            f"{new.title} measures time in another way than the project, so it is not the same chat.",
            "Choose an export in the same format, or open it by itself.",
        )
    kept, offered = _rows(old, 0), _rows(new, len(old))
    by_time = (
        old.axis.kind is not AxisKind.SEQUENCE and "recipients" not in kept and "recipients" not in offered
    )
    added = _unseen(kept, _not_overlapping(kept, offered) if by_time else offered, by_time)
    report = _report(old.report, new.report, added, len(new))
    if not added.height:
        return replace(old, report=report)
    rows = pl.concat([kept, _redirected(added, offered, kept)], how="diagonal_relaxed")
    rows = rows.with_columns(pl.struct("id", "parent").alias(_LINKS))
    frames = [_timed(part, old.axis.kind) for part in rows.partition_by("zoned")]
    whole = assemble(frames, title=old.title, report=report, zone=old.axis.zone or new.axis.zone or "UTC")
    name = _LINKS.removeprefix(EXTRA_PREFIX)
    ids, parents = whole.extras[name].struct.unnest()
    reply_to = parents.replace_strict(ids, pl.int_range(len(ids), eager=True), default=None).cast(pl.Int32)
    extras = whole.extras.drop(name) if whole.extras.width > 1 else pl.DataFrame()
    return replace(whole, utterances=whole.utterances.with_columns(reply_to=reply_to), extras=extras)


def renamed_conversations(part: Dialogue, whole: Dialogue) -> dict[str, str]:
    """Return the names that a merge gave to conversations of `part` which it did not keep apart.

    Each goes where most of its utterances went, counting those that just one conversation of `whole` holds.
    """
    gone = set(part.conversations) - set(whole.conversations)
    if not gone:
        return {}
    same = ["start", "end", "text"]
    old, new = (each.utterances.select("conversation", *same) for each in (part, whole))
    votes = old.join(new.unique().unique(same, keep="none"), on=same, nulls_equal=True, suffix="_now")
    ranked = votes.group_by("conversation", "conversation_now").len().sort("len", "conversation_now")
    names = {part.conversations[was]: whole.conversations[now] for was, now, _ in ranked.iter_rows()}
    return {was: now for was, now in names.items() if was in gone}


def _rows(dialogue: Dialogue, first_id: int) -> pl.DataFrame:
    """Return the utterances with names in place of numbers, as a reader gives them."""
    table, people = dialogue.utterances, pl.Series(dialogue.written_names, dtype=pl.String)
    if "recipients" in table:
        named = pl.element().replace_strict(dict(enumerate(people)), default=None, return_dtype=pl.String)
        table = table.with_columns(pl.col("recipients").list.eval(named))
    return table.with_columns(
        *(column.alias(EXTRA_PREFIX + column.name) for column in dialogue.extras),
        conversation=pl.Series(dialogue.conversations, dtype=pl.String).gather(table["conversation"]),
        speaker=people.gather(table["speaker"]),
        id=pl.int_range(pl.len(), dtype=pl.Int64) + first_id,
        parent=pl.col("reply_to").cast(pl.Int64) + first_id,
        at=pl.col("start").cast(
            pl.Duration("ms") if dialogue.axis.kind is AxisKind.ELAPSED else pl.Datetime("ms")
        ),
    )


def _timed(rows: pl.DataFrame, kind: AxisKind) -> pl.DataFrame:
    clock = pl.Datetime("ms", "UTC" if rows["zoned"][0] else None)
    return rows.with_columns(
        pl.col("start", "end").cast(pl.Duration("ms") if kind is AxisKind.ELAPSED else clock)
    )


def _not_overlapping(kept: pl.DataFrame, offered: pl.DataFrame) -> pl.DataFrame:
    """Drop what the readers would call second copies, and name the rest's chats as the project does."""
    old, new = (
        rows.select("id", "conversation", "speaker", "text", start="at", source=pl.lit(side))
        for side, rows in (("old", kept), ("new", offered))
    )
    # The export that begins first is the one kept whole, so the project's chats get an early empty turn.
    earliest = pl.lit(pl.concat([old["start"], new["start"]]).min()) - pl.duration(seconds=1)
    leads = old.unique("conversation", keep="first", maintain_order=True).with_columns(
        start=earliest, text=pl.lit("\0")
    )
    (_, rest), _ = without_overlap([pl.concat([leads.cast(old.schema), old]), new])
    names = rest.select("id", "conversation")
    return offered.drop("conversation").join(names, on="id", maintain_order="left")


def _unseen(kept: pl.DataFrame, offered: pl.DataFrame, by_time: bool) -> pl.DataFrame:
    """Drop the copies that times alone cannot reveal: mail, and utterances that have no time."""
    if by_time:
        kept = kept.filter(pl.col("start").is_null())
    same = ["start", "speaker", "text"]

    def counted_off(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.with_columns(nth=pl.int_range(pl.len()).over("conversation", *same))

    old = counted_off(kept).select("conversation", *same, "nth", size=pl.len().over("conversation"))
    shared = (
        counted_off(offered)
        .join(old, on=[*same, "nth"], nulls_equal=True, suffix="_old")
        .group_by("conversation", "conversation_old")
        .agg(count=pl.len(), size=pl.col("size").first(), dated=pl.col("start").is_not_null().any())
        .filter(pl.col("dated") | (pl.col("count") >= _AGREEMENT * pl.col("size")))
        .sort("count", pl.col("conversation") == pl.col("conversation_old"), "conversation_old")
    )
    if not by_time:
        names = dict(shared.select("conversation", "conversation_old").iter_rows())
        # A dated mail is the same mail in whichever thread it now falls.
        dated = old.drop_nulls("start")
        offered = counted_off(offered).join(
            dated, on=[*same, "nth"], how="anti", nulls_equal=True, maintain_order="left"
        )
        offered = offered.with_columns(pl.col("conversation").replace(names))
    else:
        offered = counted_off(offered)
    return offered.join(
        old.filter(pl.col("start").is_null()),
        on=["conversation", *same, "nth"],
        how="anti",
        nulls_equal=True,
        maintain_order="left",
    ).drop("nth")


def _redirected(added: pl.DataFrame, offered: pl.DataFrame, kept: pl.DataFrame) -> pl.DataFrame:
    """Point replies to a dropped copy at the project's own message."""
    answered = offered.join(added, on="id", how="anti").join(
        added, left_on="id", right_on="parent", how="semi"
    )
    originals = (
        answered.select("id", "start", "text", "speaker")
        .join(
            kept.select("start", "text", original="id", said_by="speaker"),
            on=["start", "text"],
            nulls_equal=True,
        )
        .sort(pl.col("speaker").ne_missing(pl.col("said_by")), "original")
        .unique("id", keep="first")
    )
    return added.with_columns(pl.col("parent").replace(originals["id"], originals["original"]))


def _report(old: ReadReport, new: ReadReport, added: pl.DataFrame, offered: int) -> ReadReport:
    counts = dict(added["source"].value_counts().iter_rows())
    sources = [replace(each, utterances=counts[each.source]) for each in new.sources if each.source in counts]
    unreported = new.skipped.join(old.skipped, on=["line", "reason", "text"], how="anti", nulls_equal=True)
    known = offered - added.height
    notice = f"An update added {counted(added.height, 'utterance')}; {known:,} were there already."
    earlier = [each for each in old.notices if not each.startswith("An update added")]
    return ReadReport(
        (*old.sources, *sources),
        pl.concat([old.skipped, unreported], how="vertical_relaxed"),
        tuple(dict.fromkeys([notice, *earlier, *new.notices])),
    )
