"""The words that the person has typed, which completion favours. Any thread may use them."""

import threading
from collections import deque
from functools import cached_property
from typing import TYPE_CHECKING

import lm
from tui.workbench.drawing.suggestions import GUESSED, SHOWN, Choice
from tui.workbench.storage.settings import WORDS_FILE, read_private

if TYPE_CHECKING:
    from lm import Model, RecentWords

_LINES_KEPT = 500


class OwnWords:
    def __init__(self) -> None:
        saved = read_private(WORDS_FILE)
        self._lines = deque(map(str, saved if isinstance(saved, list) else ()), _LINES_KEPT)
        self._lock = threading.Lock()

    @cached_property
    def _recent(self) -> "RecentWords":
        return lm.RecentWords(self._lines)

    def learn(self, text: str) -> None:
        if text.strip():
            with self._lock:
                self._recent.learn(text)
                self._lines.append(text)

    def lines(self) -> list[str]:
        return list(self._lines)

    def forget(self) -> None:
        with self._lock:
            self._lines.clear()
            self._recent = lm.RecentWords()

    def ghost(self, model: "Model", line: str) -> str:
        with self._lock:
            return model.ghost(line, recent=self._recent)

    def complete(self, model: "Model", line: str) -> list[Choice]:
        """A question mark follows the correction of a word that looks mistyped."""
        with self._lock:
            found = model.complete(line, SHOWN, recent=self._recent)
        return [
            Choice(
                one.text + _space_after(one.text),
                one.word + " ?" * one.corrected,
                one.probability,
                GUESSED * one.guessed,
            )
            for one in found
        ]


def _space_after(text: str) -> str:
    """None in scripts such as Japanese and Thai."""
    import regex

    from lm.text.tokenizers import UNSPACED_SCRIPTS

    return "" if regex.match(f"[{UNSPACED_SCRIPTS}ー。、！？]", text[-1:]) else " "
