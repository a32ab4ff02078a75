"""Chooses the documents that a model finds likely."""

import math
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import partial
from itertools import compress
from typing import IO, Any, TypeVar

import numpy as np

from lm.arrays import Floats, Ints, Mask
from lm.errors import LmError, OptionError
from lm.fit import Fit
from lm.measures.documents import score_documents
from lm.text.batches import line_batches

Batch = TypeVar("Batch", bound=Sized)

_BLOCK_BYTES = 1 << 20
_HALF = 1 << 16  # of the bits of a float32


def check_filter(max_perplexity: float | None, keep: float | None) -> None:
    if (max_perplexity is None) == (keep is None):
        raise OptionError("give either the highest perplexity or the share to keep")
    if max_perplexity is not None and not max_perplexity > 0:
        raise OptionError(f"the highest perplexity must be above 0, not {max_perplexity}")
    if keep is not None and not 0 < keep <= 1:
        raise OptionError(f"the share to keep must be above 0 and at most 1 (100%), not {keep:g}")


class Sieve:
    """Passes documents up to a perplexity, or the best share of those that have text.

    `against` a general model, a document's perplexity is divided by that model's, which orders
    documents as Moore and Lewis's difference of cross-entropies does.
    """

    def __init__(
        self, fit: Fit, max_perplexity: float | None, keep: float | None, against: Fit | None
    ) -> None:
        check_filter(max_perplexity, keep)
        if not all(one.is_probability for one in (fit, against or fit)):
            raise OptionError("stupid-backoff scores are not probabilities, so have no perplexity")
        self._fit, self._against = fit, against
        self._limit, self._share = max_perplexity, keep
        self.seen = self.kept = self.textless = 0
        self.highest_kept = -math.inf

    def sift(
        self,
        batches: Iterable[Batch],
        read_again: Callable[[], Iterable[Batch]],
        texts_of: Callable[[Batch], Any],
    ) -> Iterator[tuple[Batch, Mask]]:
        """Each batch, with which of it passes. Only keeping a share has to `read_again`."""
        if self._limit is not None:
            for batch in batches:
                perplexities = self._perplexities(texts_of(batch))
                yield batch, self._counted(perplexities, perplexities <= self._limit)
            return
        with tempfile.TemporaryFile() as stored:
            for batch in batches:
                with np.errstate(over="ignore"):
                    stored.write(self._perplexities(texts_of(batch)).astype(np.float32).data)
            size = stored.tell()
            limit, ties = _cut_off(stored, self._share or 0)
            stored.seek(0)
            for batch in read_again():
                perplexities = np.frombuffer(stored.read(4 * len(batch)), np.float32)
                if len(perplexities) < len(batch):
                    raise LmError("the text grew while it was being read")
                passes = perplexities < limit
                tied = (perplexities == limit).nonzero()[0][:ties]
                passes[tied], ties = True, ties - len(tied)
                yield batch, self._counted(perplexities, passes)
            if stored.tell() < size:
                raise LmError("the text shrank while it was being read")

    def lines(self, lines: Iterable[str]) -> Iterator[str]:
        if self._share and iter(lines) is lines:  # which cannot be read twice
            lines = list(lines)
        read = partial(line_batches, lines)
        for batch, passes in self.sift(read(), read, lambda batch: batch):
            yield from compress(batch, passes.tolist())

    def notes(self) -> list[str]:
        return [f"left out {self.textless:,} with no text"] if self.textless else []

    def _perplexities(self, texts: Any) -> Floats:
        """NaN for what is no document, or has no text: a bare sentence end may well be likely."""
        scores = score_documents(self._fit, texts)
        is_textless = scores.tokens == 1
        self.textless += int(np.count_nonzero(is_textless))
        perplexities = np.where(is_textless, np.nan, scores.line_perplexities)
        if self._against is not None:
            general = score_documents(self._against, texts).line_perplexities
            np.divide(perplexities, general, out=perplexities, where=perplexities < np.inf)
        return perplexities

    def _counted(self, perplexities: Floats, passes: Mask) -> Mask:
        self.seen += int(np.count_nonzero(~np.isnan(perplexities)))
        self.kept += int(np.count_nonzero(passes))
        self.highest_kept = float(perplexities[passes].max(initial=self.highest_kept))
        return passes


def _cut_off(stored: IO[bytes], share: float) -> tuple[np.float32, int]:
    """The highest value in the lowest share, and how many of that very value are in it.

    The bits of a float that is not negative sort as the float does, so two histograms find it.
    """

    def histogram(high: int | None) -> Ints:
        counts = np.zeros(_HALF, np.int64)
        stored.seek(0)
        while len(values := np.frombuffer(stored.read(_BLOCK_BYTES), np.float32)):
            highs, lows = np.divmod(values[~np.isnan(values)].view(np.int32), _HALF)
            counts += np.bincount(highs if high is None else lows[highs == high], minlength=_HALF)
        return counts

    counts = histogram(None)
    wanted = max(1, int(share * counts.sum() + 0.5))
    high = int(counts.cumsum().searchsorted(wanted)) % _HALF  # 0 if there are no values
    wanted -= int(counts[:high].sum())
    counts = histogram(high)
    low = int(counts.cumsum().searchsorted(wanted)) % _HALF
    return np.int32(high * _HALF + low).view(np.float32), wanted - int(counts[:low].sum())
