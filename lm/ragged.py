"""Rows of different lengths, such as sentences, in one flat array."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from lm.arrays import Floats, Ints, Mask, bounds_of, run_numbers, spread
from lm.text.vocabulary import END


@dataclass(frozen=True, eq=False)
class Ragged:
    values: Ints
    bounds: Ints  # row i is values[bounds[i] : bounds[i + 1]]

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> "Ragged":
        lengths = np.array([len(row) for row in rows], np.int64)
        return cls(np.fromiter(chain.from_iterable(rows), np.int32), bounds_of(lengths))

    @classmethod
    def of_sentences(cls, ids: Ints) -> "Ragged":
        """The reverse of `closed`."""
        is_end = ids == END
        ends = is_end.nonzero()[0]
        return cls(ids.compress(~is_end), np.concatenate([[0], ends - np.arange(len(ends))]))

    @classmethod
    def of_spans(cls, values: Ints, starts: Ints, stops: Ints) -> "Ragged":
        return cls(values.take(spread(starts, stops - starts)), bounds_of(stops - starts))

    @classmethod
    def stack(cls, parts: "Sequence[Ragged]") -> "Ragged":
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), bounds_of(lengths))

    @classmethod
    def side_by_side(cls, *parts: "Ragged") -> "Ragged":
        """Row i of the result is row i of each part in turn."""
        bounds = np.sum([part.bounds for part in parts], axis=0)
        values = np.empty(bounds[-1], np.int32)
        starts = bounds[:-1]
        for part in parts:
            values[spread(starts, part.lengths)] = part.values
            starts = starts + part.lengths
        return cls(values, bounds)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def row(self, index: int) -> list[int]:
        return self.values[self.bounds[index] : self.bounds[index + 1]].tolist()  # type: ignore[no-any-return]

    @cached_property
    def lengths(self) -> Ints:
        return self.bounds[1:] - self.bounds[:-1]

    def take(self, rows: Ints) -> "Ragged":
        return Ragged.of_spans(self.values, self.bounds.take(rows), self.bounds.take(rows + 1))

    def sums(self, of_each_value: Ints | Mask) -> Ints:
        running = bounds_of(of_each_value).take(self.bounds)
        return running[1:] - running[:-1]

    def float_sums(self, of_each_value: Floats) -> Floats:
        """Row by row, since the rounding of a running sum would reach every later row."""
        return np.bincount(run_numbers(self.bounds), of_each_value, len(self)).astype(np.float64)

    def holds_any(self, wanted: Ints | list[int]) -> Mask:
        return self.sums(np.isin(self.values, wanted)) > 0

    def mirrored(self) -> "Ragged":
        """Each row backwards."""
        mirror = (self.bounds[:-1] + self.bounds[1:] - 1).repeat(self.lengths)
        return Ragged(self.values.take(mirror - np.arange(len(mirror))), self.bounds)

    def closed(self) -> Ints:
        """All the rows, with END after each."""
        ids = np.full(len(self.values) + len(self), END, np.int32)
        ids[spread(self.bounds[:-1] + np.arange(len(self)), self.lengths)] = self.values
        return ids
