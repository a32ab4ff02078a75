"""What a classifier sees of a line: the set of its character n-grams and words, hashed.

Characters serve every script, and make the result the same under every tokenizer.
"""

from collections.abc import Sequence
from unicodedata import category

import numpy as np

from lm.arrays import Ints, blocks, hash_runs, run_bounds
from lm.parallel import map_shards
from lm.ragged import Ragged
from lm.text.tokenizers import clean
from lm.words.characters import LINE_END, SPACE, code_points, ngram_hashes

_FEATURE_BITS = 22
FEATURES = 1 << _FEATURE_BITS
_LINES_IN_A_BLOCK = 1 << 32 - _FEATURE_BITS  # so that a line and a feature share 32 bits
_LENGTHS_WITH_SPACES = (1, 2, 3)
_LENGTHS_WITHOUT_SPACES = (3, 4)  # these reach further, and do not mind careless spacing
_COPIES_OF_A_WORD = 3  # so that its many n-grams do not outweigh it
_IS_MARK = np.array(
    [chr(code).isspace() or category(chr(code))[0] == "P" for code in range(0x3042)]
)


def features_of(lines: Sequence[str]) -> Ragged:
    """A row of distinct features for each line. No row is empty."""
    shards = (lines[block] for block in blocks(0, len(lines), _LINES_IN_A_BLOCK))
    return Ragged.stack([Ragged.of([]), *map_shards(_features_of_block, shards)])


def _features_of_block(lines: Sequence[str]) -> Ragged:
    # Turkish has two kinds of i, which each tokenizer folds in its own way.
    text = "".join([f" {' '.join(clean(line))} \n" for line in lines]).lower()
    codes = code_points(text.replace("\u0307", "").replace("ı", "i"))
    found = np.concatenate(
        [
            *_ngrams(codes, _LENGTHS_WITH_SPACES),
            *_ngrams(codes[codes != SPACE], _LENGTHS_WITHOUT_SPACES),
            *_words(codes),
        ]
    )
    found.sort()
    found = found.take(run_bounds(found)[:-1])
    starts = found.searchsorted(np.arange(len(lines), dtype=np.uint32) << _FEATURE_BITS)
    return Ragged((found & FEATURES - 1).view(np.int32), np.append(starts, len(found)))


def _line_numbers(codes: Ints) -> Ints:
    """In the bits above a feature's."""
    is_end = codes == LINE_END
    numbers: Ints = is_end.cumsum(dtype=np.uint32) - is_end
    return numbers << _FEATURE_BITS


def _ngrams(codes: Ints, lengths: Sequence[int]) -> list[Ints]:
    lines = _line_numbers(codes)
    found = []
    for length, hashes in enumerate(ngram_hashes(codes, max(lengths)), 1):
        if length in lengths:
            firsts, lasts = lines[: len(hashes)], lines[length - 1 :]
            found.append((firsts | hashes >> 32 - _FEATURE_BITS)[firsts == lasts])
    return found


def _words(codes: Ints) -> list[Ints]:
    """Words and marks, and pairs of them."""
    is_mark = _IS_MARK.take(codes, mode="clip")
    starts = (is_mark | np.roll(is_mark, 1)).nonzero()[0]
    is_word = codes.take(starts) != SPACE
    hashes = hash_runs(codes, np.append(starts, len(codes))).compress(is_word)
    lines = _line_numbers(codes).take(starts.compress(is_word))
    alone = [lines | (hashes >> 8 * copy & FEATURES - 1) for copy in range(_COPIES_OF_A_WORD)]
    pairs = lines[1:] | (31 * hashes[1:] + hashes[:-1] & FEATURES - 1)
    return [found.astype(np.uint32) for found in (*alone, pairs[lines[1:] == lines[:-1]])]
