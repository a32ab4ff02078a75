"""What a model holds, as rows to show."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lm.arrays import Ints, blocks, largest
from lm.fit import Fit
from lm.ngrams import weights
from lm.ngrams.trie import ROOT
from lm.options import check_range
from lm.text.vocabulary import END, FIRST_WORD, MARKERS, START, UNKNOWN
from lm.training import for_order


@dataclass(frozen=True)
class Stats:
    order: int
    smoothing: str  # or "mixture" or "arpa"
    tokenizer: str
    sentences: int | None  # None for an ARPA file, which does not say
    tokens: int | None  # without sentence ends
    vocabulary: int  # without <unk>, <s> and </s>
    ngrams: list[int]  # by order; the unigrams include those three
    weights: list[float]  # of the uniform floor and each order, or of a mixture's parts


class Ngram(NamedTuple):
    tokens: list[str]
    count: int | None  # type: ignore[assignment]  # None for an ARPA file
    log10: float  # of the last token, given the others
    backoff: float | None  # log10; None at the top order


def stats(fit: Fit) -> Stats:
    trie = fit.backoff.trie
    return Stats(
        trie.order,
        fit.method,
        fit.codec.tokenizer.name,
        fit.sentences,
        fit.tokens,
        trie.level_bounds[1] - FIRST_WORD,
        trie.sizes,
        list(fit.weights),
    )


def describe_weights(fit: Fit) -> str:
    if fit.method == "mixture":
        return ", ".join(f"{weight:.4f}" for weight in fit.weights)
    return weights.describe_weights(fit.weights)


def most_frequent(fit: Fit, order: int, top: int | None) -> Iterator[Ngram]:
    """An ARPA file has no counts, so its n-grams come by their probability as a whole."""
    fit = _answering_for(fit, order)
    trie = fit.backoff.trie
    level = trie.level(order)
    frequencies = fit.backoff.joint_log10()[level] if trie.counts is None else trie.counts[level]
    if top is not None:
        check_range("the number of n-grams", top, 1, 2**31)
    nodes = largest(frequencies, top or len(frequencies)) + level.start
    return (row for block in blocks(0, len(nodes)) for row in _rows(fit, order, nodes[block]))


def continuations(fit: Fit, context: list[str], top: int) -> list[Ngram]:
    """What followed exactly these tokens, the likeliest first."""
    trie = fit.backoff.trie
    check_range("the length of the context", len(context), 0, trie.order - 1)
    node = _node_of(fit, context) if context else ROOT
    if node is None:
        return []
    children = trie.children(node)
    return _rows(fit, len(context) + 1, largest(fit.backoff.log10[children], top) + children.start)


def of_tokens(fit: Fit, tokens: list[str]) -> Ngram | None:
    check_range("the length of the n-gram", len(tokens), 1, fit.backoff.trie.order)
    node = _node_of(fit, tokens)
    return None if node is None else _rows(fit, len(tokens), np.array([node]))[0]


def _node_of(fit: Fit, tokens: list[str]) -> int | None:
    ids = fit.codec.vocabulary.ids_of_names(tokens)
    node = int(fit.backoff.trie.find_rows(ids[None])[0])
    return None if node < 0 or list(ids).count(UNKNOWN) > tokens.count(MARKERS[UNKNOWN]) else node


def of_sentence(fit: Fit, sentence: str, order: int) -> list[Ngram]:
    """A sentence's own n-grams in turn, with the model's count and probability for each."""
    fit = _answering_for(fit, order)
    trie = fit.backoff.trie
    names = [MARKERS[START], *fit.codec.token_names([sentence])[0], MARKERS[END]]
    ids = np.append(np.int32(START), fit.codec.encode([sentence]))
    starts = np.arange(1 if order == 1 else 0, len(ids) - order + 1)
    rows = ids[starts[:, None] + np.arange(order)]
    scores, nodes = fit.backoff.last_word_log10(rows).tolist(), trie.find_rows(rows).tolist()
    return [
        Ngram(
            names[start : start + order],
            None if trie.counts is None else int(trie.counts[node]) if node >= 0 else 0,
            score,
            None if order == trie.order else float(fit.backoff.weights[node]) if node >= 0 else 0.0,
        )
        for start, node, score in zip(starts.tolist(), nodes, scores, strict=True)
    ]


def word_counts(fit: Fit) -> Ints | None:
    """Each token's count, the largest first: the Zipf curve."""
    trie = fit.backoff.trie
    if trie.counts is None:
        return None
    counts = trie.counts[FIRST_WORD : trie.level_bounds[1]]
    return np.sort(counts[counts > 0])[::-1]


def _answering_for(fit: Fit, order: int) -> Fit:
    check_range("the order of the n-grams", order, 1, fit.backoff.trie.order)
    return for_order(fit, order)


def _rows(fit: Fit, order: int, nodes: Ints) -> list[Ngram]:
    trie, names = fit.backoff.trie, fit.codec.vocabulary.names
    nothing = [None] * len(nodes)
    return list(
        map(
            Ngram,
            ([names[word] for word in row] for row in trie.rows(order, nodes).tolist()),
            nothing if trie.counts is None else trie.counts[nodes].tolist(),
            fit.backoff.log10[nodes].tolist(),
            nothing if order == trie.order else fit.backoff.weights[nodes].tolist(),
        )
    )
