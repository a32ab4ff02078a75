"""Word classes, which tell completion that a verb is due even after words never seen together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, blocks, largest, scramble, sort_with_order
from lm.derived import Arrays, all_below
from lm.keytable import distinct
from lm.ngrams.backoff import Backoff, exp10
from lm.text.codec import Codec
from lm.text.vocabulary import END, START

SIZES = (16, 48, 128)  # three ways to sort the words, whose mistakes differ
_ROUNDS = 8
_ROUNDS_WITHOUT_ENDINGS = 2
_WORDS_THAT_SHAPE_THE_CLASSES = 6_000  # rarer ones only join a class, in the last round
_WORDS_AT_ONCE = 1 << 13
_WEIGHT_OF_ENDINGS = 1.5
_WORDS_TO_TRUST_AN_ENDING = 8
_MOST_LIFT = 12
_PSEUDOCOUNT = 0.05


class WordClasses(NamedTuple):
    """A trigram model of the words' classes. A sentence's start fills both places before."""

    of_word: Ints
    # By the classes of three tokens in a row: how much likelier the last is there than anywhere.
    log10_lift: Floats

    def after(self, history: Sequence[int]) -> Floats:
        """The lift of every word."""
        far, near = [START, START, *history[-2:]][-2:]
        lift: Floats = self.log10_lift[self.of_word[far], self.of_word[near]].take(self.of_word)
        return lift

    def along(self, ids: Ints) -> Floats:
        """The lift of each token after the two before it."""
        classes = self.of_word.take(np.concatenate([[START, START], ids]))
        far = np.where(np.roll(ids, 1) == START, classes[1:-1], classes[:-2])
        return self.log10_lift[far, classes[1:-1], classes[2:]]


def word_classes(codec: Codec, backoff: Backoff) -> list[WordClasses]:
    """One for each of the sizes. The model has counts, and an order of 3 or more."""

    def is_sound(stored: Arrays) -> bool:
        return all(
            len(stored[f"of_word_{size}"]) == len(codec.vocabulary)
            and all_below(stored[f"of_word_{size}"], size)
            and len(lift := stored[f"lift_{size}"]) == size**3
            and -_MOST_LIFT <= lift.min() <= lift.max() <= _MOST_LIFT
            for size in SIZES
        )

    stored = backoff.indexes.get("word_classes", lambda: _learn(codec, backoff), is_sound)
    return [
        WordClasses(
            stored[f"of_word_{size}"].astype(np.intp), stored[f"lift_{size}"].reshape((size,) * 3)
        )
        for size in SIZES
    ]


def _learn(codec: Codec, backoff: Backoff) -> Arrays:
    trie, counts = backoff.trie, backoff.trie.counts
    assert counts is not None
    bigrams, trigrams, openings = trie.level(2), trie.level(3), trie.sentence_openings(2)
    lefts, rights = trie.parents[bigrams].astype(np.intp), trie.words[bigrams].astype(np.intp)
    clustering = _Clustering(codec, counts[trie.level(1)], lefts, rights, counts[bigrams])
    learned: Arrays = {}
    for size in SIZES:
        of_word = clustering.classes(size)
        contexts = (of_word.take(lefts) * size + of_word.take(rights)) * size
        cells = contexts.take(trie.parents[trigrams] - bigrams.start)
        cells += of_word.take(trie.words[trigrams])
        table = np.bincount(cells, counts[trigrams], size**3).reshape(size, size, size)
        firsts = of_word.take(trie.words[openings])
        table[of_word[START], of_word[START]] += np.bincount(firsts, counts[openings], size)
        alone = np.bincount(of_word, exp10(backoff.log10[trie.level(1)]), size) + 1e-12
        after_one = _discounted(np.count_nonzero(table, axis=0), alone)
        lift = np.log10(_discounted(table, after_one) / alone, dtype=np.float32)
        learned[f"of_word_{size}"] = of_word.astype(np.uint8)
        learned[f"lift_{size}"] = lift.clip(-_MOST_LIFT, _MOST_LIFT).ravel()
    return learned


def _discounted(counts: Floats | Ints, shorter: Floats) -> Floats:
    """As in Kneser-Ney, with the discounts 0.8, 1.2 and 1.6. The last axis is the next class."""
    counts = counts.astype(np.float32)
    kept: Floats = np.maximum(counts - np.minimum(0.4 * (counts + 1), 1.6), 0)
    totals = np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    kept += (totals - kept.sum(axis=-1, keepdims=True)) * shorter.astype(np.float32)
    kept /= totals
    return kept


class _Side(NamedTuple):
    """The words' neighbours on one side, sorted by word."""

    words: Ints
    neighbours: Ints
    weights: Floats

    @classmethod
    def of(cls, words: Ints, neighbours: Ints, weights: Floats) -> "_Side":
        words, order = sort_with_order(words)
        return cls(words, neighbours.take(order), weights.take(order))

    def among(self, count: int) -> "_Side":
        kept = np.maximum(self.words, self.neighbours) < count
        return _Side(self.words[kept], self.neighbours[kept], self.weights[kept])

    def by_class(self, block: slice, classes: Ints, size: int) -> Floats:
        """For each word of the block, the weight of its neighbours in each class."""
        pairs = slice(*self.words.searchsorted((block.start, block.stop)))
        seen = np.zeros((block.stop - block.start, size), np.float32)
        cells = (self.words[pairs] - block.start) * size + classes.take(self.neighbours[pairs])
        np.add.at(seen.ravel(), cells, self.weights[pairs])
        return seen


class _Clustering:
    """Each round moves every word to the class whose neighbours and endings are most like its own.

    Words are numbered by rank here, the commonest first.
    """

    def __init__(
        self, codec: Codec, word_counts: Ints, lefts: Ints, rights: Ints, pair_counts: Ints
    ) -> None:
        by_count = largest(word_counts, len(word_counts))
        self._ranks = np.empty(len(by_count), np.intp)
        self._ranks[by_count] = np.arange(len(by_count))
        self._endings = _endings(codec, by_count)
        lefts, rights = self._ranks.take(lefts), self._ranks.take(rights)
        weights = (pair_counts**0.4).astype(np.float32)  # so that a few set phrases do not decide
        self._all = [_Side.of(lefts, rights, weights), _Side.of(rights, lefts, weights)]
        self._common = [side.among(_WORDS_THAT_SHAPE_THE_CLASSES) for side in self._all]

    def classes(self, size: int) -> Ints:
        classes: Ints = np.minimum(np.arange(len(self._ranks)), size - 1)
        markers = self._ranks[[START, END]]
        common = min(len(classes), _WORDS_THAT_SHAPE_THE_CLASSES)
        for done in range(_ROUNDS):
            lefts, rights, weights = self._common[0]
            pairs = np.bincount(classes.take(lefts) * size + classes.take(rights), weights, size**2)
            joint = pairs.reshape(size, size).astype(np.float32) + _PSEUDOCOUNT
            log_of_right = np.log(joint / joint.sum(axis=1, keepdims=True)).T
            log_of_left = np.log(joint / joint.sum(axis=0))
            is_last = done == _ROUNDS - 1
            followers, leaders = self._all if is_last else self._common
            before = classes.copy()
            for block in blocks(0, len(classes) if is_last else common, _WORDS_AT_ONCE):
                fits = followers.by_class(block, before, size) @ log_of_right
                fits += leaders.by_class(block, before, size) @ log_of_left
                if done >= _ROUNDS_WITHOUT_ENDINGS:
                    fits += _WEIGHT_OF_ENDINGS * self._fit_of_endings(block, before[:common], size)
                classes[block] = fits.argmax(axis=1)
            classes[markers] = before[markers]
        return classes.take(self._ranks)

    def _fit_of_endings(self, block: slice, shaping: Ints, size: int) -> Floats:
        """log P(class | ending) among the other common words, for each word of the block."""
        chances = (np.bincount(shaping, minlength=size) + 0.5).astype(np.float32)
        chances /= chances.sum()
        own = shaping[block]
        for endings in self._endings:
            table = np.zeros((endings[: len(shaping)].max() + 2, size), np.float32)
            np.add.at(table.ravel(), endings[: len(shaping)] * size + shaping, np.float32(1))
            seen = table.take(endings[block], axis=0, mode="clip")
            seen[np.arange(len(own)), own] -= 1
            chances = seen + _WORDS_TO_TRUST_AN_ENDING * chances
            chances /= chances.sum(axis=1, keepdims=True)
        return np.log(chances)


def _endings(codec: Codec, tokens: Ints) -> list[Ints]:
    """For each token, a number for its last two characters, and one for its last three."""
    codes, bounds = codec.characters
    hashes = np.zeros(len(tokens), np.uint64)
    found: list[Ints] = []
    for back in (1, 2, 3):
        places = np.maximum(bounds.take(tokens + 1) - 1 - back, bounds.take(tokens))
        hashes = scramble(hashes + codes.take(places).astype(np.uint64))
        found.append(distinct(hashes.view(np.int64))[1].astype(np.intp))
    return found[1:]
