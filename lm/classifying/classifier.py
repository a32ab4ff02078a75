"""Learns from labelled sentences which label suits a line, and how sure to be of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex

from lm.arrays import Floats, Ints, largest
from lm.classifying.calibration import CLUES_OF_THE_LINE, clues_of, learn_worth, softmax
from lm.classifying.examples import Examples
from lm.classifying.features import FEATURES, features_of
from lm.classifying.weights import logistic_regression, naive_bayes, sum_rows
from lm.progress import Progress, silent
from lm.ragged import Ragged
from lm.text.batches import line_batches, line_of

_MOST_WEIGHTS = 1 << 24  # with many labels, only the commonest features are kept
_MOST_REGRESSION_WORK = 100_000_000  # features of all lines, times labels
_FOLDS = 5
_SMALL_WORK = 4_000_000  # up to here, every line is held out in turn
_MOST_HELD_OUT = 4_000
_MOST_SCORES = 1 << 19  # lines times labels, at once
_WORD = regex.compile(r"\S+")


@dataclass(frozen=True)
class Classification:
    label: str
    probability: float  # not raised by the label's size in the corpus


@dataclass(frozen=True)
class Pull:
    """How one word, `line[start:stop]`, moved the line's classification."""

    start: int
    stop: int
    label: str  # the line's likeliest label, or else its runner-up
    strength: float  # what it adds to the log odds of that label against the other


class _Tables(NamedTuple):
    bayes: Floats
    regression: Floats | None

    def sums(self, lines: Ragged) -> tuple[Floats, Floats]:
        bayes = sum_rows(self.bayes, lines)
        return bayes, 0 * bayes if self.regression is None else sum_rows(self.regression, lines)


class Classifier:
    def __init__(self, examples: Examples, progress: Progress = silent) -> None:
        examples = examples.to_learn_from()
        self.names, labels = examples.names, examples.labels
        self._sizes = np.bincount(labels)
        progress("Learning labels", 0, None)
        hashed = features_of(examples.sentences)
        self._rows = _number_features(hashed.values, _MOST_WEIGHTS // len(self.names))
        lines = Ragged(self._rows.take(hashed.values), hashed.bounds)
        shape = (int(self._rows.max()) + 1, len(self.names))
        work = len(lines.values) * len(self.names)

        def learn(chosen: Ints) -> _Tables:
            own_lines, own_labels = lines.take(chosen), labels.take(chosen)
            bayes = naive_bayes(own_lines, own_labels, shape)
            regression = None
            if work <= _MOST_REGRESSION_WORK:
                regression = logistic_regression(own_lines, own_labels, bayes, progress)
                regression[0] = 0
            bayes[0] = 0
            return _Tables(bayes, regression)

        everything = np.arange(len(lines))
        folds = _folds(labels, every_line=work <= _SMALL_WORK)
        clues = []
        for held_out in folds:
            self._tables = learn(np.delete(everything, held_out))
            clues.append(self._clues(lines.take(held_out)))
        self._worth = learn_worth(
            np.concatenate(clues), labels.take(np.concatenate(folds)), self._sizes
        )
        if len(folds) > 1:
            self._tables = learn(everything)

    def _features(self, lines: Sequence[str]) -> Ragged:
        hashed = features_of(lines)
        return Ragged(self._rows.take(hashed.values), hashed.bounds)

    def _clues(self, lines: Ragged) -> Floats:
        return clues_of(*self._tables.sums(lines), lines.lengths, self._sizes)

    def _probabilities(self, lines: Sequence[str]) -> Floats:
        return softmax(self._clues(self._features(lines)) @ self._worth)

    def classify(self, lines: Iterable[str]) -> list[Classification]:
        found: list[Classification] = []
        size = 1 + _MOST_SCORES // len(self.names)
        for batch in line_batches(lines):
            for first in range(0, len(batch), size):
                chances = self._probabilities(list(map(line_of, batch[first : first + size])))
                names = [self.names[label] for label in chances.argmax(axis=1).tolist()]
                found += map(Classification, names, chances.max(axis=1).tolist())
        return found

    def pulls(self, line: str) -> list[Pull]:
        """A word's pull is what it adds to the word before it, so `not good` counts as a pair."""
        words = list(_WORD.finditer(line))
        whole = self._features([line])
        best, second = largest((self._clues(whole) @ self._worth)[0], 2).tolist()
        befores = ["", *(word[0] for word in words)][:-1]
        pairs = [f"{before} {word[0]}" for before, word in zip(befores, words, strict=True)]
        phrases = self._features([*befores, *pairs])
        # Undoing each phrase's own scale puts them all on the line's.
        scores = self._clues(phrases)[..., CLUES_OF_THE_LINE] @ self._worth[CLUES_OF_THE_LINE]
        odds = (scores[:, best] - scores[:, second]) * np.sqrt(phrases.lengths / whole.lengths)
        gains = (odds[len(words) :] - odds[: len(words)]).tolist()
        return [
            Pull(*word.span(), self.names[best if gain >= 0 else second], abs(gain))
            for word, gain in zip(words, gains, strict=True)
        ]


def _number_features(features: Ints, most: int) -> Ints:
    """Each feature's row in the tables. Row 0, of zeros, is for those that have none."""
    uses = np.zeros(FEATURES, np.int32)
    np.add.at(uses, features, np.int32(1))
    kept = uses.nonzero()[0]
    if len(kept) > most:
        kept = kept.take(uses.take(kept).argpartition(-most)[-most:])
    rows = np.zeros(FEATURES, np.int32)
    rows[kept] = np.arange(1, len(kept) + 1)
    return rows


def _folds(labels: Ints, every_line: bool) -> list[Ints]:
    """The lines to hold out at each turn: of each label a fifth, and never its only one."""
    order = labels.argsort(kind="stable")
    sizes = np.bincount(labels)
    ranks = np.empty(len(labels), np.intp)  # within the label
    ranks[order] = np.arange(len(labels)) - (sizes.cumsum() - sizes).repeat(sizes)
    if every_line:
        has_others = sizes.take(labels) > 1
        return [(has_others & (ranks % _FOLDS == fold)).nonzero()[0] for fold in range(_FOLDS)]
    most = 1 + min(_MOST_HELD_OUT, _MOST_SCORES // len(sizes)) // len(sizes)
    return [(ranks < np.minimum(sizes // _FOLDS, most).take(labels)).nonzero()[0]]
