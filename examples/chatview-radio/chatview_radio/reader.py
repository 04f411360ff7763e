"""Radio logs: the heading `RADIO LOG`, then lines such as `2025-05-10 09:02 Base >> Go ahead, over`."""

import polars as pl

from chatview.extend import Reader, Source

CALL = r"^\s*(?P<start>\d{4}-\d\d-\d\d \d\d:\d\d)\s+(?P<speaker>.+?)\s*>>\s*(?P<text>.*)$"


def sniff(source: Source) -> float:
    return 1.0 if source.head.lstrip().upper().startswith("RADIO LOG") else 0.0


def read(source: Source) -> pl.DataFrame:
    lines = source.nonblank_lines().filter(~pl.col("raw").str.contains(r"(?i)^\s*RADIO LOG"))
    calls = lines.with_columns(call=pl.col("raw").str.extract_groups(CALL)).unnest("call")
    calls = calls.with_columns(pl.col("start").str.to_datetime("%Y-%m-%d %H:%M", strict=False))
    source.report_skipped(calls.filter(pl.col("start").is_null()), "line that is not a call")
    return calls.drop_nulls("start").select("line", "start", "speaker", "text")


RADIO_LOG = Reader(name="radio", title="Radio log", sniff=sniff, read=read)
