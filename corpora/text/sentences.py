"""Splitting a paragraph into sentences."""

# Lists of words read better as text.
# ruff: noqa: SIM905

import re
from collections.abc import Iterator

# Longer than any real sentence: such a run has no punctuation, and is cut at spaces.
LONGEST_SENTENCE = 10_000

# A run of stops and closing marks, then a space; after a CJK stop, no space is needed.
_STOP = re.compile(
    r"""[.!?…。！？](?<![.!?…。！？]{2})[.!?…。！？]*+(?P<closers>["'”’»)\]」』]*+)"""
    r"""(?P<gap>\s*+)(?=["'“‘«(\[「『¿¡’—-]{0,4}(?P<next>\w{0,12}))"""
)
_DOTTED = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]")
_OPENERS = "\"'“‘«([「『—-"

_NEVER_LAST = frozenset(
    (
        "mr mrs ms mx messrs mme mlle dr prof rev fr hon pres gov sen capt col lt sgt maj st mt vs "
        "cf viz e.g i.e"
    ).split()
)
_BEFORE_NUMBERS = frozenset(
    (
        "no nos p pp vol vols ch chap sec fig figs eq art ex approx ca c est tel jan feb mar apr "
        "jun jul aug sep sept oct nov dec"
    ).split()
)
# These may end a sentence, as may dotted ones such as U.S. and p.m. The next word decides.
_SOMETIMES_LAST = frozenset(("etc inc ltd co corp bros jr sr esq al dept ave rd gen ft").split())
_FIRST_WORDS = frozenset(
    (
        "A After An And As At But For He Her His How However I If In It My No Now On Our She So "
        "That The Then There These They This We What When Who Why Yet You"
    ).split()
)
_KOREAN_QUOTATIVES = ("라고", "라며", "라는", "이라고", "하고", "하며", "하는", "하면서")


def split_sentences(paragraph: str) -> Iterator[str]:
    """The sentences of a paragraph, each with its own punctuation and line breaks."""
    caseless = paragraph.islower()
    start = 0
    for stop in _STOP.finditer(paragraph):
        if stop.end() < len(paragraph) and _ends_sentence(paragraph, start, stop, caseless):
            yield from _bounded(paragraph[start : stop.end()])
            start = stop.end()
    yield from _bounded(paragraph[start:])


def _ends_sentence(paragraph: str, start: int, stop: re.Match[str], caseless: bool) -> bool:
    at, following = stop.start(), stop["next"]
    if not stop["gap"]:
        return paragraph[at] in "。！？" and not stop["closers"]
    if not following:  # a spaced ellipsis, or a smiley that belongs to this sentence
        return False
    if following[0].islower() and (not caseless or stop["closers"] or stop[0].startswith("..")):
        return False
    if stop["closers"]:
        return not following.startswith(_KOREAN_QUOTATIVES)
    if paragraph[at] != "." or stop[0].startswith(".."):
        return True
    before = paragraph[max(start, at - 12) : at]
    word = before.replace("\n", " ").rpartition(" ")[2].rpartition("-")[2].lstrip(_OPENERS)
    if word.isdigit():  # not a list's number, nor part of a date such as 2024. 3. 1.
        return word != before and not (len(word) <= 4 and following[0].isdigit())
    return not _is_abbreviation(word, following)


def _is_abbreviation(word: str, following: str) -> bool:
    lower = word.lower()
    if lower in _NEVER_LAST:
        return True
    if lower in _BEFORE_NUMBERS and following[0].isdigit():
        return True
    initial = len(word) == 1 and word.isupper() and word not in "IO"
    if initial or lower in _SOMETIMES_LAST or _DOTTED.fullmatch(word):
        return following not in _FIRST_WORDS
    return False


def _bounded(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > LONGEST_SENTENCE:
        space = sentence.find(" ", start + LONGEST_SENTENCE // 2)
        if space < 0:
            break
        yield sentence[start:space].strip()
        start = space + 1
    if rest := sentence[start:].lstrip().rstrip(" \t"):
        yield rest
