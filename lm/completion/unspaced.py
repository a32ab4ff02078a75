"""Completion in Japanese, Chinese and Thai, where no space says how long a word is.

An offer is a likely next character, run on while the model is sure of the one after.
"""

from collections.abc import Callable, Sequence

import numpy as np
import regex

from lm.arrays import Floats, largest
from lm.completion.typed import LineReader, Suggestion, Typed
from lm.ngrams.backoff import Backoff, exp10
from lm.text.codec import Codec
from lm.text.tokenizers import UNSPACED_SCRIPTS

_SURE = 0.5
_LONGEST_OFFER = 8  # characters
_UNSPACED = f"[{UNSPACED_SCRIPTS}ー]"
_LAST_CHARACTER = regex.compile(rf"(?r)(?!\p{{M}}){_UNSPACED}[\p{{M}}ำຳ]*\Z")


class Continuer:
    """For a model whose tokens are characters, each with its vowel and tone marks."""

    def __init__(
        self,
        codec: Codec,
        backoff: Backoff,
        reader: LineReader,
        after: Callable[[Sequence[int]], Floats],
    ) -> None:
        self._codec, self._reader, self._after = codec, reader, after
        is_unspaced = codec.count_characters(regex.compile(_UNSPACED).match) > 0
        shares = exp10(backoff.log10[: len(is_unspaced)]) * codec.is_word
        self._is_the_rule = shares[is_unspaced].sum() > shares.sum() / 2
        self._goes_on = codec.is_word & codec.joins_left
        tokens = (is_unspaced & codec.is_word).nonzero()[0].tolist()
        self._by_first_letter: dict[str, list[int]] = {}
        for token in tokens:
            self._by_first_letter.setdefault(codec.spell([token])[0], []).append(token)

    def read(self, line: str) -> Typed | None:
        """With the last character as the fragment. None where a spaced word is being typed."""
        if found := _LAST_CHARACTER.match(line):
            head = line[: found.start()]
            return Typed(head, found[0], self._reader.history(head, word_follows=True))
        if self._is_the_rule and not line[-1:].isalnum():
            return Typed(line, "", self._reader.history(line, word_follows=True))
        return None

    def suggest(self, typed: Typed, count: int) -> list[Suggestion]:
        """Each begins with the fragment, which may yet get a mark."""
        codec, first = self._codec, self._after(typed.history)
        if not typed.fragment:
            return self._extended(typed.history, [], 1.0, first * codec.begins_word, count)
        is_joined = typed.head[-1:].isalnum() or bool(_LAST_CHARACTER.match(typed.head))
        tokens = [
            token
            for token in self._by_first_letter.get(typed.fragment[0], ())
            if codec.joins_left[token] == is_joined
            and codec.spell([token]).startswith(typed.fragment)
        ]
        shares = np.zeros_like(first)
        shares[tokens] = first[tokens] / max(first[tokens].sum(), 1e-30)
        found = []
        for token in tokens:
            if codec.spell([token]) == typed.fragment:
                following = self._after([*typed.history, token]) * self._goes_on
                found = self._extended(typed.history, [token], shares[token], following, count)
                shares[token] = 0
        found += self._extended(typed.history, [], 1.0, shares, count)
        return sorted(found, key=lambda one: -one.probability)[:count]

    def _extended(
        self, history: list[int], start: list[int], share: float, following: Floats, count: int
    ) -> list[Suggestion]:
        found = []
        for first in largest(following, count).tolist():
            tokens, probability = [*start, first], float(share * following[first])
            while probability and len(tokens) < _LONGEST_OFFER:
                chances = self._after([*history, *tokens])
                token = int(chances.argmax())
                if chances[token] < _SURE or not self._goes_on[token]:
                    break
                tokens.append(token)
            if probability:
                found.append(Suggestion(self._codec.spell(tokens), tokens, probability))
        return found
