"""Messages as batches of sentences that know their sender and their turn."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from corpora.batches import Batches, batch_of, strings, tidy_label
from corpora.exports.phrases import PASTED
from corpora.exports.restoring import mention
from corpora.exports.shapes import NEVER, App, Message
from corpora.exports.stamps import DISORDER, Clock
from corpora.reading import BLOCK_BYTES, Reading
from corpora.structure import CONVERSATION, PARAGRAPH, TURN
from corpora.text.items import as_sentences, on_one_line, trimmed

NOTICES = "notices and attachments"

_SILENCE = 2 * 3600  # in seconds: after it, a message answers nobody
_QUOTES = "quoted and pasted messages"
_ISOLATED = "(@?)\u2068([^\u2068\u2069]*)\u2069"  # WhatsApp's marks around a name

Row = tuple[Any, ...]  # a `Message`, or as many of its fields as are needed


def typed(reading: Reading, messages: Iterable[Message], app: App) -> Iterator[Message]:
    """The messages without what the app wrote in them, and what they quote from other people."""

    def left_out(reason: str, mark: re.Match[str]) -> str:
        reading.report.drop(reason, mark[0])
        return ""

    placeholder = re.compile(app.placeholder)
    others_words = ((app.marks, NOTICES), (app.quote, _QUOTES), (PASTED, _QUOTES))
    removals = [
        (re.compile(pattern), partial(left_out, reason))
        for pattern, reason in others_words
        if pattern != NEVER
    ]
    senders = set()
    for message in messages:
        text = message.text
        senders.add(message.sender)
        if (start := placeholder.match(text)) and _is_about(start, senders):
            text = left_out(NOTICES, start) + text[start.end() :]
        for pattern, remove in removals:
            if pattern.search(text):
                text = pattern.sub(remove, text)
        if "\u2068" in text:
            text = re.sub(_ISOLATED, lambda name: mention(name[2]) if name[1] else name[2], text)
        if text is message.text:
            yield message
        elif text.strip():
            yield message._replace(text=text)


def _is_about(notice: re.Match[str], senders: set[str]) -> bool:
    who = notice.groupdict().get("who")
    return not who or any(sender.partition(" ")[0] == who for sender in senders)


def message_batches(
    reading: Reading,
    rows: Iterable[Row],
    *,
    in_turns: bool = True,
    named: Callable[[str], str] | None = tidy_label,
) -> Batches:
    """`named` gives each label its final form. With None, there are no labels."""
    turns = _Turns()
    for columns in _columns(rows):
        texts = strings(columns[0])
        labels = {"label": _renamed(columns[1], named)} if named else {}
        lines = on_one_line(texts, clean=not reading.options.verbatim)
        opens = (
            np.fromiter(turns.openings(zip(*columns, strict=True)), np.uint8) if in_turns else None
        )
        filled = trimmed(batch_of(lines, opens, **labels), keep_spaces=reading.options.verbatim)
        reading.report.drop("rows with no text", count=len(texts) - len(filled))
        yield from as_sentences(reading, filled)


def _columns(rows: Iterable[Row]) -> Iterator[list[list[Any]]]:
    """The rows a block at a time, by column."""
    rows = iter(rows)
    for first in rows:
        cells, size = list(first), len(first[0])  # Held as tuples, they would busy the collector.
        for row in rows:
            cells += row
            size += len(row[0]) + 1
            if size > BLOCK_BYTES // 2:
                break
        yield [cells[at :: len(first)] for at in range(len(first))]


def _renamed(labels: list[str], named: Callable[[str], str]) -> pa.Array:
    coded = strings(labels).dictionary_encode()
    return strings([named(label) for label in coded.dictionary.to_pylist()]).take(coded.indices)


class _Turns:
    def __init__(self) -> None:
        self._clock = Clock()
        self._last: tuple[str, str, object, float] = ("", "", None, 0.0)

    def openings(self, messages: Iterable[Row]) -> Iterator[int]:
        """What each message opens, given all that came before."""
        last_sender, last_stamp, last_thread, then = self._last
        for text, sender, stamp, thread in messages:
            if not text or text.isspace():
                yield PARAGRAPH
                continue
            now = self._clock.seconds(stamp) if stamp and stamp != last_stamp else then
            if not sender:
                yield PARAGRAPH
            elif last_sender and thread == last_thread and -DISORDER < now - then < _SILENCE:
                yield PARAGRAPH if sender == last_sender else TURN
            else:
                yield CONVERSATION
            last_sender, last_stamp, last_thread, then = sender, stamp, thread, now
        self._last = last_sender, last_stamp, last_thread, then
