"""Chat logs in text files: each message with its sender, without times and the app's notices."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

from corpora.batches import Batches
from corpora.exports.guessing import HAS_CLOCK, LOGS, ChatLog, tidied
from corpora.exports.shapes import Message, Proof
from corpora.exports.stamps import DATE
from corpora.exports.turns import NOTICES, message_batches, typed
from corpora.reading import Reading

_MESSAGE_LINES = 10_000  # More are passed on in pieces, to bound the memory.
_OPENINGS_AT_ONCE = 1_000
_LONGEST_NAME = 5  # in words, where only a colon marks it
_DIRECTION_MARKS = "\u200e\u200f\u202a\u202b\u202c\u2068\u2069"


def read_log(reading: Reading, lines: Iterable[str], chat: ChatLog) -> Batches:
    lines = tidied(lines)
    if not chat.certain:
        reading.report.detect("layout", "lines that start with a name")
        reading.report.remark(
            "each line was kept whole, with the name at its start as its label (if this is a"
            " chat, --layout chat takes the names out)"
        )
        return message_batches(reading, _whole_lines(lines, chat))
    reading.report.detect("layout", "a chat log")
    reading.report.remark(
        "read as a chat log, with the senders as labels (--layout items keeps each line whole)"
    )
    messages = typed(reading, _messages(reading, lines, chat), chat.app)
    if chat.log.each_line_a_message:
        messages = (
            one._replace(text=line) for one in messages for line in one.text.split("\n") if line
        )
    return message_batches(reading, messages)


def _whole_lines(lines: Iterable[str], chat: ChatLog) -> Iterator[Message]:
    opens, is_nobodys = (
        re.compile(chat.log.opening).fullmatch,
        re.compile(chat.log.nobodys).fullmatch,
    )
    sender = ""
    for line in lines:
        if opening := opens(line):
            sender = opening["name"]
        yield Message(line, sender if opening or not is_nobodys(line) else "")


def _messages(reading: Reading, lines: Iterable[str], chat: ChatLog) -> Iterator[Message]:
    log = chat.log
    opens = re.compile(log.opening).fullmatch
    sender_called = cache(partial(_sender, chat))
    held: list[str] = []  # the lines of the message so far
    prefixes: list[str] = []  # of times and names, not yet counted
    sender = stamp = day = ""

    def finished() -> Message:
        text = "\n".join(held)
        if chat.app.quotes_lines and len(held) > 1 and text[0] == text[-1] == '"':
            text = text[1:-1].replace('""', '"')
        held.clear()
        return Message(text, sender, f"{day} {stamp}" if day else stamp)

    def count_prefixes() -> None:
        reading.report.drop("times and senders' names", " ".join(prefixes), len(prefixes))
        prefixes.clear()

    for line in lines:
        if opening := opens(line) or _foreign_opening(line):
            if held:
                yield finished()
            parts = opening.groupdict("")
            sender, stamp = sender_called(parts["name"]), parts.get("stamp", "")
            text = parts.get("text", "")
            if not stamp and sender.count(" ") >= _LONGEST_NAME:
                held.append(line)  # It may as well be a clause.
                continue
            prefixes.append(line[: len(line) - len(text)])
            if text:
                held.append(text)
            if len(prefixes) == _OPENINGS_AT_ONCE:
                count_prefixes()
        elif _is_the_apps(chat, line, stamp, begun=bool(sender)):
            if held:
                yield finished()
            reading.report.drop(NOTICES, line)
            if (date := re.search(DATE, line)) and not re.search(DATE, stamp):
                day = date[0]
            if log.is_inline:  # Whatever goes on from a notice is not the last sender's.
                sender = ""
        elif not sender or re.fullmatch(log.nobodys, line):
            if held:
                yield finished()
            yield Message(line)
        else:
            held.append(line)
            if len(held) == _MESSAGE_LINES:
                yield finished()
    if held:
        yield finished()
    count_prefixes()


def _foreign_opening(line: str) -> re.Match[str] | None:
    """Exports may be joined into one file, and a message of one pasted into another."""
    for app, log in LOGS if HAS_CLOCK(line) else ():
        is_unmistakable = log.proof is Proof.SHAPE or (app.name and log.is_timed and log.is_inline)
        if is_unmistakable and (opening := re.fullmatch(log.opening, line)):
            return opening
    return None


def _is_the_apps(chat: ChatLog, line: str, last_stamp: str, *, begun: bool) -> bool:
    if not begun and re.fullmatch(chat.log.header, line):
        return True
    if not (notice := re.fullmatch(chat.log.notice, line)):
        return False
    # Someone may type a date and a time, but seldom just as the app does.
    stamp = notice.groupdict().get("stamp")
    return not (stamp and last_stamp) or _form(stamp) == _form(last_stamp) or stamp == line


def _form(stamp: str) -> str:
    return re.sub(r"[\w\s]+", "0", stamp)


def _sender(chat: ChatLog, name: str) -> str:
    """WhatsApp puts a tilde before a stranger, who may share a name with someone known."""
    name = name.strip(_DIRECTION_MARKS)
    plain = re.sub(r"^~\s", "", name)
    return name if plain in chat.names else plain
