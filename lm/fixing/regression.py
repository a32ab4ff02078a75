"""Logistic regression on hashed features, learned in one pass."""

import numpy as np

from lm.arrays import Floats, Ints, Mask, blocks
from lm.fixing.network import errors_of

FEATURE_BITS = 22
_EVENTS_IN_A_STEP = 4096
_LEARNING_RATE = 0.2
_INITIAL_SQUARES = 0.1


class Regression:
    def __init__(self, features: list[Ints], seen: Mask, chance_seen: Floats) -> None:
        """Each array of `features` has one for every event. The rest is as for a `Network`."""
        self._weights = np.zeros(1 << FEATURE_BITS, np.float32)
        squares = np.full(1 << FEATURE_BITS, _INITIAL_SQUARES, np.float32)
        # What it thought of each event before learning from it. It goes backwards, so the first
        # events are judged almost as new ones will be.
        self.held_out_log_odds = np.empty(len(seen), np.float32)
        for step in reversed(list(blocks(0, len(seen), _EVENTS_IN_A_STEP))):  # of Adagrad
            slots = np.array([row[step] for row in features], np.intp)
            self.held_out_log_odds[step] = odds = self._weights.take(slots).sum(axis=0)
            errors = np.tile(errors_of(odds, seen[step], chance_seen[step]), len(slots))
            slots = slots.ravel()
            np.add.at(squares, slots, errors**2)
            np.add.at(self._weights, slots, _LEARNING_RATE * errors / np.sqrt(squares.take(slots)))

    def log_odds(self, features: list[Ints]) -> Floats:
        odds: Floats = np.sum([self._weights.take(row) for row in features], axis=0)
        return odds
