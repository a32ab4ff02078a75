"""Speaker tags: how a play marks who speaks, and whether a text has such marks at all."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from corpora.headings import HEADINGS
from corpora.plays.stage import ENCLOSED_LINE, HEADING, has_marks, next_mark

_WORD = r"[^\W_](?>(?:[^\W_]|['’-]){0,24})"
_HONORIFIC = r"(?i:mrs?|ms|dr|st|mme|[123])\. "
_GAP = r"(?: #?| & |, (?=[A-Z]{2})|(?<=[a-z])  )"
_NAME = rf"(?:{_HONORIFIC})?{_WORD}(?:{_GAP}(?:{_HONORIFIC})?{_WORD}){{0,4}}?"
_MANNER = r"(?:,? ?[_*]?(?:\([^()\n]{0,200}\)|\[[^\[\]\n]{0,200}\])[_*]?)?"
_SPEECH_AFTER_CAPITALS = r"(?<=[A-Z]{2}) (?:[A-Z][a-z'’]|[AIO][ ,!])"
_TAG = re.compile(
    r"(?P<indent>[ \t]{0,60}+)(?P<emphasis>\*\*|[_*]|)"
    rf"(?P<name>{_NAME})(?P<inner>[.:](?=[_*]))?(?P=emphasis){_MANNER}"
    r"(?P<mark> ?[:：](?!\d\d)|\.(?![.\d])(?:--|—)?|(?<![a-z]) ?(?:--|[–—]|-\s)"
    rf"|(?=\t|(?<![a-z])  |\s*$|{_SPEECH_AFTER_CAPITALS})|(?(inner)|(?!)))[ \t]*+"
)
PARTICLES = frozenset(["of", "the", "and", "de", "la", "le", "von", "van", "to", "&"])
_SPEECH_LINES = 25
_SAMPLE = 1 << 15  # characters
_FIELD = re.compile(HEADINGS, re.IGNORECASE)
_NUMERAL = re.compile(r"[IVX]+")


class Style(NamedTuple):
    emphasis: str  # the Markdown marks around the name
    mark: str  # what follows the name: a colon, a full stop or nothing
    capitals: bool
    own_line: bool


class Tag(NamedTuple):
    speaker: str
    style: Style
    indent: int
    end: int  # where the speech starts in the line


@dataclass(frozen=True)
class Tagging:
    """What a play's tags look like."""

    style: Style
    after_blank: bool  # a blank line always comes before one
    before_blank: bool  # a blank line usually comes after one
    indent: int | None  # how far in they stand, where that sets them apart from the speech
    staged: bool  # there are acts, scenes or directions, as a transcript has not

    def fits(self, tag: Tag) -> bool:
        return tag.style == self.style and self.indent in (None, tag.indent)


@lru_cache(maxsize=4096)
def tag_of(line: str) -> Tag | None:
    """The line's opening, if it has the shape of a speaker tag."""
    found = _TAG.match(line)
    if not found or not (speaker := tidy_name(found["name"])):
        return None
    name = found["name"]
    mark = (found["inner"] or found["mark"]).strip().replace("：", ":")[:1]
    emphasis = found["emphasis"]
    capitals = name.replace(" and ", " ").isupper() and not emphasis
    style = Style(emphasis, mark, capitals, found.end() == len(line))
    return Tag(speaker, style, len(found["indent"]), found.end())


@lru_cache(maxsize=4096)
def tidy_name(name: str) -> str:
    """`KING HENRY IV` as `King Henry IV`; nothing for words that are not a name."""
    words = unicodedata.normalize("NFC", name).replace("’", "'").split()
    if name.isdigit() or words[-1] in PARTICLES or words[0][0].islower():
        return ""
    if any(word[0].islower() and word not in PARTICLES for word in words):
        return ""
    return title_case(" ".join(words))


def title_case(words: str) -> str:
    return " ".join(_tidy_word(word, first=not at) for at, word in enumerate(words.split()))


def _tidy_word(word: str, first: bool) -> str:
    if not first and word.lower() in PARTICLES:
        return word.lower()
    if not word.isupper() or (not first and _NUMERAL.fullmatch(word)):
        return word
    return word.title().replace("'S", "'s").replace("’S", "’s")


def tagging_of(text: str, *, is_play: bool = False) -> Tagging | None:
    """How the text tags its speakers, or None if it has no dialogue. A preface may come first."""
    text = "\n" + text
    at = next_mark(text)
    while at is not None:
        start = max(0, text.rfind("\n", 0, max(0, at - _SAMPLE // 16)))
        if tagging := _tagging(text[start : start + _SAMPLE], is_play):
            return tagging
        at = next_mark(text, at + _SAMPLE // 2)
    # With no marks, only questions can show a dialogue. Most files are settled here.
    sample = text[: _SAMPLE // 2]
    return _tagging(sample, is_play) if is_play or "?" in sample else None


def _tagging(sample: str, is_play: bool) -> Tagging | None:
    lines = [line.rstrip() for line in unicodedata.normalize("NFC", sample).split("\n")]
    by_style: defaultdict[Style, dict[int, Tag]] = defaultdict(dict)
    for number, line in enumerate(lines):
        if (tag := tag_of(line[:300])) and not HEADING.match(line):
            by_style[tag.style][number] = tag
    turns = max((_turns(tags, lines) for tags in by_style.values()), key=len, default={})
    speakers = {tag.speaker for tag in turns.values()}
    if len(speakers) < 2 or not (is_play or _are_speeches(turns, lines)):
        return None
    style = next(iter(turns.values())).style
    after_blank = sum(not lines[number - 1] for number in turns) >= 0.9 * len(turns)
    before_blank = not _half([any(lines[number + 1 : number + 2]) for number in turns])
    if not (staged := is_play or has_marks(sample, speakers)):
        staged = bool(ENCLOSED_LINE.search(sample))
        # `Great. Loved it` is no speech, nor is `NASA Sends a Probe`.
        telling = style.mark == ":" or (style.mark and (style.capitals or staged))
        is_log = style.mark == ":" and not (staged or style.own_line or after_blank)  # of a chat
        if not telling or is_log or not _is_conversation(turns, lines):
            return None
    return Tagging(style, after_blank, before_blank, _telling_indent(turns, lines), staged)


def _are_speeches(turns: dict[int, Tag], lines: list[str]) -> bool:
    """Most are of few lines and paragraphs, and stand under a person's name."""
    speeches = [lines[start:end] for start, end in pairwise(turns)]
    short = [len(speech) <= _SPEECH_LINES and speech.count("") <= 4 for speech in speeches]
    personal = [not _FIELD.fullmatch(tag.speaker) for tag in turns.values()]
    return _half(short) and _half(personal)


def _is_conversation(turns: dict[int, Tag], lines: list[str]) -> bool:
    """People ask and answer back, as the headings of a diary, a recipe or minutes do not."""
    names = [tag.speaker for tag in turns.values()]
    back = sum(a == c != b for a, b, c in zip(names, names[1:], names[2:], strict=False))
    asked = sum("?" in "".join(lines[start:end]) for start, end in pairwise(turns))
    return min(back, 2 * asked) >= len(names) / 5


def _turns(tags: dict[int, Tag], lines: list[str]) -> dict[int, Tag]:
    """The tags that behave as a dialogue's do: they recur, and something is said after them."""
    said = {
        number: tag
        for number, tag in tags.items()
        if not tag.style.own_line
        or (number + 1 not in tags and any(lines[number + 1 : number + 3]))
    }
    counts = Counter(tag.speaker for tag in said.values())
    return said if _half([counts[tag.speaker] > 1 for tag in said.values()]) else {}


def _telling_indent(turns: dict[int, Tag], lines: list[str]) -> int | None:
    """The one indent of the recurring names, if the lines below them mostly have another."""
    counts = Counter(tag.speaker for tag in turns.values())
    indent, *others = {tag.indent for tag in turns.values() if counts[tag.speaker] > 1}
    below = [line for n in turns if n + 1 not in turns for line in lines[n + 1 : n + 2] if line]
    return None if others or _half([indent_of(line) == indent for line in below]) else indent


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def _half(facts: list[bool]) -> bool:
    """Whether at least half hold."""
    return 2 * sum(facts) >= len(facts)
