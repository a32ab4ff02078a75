"""Finds words that do not begin with the keys typed: `déjà` by `deja`, and `l'école` by `éco`."""

from bisect import bisect_left
from functools import cached_property

import numpy as np
import regex

from lm.arrays import Ints
from lm.words.keys import has_accent, without_accents
from lm.words.lexicon import Lexicon

# An article or a pronoun of French, Italian or Catalan that has lost its vowel to the next word.
_ELISION = regex.compile(
    r"(?i)(?:[cdjlmnst]|\p{L}*qu|(?:a|da|de|ne|su|que|be)ll|un|quest|tutt|senz|anch)['’]"
    r"(?=[aeiouyhàâéèêëîïíôòóùûúœæ])"
)


def split_elision(word: str) -> tuple[str, str]:
    """`l'école` is `l'` and `école`. Other words have nothing before them."""
    found = _ELISION.match(word)
    return (found[0], word[found.end() :]) if found else ("", word)


class _Index:
    def __init__(self, entries: list[tuple[str, int]]) -> None:
        """From the keys by which each word is to be found."""
        self._entries = sorted((without_accents(keys), keys, word) for keys, word in entries)
        self._words = np.array([word for _, _, word in self._entries], np.intp)

    def beginning_with(self, keys: str) -> Ints:
        """An accent may be left out, but one that is typed has to be there."""
        plain = without_accents(keys)
        first, stop = (bisect_left(self._entries, (plain + end,)) for end in ("", "\U0010ffff"))
        if plain == keys:
            return self._words[first:stop]
        accents = {key for key in keys if has_accent(key)}
        found = [word for _, own, word in self._entries[first:stop] if accents.issubset(own)]
        return np.array(found, np.intp)


class LooseMatches:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def _keys_of_words_with(self, tokens: Ints) -> list[tuple[str, int]]:
        words = self._lexicon.words
        found = words.sums(tokens.take(words.values)).nonzero()[0]
        return list(zip(self._lexicon.keys_of_many(found), found.tolist(), strict=True))

    @cached_property
    def accented(self) -> _Index:
        return _Index(self._keys_of_words_with(self._lexicon.codec.count_characters(has_accent)))

    @cached_property
    def elided(self) -> _Index:
        """By what follows the elision."""
        words = self._keys_of_words_with(self._lexicon.codec.count_characters("'".__eq__))
        parts = ((*split_elision(keys), word) for keys, word in words)
        return _Index([(rest, word) for elision, rest, word in parts if elision])
