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
_DAY_AND_MONTH = r"\d\d?\u200f?[-./] ?\d\d?\.?"
YEARLESS = rf"(?:{_DAY_AND_MONTH}[,،]? {CLOCK}|{CLOCK}, {_DAY_AND_MONTH})"
PART_OF_DAY = rf"(?:\s{_WORD}){{0,3}}?"  # `nachm.`, `de la tarde`

DISORDER = 300  # in seconds: phones' clocks disagree a little

_DAY_SECONDS = 86_400
_RUN_SECONDS = 600  # After a longer pause, an app shows the sender's name again.
_YEAR_MONTH_DAY = ((2, 1, 0), (2, 0, 1), (0, 1, 2))  # where locales put them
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


def follows_closely(clock: str, earlier: str) -> bool:
    """Whether a time, which may lack its AM or PM, is that of the next message in a run."""
    return (_since_midnight(clock) - _since_midnight(earlier)) % (_DAY_SECONDS // 2) <= _RUN_SECONDS


def is_out_of_order(before: str, stamp: str, after: str) -> bool:
    """Whether no reading of the dates puts a stamp between its neighbours. `after` may be ""."""
    moments = [_moment(one) for one in (before, stamp, after) if one]
    if any(len(date) != 3 for date, _ in moments):
        return False
    fits = []
    for order in _YEAR_MONTH_DAY:
        first, (day, time), *rest = (([date[at] for at in order], time) for date, time in moments)
        if all(first <= last for last in rest):
            is_early = (day, time + DISORDER) < first
            fits.append(not is_early and all((day, time - DISORDER) <= last for last in rest))
    return bool(fits) and not any(fits)


def _moment(stamp: str) -> tuple[list[int], int]:
    """The numbers of the date, and the seconds since midnight."""
    date = found[0] if (found := re.search(DATE, stamp)) else ""
    return list(map(int, re.findall(r"\d+", date))), _since_midnight(stamp.replace(date, ""))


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
