"""Chat logs: each message labelled with its sender, without times and the app's notices."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial

from corpora.batches import Batches
from corpora.reading import Reading
from corpora.tables.cells import cell_batches
from corpora.tables.columns import Choice

_DATE = (
    r"(?:\d{1,4}[-./년] ?\d{1,2}[-./월] ?\d{1,4}[.일]?|[A-Z][a-z]{2,8} \d{1,2},? \d{4}"
    r"|\d{1,2}[- ][A-Z][a-z]{2,8}[- ]\d{2,4}|Today|Yesterday)"
)
_CLOCK = r"(?:오[전후] )?\d{1,2}:\d\d(?::\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\.?)?"
_DAY = rf"{_DATE}(?:,? | at |T)"
_TIME = rf"(?:{_DAY})?{_CLOCK}Z?"
_NAME = r"(?P<name>[^\s:\[\]][^:\[\]]{0,39}?)"
_TEXT = r"(?: (?P<text>.*))?"

# The ways in which a message opens. Where there is no text, it is on the lines below.
_UNTIMED = r"(?P<name>[^\W\d][\w.'-]{0,24}(?: [\w.'-]{1,24}){0,2}) ?: (?P<text>.*)"
_TIMED = (
    rf"\[?{_TIME}\]? <[ @+]?{_NAME}>{_TEXT}",  # IRC
    rf"\[?{_TIME}\]?(?: [-–] |, | ){_NAME} ?:{_TEXT}",  # WhatsApp, KakaoTalk on a phone
    rf"\[{_NAME}\] \[{_TIME}\]{_TEXT}",  # KakaoTalk on a desktop
    rf"{_TIME}\t{_NAME}\t(?P<text>.*)",  # LINE
    rf"{_NAME} [\[(]{_TIME}[\])]: (?P<text>.*)",
    rf"{_NAME}(?:, \[| +\[| — |  ){_TIME}\]?",  # Telegram, Discord, Slack
    rf"\[{_DAY}{_CLOCK}\] {_NAME}",  # Discord's exports
)
_NOTICE = (
    rf"\[?{_DAY}{_CLOCK}.*|\[{_CLOCK}\].*|{_CLOCK}(?: [-*].*)?"
    rf"|[- ]*+(?:\w{{3}}, )?{_DATE}(?: .요일)?[- ]*"
    r"|.{1,80}님[이을] (?:들어왔|나갔|초대[했하]\w?)습니다\."
)
# What stands for a picture or a deleted message. WhatsApp starts its own words with U+200E.
_PLACEHOLDER = (
    r"\u200e.*|<Media omitted>|This message was deleted|You deleted this message"
    r"|사진(?: \d+장)?|동영상|이모티콘|삭제된 메시지입니다\."
)
_SAMPLE_LINES = 200
_MESSAGE_LINES = 1_000  # More are passed on in pieces, to bound the memory.


def opening_of(sample: list[str], *, staged: bool) -> re.Pattern[str] | None:
    """How each message opens, or None if this is no chat log. A `staged` one must have times."""
    sample = sample[:_SAMPLE_LINES]
    if sum(":" in line for line in sample) < 0.2 * sum(map(bool, sample)):
        return None
    lines = list(_tidied(sample))
    openings = map(re.compile, _TIMED if staged else (*_TIMED, _UNTIMED))
    return next((opening for opening in openings if _fits(opening, lines)), None)


def _fits(opening: re.Pattern[str], lines: list[str]) -> bool:
    names = [found["name"] for found in map(opening.fullmatch, lines) if found]
    senders = len(set(names))
    share = len(names) / max(1, len(lines))
    speak_again = senders <= 0.7 * len(names)
    if opening.pattern == _UNTIMED:
        return speak_again and senders > 1 and share >= 0.8
    if not names or not (speak_again or (share == 1 and senders <= 3)):
        return False
    # A diary has times too, but seldom a name after them; a rota has nothing below its names.
    notices = sum(
        bool(re.fullmatch(_NOTICE, line)) and not opening.fullmatch(line) for line in lines
    )
    return notices <= len(names) and 0.2 <= share <= (1 if "text" in opening.groupindex else 0.6)


def read_chat(reading: Reading, lines: Iterable[str], opening: re.Pattern[str]) -> Batches:
    reading.report.detect("layout", "a chat log")
    reading.report.remark(
        "read as a chat log, with the senders as labels (--split lines keeps each line whole)"
    )
    lines = _tidied(lines)
    if opening.pattern != _UNTIMED:
        lines = _without_notices(reading, lines, opening)
    return cell_batches(reading, _messages(lines, opening), Choice("text", "sender", {}))


def _tidied(lines: Iterable[str]) -> Iterator[str]:
    """The filled lines. Slack indents a time under its name, and here it joins that name."""
    time_below = re.compile(rf"  {_CLOCK}\s*")
    held = ""
    for line in map(partial(unicodedata.normalize, "NFC"), lines):
        if time_below.fullmatch(line):
            held += line.rstrip()
            continue
        if held:
            yield held
        held = line.strip().removeprefix("\u200e")
    if held:
        yield held


def _without_notices(
    reading: Reading, lines: Iterable[str], opening: re.Pattern[str]
) -> Iterator[str]:
    notice, placeholder = re.compile(_NOTICE), re.compile(_PLACEHOLDER)
    begun = False
    for line in lines:
        if found := opening.fullmatch(line):
            begun = True
            said = not placeholder.fullmatch(found.groupdict().get("text") or "")
        else:
            said = begun and not notice.fullmatch(line)
        if said:
            yield line
        else:
            reading.report.drop("notices and attachments", line)


def _messages(lines: Iterable[str], opening: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Each message with its sender. Under a name on its own line, every line is a message."""
    inline = "text" in opening.groupindex
    longest = _MESSAGE_LINES if inline else 1
    sender = ""
    held: list[str] = []
    for line in lines:
        found = opening.fullmatch(line)
        if held and (found or len(held) == longest):
            yield " ".join(held), sender
            held = []
        if not found:
            held.append(line)
            continue
        sender = found["name"].strip("~\u202f\u202a\u202c")  # WhatsApp's marks on a stranger
        if inline:
            held.append(found["text"] or "")
    if held:
        yield " ".join(held), sender
