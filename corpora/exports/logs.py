"""Chat logs in text files: each message with its sender, without times and the app's notices."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import islice, tee

from corpora.batches import Batches
from corpora.exports.guessing import HAS_CLOCK, LOGS, ChatLog, tidied
from corpora.exports.phrases import WHATSAPP_ENCRYPTED, WHATSAPP_EVENT
from corpora.exports.shapes import NEVER, Message, Proof
from corpora.exports.stamps import DATE, MINUTE, follows_closely, is_out_of_order
from corpora.exports.turns import NOTICES, message_batches, typed
from corpora.headings import HEADINGS
from corpora.reading import Reading

_MESSAGE_LINES = 10_000  # More are passed on in pieces, to bound the memory.
_OPENINGS_AT_ONCE = 1_000
_LONGEST_NAME = 5  # in words, where only a colon marks it
_LINES_AHEAD = 50  # in which the next message is looked for
_KNOWN_NOTICE = rf" (?:{WHATSAPP_EVENT})\b|{WHATSAPP_ENCRYPTED}"
_POSTSCRIPT = r"(?i)(?:p\.? ?)+s\.?|n\.?b\.?|btw|fyi|edit|update|tl;?dr|추신"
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
    run_time = ""  # of a later message under the same name
    is_an_aside = cache(partial(_is_an_aside, chat))
    (lines,) = tee(lines, 1)  # so that it can be copied, to look ahead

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
            text, run_time = parts.get("text", ""), ""
            if not stamp and is_an_aside(sender):
                sender = ""  # It could still be a rare sender's, so it is not the last one's.
            if not stamp and (not sender or sender.count(" ") >= _LONGEST_NAME):
                held.append(line)  # It may as well be a clause.
                continue
            prefixes.append(line[: len(line) - len(text)])
            if text:
                held.append(text)
            if len(prefixes) == _OPENINGS_AT_ONCE:
                count_prefixes()
        elif (not sender and re.fullmatch(log.header, line)) or _is_the_apps(
            chat, line, run_time or stamp, lines
        ):
            if held:
                yield finished()
            reading.report.drop(NOTICES, line)
            if (date := re.search(DATE, line)) and not re.search(DATE, stamp):
                day = date[0]
            if log.is_inline:  # Whatever goes on from a notice is not the last sender's.
                sender = ""
            elif re.fullmatch(MINUTE, line):
                run_time = line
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
        if is_unmistakable and not log.is_a_copy and (opening := re.fullmatch(log.opening, line)):
            return opening
    return None


def _is_the_apps(chat: ChatLog, line: str, last_stamp: str, below: Iterator[str]) -> bool:
    """Someone may type a date and a time, but seldom just as the app does, and in its order."""
    log = chat.log
    if not (notice := re.fullmatch(log.notice, line)):
        return False
    stamp = notice.groupdict().get("stamp")
    if not (stamp and last_stamp):
        return True
    if stamp == line:
        return log.is_inline or follows_closely(stamp, last_stamp)
    if _form(stamp) != _form(last_stamp):
        return False
    if log.nobodys != NEVER or re.search(_KNOWN_NOTICE, line):
        return True
    ahead = islice(tee(below)[1], _LINES_AHEAD)
    following = next(filter(None, map(re.compile(log.opening).fullmatch, ahead)), None)
    return not is_out_of_order(last_stamp, stamp, following["stamp"] if following else "")


def _is_an_aside(chat: ChatLog, name: str) -> bool:
    """Whether what stands before a colon is likelier a part of the message than a name."""
    if re.fullmatch(_POSTSCRIPT, name):
        return name not in dict(chat.names.most_common(2))
    is_phrase = " " in name and name.islower()
    return chat.names[name] < 2 and (is_phrase or bool(re.fullmatch(HEADINGS, name.lower())))


def _form(stamp: str) -> str:
    return re.sub(r"[\w\s]+", "0", stamp)


def _sender(chat: ChatLog, name: str) -> str:
    """WhatsApp puts a tilde before a stranger, who may share a name with someone known."""
    name = name.strip(_DIRECTION_MARKS)
    plain = re.sub(r"^~\s", "", name)
    return name if plain in chat.names else plain
