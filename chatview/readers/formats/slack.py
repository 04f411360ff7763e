"""A Slack workspace export: a folder for each channel, with a file for each day."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TypeVar

import msgspec
import polars as pl

from chatview.readers.exports import NOTICE, Messages, is_within, read_export, set_aside, unescaped
from chatview.readers.json_input import entries, has_keys, load_json, opening
from chatview.readers.reader import CERTAIN, Reader
from chatview.readers.source import Source

T = TypeVar("T")
_CHANNEL_LISTS = ("channels", "groups", "mpims", "dms")
_USER_LISTS = ("org_users", "users")
_OTHER_LISTS = ("integration_logs", "canvases", "file_conversations", "huddle_transcripts", "lists")
_LISTS = {*_CHANNEL_LISTS, *_USER_LISTS, *_OTHER_LISTS, "content_flags"}
_DELETED = {"tombstone", "message_deleted"}
_SPOKEN = _DELETED | {
    None, "", "bot_message", "me_message", "thread_broadcast", "reply_broadcast", "message_replied",
    "file_share", "file_comment", "file_mention", "document_mention", "slackbot_response",
}  # fmt: skip
_MARKUP = re.compile(r"<((?:[@#!]|\w++:)[^<>|\s]+)(?:\|([^<>]*))?>")


class _Profile(msgspec.Struct):
    display_name: str | None = None
    real_name: str | None = None
    name: str | None = None

    def shown(self) -> str | None:
        return self.display_name or self.real_name or self.name


class _User(_Profile):
    id: str = ""
    profile: _Profile | None = None


class _Channel(msgspec.Struct):
    id: str = ""
    name: str | None = None
    members: list[str] | None = None


class _Attachment(msgspec.Struct):
    pretext: str | None = None
    title: str | None = None
    text: str | None = None
    fallback: str | None = None


class _FileComment(msgspec.Struct):
    user: str | None = None
    comment: str | None = None


class _Message(msgspec.Struct):
    ts: str | float
    thread_ts: str | float | None = None
    subtype: str | None = None
    text: str | None = None
    user: str | None = None
    username: str | None = None
    user_profile: _Profile | None = None
    bot_id: str | None = None
    bot_profile: _Profile | None = None
    attachments: list[_Attachment] | None = None
    comment: _FileComment | None = None


class _History(msgspec.Struct):
    """One channel, as Slack's API and backup tools save it."""

    messages: list[msgspec.Raw]
    name: str | None = None


@dataclass
class _Workspace:
    names: dict[str, str] = field(default_factory=dict)
    """Of users and channels, by id."""
    channels: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The id and title for each folder."""


_MESSAGE = msgspec.json.Decoder(_Message)


def sniff_slack(source: Source) -> float:
    if source.path.stem in _LISTS:
        return 0
    if _is_day(source) and str(source.path.parent.parent / "channels.json") in source.folder.files:
        return CERTAIN
    is_listed = opening(source) == "[" or has_keys(source, "messages")
    is_slack = has_keys(source, "ts") and re.search(r'"ts"\s*:\s*"?\d{9,10}\.\d', source.head)
    is_message = re.search(r'"type"\s*:\s*"message"', source.head) or _is_day(source)
    return CERTAIN * bool(is_listed and is_slack and is_message)


def _is_day(source: Source) -> bool:
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\d\.json", source.path.name))


def read_slack(sources: Sequence[Source]) -> pl.DataFrame:
    examples = {(source.folder, source.path.parent.parent): source for source in sources}
    workspaces = {place: _workspace(source) for place, source in examples.items()}
    roots = {root for (_, root), workspace in workspaces.items() if workspace.channels}
    inside: set[PurePosixPath] = {root / "__uploads" for root in roots}
    inside |= {root / name for (_, root), workspace in workspaces.items() for name in workspace.channels}
    lists = {root / f"{name}.json" for _, root in workspaces for name in _LISTS}
    set_aside(sources, lambda file: file.path in lists or is_within(file, inside))
    return read_export(lambda day: _read_day(day, workspaces[day.folder, day.path.parent.parent]), sources)


def _workspace(source: Source) -> _Workspace:
    workspace = _Workspace({"USLACKBOT": "Slackbot"})
    for user in _listed(source, _USER_LISTS, _User):
        profile = user.profile or _Profile()
        workspace.names[user.id] = profile.display_name or profile.real_name or user.shown() or user.id
    for channel in _listed(source, _CHANNEL_LISTS, _Channel):
        members = ", ".join(workspace.names.get(member, member) for member in channel.members or ())
        workspace.names[channel.id] = title = channel.name or members or channel.id
        workspace.channels[channel.name or channel.id] = workspace.channels[channel.id] = (channel.id, title)
    workspace.channels.pop("", None)
    return workspace


def _listed(source: Source, names: Sequence[str], shape: type[T]) -> list[T]:
    found: list[T] = []
    for name in names:
        if file := source.sibling(f"../{name}.json"):
            with file.guard():
                found += entries(
                    file, load_json(file, list[msgspec.Raw] | None) or (), msgspec.json.Decoder(shape)
                )
            if file.failure:
                source.notice(f"Some names may be shown as ids: {file.failure.message}")
    return found


def _read_day(source: Source, workspace: _Workspace) -> pl.DataFrame:
    day = load_json(source, list[msgspec.Raw] | _History)
    channel = source.path.parent.name if _is_day(source) else getattr(day, "name", None) or source.path.stem
    messages, seen = Messages(source), set()
    messages.enter_chat(*workspace.channels.get(channel, (None, channel)))
    listed = list(entries(source, day.messages if isinstance(day, _History) else day, _MESSAGE))
    for message in listed:
        if message.user and message.user_profile and (name := message.user_profile.shown()):
            workspace.names.setdefault(message.user, name)
    for message in listed:
        text, ts = _plain(_words(message), workspace.names), _ts(message.ts)
        if message.subtype not in _SPOKEN:
            source.skip("record of an edit" if message.subtype == "message_changed" else NOTICE, text)
        elif (key := (ts, message.user, text)) in seen:
            source.skip("message listed twice", text)
        else:
            seen.add(key)
            person, speaker = _author(message, workspace.names)
            time = float(ts) if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", ts) else ts
            root = _ts(message.thread_ts) if message.thread_ts else None
            messages.add(speaker, text, time, person=person, id=ts, reply_to=root)
    return messages.frame()


def _ts(written: str | float) -> str:
    return written if isinstance(written, str) else f"{written:.6f}"


def _author(message: _Message, names: dict[str, str]) -> tuple[str | None, str | None]:
    if message.subtype == "tombstone":  # Slack files these under Slackbot.
        return None, None
    user = message.user or (message.comment.user if message.comment else None)
    if user in names and not (message.subtype == "bot_message" and message.username):
        return user, names[user]
    bot = message.username or (message.bot_profile.shown() if message.bot_profile else None)
    return (None, bot) if bot else (user, user or message.bot_id)


def _words(message: _Message) -> str:
    if message.subtype in _DELETED:
        return ""
    if message.comment and message.comment.comment:
        return message.comment.comment
    if message.text or not message.bot_id:
        return message.text or ""
    cards = (
        "\n".join(filter(None, (card.pretext, card.title, card.text))) or card.fallback
        for card in message.attachments or ()
    )
    return "\n".join(filter(None, cards))


def _plain(text: str, names: dict[str, str]) -> str:
    def shown(found: re.Match[str]) -> str:
        target, label = found[1], found[2]
        if target[0] in "@#":
            return target[0] + (names.get(target[1:]) or label or target[1:])
        if target[0] == "!":
            return label if label and "^" in target else "@" + (label or target[1:]).lstrip("@")
        return label or target.removeprefix("mailto:")

    return unescaped(_MARKUP.sub(shown, text))


READER = Reader("slack", "Slack export", sniff_slack, read_together=read_slack)
