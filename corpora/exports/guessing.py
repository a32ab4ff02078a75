"""Whether a text file is a chat log, and of which shape.

Diaries, minutes and servers' logs share those shapes. In doubt the lines are labelled and kept
whole, so a wrong guess costs no words.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from corpora.exports import phrases
from corpora.exports.apps import APPS
from corpora.exports.shapes import App, Log, Proof

_CLOCK = re.compile(r"\d(?::|\.| h )\d\d")
_SERVERS_STAMP = r"[^,]*:\d\d:\d\d"  # to the second, with no comma after the date
_PERSONS_NAME = r"\W*(?:[A-Z][a-z]+\b(?![.\[_-][a-z\d])|\+\d)|.*[^\0-~]"
_TITLE_LINES = 3


@dataclass(frozen=True)
class Chat:
    app: App
    log: Log
    names: frozenset[str]  # those near the start
    certain: bool


def tidied(lines: Iterable[str]) -> Iterator[str]:
    """The filled lines. Slack indents a time under its name, and here it joins that name."""
    held = ""
    for line in map(partial(unicodedata.normalize, "NFC"), lines):
        if line.startswith("  ") and re.fullmatch(r"  \d\d?:\d\d(?:\s[AP]M)?\s*", line):
            held += line.rstrip()
            continue
        if held:
            yield held
        # A tab may part a name from no text.
        held = line.lstrip().lstrip("\u200e\u200f").rstrip(" ")
    if held:
        yield held


def find_chat(sample: list[str], *, is_known: bool) -> Chat | None:
    """The shape that opens most messages. With `is_known`, the user has said that it is a chat."""
    lines = list(tidied(sample))
    timed = list(filter(_CLOCK.search, lines))
    named = [line for line in lines if ":" in line or "：" in line or line.startswith("<")]
    for has_stamp, possible, least in ((True, timed, 0.02), (False, named, 0.7)):
        if not possible or (len(possible) < least * len(lines) and not is_known):
            continue
        shapes = [(app, log, _openings(log, possible)) for app, log in _logs(has_stamp)]
        most = max(len(openings) for _, _, openings in shapes)
        # The loosest shapes come last, and also take an app's notices for messages.
        app, log, openings = next(shape for shape in shapes if len(shape[2]) >= most / 2)
        names = frozenset(opening["name"] for opening in openings)
        if is_known and openings and (not has_stamp or len(openings) > len(named) / 4):
            return Chat(app, log, names, certain=True)
        if openings and (certain := _is_chat(app, log, lines, openings)) is not None:
            return Chat(app, log, names, certain)
    return None


def _logs(has_stamp: bool) -> list[tuple[App, Log]]:
    return [(app, log) for app in APPS for log in app.logs if log.is_timed == has_stamp]


def _openings(log: Log, lines: list[str]) -> list[re.Match[str]]:
    openings = filter(None, map(re.compile(log.opening).fullmatch, lines))
    if log.is_inline:
        return [opening for opening in openings if "\t" not in (opening["text"] or "")]  # a table
    return [opening for opening in openings if ": " not in opening["name"]]


def _is_chat(app: App, log: Log, lines: list[str], openings: list[re.Match[str]]) -> bool | None:
    """True if so, False if the lines only might be messages, and None if they are not."""
    if any(map(re.compile(app.telltale).search, lines[:20])):
        return True
    starts = {opening.string for opening in openings}
    others = [line for line in lines if line not in starts]
    is_the_apps = re.compile(f"{log.header}|{log.notice}").fullmatch
    body = [line for line in lines if line in starts or not is_the_apps(line)]
    names = [opening["name"] for opening in openings]
    if not _fills(log, body, starts) or _are_headings(names):
        return None
    texts = [opening["text"] or "" for opening in openings] if log.is_inline else others
    if log.proof is Proof.SHAPE or any(map(re.compile(app.placeholder).match, texts)):
        return True

    talk = _share(re.compile(phrases.TALK, re.IGNORECASE).search, texts) >= 0.1
    senders = len(set(names))
    speak_again = senders <= 0.7 * len(names)
    # A diary or a log has times too, but many with no name after them.
    nameless = [line for line in others if _has_a_stamp_and_no_name(log, line)]
    if len(nameless) > (len(names) if talk else 0):
        return None
    if log.proof is Proof.TALK:
        return talk if speak_again and senders > 1 else None
    by_people = _share(re.compile(_PERSONS_NAME).match, names) > 0.5
    if not speak_again:
        return (by_people and (talk or senders <= 3)) or None
    return talk or by_people or not re.match(_SERVERS_STAMP, openings[0]["stamp"])


def _fills(log: Log, body: list[str], starts: set[str]) -> bool:
    """Whether messages fill the text, as they do not where it only quotes some."""
    share = _share(starts.__contains__, body)
    if not log.is_timed:
        return share >= 0.7
    if not log.is_inline and share > 0.6:  # A rota has nothing below its names.
        return False
    return share >= (0.5 if starts.isdisjoint(body[:_TITLE_LINES]) else 0.1)


def _are_headings(names: list[str]) -> bool:
    is_heading = re.compile(
        rf"\W*(?:{phrases.HEADINGS})\W*\d*$|.*\b(?:INFO|WARN|ERROR|DEBUG)", re.I
    )
    return min(_share(is_heading.match, names), _share(is_heading.match, set(names))) > 0.5


def _has_a_stamp_and_no_name(log: Log, line: str) -> bool:
    notice = re.fullmatch(log.notice, line)
    if notice and log.is_inline and notice.groupdict().get("stamp"):
        return not re.search(rf" (?:{phrases.WHATSAPP_EVENT})\b", line)
    return not notice and bool(re.fullmatch(log.nobodys, line))


def _share(holds: Callable[[str], object], lines: Collection[str]) -> float:
    return sum(map(bool, map(holds, lines))) / max(1, len(lines))
