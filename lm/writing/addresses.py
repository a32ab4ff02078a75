"""Lets through the corpus's own addresses, and no others."""

from dataclasses import replace

import numpy as np

from lm.arrays import Ints, Mask
from lm.text.addresses import in_address
from lm.text.text import Text
from lm.writing.drafts import Drafter, Drafts
from lm.writing.rules import address_tokens


class OwnAddresses:
    def __init__(self, text: Text, sentences: Mask | None) -> None:
        self._codec = text.codec
        found = in_address(text.codec, text.ids)
        if sentences is not None:
            found &= sentences.repeat(np.diff(text.bounds))
        self._places = {
            text.ids[start:stop].tobytes(): start for start, stop in _runs(found, text.bounds)
        }

    def only(self, drafter: Drafter) -> Drafter:
        """Each address is given its place in the text, from which it takes its capitals."""

        def draft(count: int, random: "np.random.Generator") -> Drafts:
            drafts = drafter(count, random)
            tokens, places = drafts.tokens, drafts.places.copy()
            is_invented = np.zeros(len(places), np.bool_)
            for start, stop in _runs(address_tokens(self._codec, drafts), tokens.bounds):
                place = self._places.get(tokens.values[start:stop].astype(np.int32).tobytes())
                if place is None:
                    is_invented[start] = True
                elif drafts.are_walks:
                    places[start:stop] = np.arange(place, place + stop - start)
            return replace(drafts, places=places).where(tokens.sums(is_invented) == 0)

        return draft


def _runs(found: Mask, bounds: Ints) -> list[tuple[int, int]]:
    """The starts and stops of the runs of found tokens, none of which crosses a bound."""
    goes_on = np.concatenate([[False], found[1:] & found[:-1], [False]])[: len(found) + 1]
    goes_on[bounds] = False
    starts, lasts = (found & ~goes_on[:-1]).nonzero()[0], (found & ~goes_on[1:]).nonzero()[0]
    return list(zip(starts.tolist(), (lasts + 1).tolist(), strict=True))
