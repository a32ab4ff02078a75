"""The scores of lines and of their tokens."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from lm.arrays import Floats, Ints, Mask, blocks_of_runs
from lm.fit import Fit
from lm.parallel import map_shards
from lm.text.batches import line_batches, pack
from lm.text.codec import Codec, sentence_bounds, tokenize_buffer
from lm.text.spans import LINE_END, with_long_runs_cut
from lm.text.vocabulary import END, MARKERS, UNKNOWN

# Up to here, a token at a time is quicker than NumPy's fixed cost.
_FEW_LINES = 16
_FEW_CHARACTERS = 500

Sums = tuple[Floats, Ints, Ints, Floats]  # the arrays of `Scores`


@dataclass(slots=True)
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
        """NaN where the scores are not probabilities, or a line has no tokens."""
        with np.errstate(over="ignore", invalid="ignore"):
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


def score_lines(fit: Fit, lines: Iterable[str], start: bool = True, end: bool = True) -> Scores:
    """Without `start` a line begins in mid-sentence, and without `end` it is left open."""
    if isinstance(lines, str):
        lines = [lines]
    if isinstance(lines, (list, tuple)) and _are_few(lines) and fit.method != "blend":
        return _score_few(fit, lines, start, end)

    batches = line_batches(lines)
    return gather(fit, map_shards(lambda some: score_buffer(fit, pack(some), start, end), batches))


def score_buffer(fit: Fit, lines: bytes, start: bool, end: bool) -> Sums:
    """Of packed lines."""
    lines = with_long_runs_cut(lines)
    ids = tokenize_buffer(fit.codec.tokenizer, lines, fit.codec.vocabulary)
    return _sum_by_sentence(fit, ids, *_boundaries(fit.codec, lines, start, end))


def _are_few(lines: Sequence[str]) -> bool:
    if not 0 < len(lines) <= _FEW_LINES:
        return False
    try:
        text = " ".join(lines)
    except TypeError:
        return False
    return len(text) <= _FEW_CHARACTERS and "s>" not in text


def _score_few(fit: Fit, lines: Sequence[str], start: bool, end: bool) -> Scores:
    decoder = fit.decoder
    totals, lengths, unknowns, knowns = [], [], [], []
    for line in lines:
        ids = decoder.encode(line)
        if end:
            ids.append(END)
        scores, _ = decoder.walk(decoder.start(not start), ids)
        total, unknown = sum(scores, 0.0), ids.count(UNKNOWN)
        totals.append(total)
        lengths.append(len(ids))
        unknowns.append(unknown)
        knowns.append(sum(compress(scores, ids), 0.0) if unknown else total)  # UNKNOWN is 0
    return Scores(
        np.array(totals),
        np.array(lengths),
        np.array(unknowns),
        np.array(knowns),
        fit.is_probability,
    )


def _boundaries(
    codec: Codec, buffer: bytes, start: bool, end: bool
) -> tuple[bool | Mask, bool | Mask]:
    """Which lines have a start and which an end. Any may spell them out, as KenLM's users do."""
    if (start and end) or not codec.tokenizer.verbatim:
        return start, end
    if codec.vocabulary.without_boundaries(buffer) == buffer:
        return start, end
    words = [line.split() for line in buffer.split(b"\n")[:-1]]
    starts = np.array([line[:1] == [b"<s>"] for line in words])
    return starts | start, np.array([line[-1:] == [b"</s>"] for line in words]) | end


def score_ids(fit: Fit, ids: Ints) -> Scores:
    shards = (ids[block] for block in blocks_of_runs(sentence_bounds(ids)))
    return gather(fit, map_shards(partial(_sum_by_sentence, fit), shards))


def gather(fit: Fit, results: Iterable[Sums]) -> Scores:
    parts = list(results) or [(np.zeros(0), np.zeros(0, int), np.zeros(0, int), np.zeros(0))]
    joined = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    log10, tokens, oov, known = joined
    return Scores(log10, tokens, oov, known, fit.is_probability)


def _sum_by_sentence(
    fit: Fit, ids: Ints, starts: bool | Mask = True, ends: bool | Mask = True
) -> Sums:
    scores, _ = fit.backoff.walk(ids, starts)
    bounds = sentence_bounds(ids)
    lines = len(bounds) - 1
    is_open = ~np.broadcast_to(ends, lines)
    scores[bounds[1:][is_open] - 1] = 0
    unknown = (ids == UNKNOWN).nonzero()[0]
    owners = bounds[1:].searchsorted(unknown, side="right")
    of_unknown = np.bincount(owners, scores.take(unknown), lines)
    scores[unknown] = 0
    known = np.add.reduceat(scores.astype(np.float64), bounds[:-1])
    tokens = bounds[1:] - bounds[:-1] - is_open
    return known + of_unknown, tokens, np.bincount(owners, minlength=lines), known


def score_tokens(
    fit: Fit, lines: list[str], start: bool = True, end: bool = True
) -> list[list[TokenScore]]:
    packed = with_long_runs_cut(pack(lines))
    lines = packed.decode().split(LINE_END)[:-1]
    starts, ends = _boundaries(fit.codec, packed, start, end)
    ids = fit.codec.encode(lines)
    scores, orders = fit.backoff.walk(ids, starts)
    values = zip(scores.tolist(), orders.tolist(), (ids == UNKNOWN).tolist(), strict=True)
    closed = np.broadcast_to(ends, len(lines)).tolist()
    return [
        [TokenScore(name, *next(values)) for name in [*names, MARKERS[END]]][: len(names) + has_end]
        for names, has_end in zip(fit.codec.token_names(lines), closed, strict=True)
    ]


@dataclass(frozen=True)
class Ranked:
    text: str
    log10: float
    tokens: int
    oov: int
    share: float  # of the probability of all the alternatives


def rank(fit: Fit, lines: list[str], start: bool = True, end: bool = True) -> list[Ranked]:
    return ranked(score_lines(fit, lines, start, end), lines)


def ranked(found: Scores, lines: list[str]) -> list[Ranked]:
    odds = 10 ** (found.log10 - found.log10.max(initial=-1e300))
    shares = odds / max(odds.sum(), 1)
    columns = (column.tolist() for column in (found.log10, found.tokens, found.oov, shares))
    return sorted(map(Ranked, lines, *columns), key=lambda one: -one.log10)
