"""Messages as batches of sentences that know their sender and their turn."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from corpora.batches import Batches, batch_of, strings, tidy_label
from corpora.exports.shapes import NEVER, App, Message
from corpora.exports.stamps import Clock
from corpora.reading import BLOCK_BYTES, Reading
from corpora.structure import CONVERSATION, PARAGRAPH, TURN
from corpora.text.items import as_sentences, on_one_line, trimmed

NOTICES = "notices and attachments"

_SILENCE = 2 * 3600  # in seconds: after it, a message answers nobody
_DISORDER = 300  # Phones' clocks disagree a little. Further back in time, nobody is answered.

Item = tuple[str, str, int]  # text, label, and what it opens


def typed(reading: Reading, messages: Iterable[Message], app: App) -> Iterator[Message]:
    """The messages without what the app wrote in them."""

    def left_out(mark: re.Match[str]) -> str:
        reading.report.drop(NOTICES, mark[0])
        return ""

    marks = re.compile(app.marks)
    for message in messages:
        if app.marks == NEVER or not marks.search(message.text):
            yield message
        elif (text := marks.sub(left_out, message.text)).strip():
            yield message._replace(text=text)


def in_turns(messages: Iterable[tuple[Any, ...]]) -> Iterator[Item]:
    """Each message, or any row with a `Message`'s fields, with what it opens."""
    clock = Clock()
    last_sender = last_stamp = last_thread = None
    then = now = 0.0
    for text, sender, stamp, thread in messages:
        if not text or text.isspace():
            yield text, sender, PARAGRAPH
            continue
        if stamp and stamp != last_stamp:
            now = clock.seconds(stamp)
        if not sender:
            opens = PARAGRAPH
        elif not last_sender or thread != last_thread or not -_DISORDER < now - then < _SILENCE:
            opens = CONVERSATION
        else:
            opens = PARAGRAPH if sender == last_sender else TURN
        yield text, sender, opens
        last_sender, last_stamp, last_thread, then = sender, stamp, thread, now


def as_items(messages: Iterable[tuple[Any, ...]]) -> Iterator[Item]:
    """For posts and rows, which answer nobody."""
    return ((message[0], message[1], PARAGRAPH) for message in messages)


def item_batches(
    reading: Reading, items: Iterable[Item], named: Callable[[str], str] | None = tidy_label
) -> Batches:
    """`named` gives each label its final form. With None, there are no labels."""
    texts: list[str] = []
    labels: list[str] = []
    opens: list[int] = []
    size = 0
    for text, label, opening in items:
        texts.append(text)
        labels.append(label)
        opens.append(opening)
        size += len(text) + 1
        if size > BLOCK_BYTES // 2:
            yield from _batches(reading, texts, labels, opens, named)
            texts, labels, opens, size = [], [], [], 0
    if texts:
        yield from _batches(reading, texts, labels, opens, named)


def _batches(
    reading: Reading,
    texts: list[str],
    labels: list[str],
    opens: list[int],
    named: Callable[[str], str] | None,
) -> Batches:
    columns = {"label": _renamed(labels, named)} if named else {}
    lines = on_one_line(strings(texts), clean=not reading.options.verbatim)
    items = batch_of(lines, np.frombuffer(bytes(opens), np.uint8), **columns)
    filled = trimmed(items, keep_spaces=reading.options.verbatim)
    reading.report.drop("rows with no text", count=len(items) - len(filled))
    yield from as_sentences(reading, filled)


def _renamed(labels: list[str], named: Callable[[str], str]) -> pa.Array:
    coded = strings(labels).dictionary_encode()
    return strings([named(label) for label in coded.dictionary.to_pylist()]).take(coded.indices)
