"""Words that a corpus lacks, guessed by analogy with those that it has.

One word in twenty of a novel's next page is new, and half of those are known words with another
ending: `walk` and `walked` make `stalked` of `stalk`.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import Prefix

SHORTEST_STEM = 4
_LONGEST_ENDING = 5
_WORDS_THAT_SHOW_THE_RULES = 10_000
_RELATIVES_COMPARED = 6  # neighbours in alphabetical order
_LEAST_EXAMPLES = 2
_LEAST_RELIABILITY = 0.02
_PSEUDOCOUNT = 5


class WordForms:
    def __init__(self, words: Sequence[str]) -> None:
        """The words are in lower case, the likeliest first."""
        self._words = sorted(words)
        self._known = set(words)
        examples = sorted(words[:_WORDS_THAT_SHOW_THE_RULES])
        self._examples = "\n".join([*examples, ""])
        self._rules = _learn_rules(examples)
        self._by_stem: dict[str, dict[str, float]] = {}

    def like(self, letters: str) -> dict[str, float]:
        """New forms of the known words that begin as these letters do, each with the summed
        reliability of the rules that make it."""
        stem = letters[:SHORTEST_STEM]
        if len(stem) < SHORTEST_STEM:
            return {}
        if stem not in self._by_stem:
            forms: dict[str, float] = defaultdict(float)
            first, stop = (bisect_left(self._words, stem + end) for end in ("", "\U0010ffff"))
            if first == stop:
                return forms
            for word in self._words[first:stop]:
                for cut in range(max(SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word) + 1):
                    for ending, reliability in self._rules.get(word[cut - 1 :], ()):
                        if (form := word[: cut - 1] + ending) not in self._known:
                            forms[form] += reliability
            self._by_stem[stem] = forms
        return self._by_stem[stem]

    def beginning_with(self, letters: str) -> list[str]:
        """The best guess first: new forms of known words, then the letters with an ending that
        follows their last few in other words."""
        if len(letters) < SHORTEST_STEM:
            return []
        forms = self.like(letters)
        guesses = sorted((f for f in forms if f.startswith(letters)), key=lambda f: -forms[f])
        endings: dict[str, float] = defaultdict(float)
        for length in (3, 4):
            pattern = f"{re.escape(letters[-length:])}(.{{1,{_LONGEST_ENDING}}})\n"
            found = re.findall(pattern, self._examples)
            for ending in found:
                endings[ending] += 4**length / (len(found) + 2)
        guesses += [letters + ending for ending in sorted(endings, key=lambda e: -endings[e])]
        return [g for g in dict.fromkeys(guesses) if g != letters and g not in self._known]


def _learn_rules(words: list[str]) -> dict[str, list[tuple[str, float]]]:
    """For an ending, the others that its words also take, and how many of them do.

    Each ending starts with its stem's last letter, so `ry` gives `ries` and `ay` gives `ays`.
    """
    swaps: Counter[tuple[str, str]] = Counter()
    for place, word in enumerate(words):
        for other in words[place + 1 : place + 1 + _RELATIVES_COMPARED]:
            shared = Prefix.similarity(word, other)
            if shared < SHORTEST_STEM:
                break
            if max(len(word), len(other)) - shared <= _LONGEST_ENDING:
                pair = word[shared - 1 :], other[shared - 1 :]
                swaps.update((pair, pair[::-1]))
    having = Counter(
        word[cut - 1 :]
        for word in words
        for cut in range(max(SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word) + 1)
    )
    rules = defaultdict(list)
    for (ending, other), examples in swaps.items():
        reliability = examples / (having[ending] + _PSEUDOCOUNT)
        if examples >= _LEAST_EXAMPLES and reliability >= _LEAST_RELIABILITY:
            rules[ending].append((other, reliability))
    return dict(rules)
