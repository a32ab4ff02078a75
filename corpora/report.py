"""The account of a read: what was detected, and what was left out and why."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from corpora.errors import one_line

Progress = Callable[[str, int, int | None], None]  # stage, done, total

_WORD = re.compile(r"[^\W_]\S*")
_EXAMPLES = 3
_EXAMPLE_LENGTH = 70


@dataclass(frozen=True)
class Dropped:
    reason: str
    count: int
    examples: list[str]
    words: int = 0


@dataclass(frozen=True)
class Preview:
    name: str
    files: int
    detected: dict[str, str]  # format, encoding, layout, text column and so on
    sentences: list[str]
    labels: list[dict[str, str]]  # one for each sentence
    dropped: list[Dropped]
    complete: bool  # False where only the start was read, and `dropped` counts only that


class Report:
    def __init__(self) -> None:
        # Dicts with no values are sets that keep their order.
        self._detected: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._remarks: dict[str, None] = {}
        self._counts: Counter[str] = Counter()
        self._words: Counter[str] = Counter()
        self._examples: defaultdict[str, list[str]] = defaultdict(list)

    def detect(self, aspect: str, value: str) -> None:
        self._detected[aspect][one_line(value)] = None

    def remark(self, remark: str) -> None:
        self._remarks[one_line(remark)] = None

    def drop(self, reason: str, text: str = "", count: int = 1) -> None:
        """Count something left out, and its words. The reason is a plural noun phrase."""
        if not count:
            return
        self._counts[reason] += count
        self._words[reason] += len(_WORD.findall(text))
        examples = self._examples[reason]
        if len(examples) < _EXAMPLES:
            shown = one_line(" ".join(text.lstrip()[:_EXAMPLE_LENGTH].split()))
            if shown and shown not in examples:
                examples.append(shown)

    def absorb(self, other: "Report") -> None:
        """Take over another report's remarks, and what it has dropped."""
        self._remarks |= other._remarks
        for dropped in other.dropped():
            self.include(dropped)

    def include(self, dropped: Dropped) -> None:
        reason = dropped.reason
        self._counts[reason] += dropped.count
        self._words[reason] += dropped.words
        self._examples[reason] = (self._examples[reason] + dropped.examples)[:_EXAMPLES]

    def detected(self) -> dict[str, str]:
        return {aspect: ", ".join(values) for aspect, values in self._detected.items()}

    def dropped(self) -> list[Dropped]:
        return [
            Dropped(reason, n, self._examples[reason], self._words[reason])
            for reason, n in self._counts.items()
        ]

    def notes(self) -> list[str]:
        counts = ", ".join(f"{reason} ({n:,})" for reason, n in self._counts.items())
        return [*self._remarks, *([f"left out: {counts}"] if counts else [])]
