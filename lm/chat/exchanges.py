"""Who answered what: each turn's first sentence, and the sentence that it follows."""

from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, Mask, bounds_of, run_bounds, run_numbers, scramble
from lm.grammar.words import Marks
from lm.ragged import Ragged
from lm.text.structure import TURN
from lm.writing.material import Material

_FEATURE_BITS = 18
_MOST_EXCHANGES_A_FEATURE = 1200
_LONGEST_SENTENCE = 30  # tokens; the start of a reply matters most, and the end of a message
_DEVIATIONS_TO_BE_SIGNIFICANT = 2.0
_LEAST_TOGETHER = 2


def features(sentences: Ragged, marks: Marks) -> Ragged:
    """Hashes of each one's words, its pairs of words, and its opening with and without its mark."""
    asks = sentences.sums(marks.asks.take(sentences.values)) > 0
    is_word = marks.has_letters.take(sentences.values)
    words = Ragged(
        sentences.values.compress(is_word).astype(np.int64),
        bounds_of(is_word).take(sentences.bounds),
    )
    padded = np.append(words.values, [0, 0])
    first = padded.take(words.bounds[:-1]) * (words.lengths > 0)
    second = padded.take(words.bounds[:-1] + 1) * (words.lengths > 1)
    following = padded[1:-1].copy()
    following[words.bounds[1:][words.lengths > 0] - 1] = 0

    def hashed(kind: int, one: Ints, other: Ints | int = 0) -> Ints:
        return (scramble((one << 28 | other) << 3 | kind) >> np.uint64(64 - _FEATURE_BITS)).view(
            "i8"
        )

    openings = [hashed(2, first), hashed(3, first, second), hashed(4, first, asks * 1)]
    return Ragged.side_by_side(
        Ragged(hashed(0, words.values), words.bounds),
        Ragged(hashed(1, words.values, following), words.bounds),
        Ragged(np.column_stack(openings).ravel(), np.arange(len(words) + 1) * len(openings)),
    )


class Evidence(NamedTuple):
    """What the exchanges say of one message."""

    pulls: Floats  # for each feature of a reply: the log of how much likelier the message makes it
    similarities: Floats  # to each exchange's message, from 0 to 1


class Exchanges:
    def __init__(self, material: Material, own_sentences: Mask | None) -> None:
        is_reply = material.opens == TURN
        self.replies = (is_reply if own_sentences is None else is_reply & own_sentences).nonzero()[
            0
        ]
        self._marks = material.marks
        ids, bounds = material.words.ids, material.bounds
        starts, stops = bounds.take(self.replies), bounds.take(self.replies + 1)
        answers = Ragged.of_spans(ids, starts, np.minimum(stops, starts + _LONGEST_SENTENCE))
        firsts = np.maximum(bounds.take(self.replies - 1), starts - _LONGEST_SENTENCE)
        asked = features(Ragged.of_spans(ids, firsts, starts), self._marks)
        self._answered = features(answers, self._marks)

        size = 1 << _FEATURE_BITS
        self._reply_shares = np.bincount(self._answered.values, minlength=size) / max(
            len(starts), 1
        )
        owners = run_numbers(asked.bounds)
        keys = np.sort(asked.values.astype(np.int64) << 32 | owners)
        keys = keys.take(run_bounds(keys)[:-1])
        self._exchanges = Ragged(
            keys & 0xFFFFFFFF, bounds_of(np.bincount(keys >> 32, minlength=size))
        )
        self._rarities = np.log1p(len(starts) / (self._exchanges.lengths + 1.0))
        self._sizes = np.bincount(keys & 0xFFFFFFFF, self._rarities.take(keys >> 32), len(starts))

    def evidence(self, message: list[int]) -> Evidence:
        asked = np.unique(features(Ragged.of([message[-_LONGEST_SENTENCE:]]), self._marks).values)
        found = self._exchanges.take(asked)
        rarities = self._rarities.take(asked)
        shared = np.bincount(found.values, rarities.repeat(found.lengths), len(self.replies))
        similarities = shared / np.sqrt(np.maximum(self._sizes * rarities.sum(), 1e-9))

        # An even sample of each feature's exchanges is as telling as all of them.
        steps = (1 + found.lengths // _MOST_EXCHANGES_A_FEATURE).repeat(found.lengths)
        is_kept = np.arange(len(steps)) % steps == 0
        answered = self._answered.take(found.values.compress(is_kept))
        which = run_numbers(found.bounds).compress(is_kept).repeat(answered.lengths)
        pairs, together = np.unique(which << _FEATURE_BITS | answered.values, return_counts=True)
        pairs, together = pairs[together >= _LEAST_TOGETHER], together[together >= _LEAST_TOGETHER]
        feature = pairs & ((1 << _FEATURE_BITS) - 1)
        expected = found.sums(is_kept).take(pairs >> _FEATURE_BITS) * self._reply_shares.take(
            feature
        )
        is_significant = np.abs(together - expected) > _DEVIATIONS_TO_BE_SIGNIFICANT * np.sqrt(
            expected + 1
        )
        lifts = np.log((together + 2) / (expected + 2)) * is_significant
        pulls = np.bincount(feature, lifts, 1 << _FEATURE_BITS) / np.sqrt(len(asked))
        return Evidence(pulls, similarities)

    def pull(self, evidence: Evidence, replies: Ragged) -> Floats:
        """How much like the answers to such messages each reply is."""
        found = features(replies, self._marks)
        totals = np.add.reduceat(evidence.pulls.take(found.values), found.bounds[:-1])
        return totals / np.sqrt(found.lengths)
