"""A hash table from 64-bit keys to their places in an array, built and searched in bulk."""

from functools import cache

import numpy as np

from lm.arrays import Ints

MISSING = -1
_PLACE_BITS = np.int32(0x7FFFFFFF)
_CONTESTED = np.int32(-0x80000000)


@cache
def _multiplier(depth: int) -> np.uint64:
    return np.uint64(pow(0x9E3779B97F4A7C15, depth + 1, 1 << 64))


class KeyTable:
    """Layers of slots. The keys that lose a slot mark it as contested, and go to the next layer.

    Most searches end in the first layer, so there is no probing loop for NumPy to be slow at.
    """

    def __init__(self, keys: Ints, are_distinct: bool = False) -> None:
        self._keys = keys
        self._layers: list[Ints] = []
        # Backwards, because the last write to a slot stays and the first of equal keys must win.
        places: Ints = np.arange(len(keys) - 1, -1, -1, dtype=np.int32)
        pending = keys[::-1]
        while len(pending):
            slots = np.zeros(1 << max(12, (2 * len(pending)).bit_length()), np.int32)
            self._layers.append(slots)
            homes = self._homes(pending, len(self._layers) - 1)
            slots[homes] = places
            winners = slots.take(homes)
            lost = (winners != places if are_distinct else keys.take(winners) != pending).nonzero()[
                0
            ]
            slots[homes.take(lost)] |= _CONTESTED
            places, pending = places.take(lost), pending[lost]

    def _homes(self, keys: Ints, depth: int) -> Ints:
        homes = keys.view(np.uint64) * _multiplier(depth)
        homes >>= 65 - len(self._layers[depth]).bit_length()
        return homes.view(np.int64)

    def find(self, wanted: Ints, depth: int = 0) -> Ints:
        """The first place of each wanted key, or MISSING."""
        if depth == len(self._layers):
            return np.full(len(wanted), MISSING, np.int32)
        slots = self._layers[depth].take(self._homes(wanted, depth))
        places = slots & _PLACE_BITS
        missed = self._keys.take(places) != wanted
        places |= -missed.view(np.int8)  # MISSING is all ones; this avoids a slow masked write
        further = (missed & (slots < 0)).nonzero()[0]
        if len(further):
            places[further] = self.find(wanted.take(further), depth + 1)
        return places


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """Where each distinct key first occurs, and for every key which of those it is."""
    first_places = KeyTable(keys).find(keys)
    firsts = (first_places == np.arange(len(keys), dtype=np.int32)).nonzero()[0]
    numbers = np.empty(len(keys), np.int32)
    numbers[firsts] = np.arange(len(firsts), dtype=np.int32)
    return firsts, numbers.take(first_places)
