"""Drafts, which are lines that may yet be turned down, and the sources that they come from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from lm.arrays import Floats, Ints, Mask, spread
from lm.ragged import Ragged
from lm.text.vocabulary import START

NOWHERE = -1


class Sentence(NamedTuple):
    text: str
    copied: bool | None  # None where it was not checked


class Opening(NamedTuple):
    """The start of a line that is already written."""

    text: str = ""
    history: tuple[int, ...] = (START,)  # the tokens of its last sentence
    touches_next: bool = False  # no space comes after it, as after `(`

    @property
    def opens_sentence(self) -> bool:
        return len(self.history) == 1 or self.text.rstrip().endswith((".", "?", "!"))


FRESH = Opening()


@dataclass(frozen=True, eq=False)
class Drafts:
    """The rows are what follows the opening."""

    tokens: Ragged
    places: Ints  # for each token, where the text has it, or NOWHERE if the model drew it
    finished: Mask  # it came to a sentence's end
    merits: Floats  # as its source judges it
    opening: Opening = FRESH
    are_walks: bool = False
    # Once they are spelled out: each row's text, and whether its marks had to be mended.
    spelled: list[tuple[str, bool]] = field(default_factory=list)

    @classmethod
    def drawn(cls, tokens: Ragged, finished: Mask) -> "Drafts":
        places = np.broadcast_to(NOWHERE, len(tokens.values))
        return cls(tokens, places, finished, np.zeros(len(tokens)), are_walks=True)

    @classmethod
    def spliced(
        cls, ids: Ints, starts: Ints, stops: Ints, merits: Floats, opening: Opening = FRESH
    ) -> "Drafts":
        """Each row of `starts` and `stops` gives the spans of `ids` that make one draft."""
        lengths = stops - starts
        places = spread(starts.ravel(), lengths.ravel())
        tokens = Ragged(ids.take(places), np.append(0, lengths.sum(axis=1).cumsum()))
        return cls(tokens, places, np.ones(len(tokens), np.bool_), merits, opening)

    @classmethod
    def stack(cls, parts: "Sequence[Drafts]") -> "Drafts":
        return cls(
            Ragged.stack([part.tokens for part in parts]),
            np.concatenate([part.places for part in parts]),
            np.concatenate([part.finished for part in parts]),
            np.concatenate([part.merits for part in parts]),
            parts[0].opening,
        )

    def __len__(self) -> int:
        return len(self.tokens)

    def take(self, rows: Ints) -> "Drafts":
        tokens = self.tokens.take(rows)
        places = self.places[: len(tokens.values)]
        if self.places.strides != (0,):
            places = Ragged(self.places, self.tokens.bounds).take(rows).values
        spelled = [self.spelled[row] for row in rows.tolist()] if self.spelled else []
        finished, merits = self.finished[rows], self.merits[rows]
        return Drafts(tokens, places, finished, merits, self.opening, self.are_walks, spelled)

    def where(self, kept: Mask) -> "Drafts":
        return self if kept.all() else self.take(kept.nonzero()[0])

    def whole(self) -> Ragged:
        """With the tokens of the opening."""
        if len(self.opening.history) == 1:
            return self.tokens
        typed = Ragged.of([self.opening.history[1:]]).take(np.zeros(len(self), np.intp))
        return Ragged.side_by_side(typed, self.tokens)

    @property
    def ends(self) -> Ints:
        """Two columns: where the text has each draft's first token, and its last."""
        bounds = self.tokens.bounds
        return self.places[np.column_stack([bounds[:-1], bounds[1:] - 1])]  # type: ignore[no-any-return]


Drafter = Callable[[int, "np.random.Generator"], Drafts]


class Source(NamedTuple):
    draft: Drafter  # makes about this many drafts, none of them empty; fewer if it cannot
    choice: int = 1  # the best of so many is worth checking


def blend(drafters: Sequence[Drafter], shares: Sequence[float]) -> Drafter:
    """Each keeps its share, as its drafts are ranked only among themselves."""
    if len(drafters) == 1:
        return drafters[0]

    def draft(count: int, random: "np.random.Generator") -> Drafts:
        counts = random.multinomial(count, np.array(shares) / sum(shares)).tolist()
        parts = [one(share, random) for one, share in zip(drafters, counts, strict=True) if share]
        ranks = (
            (p.merits.argsort(kind="stable").argsort() + random.random(len(p))) / len(p)
            for p in parts
        )
        return Drafts.stack([replace(p, merits=r) for p, r in zip(parts, ranks, strict=True)])

    return draft


def pooled(drafters: Sequence[Drafter]) -> Drafter:
    """Their drafts compete on their merits."""
    return lambda count, random: Drafts.stack(
        [one(-(-count // len(drafters)), random) for one in drafters]
    )
