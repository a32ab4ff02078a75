"""Prunes a model to a number of n-grams, or to a lower order."""

import numpy as np

from lm.arrays import Floats, Ints, Mask, bounds_of, largest
from lm.errors import OptionError
from lm.memory import require_memory
from lm.ngrams.backoff import Backoff
from lm.ngrams.mixing import with_probabilities
from lm.ngrams.pruning.traffic import TINY, Traffic, refitted
from lm.ngrams.trie import ROOT, Trie, pack_keys
from lm.progress import Progress

_PEAK_BYTES_AN_NGRAM = 110
# Most bigrams and trigrams were seen once. One that was seen twice weighs about this much more.
_TIMES_THE_MEDIAN = 4


def within_budget(backoff: Backoff, budget: int, by_counts: bool, progress: Progress) -> Backoff:
    """`by_counts` says that the trie's counts are those of the text that the model describes.

    N-grams that were seen once, or twice if longer than trigrams, go first, the lightest first. The
    model overrates them, so relative entropy would keep them over better ones. The rest go by that.
    """
    if len(backoff.trie) <= budget:
        return backoff
    if budget < (words := backoff.trie.level_bounds[1]):
        raise OptionError(
            f"the model's {words:,} words alone are more than {budget:,} n-grams: "
            "allow more, or limit its vocabulary"
        )
    progress("Pruning", 0, 3)
    traffic = _traffic(backoff, by_counts)
    trie, masses = traffic.trie, _masses(traffic)
    orders = np.arange(2, trie.order + 1, dtype=np.int8).repeat(trie.sizes[1:])
    if by_counts and trie.counts is not None:
        is_rare = trie.counts[traffic.words :] <= 1 + (orders > 3)
        masses = np.ldexp(masses, -orders)  # the longer a rare one is, the more it is overrated
    else:
        is_rare = masses < _TIMES_THE_MEDIAN * np.median(masses[orders <= 3])
    progress("Pruning", 1, 3)
    kept = _best(trie, masses + ~is_rare, max(budget, len(trie) - int(is_rare.sum())))
    backoff = with_probabilities(trie.keep(kept), traffic.probabilities[kept])
    if len(backoff.trie) <= budget:
        return backoff
    progress("Pruning", 2, 3)
    traffic = _traffic(backoff, by_counts)
    return refitted(traffic, _best(traffic.trie, _losses(traffic), budget))


def up_to_order(backoff: Backoff, order: int) -> Backoff:
    """Kneser-Ney's lower orders are made for backing off to, so they are fitted anew."""
    traffic = _traffic(backoff, by_counts=False)
    cut = refitted(traffic, np.arange(len(traffic.trie)) < traffic.trie.level_bounds[order])
    trie = cut.trie.up_to(order)
    return Backoff(trie, cut.log10, cut.weights[: trie.context_count])


def _traffic(backoff: Backoff, by_counts: bool) -> Traffic:
    size = len(backoff.trie)
    require_memory(size * _PEAK_BYTES_AN_NGRAM, f"pruning {size:,} n-grams", "use --prune first")
    backoff = _with_all_suffixes(backoff)
    return Traffic(backoff, backoff.trie.counts if by_counts else None)


def _masses(traffic: Traffic) -> Floats:
    """The share of all tokens that each n-gram predicts beyond what backing off would."""
    backed_off = traffic.weights.take(traffic.parents) * traffic.probabilities.take(
        traffic.suffixes
    )
    own = traffic.probabilities[traffic.words :] - backed_off
    masses: Floats = np.abs(own) * traffic.histories.take(traffic.parents)
    return masses


def _losses(traffic: Traffic) -> Floats:
    """Stolcke's relative entropy from dropping each n-gram alone, on the probabilities that words
    have after its history whatever stood before that."""
    histories = traffic.histories.take(traffic.parents)
    of_words = traffic.ngrams[: traffic.words]
    marginal = np.concatenate([of_words, traffic.ngrams[traffic.words :] / histories]) + TINY**2
    own, shorter = marginal[traffic.words :], marginal.take(traffic.suffixes)
    left, left_below = (
        np.maximum(1 - traffic.by_context(listed), TINY).take(traffic.parents)
        for listed in (own, shorter)
    )
    weight, new_weight = left / left_below, (left + own) / (left_below + shorter)
    change = own * np.log(own / (new_weight * shorter)) + left * np.log(weight / new_weight)
    losses: Floats = histories * change
    return losses


def _best(trie: Trie, merits: Floats, count: int) -> Mask:
    """All the unigrams, and the best of the others, each with its parent and its suffix."""
    merits = np.concatenate([np.full(trie.level_bounds[1], np.inf), merits])
    for order in range(trie.order, 2, -1):
        level = trie.level(order)
        for needed in (trie.parents[level], trie.suffixes[level]):
            np.maximum.at(merits, needed, merits[level].copy())
    kept = np.zeros(len(trie), np.bool_)
    kept[largest(merits, count)] = True  # among equals, the shorter n-gram
    return kept


def _with_all_suffixes(backoff: Backoff) -> Backoff:
    """The same model. A file that SRILM pruned can list `a b c` without `b c`."""
    while len(keys := _missing_suffixes(backoff.trie)):
        trie = backoff.trie
        order = int(trie.orders_of(keys[0] >> 32)) + 1
        rows = np.column_stack([trie.rows(order - 1, keys >> 32), keys & 0xFFFFFFFF])
        places = trie.keys.searchsorted(keys)
        shifts = bounds_of(np.bincount(places, minlength=len(trie)))[1:]
        numbers = np.append(np.arange(len(trie)) + shifts, ROOT)
        merged = np.insert(trie.keys, places, keys)
        level_bounds = [
            edge + len(keys) * (index >= order) for index, edge in enumerate(trie.level_bounds)
        ]
        backoff = Backoff(
            Trie(pack_keys(numbers.take(merged >> 32), merged & 0xFFFFFFFF), level_bounds),
            np.insert(backoff.log10, places, backoff.last_word_log10(rows.astype(np.int32))),
            np.insert(backoff.weights, places, 0),
        )
    return backoff


def _missing_suffixes(trie: Trie) -> Ints:
    """The keys that they would have, at the lowest order that lacks any."""
    for order in range(3, trie.order + 1):
        level = trie.level(order)
        is_stray = trie.suffixes[level] < trie.level_bounds[order - 2]
        if is_stray.any():
            parents = trie.suffixes.take(trie.parents[level][is_stray])
            return np.unique(pack_keys(parents, trie.words[level][is_stray]))
    return trie.keys[:0]
