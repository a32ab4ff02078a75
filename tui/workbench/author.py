"""Asks the models for lines, numbers them and remembers the latest."""

import itertools
import random
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lm import LmError
from lm.progress import Progress
from tui.workbench.slot import Loaded
from tui.workbench.written import Ask, Written

if TYPE_CHECKING:
    from lm import Sentence
    from lm.writing.chat import Chat

LINES_KEPT = 500
_LONGEST_CHAT = 200  # turns; repeating a reply takes every message before it


class Author:
    def __init__(self) -> None:
        self._lines: dict[int, Written] = {}
        self._numbers = itertools.count(1)
        self._seeds: Iterator[int] | None = None
        self._chats: dict[Loaded, tuple[Chat, int, tuple[str, ...]]] = {}
        self._lock = threading.Lock()

    def count_seeds_from(self, first: int | None) -> None:
        """None goes back to random seeds."""
        self._seeds = None if first is None else itertools.count(first)
        self._chats = {}

    def next_seed(self) -> int:
        return random.randrange(10_000) if self._seeds is None else next(self._seeds)

    def write(self, loaded: Loaded, ask: Ask, seed: int, progress: Progress) -> Written:
        (sentence,) = loaded.model.generate(
            1, prefix=ask.prefix, about=ask.about, seed=seed, progress=progress, **ask.controls
        )
        progress("Writing", 1, 1)  # a cancelled line takes no number
        return self._keep(sentence, seed, ask, loaded)

    def answer(self, models: list[Loaded], message: str) -> list[Written]:
        """Each model keeps up one conversation for as long as it is in use."""
        going_on = {key: chat for key, chat in self._chats.items() if len(chat[2]) < _LONGEST_CHAT}
        new_seed = 0 if all(loaded in going_on for loaded in models) else self.next_seed()
        self._chats = {}
        replies = []
        for loaded in models:
            chat, seed, said = going_on.get(loaded) or (loaded.model.chat(new_seed), new_seed, ())
            ask = Ask(messages=(*said, message))
            replies.append(self._keep(chat.reply(message), seed, ask, loaded))
            self._chats[loaded] = chat, seed, ask.messages
        return replies

    def _keep(self, sentence: "Sentence", seed: int, ask: Ask, loaded: Loaded) -> Written:
        with self._lock:
            number = next(self._numbers)
            line = Written(number, *sentence, seed, ask, loaded.recipe, loaded.is_sample)
            self._lines[number] = line
            self._lines.pop(number - LINES_KEPT, None)
        return line

    def line(self, number: int | None = None) -> Written:
        """The last one, unless a number is given."""
        with self._lock:
            if not self._lines:
                raise LmError("nothing has been written yet: press Enter for a line")
            first, last = min(self._lines), max(self._lines)
            if number is not None and number not in self._lines:
                raise LmError(f"there is no line {number}: choose from {first} to {last}")
            return self._lines[number or last]
