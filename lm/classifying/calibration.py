"""Turns the sums of weights into probabilities, by what they were worth on held-out lines."""

import numpy as np

from lm.arrays import Floats, Ints

# Of the clues, in the order of `clues_of`, where there are too few lines to know better.
_USUAL_WORTH = np.array([1.0, 0.0, 0.0, 0.0, 1.0])
CLUES_OF_THE_LINE = slice(3)  # the others are the same for every line
_LEAST_WORTH = np.array(
    [0.1, 0.0, -np.inf, -np.inf, -np.inf]
)  # so that a few lines cannot reverse a clue
_STIFFNESS = 2.0  # of the pull towards those values, in lines
_NEWTON_STEPS = 12
# Labels are equally likely before a line is read, however unequal the corpus. Only one with fewer
# sentences than this, such as a servant's part in a play, is less so in proportion.
_SENTENCES_OF_A_FULL_LABEL = 100


def clues_of(bayes: Floats, regression: Floats, features: Ints, label_sizes: Ints) -> Floats:
    """By line, label and clue. Two of them undo the advantage that a large label has."""
    roots = np.sqrt(features, dtype=np.float32)[:, None]
    sizes = np.log(label_sizes, dtype=np.float32)
    clues = (
        bayes / roots,
        regression / roots,
        sizes * roots / 10,
        sizes,
        np.log(_priors(label_sizes)),
    )
    return np.stack(np.broadcast_arrays(*clues), axis=2)


def _priors(label_sizes: Ints) -> Floats:
    return np.minimum(label_sizes, _SENTENCES_OF_A_FULL_LABEL, dtype=np.float32)


def softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def learn_worth(clues: Floats, labels: Ints, label_sizes: Ints) -> Floats:
    """The worth of each clue that makes the right labels likeliest, each weighed by its prior."""
    importance = _priors(label_sizes).take(labels) / np.bincount(labels).take(labels)
    importance *= importance.sum() / max((importance**2).sum(), 1e-12)
    lines = np.arange(len(labels))

    def loss(worth: Floats) -> float:
        right = softmax(clues @ worth.astype(np.float32))[lines, labels]
        strain = _STIFFNESS / 2 * ((worth - _USUAL_WORTH) ** 2).sum()
        return float(strain - importance @ np.log(right + 1e-30))

    worth = np.zeros(len(_USUAL_WORTH))
    for _ in range(_NEWTON_STEPS):
        chances = softmax(clues @ worth.astype(np.float32))
        surprises = clues - chances[:, None] @ clues
        gradient = importance @ surprises[lines, labels] - _STIFFNESS * (worth - _USUAL_WORTH)
        weighted = surprises * np.sqrt(chances * importance[:, None], dtype=np.float32)[..., None]
        flat = weighted.reshape(-1, len(worth))
        step = np.linalg.solve(flat.T @ flat + _STIFFNESS * np.eye(len(worth)), gradient)
        before = loss(worth)
        while np.abs(step).max() > 1e-3 and loss(worth + step) > before:
            step /= 2
        worth += step
        if np.abs(step).max() < 0.01:
            break
    return np.array(np.maximum(worth, _LEAST_WORTH), np.float32)
