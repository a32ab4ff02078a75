"""The scores of documents, each line of which is a sentence."""

from itertools import chain, islice
from typing import Any

import numpy as np

from lm.arrays import Ints, bounds_of
from lm.fit import Fit
from lm.measures.scores import (
    Ranked,
    Scores,
    Sums,
    TokenScore,
    gather,
    ranked,
    score_buffer,
    score_tokens,
)
from lm.parallel import map_shards
from lm.text.batches import line_of
from lm.text.spans import LINE_END

_SHARD_BYTES = 1 << 19


def score_documents(fit: Fit, texts: Any, start: bool = True, end: bool = True) -> Scores:
    """Of a list of strings, or an Arrow array of them, in which a null has no tokens at all.

    Blank lines are left out of a document, unless it has no others.
    """
    data, bounds, is_null = _bytes_of(texts)
    cuts = bounds.searchsorted(range(0, bounds[-1], _SHARD_BYTES)).tolist()
    edges = sorted({0, *cuts, len(is_null)})

    def score(shard: slice) -> Sums:
        offsets = bounds[shard.start : shard.stop + 1]
        text, ends = data[offsets[0] : offsets[-1]], offsets[1:] - offsets[0]
        lines = np.insert(text, ends, 10).tobytes().replace(b"\n", LINE_END.encode())
        sums = score_buffer(fit, lines, start, end)
        if len(sums[0]) > len(ends):
            breaks = (text == 10).nonzero()[0].searchsorted(ends)
            sums = _by_document(sums, np.append(0, breaks + np.arange(1, len(ends) + 1)), end)
        for values in sums:
            values[is_null[shard]] = 0
        return sums

    return gather(fit, map_shards(score, map(slice, edges[:-1], edges[1:])))


def rank_documents(fit: Fit, texts: list[str], start: bool, end: bool) -> list[Ranked]:
    return ranked(score_documents(fit, texts, start, end), texts)


def score_document_tokens(
    fit: Fit, texts: list[str], start: bool, end: bool
) -> list[list[TokenScore]]:
    documents = [text.split("\n") for text in texts]
    scored = iter(score_tokens(fit, list(chain.from_iterable(documents)), start, end))
    by_line = (list(islice(scored, len(lines))) for lines in documents)
    return [
        [token for line in lines if len(line) > end for token in line] or lines[0]
        for lines in by_line
    ]


def _by_document(sums: Sums, bounds: Ints, end: bool) -> Sums:
    counts = sums[1] > end
    counts[bounds[:-1]] |= ~np.logical_or.reduceat(counts, bounds[:-1])
    log10, tokens, oov, known = (np.add.reduceat(np.where(counts, a, 0), bounds[:-1]) for a in sums)
    return log10, tokens, oov, known


def _bytes_of(texts: Any) -> tuple[Ints, Ints, Any]:
    """The texts' bytes, their bounds, and which are null."""
    if isinstance(texts, list):
        encoded = [line_of(text).encode(errors="replace") for text in texts]
        bounds = bounds_of(np.fromiter(map(len, encoded), np.int64))
        return np.frombuffer(b"".join(encoded), np.uint8), bounds, np.zeros(len(texts), np.bool_)
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int32)[texts.offset :][: len(texts) + 1]
    is_null = np.array(texts.is_null()) if texts.null_count else np.zeros(len(texts), np.bool_)
    return np.frombuffer(data or b"", np.uint8), bounds, is_null
