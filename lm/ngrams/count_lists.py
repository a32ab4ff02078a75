"""A trie from n-grams that were counted elsewhere: lines of `n-gram<TAB>count`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from lm.arrays import Ints, bounds_of, scramble
from lm.errors import LmError, OptionError
from lm.keytable import distinct
from lm.memory import require_memory
from lm.ngrams.trie import Trie, sort_level, unigram_keys
from lm.options import MAX_ORDER
from lm.progress import Progress
from lm.text.batches import line_batches, line_of, pack
from lm.text.spans import Spans
from lm.text.vocabulary import END, START, Numbering, Vocabulary, with_markers

_MOST_COUNT = 2**31 - 1
_PEAK_BYTES_A_WORD = 70
_TWO_NUMBERS = re.compile(rb"\t\d+\t\d+\s+\n")


class _Listed(NamedTuple):
    rows: Ints  # the words of n-grams of one order
    counts: Ints


def lines_of(counts: Mapping[Any, Any]) -> Iterator[str]:
    """Of a dict whose keys are strings or tuples of tokens."""
    return (f"{line_of(ngram)}\t{count}" for ngram, count in counts.items())


def read_counts(lines: Iterable[str], progress: Progress) -> tuple[Vocabulary, Trie, list[str]]:
    """Repeated n-grams are added up. The last of the three results is notes."""
    notes: list[str] = []
    vocabulary, levels = _parse(lines, notes, progress)
    keys, level_bounds, counts = _trie(levels, len(vocabulary))
    if (most := int(counts.max())) > _MOST_COUNT:
        divisor = 2 * most // _MOST_COUNT
        notes.append(f"divided the counts by {divisor:,}, as none can be over {_MOST_COUNT:,}")
        levels = [_Listed(rows, np.maximum(counts // divisor, 1)) for rows, counts in levels]
        keys, level_bounds, counts = _trie(levels, len(vocabulary))
    if not counts[END]:
        notes.append("no n-gram has </s>, so the model does not know where sentences end")
    return vocabulary, Trie(keys, level_bounds, counts.astype(np.int32)), notes


def _parse(
    lines: Iterable[str], notes: list[str], progress: Progress
) -> tuple[Vocabulary, list[_Listed]]:
    numbering, lengths, counts = Numbering(), [], []
    done = words_so_far = 0
    for batch in line_batches(lines):
        buffer = pack(batch)
        if found := _TWO_NUMBERS.search(buffer):
            line = done + buffer.count(b"\n", 0, found.start()) + 1
            raise LmError(f"line {line:,} of the counts has several columns of numbers: keep one")
        spans, line_ends = Spans.by_line(buffer)
        sizes = np.diff(line_ends, prepend=0)
        filled = sizes.nonzero()[0]
        lasts = line_ends.take(filled) - 1
        numbers = spans.take(lasts).joined().split()
        is_good = np.array([number.isdigit() and len(number) < 16 for number in numbers], np.bool_)
        is_good &= (sizes.take(filled) > 1) & (sizes.take(filled) <= MAX_ORDER + 1)
        for place in filled[~is_good].tolist():
            if (
                done
                or place != filled[0]
                or not is_good.any()
                or batch[place].rstrip()[-1].isdigit()
            ):
                raise LmError(
                    f"line {done + place + 1:,} of the counts is not 1 to {MAX_ORDER} tokens, "
                    f"a tab and a whole number: {batch[place].strip()[:60]!r}"
                )
            notes.append("took the first line of the counts for a header")
        is_word = is_good.repeat(sizes.take(filled))
        is_word[lasts] = False
        names, name_ids = Vocabulary.of([spans.take(is_word.nonzero()[0]).joined()])
        tokens, token_ids = Vocabulary.of([with_markers(names.blob)])
        numbering.add(tokens, token_ids.take(name_ids))
        lengths.append(sizes.take(filled[is_good]) - 1)
        counts.append(np.array(numbers)[is_good].astype(np.int64))
        done += len(batch)
        words_so_far += len(spans)
        progress("Reading", done, None)
        require_memory(_PEAK_BYTES_A_WORD * words_so_far, "reading these counts", "list fewer")
    if not any(part.any() for part in counts):
        raise OptionError("there are no counts to learn from")
    vocabulary, ids = numbering.finish()
    return vocabulary, _by_order(ids, np.concatenate(lengths), np.concatenate(counts), notes)


def _by_order(ids: Ints, lengths: Ints, counts: Ints, notes: list[str]) -> list[_Listed]:
    starts = bounds_of(lengths)[:-1]
    levels, padded = [], 0
    for order in range(1, int(lengths.max()) + 1):
        lines = ((lengths == order) & (counts > 0)).nonzero()[0]
        rows = ids.take(starts.take(lines)[:, None] + np.arange(order))
        whole = (rows[:, 1:] != START).all(axis=1) & (rows[:, :-1] != END).all(axis=1)
        padded += int(np.count_nonzero(~whole))
        levels.append(_Listed(rows[whole], counts.take(lines)[whole]))
    if padded:
        notes.append(f"left out: n-grams that reach past <s> or </s> ({padded:,})")
    while levels[1:] and not len(levels[-1].rows):
        levels.pop()
    return levels


def _trie(levels: Sequence[_Listed], vocabulary_size: int) -> tuple[Ints, list[int], Ints]:
    """A shorter n-gram, listed or not, occurs at least as often as those that it begins, and as
    those that it ends. So the longest n-grams alone are enough."""
    completed: list[tuple[_Listed, Ints]] = []  # each with the places of the longer ones' parents
    longer = _Listed(np.empty((0, len(levels) + 1), np.int32), np.empty(0, np.int64))
    for listed in reversed(levels):
        rows = np.concatenate([listed.rows, longer.rows[:, :-1], longer.rows[:, 1:]])
        if rows.shape[1] == 1:
            places, rows = rows[:, 0], np.arange(vocabulary_size)[:, None]
        else:
            hashes = np.ones(len(rows), np.uint64)
            for words in rows.T:
                hashes = scramble(scramble(hashes) + words.astype(np.uint64))
            firsts, places = distinct(hashes.view(np.int64))
            rows = rows[firsts]
        own, begun, ended = np.split(places, np.cumsum([len(listed.rows), len(longer.rows)]))
        evidence = ((own, listed.counts), (begun, longer.counts), (ended, longer.counts))
        counts = np.max([np.bincount(*pair, len(rows)) for pair in evidence], axis=0)
        longer = _Listed(rows, counts.astype(np.int64))
        completed.append((longer, begun))

    unigrams, parents = completed.pop()
    keys, all_counts = [unigram_keys(vocabulary_size)], [unigrams.counts]
    for (rows, counts), begun in reversed(completed):
        level_keys, permutation = sort_level(parents, rows[:, -1])
        nodes = np.empty(len(rows), np.int32)
        nodes[permutation] = np.arange(len(rows)) + sum(map(len, keys))
        parents = nodes.take(begun)
        keys.append(level_keys)
        all_counts.append(counts.take(permutation))
    level_bounds = bounds_of(np.array([len(level) for level in keys])).tolist()
    return np.concatenate(keys), level_bounds, np.concatenate(all_counts)
