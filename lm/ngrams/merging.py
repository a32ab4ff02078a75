"""The union of tries that have different vocabularies."""

from collections.abc import Sequence

import numpy as np

from lm.arrays import Ints, bounds_of, run_bounds, run_numbers
from lm.memory import require_memory
from lm.ngrams.trie import Trie, sort_level, unigram_keys

_PEAK_BYTES_A_NODE = 36


def merge_tries(tries: Sequence[Trie], new_ids: Sequence[Ints], vocabulary_size: int) -> Trie:
    """Counts are added, where all have them. `new_ids` maps each trie's words to the union's,
    and may map several to one."""
    nodes_in_all = sum(map(len, tries))
    require_memory(
        _PEAK_BYTES_A_NODE * nodes_in_all,
        f"merging {nodes_in_all:,} n-grams",
        "prune the models first",
    )
    new_nodes = [np.empty(len(trie), np.int32) for trie in tries]
    for nodes, ids in zip(new_nodes, new_ids, strict=True):
        nodes[: len(ids)] = ids
    levels = [unigram_keys(vocabulary_size)]
    for order in range(2, max(trie.order for trie in tries) + 1):
        parts = [
            (trie, trie.level(order), nodes)
            for trie, nodes in zip(tries, new_nodes, strict=True)
            if order <= trie.order
        ]
        keys, permutation = sort_level(
            np.concatenate([nodes.take(trie.parents[level]) for trie, level, nodes in parts]),
            np.concatenate([nodes.take(trie.words[level]) for trie, level, nodes in parts]),
        )
        bounds = run_bounds(keys)
        merged = np.empty(len(keys), np.int32)
        merged[permutation] = run_numbers(bounds) + sum(map(len, levels))
        for _, level, nodes in parts:
            nodes[level], merged = np.split(merged, [level.stop - level.start])
        levels.append(keys.take(bounds[:-1]))

    level_bounds = bounds_of(np.array([len(level) for level in levels])).tolist()
    counts = np.zeros(level_bounds[-1], np.int32)
    for trie, nodes in zip(tries, new_nodes, strict=True):
        if trie.counts is None:
            return Trie(np.concatenate(levels), level_bounds)
        np.add.at(counts, nodes, trie.counts)
    return Trie(np.concatenate(levels), level_bounds, counts)
