"""Runs a function over shards of work, on threads or on any executor, such as Dask's."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import nullcontext
from itertools import chain, islice
from typing import TypeVar

import numpy as np

Shard = TypeVar("Shard")
Result = TypeVar("Result")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREADS = min(_CORES, 8)  # beyond this they only queue for the GIL
_SHARDS_IN_FLIGHT_ON_A_CLUSTER = 64

# glibc returns freed memory to the system, to be faulted in again by the next shard, until it has
# once freed a block larger than the shards' arrays. This block is never touched.
np.empty(31 << 20, np.uint8)


def map_shards(
    function: Callable[[Shard], Result], shards: Iterable[Shard], executor: Executor | None = None
) -> Iterator[Result]:
    """Results in order. Only a few shards are read ahead, so memory stays bounded."""
    remaining = iter(shards)
    opening = list(islice(remaining, 2))
    if len(opening) < 2 and executor is None:
        yield from map(function, opening)
        return
    ahead = _SHARDS_IN_FLIGHT_ON_A_CLUSTER if executor else 2 * THREADS
    running: deque[Future[Result]] = deque()
    with nullcontext(executor) if executor else ThreadPoolExecutor(THREADS) as pool:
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
