"""Exports that are lists of records: JSON, or the rows of a table."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from typing import Any

from corpora.batches import Batches, tidy_label
from corpora.exports.apps import APPS
from corpora.exports.shapes import App, Message, Record, RecordShape
from corpora.exports.turns import NOTICES, message_batches, typed
from corpora.reading import Reading

Path = tuple[str, ...]

_SAMPLE_RECORDS = 50
# Someone has labelled such messages, and a table keeps those labels.
_DATA_SETS_OWN = frozenset(["label", "Label", "sentiment", "Sentiment"])


@dataclass(frozen=True)
class Export:
    app: App
    shape: RecordShape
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


def _holds_messages(top: Any, path: str, shape: RecordShape) -> bool:
    records = islice(chain.from_iterable(_lists(top, _paths(path)[0])), _SAMPLE_RECORDS)
    return any(
        all(_values(record, _paths(name)[0]) for name in fields.split())
        for record in records
        if isinstance(record, dict) and _DATA_SETS_OWN.isdisjoint(record)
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
    named = tidy_label if shape.sender else None
    return message_batches(reading, said, in_turns=bool(shape.stamp), named=named)


def _in_order(records: Iterable[Any], shape: RecordShape) -> Iterable[Any]:
    """Oldest first, and each thread in one piece where it began."""
    if not isinstance(records, list) or not records:
        return records
    stamp_of = _field(shape.stamp)
    if stamp_of(records[0]) > stamp_of(records[-1]):
        records = records[::-1]
    return sorted(records, key=_field(f"{shape.thread}|{shape.stamp}")) if shape.thread else records


def _messages(
    reading: Reading,
    records: Iterable[Any],
    shape: RecordShape,
    chat: int,
    first_ids: dict[str, str],
) -> Iterator[Message]:
    text_of, sender_of, id_of, stamp_of, thread_of = map(
        _field, (shape.text, shape.sender, shape.sender_id, shape.stamp, shape.thread)
    )
    extras = _paths(shape.extras) if shape.extras else []
    rules = [(_paths(field)[0], allowed) for field, allowed in shape.typed_if.items()]
    for record in records:
        if not isinstance(record, dict):
            continue
        text = text_of(record)
        for path in extras:
            for extra in _values(record, path) if path[0] in record else ():
                reading.report.drop("link previews and shared files", str(extra))
        if not text or not _was_typed(record, rules):
            reading.report.drop(NOTICES, text)
            continue
        sender = sender_of(record)
        if (own_id := id_of(record)) != first_ids.setdefault(sender, own_id):
            sender = f"{sender} ({own_id})"
        message = Message(text, sender, stamp_of(record), thread_of(record) or chat)
        yield shape.restore(message, record, reading) if shape.restore else message


def _was_typed(record: Record, rules: list[tuple[Path, tuple[str, ...]]]) -> bool:
    for path, allowed in rules:
        values = _values(record, path) if path[0] in record else None
        if (str(values[0]) if values else "") not in allowed:
            return False
    return True


def senders_names(users: Any) -> dict[str, str]:
    """From Slack's list of users, each one's name by their id. Namesakes are told apart."""
    names: dict[str, str] = {}
    taken = set()
    for user in users if isinstance(users, list) else []:
        name = _field("real_name|profile.real_name|profile.display_name|name|id")(user)
        if name.casefold() in taken:
            name = f"{name} ({_field('name|id')(user)})"
        taken.add(name.casefold())
        names[_field("id")(user)] = name
    return names


@cache
def _paths(fields: str) -> list[Path]:
    return [tuple(filter(None, field.split("."))) for field in fields.split("|")]


def _lists(value: Any, path: Path) -> Iterator[Iterable[Any]]:
    is_list = isinstance(value, list | Iterator)
    if not path:
        yield value if is_list else [value]
        return
    for member in value if is_list else [value]:
        if isinstance(member, dict) and path[0] in member:
            yield from _lists(member[path[0]], path[1:])


def _values(record: Any, path: Path) -> list[Any]:
    """What stands at the end of a path, in every member of any list on the way."""
    if not isinstance(record, dict) or path[0] not in record:
        return []
    value = record[path[0]]
    if len(path) == 1:
        return [value]
    members = value if isinstance(value, list) else [value]
    return [found for member in members for found in _values(member, path[1:])]


@cache
def _field(choices: str) -> Callable[[Any], str]:
    """A function that gives the first of these fields that a record has filled."""
    paths = _paths(choices) if choices else []

    def filled(record: Any) -> str:
        for path in paths:
            value = record
            for key in path:
                value = value.get(key) if isinstance(value, dict) else None
            if isinstance(value, list):  # Telegram stores styled text as its pieces.
                value = "".join(p if isinstance(p, str) else _field("text")(p) for p in value)
            if value:
                return str(value)
        return ""

    return filled
