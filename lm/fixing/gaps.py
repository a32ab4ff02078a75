"""How likely a space is at each gap between two characters, as a Korean corpus has it.

The corpus says how often each character n-gram has a space in it or beside it. A first network
weighs those counts, with the verdict of a logistic regression on the same n-grams. A second one
looks at the words that the first would make, and thinks again.
"""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, Mask, blocks, bounds_of
from lm.fixing.network import Network
from lm.fixing.regression import FEATURE_BITS, Regression
from lm.progress import Progress
from lm.words.characters import LINE_END, SPACE, code_points, ngram_hashes

MARGIN = 4  # line ends before, between and after lines, so that no n-gram spans two
_BITS = 22
_GAPS_TO_LEARN_FROM = 400_000  # by the networks; the counts take in all
_GAPS_AT_ONCE = 1 << 14
_OVERLAP = 100  # more than a word's length
_ODDS_AGAINST = 3  # the prior odds against a space at any gap
_PSEUDOCOUNT = 0.5
_TRUST_IN_A_CLUE = 0.25
_CAREFUL_QUANTILE = 0.9
_FIRST_SYLLABLE, _SYLLABLES, _FINALS = ord("가"), 11_172, 28
_BEYOND_UNICODE = 0x110000
_MULTIPLIER = 0x9E3779B1


def with_margins(lines: Sequence[str]) -> str:
    return ("\n" * MARGIN).join(["", *lines, "", ""])


class Unspaced(NamedTuple):
    """Lines without their spaces. Gap i is the one before character i."""

    codes: Ints  # with the margins
    spaced: Mask  # for each gap

    @classmethod
    def of(cls, lines: Sequence[str]) -> "Unspaced":
        codes = code_points(with_margins(lines))
        is_space = codes == SPACE
        return cls(codes[~is_space], np.roll(is_space, 1)[~is_space][MARGIN:-MARGIN])


class _Tally:
    """For hashed contexts: how often each was met, and how often with a space at certain gaps."""

    def __init__(self, hashes: Ints, spaced: Iterable[Mask], bits: int) -> None:
        self._shift = 32 - min(bits, len(hashes).bit_length() + 4)
        slots = self._slots(hashes)
        self._met = self._count(slots)
        self._spaced = [self._count(slots.compress(where)) for where in spaced]

    def _slots(self, hashes: Ints) -> Ints:
        return (hashes >> self._shift).astype(np.intp)

    def _count(self, slots: Ints) -> Ints:
        counts = np.zeros(1 << 32 - self._shift, np.uint32)
        np.add.at(counts, slots, np.uint32(1))
        return counts.astype(np.min_scalar_type(counts.max()))

    def counts(self, hashes: Ints) -> Iterator[tuple[Floats, Floats]]:
        """For each of the gaps: with a space, and without."""
        slots = self._slots(hashes)
        met = self._met.take(slots).astype(np.float32)
        for table in self._spaced:
            spaced = table.take(slots).astype(np.float32)
            yield spaced, met - spaced


class _Context(NamedTuple):
    hashes: Ints  # of the n-gram that starts at each place
    gaps: Sequence[int]  # that it is asked about, by how many of its characters stand before them
    bits: int  # that tell such n-grams apart well enough


class GapModel:
    def __init__(self, lines: Sequence[str], progress: Progress) -> None:
        """There is at least one line, and each has a space."""
        lines = list(dict.fromkeys(lines))
        lines = [lines[line] for line in np.random.default_rng(0).permutation(len(lines)).tolist()]
        text, chance_typed = Unspaced.of(lines), _chance_typed(lines)
        with ThreadPoolExecutor(1) as beside:
            regression = beside.submit(Regression, _features(text.codes), text.spaced, chance_typed)
            padded = np.pad(text.spaced, 2 * MARGIN)
            self._tallies: list[_Tally] = []
            for hashes, gaps, bits in _contexts(text.codes):
                progress("Learning spaces", 0, None)
                spaced = (padded[MARGIN + gap :][: len(hashes)] for gap in gaps)
                self._tallies.append(_Tally(hashes, spaced, bits))
            words = _words_around(text.codes, text.spaced)
            self._words = [_Tally(hashes, [text.spaced], _BITS) for hashes in words]
        self._regression = regression.result()

        sample = Unspaced(
            text.codes[: _GAPS_TO_LEARN_FROM + 2 * MARGIN], text.spaced[:_GAPS_TO_LEARN_FROM]
        )
        clues, odds = self._ngram_clues(sample.codes, sample.spaced)
        clues = np.vstack([clues, self._regression.held_out_log_odds[: len(odds)]])
        self._first = Network(clues, odds, sample.spaced, chance_typed)
        odds += self._first.correction(clues)
        clues = self._word_clues(sample.codes, odds, sample.spaced)
        self._second = Network(clues, odds, sample.spaced, chance_typed)

    def log_odds(self, codes: Ints) -> Floats:
        """Of a space before each character of an unspaced text, its outer margins apart."""
        pieces = []
        for block in blocks(0, len(codes) - 2 * MARGIN, _GAPS_AT_ONCE):
            first = max(0, block.start - _OVERLAP)
            odds = self._log_odds(codes[first : block.stop + _OVERLAP + 2 * MARGIN])
            pieces.append(odds[block.start - first : block.stop - first])
        return np.concatenate(pieces)

    def _log_odds(self, codes: Ints) -> Floats:
        clues, odds = self._ngram_clues(codes)
        clues = np.vstack([clues, self._regression.log_odds(_features(codes))])
        odds += self._first.correction(clues)
        return odds + self._second.correction(self._word_clues(codes, odds))

    def _ngram_clues(self, codes: Ints, own: Mask | None = None) -> tuple[Floats, Floats]:
        """The logs of the counts, and their plain verdict. A gap of the corpus has its `own`
        use taken out of them, so that they look as they will for new text."""
        size = len(codes) - 2 * MARGIN
        rows = []
        for tally, (hashes, gaps, _) in zip(self._tallies, _contexts(codes), strict=True):
            for gap, counts in zip(gaps, tally.counts(hashes), strict=True):
                rows += [count[MARGIN - gap :][:size] for count in counts]
        clues = np.stack(rows)
        if own is not None:
            clues[0::2] -= own
            clues[1::2] -= ~own
        clues = _as_clues(clues)
        return clues, clues[0::2].sum(axis=0) * _TRUST_IN_A_CLUE - np.float32(np.log(_ODDS_AGAINST))

    def _word_clues(self, codes: Ints, odds: Floats, own: Mask | None = None) -> Floats:
        guessed = odds > 0
        rows = [np.roll(odds, shift).clip(-8, 8) / 2 for shift in range(-3, 4)]
        counts = []
        truths = _words_around(codes, own) if own is not None else ()
        for number, hashes in enumerate(_words_around(codes, guessed)):
            ((spaced, joined),) = self._words[number].counts(hashes)
            if own is not None:
                was_counted = hashes == truths[number]
                spaced, joined = spaced - (was_counted & own), joined - (was_counted & ~own)
            counts += [spaced, joined]
        return np.vstack([*rows, _as_clues(np.maximum(counts, 0))])


def _chance_typed(lines: Sequence[str]) -> Floats:
    """For each gap, that a space due there was typed. People leave spaces out, so a line with few
    says little against the ones that it lacks."""
    spaces = np.array([line.count(" ") for line in lines])
    lengths = np.array(list(map(len, lines))) - spaces
    density = spaces / lengths
    chances = np.minimum(density / np.quantile(density, _CAREFUL_QUANTILE), 1, dtype=np.float32)
    return np.repeat(chances, lengths + MARGIN)


def _as_clues(counts: Floats) -> Floats:
    """From pairs of rows, with a space and without, to pairs of log odds and amount of evidence."""
    for spaced, joined in zip(counts[0::2], counts[1::2], strict=True):
        odds = (_ODDS_AGAINST * spaced + _PSEUDOCOUNT) / (joined + _PSEUDOCOUNT)
        np.log(spaced + joined + 1, out=joined)
        np.log(odds, out=spaced)
    return counts


def _contexts(codes: Ints) -> Iterator[_Context]:
    ngrams = ngram_hashes(codes, 4)
    yield _Context(next(ngrams), (-1, 0, 1, 2), 18)
    yield _Context(next(ngrams), (-1, 0, 1, 2, 3), _BITS - 1)
    yield _Context(next(ngrams), (0, 1, 2, 3), _BITS + 1)
    yield _Context(next(ngrams), (1, 2, 3), _BITS + 1)
    # A final consonant is often an ending, as in 예쁜 and 먹을, whatever syllable it closes.
    syllables = codes - np.uint32(_FIRST_SYLLABLE)
    finals = np.where(syllables < _SYLLABLES, syllables % _FINALS + _BEYOND_UNICODE, codes)
    for hashes, bits in zip(ngram_hashes(codes[1:], 2), (18, _BITS), strict=True):
        yield _Context((hashes + finals[: len(hashes)]) * np.uint32(_MULTIPLIER), (1, 2), bits)
    # Likewise a syllable's first two letters tell much, whatever closes it.
    opens = np.where(syllables < _SYLLABLES, syllables // _FINALS + _BEYOND_UNICODE, codes)
    for length, hashes in enumerate(ngram_hashes(codes[:-1], 2), 1):
        hashes = (hashes + opens[length:]) * np.uint32(_MULTIPLIER)
        yield _Context(hashes, (length - 1, length), _BITS)


def _features(codes: Ints) -> list[Ints]:
    """For the regression: the n-grams of up to three characters around each gap."""
    size = len(codes) - 2 * MARGIN
    return [
        ((hashes[MARGIN - gap :][:size] >> 32 - FEATURE_BITS) ^ np.uint32(MARGIN + gap))
        for hashes, gaps, _ in islice(_contexts(codes), 3)
        for gap in gaps
    ]


def _words_around(codes: Ints, spaced: Mask) -> list[Ints]:
    """For each gap, hashes of what stands between it and the space before, the space after,
    and of both together."""
    codes = codes[MARGIN:-MARGIN]
    begins = spaced | (codes == LINE_END) | (np.roll(codes, 1) == LINE_END)
    begins[:1] = True
    bounds = np.append(begins.nonzero()[0], len(codes))
    words = begins.cumsum()
    starts, stops = bounds.take(words - 1 - begins, mode="clip"), bounds.take(words)
    # A polynomial hash, so that any run's is the difference of two running sums.
    powers = np.full(len(codes) + 1, _MULTIPLIER, np.uint32).cumprod(dtype=np.uint32)
    sums = bounds_of(codes * powers[:0:-1]).astype(np.uint32)
    before = (sums[:-1] - sums.take(starts)) * powers[:-1]
    after = (sums.take(stops) - sums[:-1]) * powers[:-1]
    # Every term now has the same factor, which depends on the text's length alone.
    unscale = np.uint32(pow(_MULTIPLIER, 3 - len(codes), 1 << 32))
    before, after = before * unscale, after * unscale
    return [before, after, before + after]
