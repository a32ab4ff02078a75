"""How a text is laid out: its turns, documents and lines. No probability depends on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lm import spill
from lm.arrays import Ints, Mask

# What a sentence opens. A TURN answers the turn before it; a CONVERSATION's first answers nobody.
NOTHING, PARAGRAPH, TURN, CONVERSATION, DOCUMENT = range(5)


@dataclass(frozen=True, eq=False)
class Structure:
    """An array that says nothing is one value repeated, which takes no memory."""

    opens: Ints  # uint8, for each sentence
    line_ends: Mask  # for each of the text's ids: its author ended a line after this token

    @classmethod
    def of(
        cls, sentences: int, tokens: int, opens: Ints | None = None, line_ends: Mask | None = None
    ) -> "Structure":
        """By default each sentence is an item of its own, with no line ends."""
        return cls(
            np.broadcast_to(np.uint8(PARAGRAPH), sentences) if opens is None else opens,
            np.broadcast_to(np.False_, tokens) if line_ends is None else line_ends,
        )

    @classmethod
    def concatenate(cls, parts: "Sequence[Structure]") -> "Structure":
        names = {name for part in parts for name in part.arrays}
        return cls.of(
            sum(len(part.opens) for part in parts),
            sum(len(part.line_ends) for part in parts),
            **{name: np.concatenate([getattr(part, name) for part in parts]) for name in names},
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickling would write a repeated value out in full."""
        stored = self.arrays.get("opens"), self.arrays.get("line_ends")
        return Structure.of, (len(self.opens), len(self.line_ends), *stored)

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        """Those that are worth storing, under the names that `of` takes."""
        return {name: array for name, array in vars(self).items() if array.strides != (0,)}

    def select(self, sentences: Mask, tokens: Mask) -> "Structure":
        """Of these sentences, whose tokens those are."""
        return Structure.of(
            int(np.count_nonzero(sentences)),
            int(np.count_nonzero(tokens)),
            _handed_on(self.opens, sentences) if "opens" in self.arrays else None,
            spill.compress(self.line_ends, tokens) if "line_ends" in self.arrays else None,
        )


def _handed_on(opens: Ints, kept: Mask) -> Ints:
    """A kept sentence opens the most that it, or any dropped just before it, opened."""
    places = kept.nonzero()[0]
    if not len(places):
        return opens[:0]
    opens, runs = opens[: places[-1] + 1], np.append(0, places[:-1] + 1)
    handed: Ints = np.maximum.reduceat(opens, runs)
    lost_a_turn = np.add.reduceat(opens >= TURN, runs, dtype=np.int64) > 1
    lost_a_turn[0] = True  # nothing is left before the first
    handed[lost_a_turn & (handed == TURN)] = CONVERSATION
    return handed
