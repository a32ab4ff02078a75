"""Splitting text into sentences, in any script, with the abbreviations that the text shows."""

# Lists of words read better as text.
# ruff: noqa: SIM905

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import regex

# Longer than any real sentence: such a run has no punctuation, and is cut at spaces.
LONGEST_SENTENCE = 10_000

# Unicode's list lacks the ellipsis and Tibetan's stop, and has Burmese's comma.
STOPS = "…།" + "".join(regex.findall(r"(?!၊)\p{STerm}", "".join(map(chr, range(0x10000)))))
CLOSERS = "\"'”’“‘»«›‹)]」』）》_*"
_OPENERS = "\"'“‘„‚«»([「『¿¡—–-"
_UNSPACED_STOPS = "。！？｡।॥።။។"

# Greek asks with a semicolon, and Armenian's stop is often typed as a colon.
_STOP = re.compile(
    rf"(?P<stops>[{STOPS};:](?<![^ά-ώ];)(?<![^ա-և]:)[{STOPS}]*+)"
    rf"(?P<closers>(?>(?:[{re.escape(CLOSERS)}](?<![。！？][“‘])|\s»(?!\S))*))"
    r"(?P<gap>(?>--|—|)\s*+)"
    rf"(?=(?:[{re.escape(_OPENERS)}] ?){{0,4}}(?P<next>\w{{0,30}}))"
)
_STOP_IN_MID_SENTENCE = re.compile(r"\.(?=,|\s+([^\W\dA-Z_]))")
_SPACES = " \t\u3000"
_GAP = re.compile(r"[ \n]")
_MID_LINE = re.compile(r"(?<=\w )")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]")
_NO_VOWEL = re.compile(r"(?!.*(.)\1)[b-df-hj-np-tv-xzбвгджзк-нп-тф-щ]+")  # but not `hmm`
_KOREAN_ENDING = re.compile(r"[가-힣][다요죠까네오][.?!]+[가-힣]")
_QUOTATIVES = ("라고", "라며", "라는", "이라고", "하고", "하며", "하는", "하면서", "と", "って")

# A short text cannot show these.
_TITLES = frozenset(
    "mr mrs ms mx messrs mme mlle dr prof rev fr hon pres gov sen capt col lt sgt maj st mt "
    "sra srta dott".split()
)
_NEVER_LAST = frozenset("vs cf viz e.g i.e ул".split())
_BEFORE_NUMBERS = frozenset(
    "no nos p pp vol vols ch chap sec fig figs eq art ex approx ca c est tel jan feb mar apr "
    "jun jul aug sep sept oct nov dec abs".split()
)
_SOMETIMES_LAST = frozenset("etc inc co corp bros esq al dept ave gen usw".split())
_FIRST_WORDS = frozenset(
    "A After An And As At But For He Her His How However I If In It My No Now On Our She So "
    "That The Then There These They This We What When Who Why Yet You "
    "Aber Am Dann Das Der Die Ein Eine Er Es Ich Im Sie Und Wir".split()
)


def last_mark(line: str) -> str:
    """The line's last character, leaving aside closing quotes and brackets."""
    return line.rstrip(CLOSERS + " ")[-1:] or " "


def split_sentences(paragraph: str) -> Iterator[str]:
    return Splitter(paragraph).split(paragraph)


class Splitter:
    """Splits the paragraphs of one text, which shows how it writes its words."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._abbreviations: dict[str, bool] = {}

    def split(self, paragraph: str) -> Iterator[str]:
        """Each sentence with its own punctuation, and with any line break that follows it."""
        caseless = paragraph.islower()
        start = 0
        for stop in _STOP.finditer(paragraph):
            if stop["next"] and self._ends_sentence(paragraph, start, stop, caseless):
                yield from _bounded(paragraph[start : stop.end()])
                start = stop.end()
        yield from _bounded(paragraph[start:])

    def uses(self, word: str, marks: str = ",;:!?.") -> int:
        """How often the text has the word, in this case, bare or before one of the marks."""
        return sum([self._chunks.get(word + mark, 0) for mark in ("", *marks)])

    def _ends_sentence(self, text: str, start: int, stop: re.Match[str], caseless: bool) -> bool:
        at, (stops, closers, gap, following) = stop.start(), stop.groups()
        if (closers or not gap) and following.startswith(_QUOTATIVES):
            return False
        if not gap:
            korean = _KOREAN_ENDING.match(text, max(0, at - 2))
            return stops[-1] in _UNSPACED_STOPS or bool(korean)
        if _is_lower(following[0]) and (not caseless or closers or stops.startswith("..")):
            return False
        if closers or stops != ".":
            return True
        word = _last_word(text, at)
        if word.isdigit():  # a list's number, part of a date such as 2024. 3. 1., or an ordinal
            if at - len(word) == start or (len(word) <= 4 and following[0].isdigit()):
                return False
            return len(word) > 3 or not self._has_ordinals or self.is_common(following)
        lower = word.lower()
        if lower in _NEVER_LAST or (lower in _BEFORE_NUMBERS and following[0].isdigit()):
            return False
        if lower in _TITLES and (caseless or word != lower):
            return False
        if following in _FIRST_WORDS:
            return True
        if word not in self._abbreviations:
            self._abbreviations[word] = self._is_abbreviation(word)
        return not self._abbreviations[word] or self.is_common(following)

    def _is_abbreviation(self, word: str) -> bool:
        if word.lower() in _SOMETIMES_LAST or _DOTTED.fullmatch(word):
            return True
        if not word or "가" <= word[-1] <= "힣" or word in ("I", "O", "я"):
            return False
        if len(word) == 1:
            return word.isupper() or (word.isalpha() and not self.uses(word, ",;:!?"))
        if word.lower() == word.upper():  # A script with a stop of its own has no other use for it.
            return self._has_own_stop
        if _NO_VOWEL.fullmatch(word.lower()) and not word.isupper():
            return word.istitle() or self._is_german  # Elsewhere, lower case would follow.
        if word in self._stopped_in_mid_sentence:
            return not self.uses(word, ",;:!?")
        return self._is_title(word)

    def _is_title(self, word: str) -> bool:
        """Short, capitalised and often used, and each time before a name."""
        if not word.istitle() or len(word) > 5 or self._chunks[word + "."] < 3:
            return False
        if self.uses(word, ",;:!?"):
            return False
        followers = re.finditer(rf"{re.escape(word)}\.\s*(\w*)", self._text)
        return all(name[1] and not self.is_common(name[1]) for name in followers)

    def is_common(self, word: str) -> bool:
        """Whether this word is no name, so that its capital shows a start."""
        return word in _FIRST_WORDS or (len(word) > 1 and self.uses(word.lower()) > self.uses(word))

    @cached_property
    def _chunks(self) -> Counter[str]:
        return Counter(self._text.split())

    @cached_property
    def _stopped_in_mid_sentence(self) -> set[str]:
        """The words and ordinals whose full stop has a comma or a small letter after it."""
        text = "" if self._text.islower() else self._text
        stops = _STOP_IN_MID_SENTENCE.finditer(text)
        ends = (stop.start() for stop in stops if not stop[1] or _is_lower(stop[1]))
        words = ((_last_word(text, end), end) for end in ends)
        return {
            word
            for word, end in words
            if not word.isdigit() or _MID_LINE.match(text, end - len(word))
        }

    @cached_property
    def _has_ordinals(self) -> bool:
        return self._is_german or any(map(str.isdigit, self._stopped_in_mid_sentence))

    @cached_property
    def _is_german(self) -> bool:
        """Its nouns have capitals, so there a capital after a stop proves little."""
        german = sum(map(self.uses, ("und", "der", "dem", "das", "ist", "zum", "im", "wir")))
        return german * 100 > self._chunks.total()

    @cached_property
    def _has_own_stop(self) -> bool:
        return sum(map(self._text.count, "।۔።։")) > self._text.count(".") / 2


def _is_lower(letter: str) -> bool:
    return letter != letter.title()  # Georgian has small letters, but starts sentences with them.


def _last_word(text: str, end: int) -> str:
    chunk = text[max(0, end - 20) : end].replace("\n", " ").rpartition(" ")[2]
    return chunk.rpartition("-")[2].rpartition("—")[2].lstrip(_OPENERS + "\0")


def _bounded(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > LONGEST_SENTENCE:
        if not (gap := _GAP.search(sentence, start + LONGEST_SENTENCE // 2)):
            break
        yield sentence[start : gap.end()].lstrip().rstrip(_SPACES)
        start = gap.end()
    if rest := sentence[start:].lstrip().rstrip(_SPACES):
        yield rest
