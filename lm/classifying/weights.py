"""Two ways to weigh features. Each gives a table with a row for a feature, a column for a label.

Naive Bayes is the better one on little text, and logistic regression on much.
"""

import numpy as np

from lm.arrays import Floats, Ints, blocks, blocks_of_runs
from lm.progress import Progress
from lm.ragged import Ragged

_SHARE_OF_BACKGROUND = 0.5
_PSEUDOCOUNT = 1.0
_PASSES = 2
_LEARNING_RATE = 0.5
_INITIAL_SQUARES = 0.03
_LEAST_SCALE = 0.25
_LINES_IN_A_STEP = 256
_CELLS_AT_ONCE = 1 << 20


def sum_rows(table: Floats, lines: Ragged) -> Floats:
    """For each line and label, the sum of the weights of the line's features."""
    sums = np.zeros((len(lines), table.shape[1]), np.float32)
    for block in blocks_of_runs(lines.bounds, 1 + _CELLS_AT_ONCE // table.shape[1]):
        first, stop = lines.bounds.searchsorted((block.start, block.stop))
        rows = table.take(lines.values[block], axis=0)
        sums[first:stop] = np.add.reduceat(rows, lines.bounds[first:stop] - block.start)
    return sums


def naive_bayes(lines: Ragged, labels: Ints, shape: tuple[int, int]) -> Floats:
    """The log of each feature's probability under a label, less its mean over the labels.

    Each label is smoothed with the average label, not with the whole corpus, which would be
    the largest label in all but name.
    """
    counts = np.zeros(shape, np.float32)
    cells = lines.values * np.int32(shape[1]) + labels.repeat(lines.lengths)
    np.add.at(counts.ravel(), cells, np.float32(1))
    totals = np.maximum(np.bincount(labels, lines.lengths, shape[1]), 1).astype(np.float32)
    shares = np.divide(counts, totals, out=counts)
    background = shares.mean(axis=1, keepdims=True)
    shares += _SHARE_OF_BACKGROUND * background + np.float32(_PSEUDOCOUNT / totals.mean())
    weights: Floats = np.log(shares, out=shares)
    weights -= weights.mean(axis=1, keepdims=True)
    return weights


def logistic_regression(lines: Ragged, labels: Ints, bayes: Floats, progress: Progress) -> Floats:
    """Each label against the rest, on features scaled by their naive Bayes weights."""
    count = bayes.shape[1]
    sizes = np.maximum(np.bincount(labels, minlength=count), 1)
    importance = (sizes.mean() / sizes).astype(np.float32).take(labels)
    columns = []
    for label in range(1 if count == 2 else count):
        scales = 2 * np.abs(bayes[:, label]) + np.float32(_LEAST_SCALE)
        columns.append(_adagrad(lines, labels == label, importance, scales, progress))
    return np.column_stack([columns[0] / 2, columns[0] / -2] if count == 2 else columns)


def _adagrad(
    lines: Ragged, wanted: Ints, importance: Floats, scales: Floats, progress: Progress
) -> Floats:
    """The lines come shuffled. A line's score is sum(weights) / sqrt(number of features)."""
    weights = np.zeros(len(scales), np.float32)
    squares = np.full(len(scales), _INITIAL_SQUARES, np.float32)
    rates = _LEARNING_RATE * scales**2
    norms = lines.lengths.astype(np.float32) ** -0.5
    steps = list(blocks(0, len(lines), min(_LINES_IN_A_STEP, 1 + len(lines) // 50))) * _PASSES
    for done, step in enumerate(steps):
        progress("Learning labels", done, len(steps))
        starts, lengths = lines.bounds[step], lines.lengths[step]
        features = lines.values[starts[0] : lines.bounds[step.stop]].astype(np.intp)
        scores = np.add.reduceat(weights.take(features), starts - starts[0]) * norms[step]
        errors = wanted[step] - (1 + np.tanh(scores / 2)) / 2
        gradients = (errors * importance[step] * norms[step]).repeat(lengths)
        np.add.at(squares, features, gradients**2)
        gradients *= rates.take(features) / np.sqrt(squares.take(features))
        np.add.at(weights, features, gradients)
    return weights
