"""How much of a line the corpus has already."""

import numpy as np
from rapidfuzz.distance import Levenshtein

from lm.arrays import Floats, Ints, Mask, blocks, bounds_of, run_numbers, scramble
from lm.index.suffix_array import TextIndex
from lm.ragged import Ragged
from lm.text.vocabulary import UNKNOWN

COPIED_SHARE = 0.7
_WORDS_CHANGED = 2
_FEWEST_WORDS_TO_TELL = 5  # a shorter line is two words from some sentence or other


def copied_shares(index: TextIndex, sentences: Ragged) -> Floats:
    """The share of each sentence that is one run of the corpus, if that is COPIED_SHARE or
    more; else some lower figure. It is the largest by tokens, words or spaced words."""
    codec, tokens = index.text.codec, sentences.values
    is_word = codec.is_word.take(tokens) | (tokens == UNKNOWN)
    places = is_word.nonzero()[0]
    word_bounds = bounds_of(is_word).take(sentences.bounds)
    owners = run_numbers(word_bounds)
    firsts, stops = sentences.bounds.take(owners), sentences.bounds.take(owners + 1)
    measures = np.stack(
        [
            np.arange(len(tokens) + 1),
            bounds_of(is_word),
            bounds_of(is_word & ~codec.joins_left.take(tokens)),
        ]
    )
    # A run is credited with the punctuation on both sides of it.
    begins = np.maximum(np.append(-1, places)[:-1] + 1, firsts)
    before = measures.take(begins, axis=1)
    at_stop = measures.take(stops, axis=1)
    totals = np.maximum(at_stop - measures.take(firsts, axis=1), 1)
    early = ((at_stop - before) / totals >= COPIED_SHARE).any(axis=0).nonzero()[0]
    words = tokens.take(places)
    lengths, _ = index.longest_runs(words, early, word_bounds.take(owners[early] + 1))
    ends = np.minimum(np.append(places, len(tokens)).take(early + lengths), stops[early])
    run_shares = (measures.take(ends, axis=1) - before[:, early]) / totals[:, early]
    shares: Floats = (np.diff(word_bounds) == 0).astype(np.float64)
    np.maximum.at(shares, owners[early], run_shares.max(axis=0) * (lengths > 0))
    return shares


class NearCopies:
    """Finds lines that are one of the corpus's sentences with a word or two changed."""

    def __init__(self, sentences: Ragged) -> None:
        """Here and below, a row is a sentence's words, each as any number that stands for it."""
        self._sentences = sentences
        self._by_length = sentences.lengths.argsort(kind="stable")
        self._lengths = sentences.lengths.take(self._by_length)
        self._lacks = ~_bloom_filters(sentences).take(self._by_length)

    def among(self, lines: Ragged) -> Mask:
        found = np.zeros(len(lines), np.bool_)
        filters = _bloom_filters(lines)
        for length in np.unique(lines.lengths[lines.lengths >= _FEWEST_WORDS_TO_TELL]).tolist():
            reach = [length - _WORDS_CHANGED, length + _WORDS_CHANGED + 1]
            first, stop = self._lengths.searchsorted(reach).tolist()
            rows = (lines.lengths == length).nonzero()[0]
            for block in blocks(0, len(rows), 1 + (1 << 15) // (1 + stop - first)):
                lacking = filters.take(rows[block])[:, None] & self._lacks[first:stop]
                for _ in range(_WORDS_CHANGED):
                    lacking &= lacking - np.uint64(1)  # clears the lowest bit
                for place in (lacking.ravel() == 0).nonzero()[0].tolist():
                    row, column = divmod(place, stop - first)
                    line, sentence = rows[block][row], self._by_length[first + column]
                    changes = Levenshtein.distance(lines.row(line), self._sentences.row(sentence))
                    found[line] |= changes <= _WORDS_CHANGED
        return found


def _bloom_filters(rows: Ragged) -> Ints:
    bits = np.uint64(1) << (scramble(rows.values.astype(np.int64)) >> np.uint64(58))
    return np.bitwise_or.reduceat(np.append(bits, np.uint64(0)), rows.bounds[:-1])
