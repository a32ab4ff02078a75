"""Marks the stresses of any line, reading each word in the way that best keeps the metre."""

import re
from typing import NamedTuple

import regex

from lm.text.tokenizers import WORD, clean
from lm.verse.dictionary import pronunciations, stresses

PENTAMETER = 10
STRESSED, UNSTRESSED, UNKNOWN = "/", "x", "?"

_WORD = regex.compile(WORD, regex.IGNORECASE)
_HANGUL = re.compile("[가-힣]+")
_VOWELS = re.compile(r"[aiouy]+[aeiouy]*|e[aeiouy]+|e(?!s?$|d$)|(?<=[^aeiou]l)e$")


class ScannedWord(NamedTuple):
    text: str
    start: int  # in the line
    stresses: str  # a mark for each syllable; one UNKNOWN for a word that is not known


class Scansion(NamedTuple):
    words: list[ScannedWord]
    scans: bool  # as iambic pentameter, with or without a weak eleventh syllable
    syllables: int  # an unknown word's are guessed from its vowels


def misplaced(pattern: str, start: int) -> int:
    """The stresses that fall off the beat if a word starts after so many syllables. A word of one
    syllable may stand anywhere."""
    return pattern[start % 2 :: 2].count("1") if len(pattern) > 1 else 0


def scan(line: str) -> Scansion:
    found = list(_WORD.finditer(line.replace("’", "'").replace("‘", "'")))
    words = ["".join(clean(match[0].lower())) for match in found]
    known = [_patterns(word) for word in words]
    # By syllables so far: the fewest stresses off the beat, the least unusual readings, and those.
    best: dict[int, tuple[int, int, list[str]]] = {0: (0, 0, [])}
    for word, patterns in zip(words, known, strict=True):
        guess = "0" * (len(word) if _HANGUL.fullmatch(word) else len(_VOWELS.findall(word)) or 1)
        longer: dict[int, tuple[int, int, list[str]]] = {}
        for start, (faults, unusual, readings) in sorted(best.items())[: 2 * PENTAMETER]:
            for rank, pattern in enumerate(patterns or [guess]):
                reading = faults + misplaced(pattern, start), unusual + rank, [*readings, pattern]
                longer[start + len(pattern)] = min(
                    longer.get(start + len(pattern), reading), reading
                )
        best = longer

    def is_whole(count: int) -> bool:
        ends_weak = count == PENTAMETER + 1 and best[count][2][-1].endswith("0")
        return (count == PENTAMETER or ends_weak) and not best[count][0]

    count = min(best, key=lambda count: (not is_whole(count), *best[count][:2]))
    scanned, start = [], 0
    for match, patterns, pattern in zip(found, known, best[count][2], strict=True):
        marks = _marks(pattern, start) if patterns else UNKNOWN
        scanned.append(ScannedWord(line[match.start() : match.end()], match.start(), marks))
        start += len(pattern)
    return Scansion(scanned, is_whole(count) and all(known), count)


def _patterns(word: str) -> list[str]:
    return [pattern for pattern in dict.fromkeys(map(stresses, pronunciations(word))) if pattern]


def _marks(pattern: str, start: int) -> str:
    """The beat lends stress to a syllable that can take it."""
    if len(pattern) == 1:
        return STRESSED if start % 2 else UNSTRESSED
    marks = []
    for place, stress in enumerate(pattern):
        is_beside_a_stress = "1" in pattern[max(place - 1, 0) : place + 2]
        is_lent = (start + place) % 2 and not is_beside_a_stress
        marks.append(STRESSED if stress == "1" or is_lent else UNSTRESSED)
    return "".join(marks)
