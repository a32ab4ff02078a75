"""A Dask cluster as an executor for lm's shards."""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from lm import LmError

_PATIENCE_SECONDS = 10


@contextmanager
def connected(address: str) -> Iterator[Executor]:
    """Dask runs a shard again elsewhere if its worker dies."""
    try:
        from distributed import Client
    except ImportError:
        raise LmError(
            "--scheduler needs the dask extra: in the checkout, run pip install '.[dask]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LmError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            raise LmError(f"the Dask scheduler at {address} has no workers") from None
        yield client.get_executor(pure=False)
