"""Telling prose from a list of items, and joining hard-wrapped lines into paragraphs."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import chain, pairwise

from corpora.batches import Batches, batch_of
from corpora.reading import BLOCK_BYTES
from corpora.text.sentences import split_sentences

BROKEN_COMPOUND = re.compile(r"-\n(?<=\w-\n)(?=\w)")
_ENDED = re.compile(r"""[.!?…。！？]["'”’»)\]」』_*]*$""")
_FULL_STOP = re.compile(r"[^.][.!?]")
_INNER_END = re.compile(r"""\w[.!?]["'”’)]* +["'“‘(]?\w|[。！？]\w""")
_LIST_ITEM = re.compile(r"(?:[-*•]|\d{1,2}[.)]|(?:CHAPTER|Chapter) [IVXLC\d]+[.:]?) ")
_KOREAN_ENDINGS = "다요죠네음함임듯ㅋㅎㅠㅜ~^"
_NARROWEST_WRAP, _WIDEST_WRAP = 28, 200  # in columns, and in characters


class Layout(Enum):
    ITEMS = "one item a line"
    LONG_ITEMS = "one long item a line"  # which could as well be short paragraphs
    SHORT_PARAGRAPHS = "one short paragraph a line"  # which could as well be spaced-out items
    PARAGRAPHS = "one paragraph a line"
    WRAPPED = "hard-wrapped paragraphs"
    DOUBLE_SPACED = "hard-wrapped, double-spaced paragraphs"


def layout_of(sample: list[str], split: str) -> Layout:
    if split == "lines":
        return Layout.ITEMS
    lines = [unicodedata.normalize("NFC", line.rstrip()) for line in sample]
    filled = [line for line in lines if line]
    joins = _joins(lines)
    if not joins and _is_wrapped(filled, _joins(single_spaced(lines))):
        return Layout.DOUBLE_SPACED
    spaced = len(joins) < len(filled) - 1  # blank lines stand between some of the lines
    if _is_wrapped(filled, joins) or (split == "sentences" and spaced):
        return Layout.WRAPPED
    if split == "sentences" or _are_paragraphs(filled, 0 if len(filled) == 1 else 250):
        return Layout.PARAGRAPHS
    if _are_spaced_paragraphs(filled, joins):
        return Layout.SHORT_PARAGRAPHS
    if _are_paragraphs(filled, 100):
        return Layout.SHORT_PARAGRAPHS if len(joins) < len(filled) / 3 else Layout.LONG_ITEMS
    return Layout.ITEMS


def _joins(lines: Iterable[str]) -> list[tuple[str, str]]:
    return [(line, below) for line, below in pairwise(lines) if line and below]


def single_spaced(lines: Iterable[str]) -> Iterator[str]:
    """Without the blank line that follows each filled one."""
    return (
        line for above, line in pairwise(chain([""], lines)) if line.strip() or not above.strip()
    )


def _is_wrapped(lines: list[str], joins: list[tuple[str, str]]) -> bool:
    """Whether many lines break off in mid-sentence, in text that does mark its sentences."""
    broken = [(line, below) for line, below in joins if not _ENDED.search(line[-6:])]
    if not broken or len(broken) < 0.2 * len(joins):
        return False
    margin = sorted(len(line) for line, _ in joins)[int(0.9 * len(joins))]
    if margin > _WIDEST_WRAP or max(_width(line) for line, _ in joins) < _NARROWEST_WRAP:
        return False
    ends = sum(len(_INNER_END.findall(line)) + bool(_ENDED.search(line[-6:])) for line in lines)
    if ends * 400 < sum(map(len, lines)):
        return False
    # The next word would not have fitted on the line.
    forced = sum(len(line) + 1 + len(below.split()[0]) > 0.9 * margin for line, below in broken)
    # A ragged margin, but sentences begin with capitals and these lines do not.
    run_on = sum(below.lstrip()[0].islower() for _, below in broken)
    fresh = [lines[0], *(below for line, below in joins if _FULL_STOP.search(line[-2:]))]
    capitalised = sum(line.lstrip()[0].islower() for line in fresh) <= 0.1 * len(fresh)
    if run_on >= 0.6 * len(broken) and capitalised:
        return True
    # A few lines can be of one length by chance, so they must at least end as prose does.
    few = len(broken) < 8 and not _ENDED.search(lines[-1][-6:])
    if few or len(broken) < max(2, 0.4 * len(joins)):
        return False
    # Items often go without a full stop. In Korean, their last syllable shows that they end.
    if sum(line[-1] in _KOREAN_ENDINGS for line, _ in broken) > 0.2 * len(broken):
        return False
    # Items of like length also fill a margin, but each begins with a capital, or few end.
    continued = sum(not below.lstrip()[0].isupper() for _, below in broken)
    return forced >= 0.75 * len(broken) and continued >= 0.3 * len(broken)


def _are_paragraphs(lines: list[str], long: int) -> bool:
    """Whether much of the text is in finished lines of several sentences, over `long` columns."""
    paragraphs = (
        line
        for line in lines
        if _width(line) > long and _ENDED.search(line[-6:]) and _INNER_END.search(line)
    )
    return sum(map(len, paragraphs)) > 0.4 * sum(map(len, lines))


def _are_spaced_paragraphs(lines: list[str], joins: list[tuple[str, str]]) -> bool:
    """Whether nearly all lines stand apart and end with a stop, as a story's do however short."""
    finished = [line for line in lines if _ENDED.search(line[-6:])]
    if len(joins) > 0.1 * len(lines) or sum(map(len, finished)) < 0.8 * sum(map(len, lines)):
        return False
    return any(_width(line) > _NARROWEST_WRAP and _INNER_END.search(line) for line in finished)


def _width(line: str) -> int:
    """Roughly in columns: a Hangul syllable, of three bytes, takes two."""
    return (len(line) + len(line.encode())) // 2


def unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """The paragraphs of hard-wrapped text."""
    held: list[str] = []
    size = 0
    for line in map(str.strip, lines):
        full = size > BLOCK_BYTES and (size > 2 * BLOCK_BYTES or _ENDED.search(held[-1][-6:]))
        if held and (not line or full or _starts_afresh(held, line)):
            yield joined(held)
            held, size = [], 0
        if line:
            held.append(line)
            size += len(line)
    if held:
        yield joined(held)


def _starts_afresh(held: list[str], line: str) -> bool:
    if _LIST_ITEM.match(line) and (held[-1][-1] in ":." or _LIST_ITEM.match(held[0])):
        return True
    heading = len(held) == 1 and len(held[0]) < min(30, len(line) / 2) and held[0][-1] not in ",.;"
    return heading and line[0].isupper()


def joined(lines: list[str]) -> str:
    return " ".join(BROKEN_COMPOUND.sub("-", "\n".join(lines)).split())


def joined_unless_items(lines: list[str]) -> list[str]:
    """A Markdown paragraph as one line, unless no line runs on and the last has no stop."""
    runs_on = any(line[:1].islower() for line in lines[1:]) and not lines[0][:1].islower()
    return [joined(lines)] if runs_on or _ENDED.search(lines[-1][-6:]) else lines


def prose_batches(paragraphs: Iterable[str]) -> Batches:
    sentences: list[str] = []
    size = 0
    for paragraph in paragraphs:
        for sentence in split_sentences(paragraph):
            sentences.append(sentence)
            size += len(sentence)
            if size > BLOCK_BYTES // 2:
                yield batch_of(sentences)
                sentences, size = [], 0
    yield batch_of(sentences)
