"""Timed cues, as WebVTT and SRT both write them. Each cue is one utterance."""

import html

import polars as pl

from chatview.readers.source import Source
from chatview.readers.times import MARKS, elapsed
from chatview.readers.turns import is_name_like, join_continuations, uncoloured

_TIME = r"[0-9]+:[0-9]+(?::[0-9]+)?(?:[.,:][0-9]+)?"
TIMING = rf"^\s*({_TIME})\s*-{{1,2}} ?>\s*({_TIME})"
_VOICE = r"<v(?:\.[^\s>]*)?\s+([^>]*)>"
_MARKUP = rf"(?i)</?(?:[vcibus]|font|lang|ruby|rt|span)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{{\\[^{{}}]*\}}|[{MARKS}]"
_NAMED = r"(?s)^(?:>> *|- *)?(?:\[([^\[\]\n]{1,60})\]|([^:：\n\[]{1,60}?)) ?(?::(?:\s+|$)|：)(.*)$"


def read_cues(source: Source) -> pl.DataFrame:
    """Speakers come from voice tags, or else from `Name:` prefixes.

    The libraries for these formats give no line numbers, and drop or refuse untidy cues.
    """
    words = pl.col("more").str.replace_all(r"(?i)\s*(?:[\r\n]|<br ?/?>|\\N)\s*", " ")
    cues = cue_lines(source).select(
        "line", **cue_times(), speaker=words.str.extract(_VOICE), text=words.str.replace_all(_MARKUP, "")
    )
    cues = cues.with_columns(_unescaped(cues[name]).str.strip_chars() for name in ("speaker", "text"))
    return cues if cues["speaker"].count() else _with_prefixed_names(cues)


def cue_lines(source: Source) -> pl.DataFrame:
    """Return each cue's `line`, its timings as `raw` and its other lines as `more`."""
    lines = _speech_and_timings(source)
    cues, before = join_continuations(lines.select("line", "raw"), lines["is_timing"])
    source.report_skipped(before, "line before the first cue")
    is_timed = pl.all_horizontal(time.is_not_null() for time in cue_times().values())
    damaged = cues.filter(~is_timed).with_columns(raw=pl.col("raw") + pl.col("more"))
    source.report_skipped(damaged, "cue with damaged times")
    return cues.filter(is_timed)


def cue_times() -> dict[str, pl.Expr]:
    """The `start` and `end` in `raw`, however they are padded and punctuated."""
    times = pl.col("raw").str.extract_groups(TIMING).struct
    start, end = (elapsed(times[at].str.replace(r"^(\d+:\d+:\d+):", "$1.")) for at in (0, 1))
    return {"start": start, "end": end}


def _speech_and_timings(source: Source) -> pl.DataFrame:
    """Drop the header, notes, styles and cue ids, and report cues whose times are damaged."""
    raw, timing, gap = pl.col("raw"), pl.col("is_timing"), pl.col("after_gap")
    lines = uncoloured(source.nonblank_lines()).with_columns(
        is_timing=raw.str.contains(TIMING), after_gap=(pl.col("line").diff() > 1).fill_null(True)
    )
    is_number = raw.str.contains(r"^[\s\ufeff]*(?:\d+|[0-9a-f-]{36}\S*)\s*$")
    follows_timing = timing.shift(1, fill_value=False)
    is_id = (~timing & timing.shift(-1, fill_value=False)) & pl.when(gap.shift(-1)).then(
        is_number & gap & ~follows_timing
    ).otherwise(gap | is_number)
    block = (gap | timing).cum_sum()
    is_aside = raw.str.contains(r"^\ufeff?(?:WEBVTT|NOTE(?:\s|$)|(?:STYLE|REGION)\s*$)").first().over(block)
    is_damaged = (raw.str.contains(r"\d\s*-->|-->\s*\d").any() & ~timing.any()).over(block)
    lines = lines.filter(~is_id & ~is_aside) if "WEBVTT" in source.head else lines.filter(~is_id)
    source.report_skipped(lines.filter(is_damaged), "cue with damaged times")
    return lines.filter(~is_damaged)


def _unescaped(texts: pl.Series) -> pl.Series:
    entities = texts.str.extract_all(r"&#?\w{1,30};").explode().drop_nulls().unique().to_list()
    return texts.str.replace_many(entities, [html.unescape(each) for each in entities]) if entities else texts


def _with_prefixed_names(cues: pl.DataFrame) -> pl.DataFrame:
    """Where few cues have a prefix, it must recur or be in capitals to count as a name."""
    parts = pl.col("text").str.extract_groups(_NAMED).struct
    cues = cues.with_columns(speaker=pl.coalesce(parts[0], parts[1]), rest=parts[2])
    name = pl.col("speaker")
    recurs = pl.len().over(name) > 1
    is_usual = name.count() * 2 >= pl.len()
    is_short = name.str.contains(r"^[^\s?!]+(?: [^\s?!]+){0,2}$")
    is_name = (is_name_like(name) & (is_usual | recurs | name.str.contains(r"^[\p{Lu}\d_ .]{3,}$"))) | (
        is_usual & ((recurs & name.is_not_null()) | (is_short & (name.count() * 10 >= pl.len() * 9)))
    )
    text = pl.when(is_name).then("rest").otherwise("text").alias("text")
    return cues.with_columns(pl.when(is_name).then(name), text).drop("rest")
