"""How English words are said: the CMU dictionary, and the forms and elisions that it lacks."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from lm.errors import LmError

Phones = tuple[str, ...]  # a vowel ends in its stress: 1 primary, 2 secondary, 0 none

_FILE = Path(__file__).parent / "data" / "cmudict.dict"
_ELIDED = {
    "o'er": "AO1 R",
    "e'er": "EH1 R",
    "e'en": "IY1 N",
    "ta'en": "T EY1 N",
    "i'": "IH0",
    "o'": "AH0",
    "ha'": "HH AE0",
    "'twere": "T W ER1",
    "'twill": "T W IH1 L",
    "'twould": "T W UH1 D",
    "'twixt": "T W IH1 K S T",
    "'gainst": "G EH1 N S T",
    "'mongst": "M AH1 NG S T",
    "thou'rt": "DH AW1 R T",
    "dost": "D AH1 S T",
    "doth": "D AH1 TH",
    "prithee": "P R IH1 DH IY0",
    "sirrah": "S IH1 R AH0",
    "methinks": "M IH0 TH IH1 NG K S",
    "methought": "M IH0 TH AO1 T",
    "quoth": "K W OW1 TH",
    "ere": "EH1 R",
    "ay": "AY1",
}
# Words whose last vowel verse often leaves out.
_CONTRACTS = re.compile(r"(?:heaven|even|seven|given|driven|fallen|stolen|power|flower|tower)s?$")
# An ending, what may have been dropped from the word before it, and the sounds that it adds.
_ENDINGS = (
    ("'d", ("", "e"), ("D",)),
    ("'dst", ("", "e"), ("D S T",)),
    ("'st", ("", "e"), ("S T",)),
    ("'t", ("",), ("T",)),
    ("'ll", ("",), ("L",)),
    ("'s", ("",), ("Z",)),
    ("est", ("", "e"), ("AH0 S T", "S T")),
    ("eth", ("", "e"), ("AH0 TH",)),
    ("st", ("",), ("S T",)),
    ("ed", ("", "e"), ("D", "AH0 D")),
    ("s", ("",), ("Z",)),
    ("ing", ("", "e"), ("IH0 NG",)),
    ("ly", ("",), ("L IY0",)),
    ("ness", ("",), ("N AH0 S",)),
    ("less", ("",), ("L AH0 S",)),
)
_BEGINNINGS = {"un": "AH0 N", "o'er": "AO2 R"}
_RESPELLINGS = (("our", "or"), ("nce", "nse"), ("tre", "ter"), ("ick", "ic"), ("'n", "en"))
_VOICELESS = {"P", "T", "K", "F", "TH", "S", "SH", "CH"}
_NEEDS_A_VOWEL = {"Z": {"S", "Z", "SH", "ZH", "CH", "JH"}, "D": {"T", "D"}}


@cache
def _entries() -> dict[str, str]:
    try:
        lines = _FILE.read_text(encoding="utf-8").splitlines()
    except OSError:
        raise LmError("the pronouncing dictionary is missing: install Quoth again") from None
    return dict(line.split(" ", 1) for line in lines)


def _listed(word: str) -> list[Phones]:
    """The usual pronunciation first."""
    if word in _ELIDED:
        return [tuple(_ELIDED[word].split())]
    entries = _entries()
    found: list[Phones] = []
    while entry := entries.get(f"{word}({len(found) + 1})" if found else word):
        found.append(tuple(entry.partition("#")[0].split()))
    return found


def is_listed(word: str) -> bool:
    return word in _entries() or word.replace("'d", "ed") in _entries()


@lru_cache(1 << 12)
def pronunciations(word: str) -> list[Phones]:
    """Every way to say a word in lower case, the usual first; none if it is unknown."""
    found = _listed(word) or next(filter(None, _derived(word)), [])
    if found and _CONTRACTS.match(word) and stresses(found[0]) == "10":
        found.append(_without_last_vowel(found[0]))
    return found


def _derived(word: str) -> Iterator[list[Phones]]:
    if "-" in word:
        parts = [pronunciations(part) for part in word.split("-")]
        # In a compound, a part of one syllable takes what stress the line gives it.
        sounds = (_demoted(part[0]) if len(stresses(part[0])) == 1 else part[0] for part in parts)
        yield [sum(sounds, ())] if all(parts) else []
        return
    if word.endswith("'d"):
        past = _listed(word[:-2] + "ed")
        yield sorted(past, key=lambda phones: len(stresses(phones)))[:1]
    for written, listed in _RESPELLINGS:
        if written in word[1:]:
            found = _listed(word[0] + word[1:].replace(written, listed))
            yield [_without_last_vowel(found[0])] if found and written[0] == "'" else found
    if word.endswith("e'er") and (whole := _listed(word[:-4] + "ever")):
        yield [(*whole[0][:-2], "R")]
    for ending, dropped, added in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem) > 1:
            # `lov'd` is from `love`, but `rot'st` is not from `rote`.
            stems = [stem + letter for letter in dropped[:: -1 if stem[-1] in "cgsuvz" else 1]]
            for phones in filter(None, map(_simple, [*stems, re.sub(r"(.)\1$", r"\1", stem)])):
                yield [_with_ending(phones[0], tuple(sound.split())) for sound in added]
    for beginning, sound in _BEGINNINGS.items():
        if word.startswith(beginning) and len(word) > len(beginning) + 2:
            yield [(*sound.split(), *rest) for rest in pronunciations(word[len(beginning) :])]


def _simple(word: str) -> list[Phones]:
    return _listed(word) or _listed(word.replace("our", "or") if len(word) > 5 else "")


def _with_ending(stem: Phones, ending: Phones) -> Phones:
    if stem[-1] in _NEEDS_A_VOWEL.get(ending[0], ()):
        return (*stem, "IH0", *ending)
    if stem[-1] in _VOICELESS and ending[0] in ("D", "Z"):
        return (*stem, {"D": "T", "Z": "S"}[ending[0]], *ending[1:])
    return stem + ending


def _without_last_vowel(phones: Phones) -> Phones:
    last = max(place for place, phone in enumerate(phones) if phone[-1].isdigit())
    return (*phones[:last], *["R"] * phones[last].startswith("ER"), *phones[last + 1 :])


def _demoted(phones: Phones) -> Phones:
    return tuple(phone.replace("1", "2") for phone in phones)


def stresses(phones: Phones) -> str:
    """`01` for `upon`."""
    return "".join([phone[-1] for phone in phones if phone[-1] in "012"])


def rhymes_of(word: str) -> list[tuple[Phones, str]]:
    """For each way to say a word that ends on a stress, the usual first: the sounds from that vowel
    on, and the sound before them. Two words rhyme if they share the first and not the second."""
    found = []
    for phones in pronunciations(word):
        vowels = [place for place, phone in enumerate(phones) if phone[-1].isdigit()]
        if vowels and not phones[start := vowels[-1]].endswith("0"):
            sounds = tuple(phone.rstrip("12") for phone in phones[start:])
            found.append((sounds, phones[start - 1] if start else ""))
    return found
