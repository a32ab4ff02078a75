"""Writes ARPA files that KenLM, SRILM, Kaldi and pyctcdecode all read."""

import gzip
from collections.abc import Iterator
from functools import partial
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lm.arrays import Floats, blocks
from lm.files.kinds import LOG10_OF_ZERO
from lm.fit import Fit
from lm.ngrams.backoff import Backoff
from lm.parallel import map_shards
from lm.progress import Progress

_LINES_IN_A_BLOCK = 1 << 15


def stream_arpa(stream: BinaryIO, fit: Fit, gzipped: bool, progress: Progress) -> None:
    pieces = _pieces(fit.backoff, pa.array(fit.codec.vocabulary.names, pa.string()), progress)
    if gzipped:
        pieces = map_shards(partial(gzip.compress, compresslevel=3, mtime=0), pieces)
    stream.writelines(pieces)


def _pieces(backoff: Backoff, names: Any, progress: Progress) -> Iterator[bytes]:
    trie = backoff.trie
    # KenLM reads a unigram model only if an empty section of bigrams follows.
    sizes = trie.sizes if trie.order > 1 else [*trie.sizes, 0]
    header = "".join(f"ngram {order}={size}\n" for order, size in enumerate(sizes, 1))
    yield f"\\data\\\n{header}".encode()
    spaced = pc.binary_join_element_wise("", names, " ")
    for order, size in enumerate(sizes, 1):
        yield f"\n\\{order}-grams:\n".encode()
        if size:
            level = trie.level(order)
            shards = list(blocks(level.start, level.stop, _LINES_IN_A_BLOCK))
            format_lines = partial(_lines, backoff, spaced, order, order < len(sizes))
            for shard, lines in zip(shards, map_shards(format_lines, shards), strict=True):
                progress("Writing", shard.start, len(trie))
                yield lines
    yield b"\n\\end\\\n"


def _lines(backoff: Backoff, spaced: Any, order: int, with_weights: bool, nodes: slice) -> Any:
    rows = backoff.trie.rows(order, np.arange(nodes.start, nodes.stop))
    words = spaced.take(rows.ravel())
    # A row's words already lie end to end, so every n-th offset makes them one string.
    _, offsets, data = words.buffers()
    row_offsets = np.frombuffer(offsets, np.int32)[: len(words) + 1 : order].copy()
    np.frombuffer(data, np.uint8)[row_offsets[:-1]] = ord("\t")
    ngrams = pa.StringArray.from_buffers(len(rows), pa.py_buffer(row_offsets), data)
    endings = "\n"
    if with_weights:
        weights = backoff.weights[nodes] if backoff.trie.order > 1 else np.zeros(len(rows))
        coded = pa.array(weights).dictionary_encode()  # few are distinct, and formatting is slow
        distinct = _as_text(coded.dictionary.to_numpy())
        endings = pc.binary_join_element_wise("\t", distinct, "\n", "").take(coded.indices)
    lines = pc.binary_join_element_wise(_as_text(backoff.log10[nodes]), ngrams, endings, "")
    _, offsets, data = lines.buffers()
    return data[: np.frombuffer(offsets, np.int32)[len(lines)]]


def _as_text(values: Floats) -> Any:
    finite = np.where(values == -np.inf, LOG10_OF_ZERO, values + 0)  # + 0: never "-0"
    return pa.array(finite).cast(pa.string())
