"""Arrays that are derived from a text or a model, and take long enough to be worth storing."""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from lm.arrays import Ints
from lm.errors import ModelFileError

Arrays = dict[str, NDArray[Any]]


class Indexes:
    """By name, each a few flat arrays. A file saved with its text holds those that were built.

    An index whose meaning changes takes a new name. Names have no dots.
    """

    def __init__(self) -> None:
        self.by_name: dict[str, Arrays] = {}

    def __contains__(self, name: str) -> bool:
        return name in self.by_name

    def get(
        self, name: str, build: Callable[[], Arrays], is_sound: Callable[[Arrays], bool]
    ) -> Arrays:
        """`is_sound` says whether arrays that may come from a file are safe to use."""
        if name not in self.by_name:
            return self.by_name.setdefault(name, build())
        try:
            if is_sound(self.by_name[name]):
                return self.by_name[name]
        except (KeyError, IndexError, TypeError, ValueError):
            pass  # an array is missing, or of another kind
        raise ModelFileError(f"the model's file is damaged: its index {name!r} does not fit it")


def all_below(numbers: Ints, limit: int, least: int = 0) -> bool:
    """Whether they are whole numbers from `least` to just under `limit`."""
    if numbers.dtype.kind not in "iu":
        return False
    return not len(numbers) or least <= int(numbers.min()) <= int(numbers.max()) < limit
