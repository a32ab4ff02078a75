"""Work off the interface's thread, which says how far it is and can be cancelled."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")

_SECONDS_BETWEEN_REPORTS = 0.2


class Cancelled(BaseException):
    """Not an Exception, so that `except Exception` does not report it as a failure."""


class Status(NamedTuple):
    stage: str
    share: float | None  # None where the total is not known


class Job:
    """One piece of work. It is also that work's progress callback, which raises once cancelled."""

    def __init__(self, on_progress: Callable[[], None] = lambda: None) -> None:
        self.status: Status | None = None
        self.cancelled = False
        self.done = threading.Event()
        self._on_progress = on_progress
        self._next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        self.check()
        if (now := time.monotonic()) >= self._next_report:
            self._next_report = now + _SECONDS_BETWEEN_REPORTS
            self.status = Status(stage, min(done / total, 1) if total else None)
            self._on_progress()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def cancel(self) -> None:
        self.cancelled = True

    def unless_cancelled(self, use: Callable[[Result], None], result: Result) -> None:
        """For the interface's thread, where a result may arrive after it has gone stale."""
        if not self.cancelled:
            use(result)

    def run(self, work: "Callable[[Job], object]") -> None:
        try:
            self.check()
            work(self)
        except Cancelled:
            pass
        finally:
            self.done.set()
            if self.status is not None:
                self.status = None
                self._on_progress()


class Jobs:
    """Every job of a session that is still running, on a thread each."""

    def __init__(self) -> None:
        self._running: set[Job] = set()

    def start(self, job: Job, work: Callable[[Job], object]) -> Job:
        def run() -> None:
            try:
                job.run(work)
            finally:
                self._running.discard(job)

        self._running.add(job)
        threading.Thread(target=run, name="quoth-job", daemon=True).start()
        return job

    def cancel(self) -> None:
        for job in self._running.copy():
            job.cancel()

    def wait(self, seconds: float) -> bool:
        """Whether they all ended in time, with any that they started meanwhile."""
        deadline = time.monotonic() + seconds
        while waiting := [job for job in self._running.copy() if not job.done.is_set()]:
            if not waiting[0].done.wait(deadline - time.monotonic()):
                return False
        return True


class JobQueue:
    """Runs jobs one at a time, in the order in which they came."""

    def __init__(self, jobs: Jobs, on_progress: Callable[[], None] = lambda: None) -> None:
        self._jobs = jobs
        self._on_progress = on_progress
        self._queue: list[Job] = []

    @property
    def waiting(self) -> list[Job]:
        return [job for job in self._queue if not (job.done.is_set() or job.cancelled)]

    def add(self, work: Callable[[Job], object]) -> None:
        ahead = self.waiting

        def in_turn(job: Job) -> None:
            for other in ahead:
                other.done.wait()
            job.check()
            work(job)

        job = Job(self._on_progress)
        self._queue = [*ahead, job]
        self._jobs.start(job, in_turn)

    def cancel(self) -> bool:
        """Returns whether any was unfinished. Results that are not yet shown are dropped too."""
        waiting = self.waiting
        for job in self._queue:
            job.cancel()
        return bool(waiting)
