"""Whether a text file is a chat log, and of which shape.

Diaries, minutes and servers' logs share those shapes. In doubt the lines are labelled and kept
whole, so a wrong guess costs no words.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from operator import ne

from corpora.exports import phrases
from corpora.exports.apps import APPS
from corpora.exports.shapes import App, Log, Proof
from corpora.exports.stamps import DATE, MINUTE, STAMP
from corpora.headings import HEADINGS

HAS_CLOCK = re.compile(r"\d(?::|\.| h )\d\d").search
LOGS = [(app, log) for app in APPS for log in app.logs]

_LEAST_SHARE = {True: 0.02, False: 0.7}  # of the lines, with times and without
_PLAIN_OPENING = r"<|(?:[^\s:]+ ){0,3}[^\s:]+(?: ?: |：)"
_SERVERS_STAMP = r"(?P<year_first>\d{4})?[^,]*:\d\d:\d\d"  # to the second, with no comma
_PERSONS_NAME = r"\W*(?:[A-Z][a-z]+\b(?![.\[_-][a-z\d])|\+\d)|.*[^\0-~]"
_TIME_BELOW = rf"(?:  {MINUTE}| — {STAMP})\s*"
_TITLE_LINES = 3


class _Verdict(Enum):
    CHAT = auto()
    IN_DOUBT = auto()
    NO_CHAT = auto()


@dataclass(frozen=True)
class ChatLog:
    app: App
    log: Log
    names: Counter[str]  # those near the start
    certain: bool


def tidied(lines: Iterable[str]) -> Iterator[str]:
    """The filled lines. Slack and Discord may put a time under its name, and here it joins that."""
    held = ""
    for line in map(partial(unicodedata.normalize, "NFC"), lines):
        if line.startswith(" ") and re.fullmatch(_TIME_BELOW, line):
            held += line.rstrip()
            continue
        if held:
            yield held
        held = line.lstrip().rstrip(" ")  # A tab may part a name from no text.
        if held.startswith(("\u200e", "\u200f")):
            held = re.sub(r"^[\u200e\u200f]+(?=[\[\d])", "", held)
    if held:
        yield held


def find_chat(sample: list[str], *, is_known: bool) -> ChatLog | None:
    """The chat that the lines are. With `is_known`, the user has said that they are one."""
    lines = list(tidied(sample))
    timed = list(filter(HAS_CLOCK, lines))
    named = [line for line in lines if ":" in line or "：" in line or line.startswith("<")]
    for is_timed, possible in ((True, timed), (False, named)):
        if not possible or (len(possible) < _LEAST_SHARE[is_timed] * len(lines) and not is_known):
            continue
        shapes = [
            (app, log, _openings(log, possible)) for app, log in LOGS if log.is_timed == is_timed
        ]
        most = max(len(openings) for _, _, openings in shapes)
        if not most or (is_known and most < len(named) / 4):
            continue
        # The loosest shapes come last, and also take an app's notices for messages.
        app, log, openings = next(shape for shape in shapes if len(shape[2]) >= most / 2)
        verdict = _Verdict.CHAT if is_known else _judge(app, log, lines, openings)
        if verdict is not _Verdict.NO_CHAT:
            names = Counter(opening["name"] for opening in openings)
            return ChatLog(app, log, names, certain=verdict is _Verdict.CHAT)
    return None


def _openings(log: Log, lines: list[str]) -> list[re.Match[str]]:
    openings = filter(None, map(re.compile(log.opening).fullmatch, lines))
    if log.is_inline:
        return [opening for opening in openings if "\t" not in (opening["text"] or "")]  # a table
    return [opening for opening in openings if ": " not in opening["name"]]


def _judge(app: App, log: Log, lines: list[str], openings: list[re.Match[str]]) -> _Verdict:
    if any(map(re.compile(app.telltale).search, lines[:20])):
        return _Verdict.CHAT
    names = [opening["name"] for opening in openings]
    if not _fill(log, lines, openings) or _are_headings(names):
        return _Verdict.NO_CHAT
    starts = {opening.string for opening in openings}
    others = [line for line in lines if line not in starts]
    texts = [opening["text"] or "" for opening in openings] if log.is_inline else others
    if log.proof is Proof.SHAPE or any(map(re.compile(app.placeholder).match, texts)):
        return _Verdict.CHAT

    talk = _share(re.compile(phrases.TALK, re.IGNORECASE).search, texts) >= 0.1
    senders = len(set(names))
    speak_again = senders <= 0.7 * len(names)
    # A diary or a log has times too, but many with no name after them.
    nameless = sum(_has_a_stamp_and_no_name(log, line) for line in others)
    possible = nameless <= (len(names) if talk else 0)
    if log.proof is Proof.TALK:
        take_turns = sum(map(ne, names, names[1:])) >= len(names) / 4
        possible, proven = possible and speak_again and take_turns, talk
    else:
        by_people = _share(re.compile(_PERSONS_NAME).match, names) > 0.5
        possible = possible and (speak_again or (by_people and (talk or senders <= 3)))
        server = re.match(_SERVERS_STAMP, openings[0]["stamp"])
        proven = talk or not server or (by_people and not server["year_first"])
    if not possible:
        return _Verdict.NO_CHAT
    return _Verdict.CHAT if proven else _Verdict.IN_DOUBT


def _fill(log: Log, lines: list[str], openings: list[re.Match[str]]) -> bool:
    """Whether the messages fill the text, as they do not where it only quotes some."""
    starts = {opening.string for opening in openings}
    is_the_apps = re.compile(f"{log.header}|{log.notice}").fullmatch
    body = [line for line in lines if line in starts or not is_the_apps(line)]
    if not log.is_timed:  # Prose has colons too, after its clauses.
        plain = re.compile(_PLAIN_OPENING).match
        return sum(bool(plain(opening.string)) for opening in openings) >= 0.7 * len(body)
    share = len(openings) / len(body)
    if not log.is_inline and share > 0.6:  # A rota has nothing below its names.
        return False
    return share >= (0.5 if starts.isdisjoint(body[:_TITLE_LINES]) else 0.1)


def _are_headings(names: list[str]) -> bool:
    is_heading = re.compile(
        rf"\W*(?:(?i:{HEADINGS})\W*\d*$|{DATE})|.*\b(?:INFO|WARN|ERROR|DEBUG)"
    ).match
    return min(_share(is_heading, names), _share(is_heading, set(names))) > 0.5


def _has_a_stamp_and_no_name(log: Log, line: str) -> bool:
    notice = re.fullmatch(log.notice, line)
    if notice and log.is_inline and notice.groupdict().get("stamp"):
        return not re.search(rf" (?:{phrases.WHATSAPP_EVENT})\b", line)
    return not notice and bool(re.fullmatch(log.nobodys, line))


def _share(holds: Callable[[str], object], lines: Collection[str]) -> float:
    return sum(map(bool, map(holds, lines))) / max(1, len(lines))
