"""Learns the weights of a linear mixture on held-out text."""

from collections.abc import Sequence

import numpy as np

from lm import spill
from lm.arrays import Floats, Ints, Mask, blocks_of_runs, bounds_of, run_numbers
from lm.keytable import MISSING
from lm.memory import require_memory
from lm.ngrams.trie import Trie
from lm.text.codec import sentence_bounds
from lm.text.vocabulary import END, START

_MOST_EVENTS = 200_000
_PEAK_BYTES_A_NODE = 40
_MOST_ROUNDS = 300
_LEAST_WEIGHT = 1e-6  # so that rounding never turns the floor into a zero probability


def expectation_maximisation(probabilities: Floats, defined: Mask | None = None) -> list[float]:
    """The likeliest weights, given each component's (row's) probability of each event (column).

    Where a component is not `defined` for an event, the others share its weight.
    """
    usable = np.ones(probabilities.shape) if defined is None else defined.astype(np.float64)
    weights = np.full(len(probabilities), 1 / len(probabilities))
    if not probabilities.size:
        return weights.tolist()  # type: ignore[no-any-return]
    for _ in range(_MOST_ROUNDS):
        credit = weights * (probabilities @ (1 / (weights @ probabilities)))
        chances = usable @ (1 / (weights @ usable))
        updated = np.maximum(credit / np.maximum(chances, 1e-300), _LEAST_WEIGHT)
        updated /= updated.sum()
        weights, change = updated, np.abs(updated - weights).max()
        if change < 1e-6:
            break
    return weights.tolist()  # type: ignore[no-any-return]


def describe_weights(weights: Sequence[float]) -> str:
    """Of the floor and the orders."""
    names = ["uniform", *(f"{order}-gram" for order in range(1, len(weights)))]
    return ", ".join(f"{name} {weight:.4f}" for name, weight in zip(names, weights, strict=False))


def interpolation_weights(trie: Trie, counts: Ints, held_out: Ints | None) -> list[float]:
    """The uniform floor's weight and then each order's.

    `held_out` is some of the sentences that were counted: their counts are taken out again.
    Without it, each counted token is held out in turn.
    """
    if held_out is None:
        require_memory(
            _PEAK_BYTES_A_NODE * len(trie), "learning weights without the text", "give --weights"
        )
        ngrams, contexts = _counted_events(trie, counts)
        step = 1 + ngrams.shape[1] // _MOST_EVENTS
        ngrams, contexts = ngrams[:, ::step], contexts[:, ::step]
        remaining: Ints = counts - 1
        total = counts[trie.level(1)].sum() - counts[START] - 1
    else:
        ngrams, contexts, remaining = _held_out_events(trie, counts, held_out)
        total = remaining[trie.level(1)].sum() - remaining[START]
    seen, chances = (remaining[nodes] * (nodes != MISSING) for nodes in (ngrams, contexts))
    chances[0] = total
    for order in range(1, trie.order):  # after START, a longer context is the same context
        openings = trie.sentence_openings(order)
        is_short = (contexts[order] >= openings.start) & (contexts[order] < openings.stop)
        seen[order + 1 :, is_short] = seen[order, is_short]
        chances[order + 1 :, is_short] = chances[order, is_short]
    uniform = np.full(seen.shape[1], 1 / (trie.level_bounds[1] - 1))
    return expectation_maximisation(
        np.vstack([uniform, seen / np.maximum(chances, 1)]), np.vstack([uniform > 0, chances > 0])
    )


def _held_out_events(trie: Trie, counts: Ints, held_out: Ints) -> tuple[Ints, Ints, Ints]:
    """`contexts_along` for a sample of the tokens, and the counts without any of them."""
    remaining, step = spill.copy(counts), 1 + len(held_out) // _MOST_EVENTS
    sample = [np.empty((2, trie.order, 0), np.int32)]
    for block in blocks_of_runs(sentence_bounds(held_out)):
        ngrams, contexts = events = np.array(trie.contexts_along(held_out[block]), np.int32)
        np.subtract.at(remaining, ngrams[ngrams >= 0], np.int32(1))
        sample.append(events[:, :, -block.start % step :: step].copy())
    remaining[START] = remaining[END]
    ngrams, contexts = np.concatenate(sample, axis=2)
    return ngrams, contexts, remaining


def _counted_events(trie: Trie, counts: Ints) -> tuple[Ints, Ints]:
    """As `contexts_along`, for a sample of the counted tokens: each ends one longest n-gram."""
    longest = np.zeros(len(trie), np.int64)
    for nodes in (trie.level(trie.order), *map(trie.sentence_openings, range(2, trie.order))):
        longest[nodes] = counts[nodes]
    longest[START] = 0
    bounds = bounds_of(longest)
    nodes_now = run_numbers(-(-bounds // (1 + bounds[-1] // _MOST_EVENTS)))
    ngrams = np.full((trie.order, len(nodes_now)), MISSING)
    events = np.arange(len(nodes_now))
    while len(events):
        ngrams[trie.orders_of(nodes_now) - 1, events] = nodes_now
        nodes_now = trie.suffixes.take(nodes_now)
        events, nodes_now = events[nodes_now >= 0], nodes_now[nodes_now >= 0]
    return ngrams, np.where(ngrams < 0, MISSING, trie.parents[ngrams])
