"""The words that a person has just typed, which are likely to come again."""

from collections import Counter, deque
from collections.abc import Iterable
from heapq import nlargest

import regex

from lm.text.capitals import capitalise
from lm.text.tokenizers import WORD, clean
from lm.words.keys import keystrokes

_WORDS_KEPT = 2000
_WORD = regex.compile(WORD)


class RecentWords:
    """A bigram model of the last words learned. It lives in memory only."""

    def __init__(self, lines: Iterable[str] = ()) -> None:
        self._window: deque[tuple[str, str]] = deque()  # (keys before, keys)
        self._spellings: dict[str, str] = {}
        self._by_first_key: dict[str, Counter[str]] = {}
        self._followers: dict[str, Counter[str]] = {}
        for line in lines:
            self.learn(line)

    def __len__(self) -> int:
        return len(self._window)

    def learn(self, line: str) -> None:
        before = ""
        for word in words_in(line)[-_WORDS_KEPT:]:
            keys = keystrokes(word)
            if before or word != capitalise(word.lower()) or keys not in self._spellings:
                self._spellings[keys] = word
            self._window.append((before, keys))
            self._count(before, keys, 1)
            if len(self._window) > _WORDS_KEPT:
                self._count(*self._window.popleft(), -1)
            before = keys

    def _count(self, before: str, keys: str, change: int) -> None:
        for table, name in ((self._by_first_key, keys[0]), (self._followers, before)):
            counts = table.setdefault(name, Counter())
            counts[keys] += change
            if not counts[keys]:
                del counts[keys]
                if table is self._by_first_key:
                    del self._spellings[keys]
            if not counts:
                del table[name]

    def likeliest(self, before: str, typed_keys: str, count: int) -> dict[str, float]:
        """Words that begin with these keys, and their probabilities after the word `before`."""
        followers = self._followers.get(keystrokes(before), Counter())
        after = followers.total()
        trust = after / (after + 2 * len(followers)) if after else 0.0  # as Witten-Bell, but warier
        groups = self._by_first_key
        pool = [groups.get(typed_keys[0], Counter())] if typed_keys else groups.values()
        found = {
            keys: (1 - trust) * uses / len(self) + (trust * followers[keys] / after if after else 0)
            for group in pool
            for keys, uses in group.items()
            if keys.startswith(typed_keys)
        }
        best = nlargest(count, found, key=found.__getitem__)
        return {self._spellings[keys]: found[keys] for keys in best}


def words_in(text: str) -> list[str]:
    return _WORD.findall(" ".join(clean(text)))
