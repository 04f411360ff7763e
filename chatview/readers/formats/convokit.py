"""A ConvoKit corpus: utterances.jsonl, beside files that describe its speakers and conversations."""

import re
from collections.abc import Sequence

import msgspec
import polars as pl

from chatview.model.assemble import EXTRA_PREFIX
from chatview.readers.exports import Messages, read_export, set_aside
from chatview.readers.json_input import Id, has_keys, id_text, records
from chatview.readers.reader import CERTAIN, Reader
from chatview.readers.source import Source

_OTHER_FILES = re.compile(
    r"(?:speakers|users|conversations|corpus|index)\.json|info\..*|vectors?\..*|.*-bin\.p"
)
# A smaller timestamp is a turn's number or an offset, in no stated unit.
_EARLIEST_EPOCH = 1e8
_LATEST_EPOCH = 1e11


class _Speaker(msgspec.Struct, gc=False):
    id: Id = None


class _Utterance(msgspec.Struct, gc=False):
    id: str | int | float
    text: str | None = None
    speaker: Id | _Speaker = None
    user: Id = None
    conversation_id: Id = None
    root: Id = None
    reply_to: Id = None
    hyphenated_reply_to: Id = msgspec.field(name="reply-to", default=None)
    timestamp: int | float | str | None = None


_UTTERANCE = msgspec.json.Decoder(_Utterance)


def sniff_convokit(source: Source) -> float:
    is_named = source.path.name in ("utterances.jsonl", "utterances.json")
    if is_named and str(source.path.with_name("index.json")) in source.folder.files:
        return CERTAIN
    has_fields = has_keys(source, "id", "text", "speaker|user", "conversation_id|root", "reply[-_]to")
    return CERTAIN * (has_fields and has_keys(source, "meta|reply-to|root"))


def read_convokit(sources: Sequence[Source]) -> pl.DataFrame:
    homes = {source.path.parent for source in sources}
    set_aside(
        sources, lambda file: file.path.parent in homes and bool(_OTHER_FILES.fullmatch(file.path.name))
    )
    return read_export(_read_utterances, sources)


def _read_utterances(source: Source) -> pl.DataFrame:
    messages = Messages(source, extras=("timestamp",))
    for line, said in records(source, _UTTERANCE):
        conversation = _first(said.conversation_id, said.root)
        # Corpora number their conversations alike, so the corpus is part of the id.
        messages.enter_chat(conversation and f"{source.path.parent.name}/{conversation}", conversation)
        time = _time(said.timestamp)
        messages.add(
            _first(said.speaker.id if isinstance(said.speaker, _Speaker) else said.speaker, said.user),
            said.text,
            time,
            id=said.id,
            reply_to=_first(said.hyphenated_reply_to, said.reply_to),
            line=line,
            extras=[str(said.timestamp) if time is None and said.timestamp is not None else None],
        )
    frame = messages.frame()
    return frame if frame[EXTRA_PREFIX + "timestamp"].count() else frame.drop(EXTRA_PREFIX + "timestamp")


def _first(*spellings: Id) -> str | None:
    return next((id_text(value) for value in spellings if value is not None), None)


def _time(written: float | str | None) -> float | str | None:
    if isinstance(written, str):
        if not re.fullmatch(r"-?[0-9]+(?:\.[0-9]*)?", written):
            return written if re.search(r"\d", written) else None
        written = float(written)
    if written is None or not _EARLIEST_EPOCH <= written < _LATEST_EPOCH * 1000:
        return None
    return written / 1000 if written > _LATEST_EPOCH else float(written)


READER = Reader("convokit", "ConvoKit corpus", sniff_convokit, read_together=read_convokit)
