"""Time stamps as apps write them in any locale, and the silences between them."""

import re
from functools import lru_cache

_WORD = r"[^\W\d]{1,9}\.?"
_MONTH = r"[^\W\d]{3,9}\.?"
DATE = (
    r"(?:\d{1,4}\u200f?[-./] ?\d{1,2}\u200f?[-./] ?\d{1,4}\.?"
    r"|\d{2,4}[년年] ?\d\d?[월月] ?\d\d?[일日]"
    rf"|{_MONTH} \d\d?,? \d{{4}}|\d\d?\.?[- ]{_MONTH}[- ]\d{{2,4}}|Today|Yesterday)"
)
_BEFORE_NOON = r"[Aa]\.?\s?[Mm]\b\.?|오전|午前|上午|凌晨|清晨|早上|ÖÖ|ص"
_AFTER_NOON = r"[Pp]\.?\s?[Mm]\b\.?|오후|午後|下午|中午|傍晚|晚上|ÖS|م"
_HALF = f"(?:{_BEFORE_NOON}|{_AFTER_NOON})"
MINUTE = rf"(?:{_HALF}\s?)?\d\d?:\d\d(?:\s?{_HALF})?"
CLOCK = rf"(?:{_HALF}\s?)?\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d(?:[.,]\d+)?)?(?:\s?{_HALF})?"
DAY = rf"{DATE}(?:T|[,،]? (?:{_WORD},? ){{0,2}})"  # and a word such as `at`, `à` or `klo`
DATED = rf"(?:{DAY}{CLOCK}(?:Z|[+-]\d\d:?\d\d)?|{CLOCK},? {DATE})"
STAMP = rf"(?:{DATED}|{CLOCK})"
PART_OF_DAY = rf"(?:\s{_WORD}){{0,3}}?"  # `nachm.`, `de la tarde`

_DAY_SECONDS = 86_400
_YEAR_2100_IN_DAYS, _YEAR_5000_IN_SECONDS = 73_051, 1e11
_NUMBER = re.compile(r"\d{5,20}(?:\.\d+)?").fullmatch


class Clock:
    """Turns one conversation's stamps into seconds, well enough to measure a silence.

    A date's fields come in any order, so one that changes is only judged to be the next or later.
    """

    def __init__(self) -> None:
        self._find_date = re.compile(DATE).search
        self._date = ""
        self._days = 0

    def seconds(self, stamp: str) -> float:
        if number := _NUMBER(stamp):
            return _in_seconds(float(number[0]))
        if date := self._find_date(stamp):
            stamp = stamp.replace(date[0], "")
            if date[0] != self._date:
                self._days += 1 if _may_follow(date[0], self._date) else 2
                self._date = date[0]
        return self._days * _DAY_SECONDS + _since_midnight(stamp)


def _in_seconds(number: float) -> float:
    """From a spreadsheet's count of days, or from seconds or finer units since 1970."""
    if number < _YEAR_2100_IN_DAYS:
        return number * _DAY_SECONDS
    while number > _YEAR_5000_IN_SECONDS:
        number /= 1000
    return number


def _may_follow(date: str, earlier: str) -> bool:
    fields = zip(re.findall(r"\d+", date), re.findall(r"\d+", earlier), strict=False)
    changes = [(int(new), int(old)) for new, old in fields if new != old]
    return all(new in (old + 1, 1) for new, old in changes)


@lru_cache(maxsize=4096)
def _since_midnight(clock: str) -> int:
    if not (time := re.search(r"(\d\d?)(?:[:.]| h )(\d\d)", clock)):
        return 0
    hour = int(time[1])
    if re.search(_HALF, clock):
        hour = hour % 12 + 12 * bool(re.search(_AFTER_NOON, clock))
    return 3600 * hour + 60 * int(time[2])
