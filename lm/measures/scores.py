"""The scores of lines and of their tokens."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from lm.arrays import Floats, Ints, blocks_of_runs
from lm.fit import Fit
from lm.parallel import map_shards
from lm.text.batches import line_batches
from lm.text.codec import sentence_bounds
from lm.text.vocabulary import END, MARKERS, UNKNOWN


@dataclass(frozen=True)
class Scores:
    """Each array has one value a line. A line's tokens include its end."""

    log10: Floats
    tokens: Ints
    oov: Ints  # unknown words
    log10_known: Floats  # without the unknown words
    is_probability: bool  # stupid backoff's scores are not, and so have no perplexity

    def __len__(self) -> int:
        return len(self.log10)

    @property
    def perplexity(self) -> float | None:
        """Of all the lines together; infinite if any has probability 0."""
        return self._perplexity(self.log10.sum(), self.tokens.sum())

    @property
    def perplexity_known(self) -> float | None:
        return self._perplexity(self.log10_known.sum(), self.tokens.sum() - self.oov.sum())

    @property
    def line_perplexities(self) -> Floats:
        """NaN where the scores are not probabilities."""
        with np.errstate(over="ignore"):
            return 10 ** (-self.log10 / self.tokens) * (1 if self.is_probability else np.nan)

    @property
    def oov_rate(self) -> float:
        return int(self.oov.sum()) / max(int(self.tokens.sum()), 1)

    @property
    def zero_sentences(self) -> int:
        """How many lines have probability 0."""
        return int(np.count_nonzero(self.log10 == -np.inf))

    def _perplexity(self, log10: float, tokens: int) -> float | None:
        if not self.is_probability or not tokens:
            return None
        return float(10 ** (-log10 / tokens)) if -log10 / tokens < 308 else math.inf


@dataclass(frozen=True)
class TokenScore:
    token: str
    log10: float
    order: int  # the length of the n-gram that matched
    oov: bool


def score_lines(fit: Fit, lines: Iterable[str]) -> Scores:
    def score(batch: list[str]) -> tuple[Floats, Ints, Ints, Floats]:
        return _sum_by_sentence(fit, fit.codec.encode(batch))

    return _gather(fit, map_shards(score, line_batches(lines)))


def score_ids(fit: Fit, ids: Ints) -> Scores:
    shards = (ids[block] for block in blocks_of_runs(sentence_bounds(ids)))
    return _gather(fit, map_shards(partial(_sum_by_sentence, fit), shards))


def _gather(fit: Fit, results: Iterable[tuple[Floats, Ints, Ints, Floats]]) -> Scores:
    parts = list(results) or [(np.zeros(0), np.zeros(0, int), np.zeros(0, int), np.zeros(0))]
    joined = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    log10, tokens, oov, known = joined
    return Scores(log10, tokens, oov, known, fit.is_probability)


def _sum_by_sentence(fit: Fit, ids: Ints) -> tuple[Floats, Ints, Ints, Floats]:
    scores, _ = fit.backoff.walk(ids)
    bounds = sentence_bounds(ids)
    unknown = (ids == UNKNOWN).nonzero()[0]
    owners = bounds[1:].searchsorted(unknown, side="right")
    lines = len(bounds) - 1
    of_unknown = np.bincount(owners, scores.take(unknown), lines)
    scores[unknown] = 0
    known = np.add.reduceat(scores.astype(np.float64), bounds[:-1])
    return known + of_unknown, bounds[1:] - bounds[:-1], np.bincount(owners, minlength=lines), known


def score_tokens(fit: Fit, lines: list[str]) -> list[list[TokenScore]]:
    ids = fit.codec.encode(lines)
    scores, orders = fit.backoff.walk(ids)
    values = zip(scores.tolist(), orders.tolist(), (ids == UNKNOWN).tolist(), strict=True)
    return [
        [TokenScore(name, *next(values)) for name in [*names, MARKERS[END]]]
        for names in fit.codec.token_names(lines)
    ]


@dataclass(frozen=True)
class Ranked:
    text: str
    log10: float
    tokens: int
    oov: int
    share: float  # of the probability of all the alternatives


def rank(fit: Fit, lines: list[str]) -> list[Ranked]:
    found = score_lines(fit, lines)
    odds = 10 ** (found.log10 - found.log10.max(initial=-1e300))
    shares = odds / max(odds.sum(), 1)
    columns = (column.tolist() for column in (found.log10, found.tokens, found.oov, shares))
    return sorted(map(Ranked, lines, *columns), key=lambda ranked: -ranked.log10)
