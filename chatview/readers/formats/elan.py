"""ELAN annotation files (.eaf). Speech is on the top-level tiers; the others translate or split it."""

import re

import polars as pl

from chatview.readers.reader import CERTAIN, Reader
from chatview.readers.source import Source
from chatview.readers.xml_input import load_xml


def sniff_elan(source: Source) -> float:
    return CERTAIN * (source.head.lstrip().startswith("<") and "<ANNOTATION_DOCUMENT" in source.head)


def read_elan(source: Source) -> pl.DataFrame:
    document = load_xml(source)
    slots = {
        slot.get("TIME_SLOT_ID"): int(value)
        for slot in document.iterfind("TIME_ORDER/TIME_SLOT")
        if re.fullmatch(r"[0-9]{1,12}", value := slot.get("TIME_VALUE", "").strip())
    }
    rows = []
    for tier in document.iterfind("TIER"):
        name = tier.get("TIER_ID")
        speaker = tier.get("PARTICIPANT", "").strip() or name
        for annotation in tier.iterfind("ANNOTATION/*"):
            text = annotation.findtext("ANNOTATION_VALUE", "").strip()
            if tier.get("PARENT_REF"):
                source.skip("annotation on a dependent tier", f"{name}: {text}")
            else:
                start, end = (slots.get(annotation.get(f"TIME_SLOT_REF{side}")) for side in (1, 2))
                rows.append((speaker, text, name, start, end))
    schema = dict.fromkeys(("speaker", "text", "extra:tier"), pl.String) | dict.fromkeys(
        ("start", "end"), pl.Int64
    )
    source.dates = "milliseconds"
    turns = pl.DataFrame(rows, schema=schema, orient="row")
    return turns.with_columns(pl.col("start", "end").cast(pl.Duration("ms")))


READER = Reader("eaf", "ELAN annotations", sniff_elan, read_elan)
