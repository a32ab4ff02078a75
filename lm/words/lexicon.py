"""The whole words that a model can offer, in the order in which they are typed."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from lm.arrays import Floats, Ints, blocks_of_runs, hash_runs
from lm.keytable import distinct
from lm.ngrams.backoff import Backoff, exp10
from lm.ragged import Ragged
from lm.text.codec import Codec, sentence_bounds
from lm.text.vocabulary import UNKNOWN
from lm.words.keys import could_be_initials, initials, keystrokes
from lm.words.remembering import remembering

_TOKENS_IN_A_BLOCK = 1 << 19
_AFTER_ANY_LETTER = "\U0010ffff"


class Lexicon:
    """A word is a row of tokens: one, unless the tokenizer cuts words, as in `영화 ‿가`.

    words        sorted by their keystrokes
    counts       how often each was used; all 1 where a word is a token
    """

    def __init__(
        self, codec: Codec, words: Ragged, counts: Ints, by_initials: Ints | None = None
    ) -> None:
        self.codec = codec
        self.words = words
        self.counts = counts
        if by_initials is not None:
            self.by_initials = by_initials
        self.first_tokens = words.values.take(words.bounds[:-1]).astype(np.intp)
        self.keys_of = remembering(self._keys_of, 1 << 16)

    @classmethod
    def of_tokens(cls, codec: Codec) -> "Lexicon":
        tokens = codec.begins_word.nonzero()[0].astype(np.int32)
        words = Ragged(tokens, np.arange(len(tokens) + 1))
        return cls._sorted(codec, words, np.ones(len(words), np.int32))

    @classmethod
    def of_text(cls, codec: Codec, ids: Ints) -> "Lexicon":
        """Block by block, so that the memory it takes grows only with the distinct words."""
        parts: list[tuple[Ragged, Ints]] = [(Ragged.of([]), np.zeros(0, np.int32))]
        for block in blocks_of_runs(sentence_bounds(ids), _TOKENS_IN_A_BLOCK):
            is_word = codec.is_word.take(ids[block]) | (ids[block] == UNKNOWN)
            places = is_word.nonzero()[0]
            tokens = ids[block].take(places)
            begins = ~(codec.joins_left.take(tokens) & is_word.take(places - 1))
            uses = Ragged(tokens, np.append(begins.nonzero()[0], len(tokens)))
            parts.append(_added_up([(uses, np.ones(len(uses), np.int32))]))
            if sum(len(words) for words, _ in parts) > 2 * len(parts[0][0]):
                parts = [_added_up(parts)]
        return cls.of_uses(codec, *_added_up(parts))

    @classmethod
    def of_uses(cls, codec: Codec, uses: Ragged, times: Ints) -> "Lexicon":
        """From words that may repeat."""
        if not len(uses):
            return cls.of_tokens(codec)
        words, counts = _added_up([(uses, times)])
        whole = words.sums(words.values == UNKNOWN) == 0
        whole &= codec.begins_word.take(words.values.take(words.bounds[:-1]))
        return cls._sorted(codec, words.take(whole.nonzero()[0]), counts[whole])

    @classmethod
    def _sorted(cls, codec: Codec, words: Ragged, counts: Ints) -> "Lexicon":
        order = _sort_lines(keystrokes(codec.tokenizer.lower(_as_lines(codec, words))))
        return cls(codec, words.take(order), counts.take(order))

    @cached_property
    def by_initials(self) -> Ints:
        """The words sorted by their initial consonants, if any has a Hangul syllable."""
        text = _as_lines(self.codec, self.words)
        has_hangul = not text.isascii() and (shortened := initials(text)) != text
        return _sort_lines(shortened if has_hangul else "").astype(np.int32)

    def __len__(self) -> int:
        return len(self.words)

    def spell(self, word: int) -> str:
        return self.codec.spell(self.words.row(word))

    def keys(self, text: str) -> str:
        return keystrokes(self.codec.tokenizer.lower(text))

    def _keys_of(self, word: int) -> str:
        return self.keys(self.spell(word))

    def spell_many(self, words: Ints) -> list[str]:
        return _as_lines(self.codec, self.words.take(words)).split("\n")[:-1]

    def keys_of_many(self, words: Ints) -> list[str]:
        return self.keys(_as_lines(self.codec, self.words.take(words))).split("\n")[:-1]

    def beginning_with(self, keys: str) -> slice:
        return _with_prefix(range(len(self)), self.keys_of, keys)

    def with_initials(self, keys: str) -> Ints:
        if not could_be_initials(keys):
            return np.zeros(0, np.int32)
        found = _with_prefix(self.by_initials, lambda word: initials(self.spell(word)), keys)
        return self.by_initials[found]

    def find(self, word: str) -> int | None:
        keys, lower = self.keys(word), self.codec.tokenizer.lower
        place = bisect_left(range(len(self)), keys, key=self.keys_of)
        while place < len(self) and self.keys_of(place) == keys:
            if lower(self.spell(place)) == lower(word):
                return place
            place += 1
        return None

    def probabilities(self, backoff: Backoff) -> Floats:
        """Of each word, with no context."""
        return exp10(backoff.log10.take(self.first_tokens)) * self.shares

    @cached_property
    def shares(self) -> Floats:
        """Each word's share of the uses of its first token."""
        totals = np.bincount(self.first_tokens, self.counts)
        return (self.counts / totals.take(self.first_tokens)).astype(np.float32)

    @cached_property
    def ends_word(self) -> Floats:
        """For each token, how often a word stops after it."""
        size, words = len(self.codec.vocabulary), self.words
        uses = np.bincount(words.values, self.counts.repeat(words.lengths), size)
        last = np.bincount(words.values.take(words.bounds[1:] - 1), self.counts, size)
        return last / np.maximum(uses, 1)


def _as_lines(codec: Codec, words: Ragged) -> str:
    return "\n".join([*codec.decode(words.closed(), opens_sentence=False), ""])


def _sort_lines(text: str) -> Ints:
    lines = text.split("\n")[:-1]
    return np.array(sorted(range(len(lines)), key=lines.__getitem__), np.int64)


def _with_prefix(words: Sequence[int] | Ints, key: Callable[[int], str], prefix: str) -> slice:
    first = bisect_left(words, prefix, key=key)
    return slice(first, bisect_left(words, prefix + _AFTER_ANY_LETTER, first, key=key))


def _added_up(parts: Sequence[tuple[Ragged, Ints]]) -> tuple[Ragged, Ints]:
    """The distinct words among some that may repeat, and how often each was used."""
    uses = Ragged.stack([words for words, _ in parts])
    firsts, numbers = distinct(hash_runs(uses.values, uses.bounds))
    times = np.concatenate([times for _, times in parts])
    return uses.take(firsts), np.bincount(numbers, times).astype(np.int32)
