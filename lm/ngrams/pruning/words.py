"""Limits a model that has no counts to a list of words."""

import numpy as np

from lm.arrays import Mask
from lm.ngrams.backoff import Backoff, exp10
from lm.ngrams.mixing import with_probabilities
from lm.ngrams.trie import Trie, unigram_keys
from lm.text.vocabulary import START, UNKNOWN

_NEGLIGIBLE = 1e-30  # such as the price of an unknown word in a file with no <unk>


def with_words(backoff: Backoff, kept_words: Mask, added: int) -> Backoff:
    """The other words' probability goes to <unk>. Each of the words that are `added`, after the
    kept ones, is as likely as the rarest was."""
    whole = backoff.trie
    kept = kept_words.take(whole.words)
    for order in range(2, whole.order + 1):
        kept[whole.level(order)] &= kept.take(whole.parents[whole.level(order)])
    trie, probabilities = whole.keep(kept), exp10(backoff.log10.astype(np.float64))
    words, old = trie.level_bounds[1], probabilities[whole.level(1)]
    rarest = old[old > _NEGLIGIBLE].min(initial=1)
    unigrams = np.concatenate([old[kept_words], np.full(added, rarest)])
    unknown = old[UNKNOWN] + old[~kept_words].sum()
    unigrams[UNKNOWN] = max(unknown - added * rarest, min(unknown, rarest))
    unigrams[START] = 0
    longer = trie.keys[words:]
    longer = longer + ((longer >> 32 >= words) * added << 32)  # their parents have moved up
    keys = np.concatenate([unigram_keys(words + added), longer])
    counts = None if trie.counts is None else np.insert(trie.counts, [words] * added, 0)
    trie = Trie(keys, [0, *(edge + added for edge in trie.level_bounds[1:])], counts)
    listed = np.concatenate([unigrams / unigrams.sum(), probabilities[kept][words:]])
    return with_probabilities(trie, listed)
