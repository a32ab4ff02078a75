"""Back-off one token at a time, in plain Python. For a few tokens NumPy's calls cost far more."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from lm.arrays import Floats
from lm.ngrams.trie import Trie

# The known n-grams that end the history and can be continued, as nodes, the shortest first.
State = tuple[int, ...]

_SEARCHES_BEFORE_A_TABLE = 200  # enough for one question, which then does not wait for the table


class Stepper:
    """Its scores are those of `Backoff.walk`, to the last bit."""

    def __init__(self, trie: Trie, log10: Floats, weights: Floats) -> None:
        self._trie = trie
        self._words, self._log10, self._weights = trie.words.data, log10.data, weights.data
        self._context_count = trie.context_count
        self._searched = _SearchedBounds(trie)
        self._bounds: memoryview | None = None

    def walk(self, state: State, tokens: Iterable[int]) -> "tuple[array[float], State]":
        """Each token's log10 probability, and the state after the last."""
        words, log10, weights = self._words, self._log10, self._weights
        bounds, context_count = self._bounds or self._child_bounds(), self._context_count
        scores = array("f")
        for token in tokens:
            scores.append(log10[token])
            following: State = (token,) if context_count else ()
            for context in state:
                stop = bounds[context + 2]
                node = bisect_left(words, token, bounds[context + 1], stop)
                if node == stop or words[node] != token:
                    scores[-1] += weights[context]
                else:
                    scores[-1] = log10[node]
                    if node < context_count:
                        following += (node,)
            state = following
        return scores, state

    def state_after(self, history: Sequence[int]) -> State:
        return self.walk((), history[max(0, len(history) - self._trie.order + 1) :])[1]

    def _child_bounds(self) -> "memoryview | _SearchedBounds":
        if self._searched.count < _SEARCHES_BEFORE_A_TABLE:
            return self._searched
        self._bounds = self._trie.child_bounds.data
        return self._bounds


class _SearchedBounds:
    """`Trie.child_bounds`, found one at a time."""

    def __init__(self, trie: Trie) -> None:
        self._keys = trie.keys
        self.count = 0

    def __getitem__(self, index: int) -> int:
        self.count += 1
        return int(self._keys.searchsorted(index - 1 << 32))
