"""Runs a function over shards of work, on threads or on any executor, such as Dask's."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import nullcontext
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np

from lm.memory import ceiling

Shard = TypeVar("Shard")
Result = TypeVar("Result")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREADS = min(_CORES, 8)  # beyond this they only queue for the GIL
BYTES_A_THREAD = 48 << 20  # for its shard, and those that wait for it
_BYTES_A_SHARD_IN_FLIGHT = 8 << 20
_MOST_SHARDS_IN_FLIGHT_ON_A_CLUSTER = 256

# glibc returns freed memory to the system, to be faulted in again by the next shard, until it has
# once freed a block larger than the shards' arrays. This block is never touched.
np.empty(31 << 20, np.uint8)


def _affordable(most: int, bytes_each: int) -> int:
    """Work in progress may take a third of a memory limit."""
    return max(1, int(min(most, ceiling() / 3 / bytes_each)))


def thread_count() -> int:
    return _affordable(THREADS, BYTES_A_THREAD)


def map_shards(
    function: Callable[[Any], Result],
    shards: Iterable[Shard],
    executor: Executor | None = None,
    prepare: Callable[[Shard], Any] | None = None,
) -> Iterator[Result]:
    """Results in order. Only a few shards are read ahead, so memory stays bounded.

    `prepare` makes the function's argument of each shard, and always runs on this machine.
    """
    if prepare and executor:
        return _map(function, _map(prepare, shards, None), executor)
    return _map((lambda shard: function(prepare(shard))) if prepare else function, shards, executor)


def _map(
    function: Callable[[Shard], Result], shards: Iterable[Shard], executor: Executor | None
) -> Iterator[Result]:
    remaining = iter(shards)
    opening = list(islice(remaining, 2))
    if len(opening) < 2 and executor is None:
        yield from map(function, opening)
        return
    threads = thread_count()
    ahead = 2 * threads
    if executor:
        ahead = _affordable(_MOST_SHARDS_IN_FLIGHT_ON_A_CLUSTER, _BYTES_A_SHARD_IN_FLIGHT)
    running: deque[Future[Result]] = deque()
    with nullcontext(executor) if executor else ThreadPoolExecutor(threads) as pool:
        try:
            for shard in chain(opening, remaining):
                running.append(pool.submit(function, shard))
                if len(running) > ahead:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()


def run_shards(function: Callable[[Shard], object], shards: Iterable[Shard]) -> None:
    """For a function that writes its results in place."""
    deque(map_shards(function, shards), maxlen=0)
