"""Exports that are lists of records: JSON, or the rows of a table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from typing import Any

from corpora.batches import Batches, tidy_label
from corpora.exports.apps import APPS
from corpora.exports.shapes import App, Message, Record, Records
from corpora.exports.turns import NOTICES, as_items, in_turns, item_batches, typed
from corpora.reading import Reading

_SAMPLE_RECORDS = 50


@dataclass(frozen=True)
class Export:
    app: App
    shape: Records
    lists: list[str]  # those of the shape's that this file has


def find_export(top: Any, column: str | None) -> Export | None:
    """The app that wrote this value, unless the user asks for a column that is not its text."""
    top = top[:_SAMPLE_RECORDS] if isinstance(top, list) else top
    for app in APPS:
        for shape in app.records:
            lists = [path for path in shape.lists if _holds_messages(top, path, shape)]
            texts = {path[-1].lower() for path in _paths(shape.text)}
            if lists and (not column or column.lower().rpartition(".")[2] in texts):
                return Export(app, shape, lists)
    return None


def _holds_messages(top: Any, path: str, shape: Records) -> bool:
    records = islice(chain.from_iterable(_lists(top, _paths(path)[0])), _SAMPLE_RECORDS)
    return any(
        all(_values(record, _paths(name)[0]) for name in fields.split())
        for record in records
        for fields in shape.known_by
    )


def read_export(reading: Reading, top: Any, export: Export) -> Batches:
    """`top` may be an iterator over the records."""
    shape = export.shape
    reading.report.detect("export", export.app.name)
    labels = ", with the senders as labels" if shape.sender else ""
    reading.report.remark(f"read as an export from {export.app.name}{labels}")
    first_ids: dict[str, str] = {}
    chats = chain.from_iterable(_lists(top, _paths(path)[0]) for path in export.lists)
    messages = chain.from_iterable(
        _messages(reading, _in_order(records, shape), shape, number, first_ids)
        for number, records in enumerate(chats)
    )
    said = typed(reading, messages, export.app)
    items = in_turns(said) if shape.stamp else as_items(said)
    return item_batches(reading, items, tidy_label if shape.sender else None)


def _in_order(records: Iterable[Any], shape: Records) -> Iterable[Any]:
    """Oldest first, and each thread in one piece where it began."""
    if not isinstance(records, list) or not records:
        return records
    if _text(records[0], shape.stamp) > _text(records[-1], shape.stamp):
        records = records[::-1]
    if shape.thread:
        records = sorted(records, key=lambda record: _text(record, f"{shape.thread}|{shape.stamp}"))
    return records


def _messages(
    reading: Reading, records: Iterable[Any], shape: Records, chat: int, first_ids: dict[str, str]
) -> Iterator[Message]:
    for record in records:
        text = _text(record, shape.text)
        for path in _paths(shape.extras) if shape.extras else ():
            for extra in _values(record, path):
                reading.report.drop("link previews and shared files", str(extra))
        if not text or not all(_is_among(record, *rule) for rule in shape.typed_if.items()):
            reading.report.drop("notices, forwards and attachments" if text else NOTICES, text)
            continue
        sender = _text(record, shape.sender)
        if (own_id := _text(record, shape.sender_id)) != first_ids.setdefault(sender, own_id):
            sender = f"{sender} ({own_id})"
        thread = (chat, _text(record, shape.thread))
        message = Message(text, sender, _text(record, shape.stamp), thread)
        yield shape.restore(message, record, reading) if shape.restore else message


def senders_names(users: Any) -> dict[str, str]:
    """From Slack's list of users, each one's name by their id. Namesakes are told apart."""
    names: dict[str, str] = {}
    taken = set()
    for user in users if isinstance(users, list) else []:
        name = _text(user, "real_name|profile.real_name|profile.display_name|name|id")
        if name.casefold() in taken:
            name = f"{name} ({_text(user, 'name|id')})"
        taken.add(name.casefold())
        names[_text(user, "id")] = name
    return names


@cache
def _paths(fields: str) -> list[tuple[str, ...]]:
    return [tuple(filter(None, field.split("."))) for field in fields.split("|")]


def _lists(value: Any, path: tuple[str, ...]) -> Iterator[Iterable[Any]]:
    is_list = isinstance(value, list | Iterator)
    if not path:
        yield value if is_list else [value]
        return
    for member in value if is_list else [value]:
        if isinstance(member, dict) and path[0] in member:
            yield from _lists(member[path[0]], path[1:])


def _values(record: Any, path: tuple[str, ...]) -> list[Any]:
    """What stands at the end of a path, in every member of any list on the way."""
    if not isinstance(record, dict) or path[0] not in record:
        return []
    value = record[path[0]]
    if len(path) == 1:
        return [value]
    members = value if isinstance(value, list) else [value]
    return [found for member in members for found in _values(member, path[1:])]


def _is_among(record: Record, field: str, allowed: tuple[str, ...]) -> bool:
    values = _values(record, _paths(field)[0])
    return (str(values[0]) if values else "") in allowed


def _text(record: Any, fields: str) -> str:
    """The first of these fields that is filled. Telegram stores styled text as a list of pieces."""
    for path in _paths(fields) if fields else ():
        for value in _values(record, path):
            if isinstance(value, list):
                value = "".join(p if isinstance(p, str) else _text(p, "text") for p in value)
            if value:
                return str(value)
    return ""
