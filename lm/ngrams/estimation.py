"""From counts and a smoothing to the two arrays that every query reads."""

from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np

from lm import spill
from lm.arrays import Floats, Ints, Mask, blocks
from lm.ngrams.backoff import Backoff
from lm.ngrams.smoothing import ContextKind, MaximumLikelihood
from lm.parallel import map_shards, run_shards
from lm.progress import Progress, silent
from lm.text.vocabulary import FIRST_WORD, START


class Families(NamedTuple):
    """All that it takes to estimate a block of whole families, which another machine can do."""

    kind: ContextKind
    family: Ints  # of each n-gram, from 0
    counts: Ints
    survivors: Mask | None
    shorter: Floats | None  # the probability of each n-gram's suffix
    singletons: Ints | None  # how many children of each context were omitted in counting


def estimate(
    smoothing: MaximumLikelihood,
    progress: Progress = silent,
    executor: Executor | None = None,
) -> Backoff:
    """Smooths and prunes. What a pruned n-gram would have kept goes to the back-off."""
    trie = smoothing.trie
    estimator = _Estimator(smoothing)
    estimator.fill_unigrams()
    for order in range(2, trie.order + 1):
        estimator.fill(order, progress, executor)

    values, weights, kept = estimator.probabilities, estimator.left_over, estimator.survivors
    if kept is not None:
        values, weights = spill.compress(values, kept), spill.compress(weights, kept)
        trie = trie.keep(kept)
    for array in (values, weights):
        run_shards(_to_log10, (array[block] for block in blocks(0, len(array))))
    return Backoff(trie, values, weights)


def estimate_shard(smoothing: MaximumLikelihood, families: Families) -> tuple[Floats, Floats]:
    """Each n-gram's probability, and the share that each context leaves to the shorter one."""
    family = families.family.astype(np.intp, copy=False)
    totals = np.bincount(family, families.counts).astype(np.float64, copy=False)
    followers = np.bincount(family).astype(np.float64)
    has_children = followers > 0
    if families.singletons is not None:
        totals += families.singletons
        followers += families.singletons
    totals += smoothing.reserve(followers)
    totals += ~has_children  # so that such a context leaves all to the shorter one
    kept = smoothing.kept(families.counts, families.kind)
    if families.survivors is not None:
        kept *= families.survivors
    left_over = totals
    if families.shorter is not None:
        left_over = np.maximum(totals - np.bincount(family, kept), 0)
        kept += left_over.take(family) * families.shorter
    return (kept / totals.take(family)).astype(np.float32), (left_over / totals).astype(np.float32)


def _to_log10(values: Floats) -> None:
    with np.errstate(divide="ignore"):  # log is twice as fast as log10
        values[:] = np.log(values, dtype=np.float64) / np.log(10)


def _over_thresholds(smoothing: MaximumLikelihood) -> Mask | None:
    if not any(smoothing.options.prune):
        return None
    survivors = spill.zeros(len(smoothing.trie), np.bool_)
    for order, threshold in enumerate(smoothing.options.thresholds, 1):
        level = smoothing.trie.level(order)
        np.greater(smoothing.raw_counts[level], threshold, out=survivors[level])
    survivors[:FIRST_WORD] = True
    return survivors


class _Estimator:
    def __init__(self, smoothing: MaximumLikelihood) -> None:
        self.smoothing = smoothing
        self.trie = trie = smoothing.trie
        self.survivors = _over_thresholds(smoothing)
        self.suffixes = trie.suffixes if smoothing.is_probability else None
        self.probabilities = spill.zeros(len(trie), np.float32)
        self.left_over = spill.computed(trie.context_count, np.float32, lambda block: 1)

    def fill_unigrams(self) -> None:
        level = self.trie.level(1)
        counts = self.smoothing.counts[level].copy()
        counts[START] = 0
        kept = self.smoothing.kept(counts, ContextKind(1, False))
        words = len(counts) - 1
        if self.survivors is not None:
            kept *= self.survivors[level]
            words = int(np.count_nonzero(self.survivors[level])) - 1
        total = counts.sum() + self.smoothing.reserve(np.array(np.count_nonzero(counts), float))
        uniform = max(total - kept.sum(), 0) / words if self.smoothing.is_probability else 0
        self.probabilities[level] = (kept + uniform) / total
        self.probabilities[START] = 0

    def fill(self, order: int, progress: Progress, executor: Executor | None) -> None:
        shards = list(self._blocks(order))
        function = partial(estimate_shard, self.smoothing.formulas())
        results = map_shards(function, shards, executor, prepare=self._families)
        for (_, nodes), (probabilities, left_over) in zip(shards, results, strict=True):
            progress("Smoothing", nodes.start, len(self.trie))
            first_context = self.trie.parents[nodes.start]
            self.probabilities[nodes] = probabilities
            self.left_over[first_context : first_context + len(left_over)] = left_over

    def _blocks(self, order: int) -> Iterator[tuple[ContextKind, slice]]:
        level, openings = self.trie.level(order), self.trie.sentence_openings(order)
        for nodes, opens in (
            (slice(level.start, openings.start), False),
            (openings, True),
            (slice(openings.stop, level.stop), False),
        ):
            yield from ((ContextKind(order, opens), block) for block in self.trie.families(nodes))

    def _families(self, block: tuple[ContextKind, slice]) -> Families:
        kind, nodes = block
        family = self.trie.keys[nodes] >> 32
        contexts = slice(int(family[0]), int(family[-1]) + 1)
        family -= contexts.start
        raw_counts, singletons = self.smoothing.raw_counts, None
        if self.trie.omitted[kind.order - 1]:
            singletons = raw_counts[contexts] - np.bincount(family, raw_counts[nodes]).astype(int)
        return Families(
            kind,
            family,
            self.smoothing.counts[nodes],
            None if self.survivors is None else self.survivors[nodes],
            None if self.suffixes is None else self.probabilities.take(self.suffixes[nodes]),
            singletons,
        )
