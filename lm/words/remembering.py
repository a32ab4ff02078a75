"""A cache of one object's answers that does not keep the object alive."""

import weakref
from collections.abc import Callable
from functools import lru_cache, partial
from types import MethodType
from typing import TypeVar

Question = TypeVar("Question")
Answer = TypeVar("Answer")


def remembering(method: Callable[[Question], Answer], size: int) -> Callable[[Question], Answer]:
    """Stored on the method's own object, a plain `lru_cache` would make a reference cycle."""
    assert isinstance(method, MethodType)
    return lru_cache(size)(partial(method.__func__, weakref.proxy(method.__self__)))
