"""How the model's probabilities become the chances of being drawn."""

import math
from dataclasses import dataclass

import numpy as np

from lm.arrays import Floats, Ints, run_bounds
from lm.options import check_range


@dataclass(frozen=True)
class Sampling:
    temperature: float = 1.0
    top_k: int | None = None
    top_p: float | None = None

    def __post_init__(self) -> None:
        check_range("the temperature", self.temperature, 0, 1000)
        if self.top_k is not None:
            check_range("top-k", self.top_k, 1, 2**31)
        if self.top_p is not None:
            check_range("top-p", self.top_p, 0, 1)

    @property
    def sharpness(self) -> float:
        """Turns a log10 probability into the natural log of a weight."""
        return math.log(10) / (1e-6 if self.top_k == 1 else max(self.temperature, 1e-6))

    def weights(self, scores: Floats, families: Ints) -> Floats:
        """How likely each choice is within its family; the likeliest has weight 1."""
        bounds = run_bounds(families)
        sizes = np.diff(bounds)
        best = np.maximum(np.maximum.reduceat(scores, bounds[:-1]), -1e30)
        sharpness = np.float32(self.sharpness)
        weights: Floats = np.exp((scores - best.repeat(sizes)) * sharpness).astype(np.float64)
        top_k = self.top_k if self.temperature else 1
        if top_k is None and self.top_p is None:
            return weights
        order = np.lexsort((-weights, families))
        ranked = weights.take(order)
        if top_k is not None:
            ranked *= np.arange(len(ranked)) - bounds[:-1].repeat(sizes) < top_k
        if self.top_p is not None:
            running = np.concatenate([[0], ranked.cumsum()])
            before = running[:-1] - running[bounds[:-1]].repeat(sizes)
            allowed = self.top_p * np.diff(running[bounds]).repeat(sizes)
            ranked *= (before < allowed) | (before == 0)
        weights[order] = ranked
        return weights
