"""From counts and a smoothing to the two arrays that every query reads."""

from functools import partial

import numpy as np

from lm.arrays import Floats, Ints, Mask, blocks
from lm.ngrams.backoff import Backoff, log10
from lm.ngrams.smoothing import MaximumLikelihood, Place
from lm.parallel import run_shards
from lm.progress import Progress, silent
from lm.text.vocabulary import FIRST_WORD, START


def estimate(smoothing: MaximumLikelihood, progress: Progress = silent) -> Backoff:
    """Smooths and prunes. What a pruned n-gram would have kept goes to the back-off."""
    estimator = _Estimator(smoothing)
    trie = smoothing.trie
    estimator.fill_unigrams()
    for order in range(2, trie.order + 1):
        level, openings = trie.level(order), trie.sentence_openings(order)
        progress("Smoothing", level.start, len(trie))
        for nodes, opens in (
            (slice(level.start, openings.start), False),
            (openings, True),
            (slice(openings.stop, level.stop), False),
        ):
            run_shards(partial(estimator.fill, Place(order, opens)), trie.families(nodes))

    values, weights, kept = estimator.probabilities, estimator.left_over, estimator.survivors
    if kept is not None:
        values, weights = values.compress(kept), weights.compress(kept[: len(weights)])
        trie = trie.keep(kept)
    for array in (values, weights):
        run_shards(_to_log10, (array[block] for block in blocks(0, len(array))))
    return Backoff(trie, values, weights)


def _to_log10(values: Floats) -> None:
    values[:] = log10(values)


class _Estimator:
    def __init__(self, smoothing: MaximumLikelihood) -> None:
        self.smoothing = smoothing
        self.trie = trie = smoothing.trie
        self.raw_counts = raw_counts = smoothing.raw_counts
        self.probabilities = np.empty(len(trie), np.float32)
        self.left_over = np.ones(trie.context_count, np.float32)
        self.survivors: Mask | None = None
        if any(smoothing.options.prune):
            self.survivors = np.empty(len(trie), np.bool_)
            for order, threshold in enumerate(smoothing.options.thresholds, 1):
                self.survivors[trie.level(order)] = raw_counts[trie.level(order)] > threshold
            self.survivors[:FIRST_WORD] = True

    def _kept(self, counts: Ints, nodes: slice, place: Place) -> Floats:
        kept = self.smoothing.kept(counts, place)
        return kept if self.survivors is None else kept * self.survivors[nodes]

    def fill_unigrams(self) -> None:
        level = self.trie.level(1)
        counts = self.smoothing.counts[level].copy()
        counts[START] = 0
        kept = self._kept(counts, level, Place(1, False))
        total = counts.sum() + self.smoothing.reserve(np.array(np.count_nonzero(counts), float))
        words = (len(counts) if self.survivors is None else self.survivors[level].sum()) - 1
        uniform = max(total - kept.sum(), 0) / words if self.smoothing.is_probability else 0
        self.probabilities[level] = (kept + uniform) / total
        self.probabilities[START] = 0

    def fill(self, place: Place, nodes: slice) -> None:
        """For a block of whole families."""
        family = self.trie.keys[nodes] >> 32
        contexts = slice(int(family[0]), int(family[-1]) + 1)
        family -= contexts.start
        counts = self.smoothing.counts[nodes]
        totals = np.bincount(family, counts).astype(np.float64, copy=False)
        followers = np.bincount(family).astype(np.float64)
        has_children = followers > 0
        if self.trie.omitted[place.order - 1]:
            singletons = self.raw_counts[contexts] - np.bincount(family, self.raw_counts[nodes])
            totals += singletons
            followers += singletons
        totals += self.smoothing.reserve(followers)
        totals += ~has_children  # so that such a context leaves all to the shorter one
        kept = self._kept(counts, nodes, place)
        if self.smoothing.is_probability:
            left_over = np.maximum(totals - np.bincount(family, kept), 0)
            shorter = self.probabilities.take(self.trie.suffixes[nodes])
            kept += left_over.take(family) * shorter
            self.left_over[contexts] = left_over / totals
        self.probabilities[nodes] = kept / totals.take(family)
