"""Timing, and the rows of the table."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

QUOTH = str(Path(sys.executable).with_name("quoth"))


@dataclass(frozen=True)
class Row:
    job: str
    quoth: str
    peer: str = ""
    ratio: str = ""


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*rivals: Callable[[], object], runs: int = 5) -> list[float]:
    """The rivals take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [[seconds(work) for work in rivals] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def alone(job: str, work: Callable[[], object], runs: int = 5) -> Row:
    return Row(job, duration(*medians(work, runs=runs)))


def versus(job: str, ours: float, peer: str, theirs: float) -> Row:
    """The ratio is how many times as fast Quoth is."""
    ratio = theirs / ours
    shown = f"{ratio:.0f}x" if ratio >= 10 else f"{ratio:.2f}x" if ratio < 1 else f"{ratio:.1f}x"
    return Row(job, duration(ours), f"{peer} {duration(theirs)}", shown)


def run(*command: object, stdin: bytes = b"") -> str:
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr.decode()[-500:]}")
    return done.stdout.decode()
