"""The one scoring path: a trie with a log-probability and a back-off weight on its nodes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lm.arrays import Floats, Ints, Mask, sort_with_order
from lm.derived import Indexes
from lm.ngrams.stepping import Stepper
from lm.ngrams.trie import Trie
from lm.parallel import run_shards
from lm.text.vocabulary import END, START

_LN_10 = math.log(10)
_LOG10_OF_A_TYPICAL_START = -1.3  # a model does not say how often a sentence starts


def log10(values: Floats | Ints) -> Floats:
    with np.errstate(divide="ignore"):  # a zero probability is -inf, on purpose
        logs: Floats = np.log10(values, dtype=np.float64)
    return logs


def exp10(values: Floats) -> Floats:
    """In the precision of the values."""
    powers: Floats = np.exp(values * _LN_10)
    return powers


@dataclass(frozen=True, eq=False)
class Backoff:
    """P(word | context) is the node's own where the trie has one, and otherwise the context's
    weight times P(word | context less its first word). This is what an ARPA file holds."""

    trie: Trie
    log10: Floats  # float32, for each node
    weights: Floats  # float32 log10, for each node below the top order

    def walk(self, ids: Ints, anchored: bool | Mask = True) -> tuple[Floats, Ints]:
        """Each token's log10 probability, and the length of the n-gram that gave it.

        `ids` are sentences closed by END. Unless `anchored`, they are phrases, with no START
        before them but any that they spell out. A mask says so for each sentence.
        """
        scores = self.log10.take(ids)
        matched = np.ones(len(ids), np.int8)
        if self.trie.order == 1:
            return scores, matched
        contexts = np.concatenate([[END], ids[:-1]], dtype=np.int32)[: len(ids)]
        if not isinstance(anchored, bool):
            contexts[(contexts == END).nonzero()[0][anchored]] = START
        elif anchored:
            contexts -= (contexts == END) * np.int32(END - START)
        places: Ints | slice = slice(None)  # of the tokens whose match may yet grow
        words = ids
        for order in range(2, self.trie.order + 1):
            nodes = self.trie.find(order, contexts, words)
            hits = (nodes >= 0).nonzero()[0]
            found, ends = nodes.take(hits), hits if isinstance(places, slice) else places.take(hits)
            scores[places] += self.weights.take(contexts)
            scores[ends] = self.log10.take(found)
            matched[ends] = order
            if order < self.trie.order:
                goes_on = (words.take(hits) != END).nonzero()[0]
                contexts, places = found.take(goes_on), ends.take(goes_on) + 1
                words = ids.take(places)
        return scores, matched

    @cached_property
    def indexes(self) -> Indexes:
        return Indexes()

    @cached_property
    def stepper(self) -> Stepper:
        """The same walk, for a few tokens."""
        return Stepper(self.trie, self.log10, self.weights)

    def last_word_log10(self, rows: Ints) -> Floats:
        """log10 P(last word | the words before it), for each row."""
        closed = np.column_stack([rows, np.full(len(rows), END, np.int32)])
        scores, _ = self.walk(closed.ravel(), anchored=False)
        return scores.reshape(closed.shape)[:, -2].astype(np.float64)

    def log10_after(self, history: Sequence[int]) -> Floats:
        """The log10 probability of every word after a history."""
        contexts = self.stepper.contexts(history)[1:]
        weights = [float(self.weights[context]) for context in contexts]
        scores: Floats = self.log10[self.trie.level(1)] + sum(weights)
        for index, context in enumerate(contexts, 1):
            children = self.trie.children(context)
            scores[self.trie.words[children]] = self.log10[children] + sum(weights[index:])
        return scores

    def distribution(self, history: Sequence[int]) -> Floats:
        return exp10(self.log10_after(history))

    def joint_log10(self) -> Floats:
        """Each n-gram's probability as a whole, which stands in for counts that are not known."""
        joint = self.log10.copy()
        joint[START] = _LOG10_OF_A_TYPICAL_START
        for order in range(2, self.trie.order + 1):
            level = self.trie.level(order)
            joint[level] += joint.take(self.trie.parents[level])
        return joint

    @cached_property
    def likeliest_first(self) -> Ints:
        """The nodes, with each family in order of falling probability."""
        ranked = np.empty(len(self.trie), np.int32)

        def rank(nodes: slice) -> None:
            family = self.trie.keys[nodes] >> 32
            # The bits of a float that is not negative sort as the float does.
            surprise = np.abs(np.minimum(self.log10[nodes], 0)).view(np.int32)
            ranked[nodes] = sort_with_order((family - family[0]) << 31 | surprise)[1] + nodes.start

        run_shards(rank, self.trie.families(slice(0, len(self.trie))))
        return ranked
