"""Speaker tags: how a play marks who speaks, and whether a text has such marks at all."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from corpora.plays.stage import ENCLOSED_LINE, HEADING, is_staged

_WORD = r"[^\W_](?:[^\W_]|['’-]){0,24}+"
_HONORIFIC = r"(?i:mrs?|ms|dr|st|mme|[123])\. "
_GAP = r"(?: | & |, (?=[A-Z]{2})|(?<=[a-z])  )"
_NAME = rf"(?:{_HONORIFIC})?{_WORD}(?:{_GAP}(?:{_HONORIFIC})?{_WORD}){{0,4}}?"
_MANNER = r"(?:,? ?[_*]?(?:\([^()\n]{0,200}\)|\[[^\[\]\n]{0,200}\])[_*]?)?"
_SPEECH_AFTER_CAPITALS = r"(?<=[A-Z]{2}) (?:[A-Z][a-z'’]|[AIO][ ,!])"
_TAG = re.compile(
    r"(?P<indent>[ \t]{0,60}+)(?P<emphasis>\*\*|[_*]|)"
    rf"(?P<name>{_NAME})(?P<inner>[.:](?=[_*]))?(?P=emphasis){_MANNER}"
    r"(?P<mark> ?[:：](?!\d\d)|\.(?![.\d])(?:--|—)?|(?<![a-z]) ?(?:--|[–—]|-\s)"
    rf"|(?=\t|(?<![a-z])  |\s*$|{_SPEECH_AFTER_CAPITALS})|(?(inner)|(?!)))[ \t]*+"
)
_PARTICLES = frozenset(["of", "the", "and", "de", "la", "le", "von", "van", "to", "&"])
_CAPITALS_WITH_MANNER = re.compile(r"\n[A-Z][A-Z .]{1,30}+:? ?\([A-Za-z]{3}")
_BLANK_OR_CAPITALS = re.compile(r"\n[ \t]*+(?=\n|[A-Z]{3})")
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

    def fits(self, tag: Tag, after_blank: bool) -> bool:
        return (
            tag.style == self.style
            and (after_blank or not self.after_blank)
            and self.indent in (None, tag.indent)
        )


@lru_cache(maxsize=1024)
def tag_of(line: str) -> Tag | None:
    """The line's opening, if it has the shape of a speaker tag."""
    found = _TAG.match(line)
    if not found or not (speaker := tidy_name(found["name"])):
        return None
    name = found["name"]
    mark = (found["inner"] or found["mark"]).strip().replace("：", ":")[:1]
    emphasis = found["emphasis"]
    style = Style(emphasis, mark, name.isupper() and not emphasis, found.end() == len(line))
    return Tag(speaker, style, len(found["indent"]), found.end())


@lru_cache(maxsize=4096)
def tidy_name(name: str) -> str:
    """`KING HENRY IV` as `King Henry IV`; nothing for words that are not a name."""
    words = unicodedata.normalize("NFC", name).replace("’", "'").split()
    if name.isdigit() or words[-1] in _PARTICLES or words[0][0].islower():
        return ""
    if any(word[0].islower() and word not in _PARTICLES for word in words):
        return ""
    return title_case(" ".join(words))


def title_case(words: str) -> str:
    return " ".join(_tidy_word(word, first=not at) for at, word in enumerate(words.split()))


def _tidy_word(word: str, first: bool) -> str:
    if not first and word.lower() in _PARTICLES:
        return word.lower()
    if not word.isupper() or (not first and _NUMERAL.fullmatch(word)):
        return word
    return word.title().replace("'S", "'s").replace("’S", "’s")


def tag_style(sample: list[str]) -> Tagging | None:
    """How the sample tags its speakers, or None if it is not a play."""
    # Most files are no play, and this much can be seen without looking at each line.
    text = "\n".join(["", *sample, ""])
    staged = is_staged(text)
    enclosed = bool(ENCLOSED_LINE.search(text) or _CAPITALS_WITH_MANNER.search(text))
    if not staged and not enclosed and len(_BLANK_OR_CAPITALS.findall(text)) < 3:
        return None
    lines = [unicodedata.normalize("NFC", line.rstrip()) for line in sample]
    by_style: defaultdict[Style, dict[int, Tag]] = defaultdict(dict)
    for number, line in enumerate(lines):
        if (tag := tag_of(line[:300])) and not HEADING.match(line):
            by_style[tag.style][number] = tag
    turns = max((_turns(tags, lines) for tags in by_style.values()), key=len, default={})
    if len({tag.speaker for tag in turns.values()}) < 2:
        return None

    style = next(iter(turns.values())).style
    opening = sum(number == 0 or not lines[number - 1] for number in turns)
    after_blank = opening >= 0.9 * len(turns)
    spoken = sum(number + 1 < len(lines) and bool(lines[number + 1]) for number in turns)
    if staged or (enclosed and (style.capitals or style.own_line)):
        enough = len(turns) * (25 if staged else 6) >= sum(map(bool, lines[min(turns) :]))
    else:  # Names alone prove less, so most paragraphs must open with one.
        paragraphs = sum(
            line[:1] not in ("", "[", "(") and not (above and after_blank)
            for above, line in pairwise(["", *lines])
        )
        # `Great. Loved it` is no speech, nor is `NASA Sends a Probe`.
        telling = enclosed or style.mark == ":" or (style.capitals and bool(style.mark))
        speeches = spoken * after_blank if style.own_line else len(turns) * telling
        enough = speeches >= max(4, 0.6 * paragraphs)
    if not enough:
        return None
    indent = _telling_indent(turns, lines)
    return Tagging(style, after_blank, spoken < len(turns) / 2, indent, staged or enclosed)


def _turns(tags: dict[int, Tag], lines: list[str]) -> dict[int, Tag]:
    """The tags that behave as a dialogue's do: they recur, and something is said after them."""
    said = {
        number: tag
        for number, tag in tags.items()
        if not tag.style.own_line
        or (number + 1 not in tags and any(lines[number + 1 : number + 3]))
    }
    counts = Counter(tag.speaker for tag in said.values())
    recurring = sum(count for count in counts.values() if count > 1)
    return said if recurring >= max(2, 0.5 * len(said)) and len(said) >= 3 else {}


def _telling_indent(turns: dict[int, Tag], lines: list[str]) -> int | None:
    ((indent, count),) = Counter(tag.indent for tag in turns.values()).most_common(1)
    below = [lines[n + 1] for n in turns if n + 1 < len(lines) and n + 1 not in turns]
    others = Counter(len(line) - len(line.lstrip()) for line in below if line)
    apart = others and others[indent] < 0.1 * others.total()
    # A setting such as `Rome. A street.` has a tag's shape, but never stands where tags do.
    cast = {tag.speaker for tag in turns.values() if tag.indent == indent}
    astray = sum(tag.speaker in cast for tag in turns.values()) - count
    return indent if apart and count >= 0.75 * len(turns) and astray <= 0.05 * count else None
