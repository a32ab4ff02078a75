"""A network of one hidden layer, which learns to correct given log odds from some clues."""

import numpy as np

from lm.arrays import Floats, Mask, blocks

_HIDDEN = 64
_BATCH = 512
_LEARNING_RATE = 0.01
_MOST_STEPS = 1_500
_EVENTS_AT_ONCE = 2048  # which stay in the processor's cache
_MOST_PASSES = 4


def errors_of(log_odds: Floats, seen: Mask, chance_seen: Floats) -> Floats:
    """The slope of the log likelihood of what was seen, by the log odds of each event."""
    chances = (1 + np.tanh(log_odds / 2)) / 2
    expected = chance_seen * chances
    errors: Floats = (1 - chances) * np.where(seen, 1, -expected / (1.0001 - expected))
    return errors


class Network:
    def __init__(self, clues: Floats, log_odds: Floats, seen: Mask, chance_seen: Floats) -> None:
        """Learns from events that, where they happened, were `seen` only with `chance_seen`.

        `clues` has a row for each clue and a column for each event. With few events there are few
        steps, and so little correction.
        """
        random = np.random.default_rng(0)
        self._first = random.normal(0, 0.3 / len(clues) ** 0.5, (_HIDDEN, len(clues))).astype("f4")
        self._bias = np.zeros((_HIDDEN, 1), np.float32)
        self._second = np.zeros(_HIDDEN, np.float32)
        parameters = (self._first, self._bias, self._second)
        means = [np.zeros_like(parameter) for parameter in parameters]
        squares = [np.zeros_like(parameter) for parameter in parameters]
        events = np.ascontiguousarray(clues.T)
        steps = min(_MOST_STEPS, _MOST_PASSES * len(seen) // _BATCH)
        for step in range(steps):  # of Adam
            batch = random.integers(len(seen), size=_BATCH)
            inputs = events.take(batch, axis=0)
            hidden = self._hidden(inputs.T)
            corrected = log_odds.take(batch) + self._second @ hidden
            errors = errors_of(corrected, seen.take(batch), chance_seen.take(batch))
            back = self._second[:, None] * errors * (hidden > 0)
            gradients = (back @ inputs, back.sum(axis=1, keepdims=True), hidden @ errors)
            rate = _LEARNING_RATE * (1 - step / steps) * (1 - 0.99 ** (step + 1)) ** 0.5
            for parameter, gradient, mean, square in zip(
                parameters, gradients, means, squares, strict=True
            ):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                parameter += rate * mean / (np.sqrt(square) + 1e-6)

    def _hidden(self, clues: Floats) -> Floats:
        hidden: Floats = self._first @ clues + self._bias
        return np.maximum(hidden, 0, out=hidden)

    def correction(self, clues: Floats) -> Floats:
        pieces = blocks(0, clues.shape[1], _EVENTS_AT_ONCE)
        return np.concatenate([self._second @ self._hidden(clues[:, piece]) for piece in pieces])
