"""A Dask cluster as an executor for lm's shards, and as a reader of the files that it can reach."""

import logging
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

import xxhash

import corpora
import lm
from corpora import Corpus, CorpusError
from corpora.report import Report
from lm import LmError

_PATIENCE_SECONDS = 10
_BYTES_IN_A_PART = 16 << 20
# A worker holds what it read until its turn comes, and a compressed file unpacks to several times
# its size. A file over this share of a worker's memory is read here instead.
_SHARE_OF_A_WORKER = 1 / 16
_USUAL_WORKER_BYTES = 4 << 30
_OTHER_VERSION = "has another version of Quoth, or none: install this one everywhere"


@contextmanager
def connected(address: str) -> Iterator["Cluster"]:
    try:
        from distributed import Client
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise LmError(
            "--scheduler needs the dask extra: in the checkout, run pip install '.[dask]'"
        ) from None
    for name in list(logging.root.manager.loggerDict):  # each has a level of its own
        if name.startswith(("distributed", "tornado", "asyncio")):
            logging.getLogger(name).setLevel(logging.CRITICAL)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", VersionMismatchWarning)  # those that matter are errors
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise LmError(f"cannot reach a Dask scheduler at {address}: {error}") from error
        try:
            yield Cluster(client, address)
        finally:
            with suppress(OSError):
                client.close(timeout=2)


class Cluster(Executor):
    """Dask runs a shard again if its worker dies, but with none left it would wait for ever."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._last_seen_working = time.monotonic()
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            raise LmError(f"the Dask scheduler at {address} has no workers") from None
        with self._explained():
            self._check_libraries(client.get_versions())
            self._check_quoth()
            workers = client.scheduler_info(n_workers=-1)["workers"].values()
        self._threads: int = sum(worker["nthreads"] for worker in workers)
        memory = min((w["memory_limit"] for w in workers), default=0) or _USUAL_WORKER_BYTES
        self._largest_part = memory * _SHARE_OF_A_WORKER

    @staticmethod
    def _check_libraries(versions: dict[str, Any]) -> None:
        here = versions["client"]["packages"]
        for machine, found in {
            "the scheduler": versions["scheduler"],
            **versions["workers"],
        }.items():
            for name, parts in (("python", 2), ("distributed", 3), ("numpy", 1)):
                ours, theirs = here[name], found["packages"].get(name) or "none"
                if ours.split(".")[:parts] != theirs.split(".")[:parts]:
                    raise LmError(
                        f"{machine} has {name} {theirs} and this machine has {ours}: "
                        "install the same everywhere"
                    )

    def _check_quoth(self) -> None:
        """First of all, since a worker dies of a task that it cannot unpickle."""

        def version() -> str:  # nested, so that it is sent whole and needs no Quoth to arrive
            try:
                return str(import_module("tui.workbench.models.cluster")._code_version())
            except (ImportError, AttributeError):
                return ""

        found = {
            self._address: self._client.run_on_scheduler(version),
            **self._client.run(version),
        }
        for machine, theirs in found.items():
            if theirs != _code_version():
                raise LmError(f"Dask at {machine} {_OTHER_VERSION}")

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **_: Any) -> "_Answer":
        """A leading argument that is an earlier answer stands for its result, which stays put."""
        inputs = [each.future for each in arguments if isinstance(each, _Answer)]
        call = _Call(_code_version(), function, arguments[len(inputs) :])
        key = f"{getattr(function, 'func', function).__name__}-{uuid.uuid4().hex}"
        with self._explained():
            return _Answer(self, self._client.submit(call, *inputs, key=key))

    def wait_for(self, future: Any) -> Any:
        with self._explained():
            while True:
                with suppress(TimeoutError):
                    result = future.result(timeout=1)
                    self._last_seen_working = time.monotonic()
                    return result
                self._check_alive()

    def _check_alive(self) -> None:
        if self._client.status != "running":
            raise CancelledError
        if self._client.sync(self._client.scheduler.ncores, callback_timeout=_PATIENCE_SECONDS):
            self._last_seen_working = time.monotonic()
        elif time.monotonic() - self._last_seen_working > _PATIENCE_SECONDS:
            raise LmError(f"the Dask scheduler at {self._address} has no workers left")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except (LmError, MemoryError):
            raise
        except KilledWorker as error:
            raise LmError(
                "Dask's workers keep dying on one shard: give them more memory"
            ) from error
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise LmError(f"lost the Dask scheduler at {self._address}") from error
            raise LmError(f"the Dask cluster could not run a shard: {error!r:.200}") from error

    def map_batches(self, whole: Sequence[Corpus], function: Callable[[Any], Any]) -> Iterator[Any]:
        """The function's result for each batch of some corpora, in order."""
        from lm.parallel import map_shards

        divided = [corpus.divided(_BYTES_IN_A_PART) for corpus in whole]
        for part, reading in self._started_ahead(chain.from_iterable(divided), function):
            count, report = self.submit(_summary, reading).result() if reading else (0, None)
            if report is None:
                yield from map_shards(function, part.batches())
            else:
                pieces = [self.submit(_piece, reading, index) for index in range(count)]
                yield from (piece.result() for piece in pieces)
                part.report = report
        for corpus, parts in zip(whole, divided, strict=True):
            corpus.sum_up([part.report for part in parts])

    def _started_ahead(
        self, parts: Iterable[Corpus], function: Callable[[Any], Any]
    ) -> Iterator[tuple[Corpus, Any]]:
        started: deque[tuple[Corpus, Any]] = deque()
        for part in parts:
            stamps = _stamps(part)
            can_go = not part.is_piped and sum(size for size, _ in stamps) <= self._largest_part
            reading = self.submit(read_part, part, stamps, function) if can_go else None
            started.append((part, reading))
            if len(started) > self._threads:
                yield started.popleft()
        while started:
            yield started.popleft()


class _Answer(Future[Any]):
    def __init__(self, cluster: Cluster, future: Any) -> None:
        super().__init__()
        self._cluster, self.future = cluster, future

    def result(self, timeout: float | None = None) -> Any:
        return self._cluster.wait_for(self.future)


# What follows runs on the workers.


@cache
def _code_version() -> str:
    folders = (Path(package.__file__ or "").parent for package in (corpora, lm))
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))]
    return xxhash.xxh3_128_hexdigest(b"".join(file.read_bytes() for file in files))


class _Call:
    """Dask would search plain arguments for tasks, element by element."""

    def __init__(
        self, version: str, function: Callable[..., Any], arguments: Sequence[Any]
    ) -> None:
        self._version, self._function, self._arguments = version, function, arguments

    def __call__(self, *inputs: Any) -> Any:
        if self._version != _code_version():
            raise LmError(f"a worker that joined later {_OTHER_VERSION}")
        return self._function(*inputs, *self._arguments)


@dataclass
class _Read:
    results: list[Any]
    report: Report | None  # None if this worker could not read the files


def _stamps(part: Corpus) -> list[tuple[int, int]]:
    return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, part.paths)]


def read_part(part: Corpus, stamps: list[tuple[int, int]], function: Callable[[Any], Any]) -> _Read:
    """Only from the very files that the command sees. That also reports any fault in them."""
    with suppress(OSError, CorpusError):
        if _stamps(part) == stamps:
            return _Read(list(map(function, part.batches())), part.report)
    return _Read([], None)


def _summary(read: _Read) -> tuple[int, Report | None]:
    return len(read.results), read.report


def _piece(read: _Read, index: int) -> Any:
    return read.results[index]
