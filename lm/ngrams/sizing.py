"""Refuses, before any counting, a model that is too large for the disk or for a trie."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import numpy as np

from lm import spill
from lm.arrays import BLOCK, Ints, blocks, scramble
from lm.errors import LmError
from lm.memory import describe_size, free_addresses
from lm.ngrams.trie import MAX_NODES
from lm.parallel import map_shards
from lm.text.vocabulary import END

_BYTES_AN_NGRAM_IN_TRAINING = 30
_BYTES_AN_NGRAM_TRAINED = 24
_BYTES_AN_NGRAM_SAVED = 19
_BYTES_AN_NGRAM_AS_TEXT = 40
_BYTES_A_TOKEN_IN_COUNTING = 12
_TOKENS_THAT_ALWAYS_FIT = 100_000
_SAMPLE_SIZE = 1 << 16
_ADVICE = "drop the rare n-grams with --prune 0,1 or choose a lower --order"

_output: ContextVar[tuple[Path, int] | None] = ContextVar("output", default=None)


@contextmanager
def saving_to(file: Path | None, as_text: bool = False) -> Iterator[None]:
    """So that a model which could not be saved is not trained first."""
    bytes_each = _BYTES_AN_NGRAM_AS_TEXT if as_text else _BYTES_AN_NGRAM_SAVED
    token = _output.set((file.parent, bytes_each) if file else None)
    try:
        yield
    finally:
        _output.reset(token)


def check_size(ids: Ints, thresholds: Sequence[int]) -> None:
    if len(ids) > MAX_NODES:
        raise LmError(f"a model is trained on at most {MAX_NODES:,} tokens")
    if len(ids) > _TOKENS_THAT_ALWAYS_FIT and _obstacle(len(ids), len(ids) * (len(thresholds) - 1)):
        ngrams = estimate_ngrams(ids, thresholds)
        if obstacle := _obstacle(len(ids), ngrams):
            raise LmError(f"a model of about {ngrams:,} n-grams {obstacle}")


def _obstacle(tokens: int, ngrams: int) -> str | None:
    if ngrams > MAX_NODES:
        return f"is over the limit of {MAX_NODES:,}: {_ADVICE}"
    saved = ngrams * _BYTES_AN_NGRAM_SAVED
    if saved > (free := free_addresses()):
        needs = f"needs over {describe_size(saved)} of address space"
        return f"{needs} and ulimit -v leaves {describe_size(free)}: raise that, {_ADVICE}"
    for folder, needed in _disk_needs(tokens, ngrams):
        if needed > (free := shutil.disk_usage(folder).free):
            needs = f"needs about {describe_size(needed)} of disk in {folder}"
            other = "name another folder in TMPDIR, " * (folder == spill.folder())
            return f"{needs} and {describe_size(free)} is free: {other}{_ADVICE}"
    return None


def _disk_needs(tokens: int, ngrams: int) -> list[tuple[Path, int]]:
    """The most that is in each folder at once, the largest first."""
    needs, temporary = [], spill.folder()
    if spills := not spill.stays_in_memory(8 * max(ngrams, tokens)):  # the largest array
        working = ngrams * _BYTES_AN_NGRAM_IN_TRAINING + tokens * _BYTES_A_TOKEN_IN_COUNTING
        needs.append((temporary, working))
    if output := _output.get():
        folder, bytes_each = output
        if spills and temporary.stat().st_dev == folder.stat().st_dev:
            bytes_each += _BYTES_AN_NGRAM_TRAINED
        needs.append((folder, ngrams * bytes_each))
    return sorted(needs, key=lambda need: -need[1])


def estimate_ngrams(ids: Ints, thresholds: Sequence[int]) -> int:
    """How many counting will store above the unigrams, from those whose hash is small."""
    one_in = 1 + len(ids) // _SAMPLE_SIZE
    highest = np.uint64((2**64 - 1) // one_in)

    def sample(block: slice) -> list[Ints]:
        words = ids.take(np.arange(block.start, block.stop + len(thresholds)), mode="wrap")
        hashes = scramble(words[: block.stop - block.start].astype(np.uint64))
        in_sentence = np.ones(len(hashes), np.bool_)
        samples = []
        for offset in range(1, len(thresholds)):
            last_words = words[offset : offset + len(hashes)]
            hashes = scramble(hashes + last_words.astype(np.uint64))
            chosen = np.sort(hashes.compress(in_sentence & (hashes <= highest)))
            samples.append(np.delete(chosen, (chosen[2:] == chosen[:-2]).nonzero()[0]))  # up to 2
            in_sentence &= last_words != END
        return samples

    by_order = zip(*map_shards(sample, blocks(0, len(ids), BLOCK)), strict=True)
    return one_in * sum(
        int(
            np.count_nonzero(np.unique(np.concatenate(hashes), return_counts=True)[1] > (least > 0))
        )
        for hashes, least in zip(by_order, thresholds[1:], strict=True)
    )
