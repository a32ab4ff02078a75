"""Word classes, which tell completion that a verb is due even after words never seen together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lm.arrays import Floats, Ints, blocks, largest
from lm.ngrams.backoff import log10
from lm.ngrams.trie import Trie
from lm.text.vocabulary import END, START

CLASSES = 128
_ROUNDS = 10
_WORDS_THAT_SHAPE_THE_CLASSES = 6_000  # rarer ones only join a class, in the last round
_DISCOUNT = 0.8
_PSEUDOCOUNT = 0.05


@dataclass(frozen=True, eq=False)
class WordClasses:
    """P(word | a b) = P(word's class | classes of a and b) * P(word | its class)."""

    of_word: Ints  # uint8
    log10_in_class: Floats  # for each word
    trigram_counts: Floats  # CLASSES cubed, flat; a sentence's start fills both places before

    @classmethod
    def learn(cls, trie: Trie, counts: Ints) -> "WordClasses":
        level = trie.level(2)
        lefts, rights = trie.parents[level].astype(np.intp), trie.words[level].astype(np.intp)
        # The root keeps a few set phrases from deciding a word's class.
        weights = np.sqrt(counts[level], dtype=np.float64)
        of_word = _cluster(counts[trie.level(1)], lefts, rights, weights)
        uses = np.bincount(rights, weights, len(of_word))
        in_class = uses / np.maximum(np.bincount(of_word, uses, CLASSES), 1)[of_word]

        pairs = of_word[lefts] * CLASSES + of_word[rights]
        trigrams, openings = trie.level(3), trie.sentence_openings(2)
        cells = (
            pairs[trie.parents[trigrams] - level.start] * CLASSES + of_word[trie.words[trigrams]]
        )
        table = np.bincount(cells, counts[trigrams], CLASSES**3).reshape(CLASSES, CLASSES, CLASSES)
        first_classes = of_word[trie.words[openings]]
        table[of_word[START], of_word[START]] = np.bincount(
            first_classes, counts[openings], CLASSES
        )
        return cls(
            of_word.astype(np.uint8),
            log10(in_class).astype(np.float32),
            table.ravel().astype(np.float32),
        )

    @cached_property
    def _indices(self) -> Ints:
        return self.of_word.astype(np.intp)

    def log10_after(self, history: Sequence[int]) -> Floats:
        """For every word."""
        far, near = self.of_word[[START, *history][-2:]]
        after_near = self.trigram_counts.reshape(CLASSES, CLASSES, CLASSES)[:, near]
        shorter = np.sqrt(after_near).sum(axis=0) + _PSEUDOCOUNT
        kept, total = np.maximum(after_near[far] - _DISCOUNT, 0), after_near[far].sum() + 3
        of_class = (kept + (total - kept.sum()) * shorter / shorter.sum()) / total
        scores: Floats = np.log10(of_class).take(self._indices) + self.log10_in_class
        return scores


def _cluster(word_counts: Ints, lefts: Ints, rights: Ints, weights: Floats) -> Ints:
    """Each round moves every word to the class whose neighbours are most like its own."""
    by_count = largest(word_counts, len(word_counts))
    ranks = np.empty(len(by_count), np.intp)
    ranks[by_count] = np.arange(len(by_count))
    lefts, rights = ranks[lefts], ranks[rights]
    classes: Ints = np.minimum(np.arange(len(ranks)), CLASSES - 1)  # by rank, as all below
    markers = ranks[[START, END]]
    for rounds_left in reversed(range(_ROUNDS)):
        left_classes, right_classes = classes[lefts], classes[rights]
        pairs = np.bincount(left_classes * CLASSES + right_classes, weights, CLASSES**2)
        joint = pairs.reshape(CLASSES, CLASSES) + _PSEUDOCOUNT
        sides = (
            (lefts, right_classes, np.log(joint / joint.sum(axis=1, keepdims=True)).T),
            (rights, left_classes, np.log(joint / joint.sum(axis=0))),
        )
        moving = min(len(ranks), _WORDS_THAT_SHAPE_THE_CLASSES) if rounds_left else len(ranks)
        fixed = classes[markers]
        for block in blocks(0, moving, 1 << 15):
            size = block.stop - block.start
            fits = np.zeros((size, CLASSES), np.float32)
            for words, neighbours, log_likelihoods in sides:
                # Words outside the block fall into a spare row at either end.
                rows = np.clip(words - block.start + 1, 0, size + 1)
                seen = np.bincount(rows * CLASSES + neighbours, weights, (size + 2) * CLASSES)
                fits += seen.reshape(-1, CLASSES)[1:-1].astype("f4") @ log_likelihoods.astype("f4")
            classes[block] = fits.argmax(axis=1)
        classes[markers] = fixed
    return classes.take(ranks)
