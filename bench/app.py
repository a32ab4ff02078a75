"""The app's speed and traffic, measured through a real pseudo-terminal at 80x24.

Each function uses the QUOTH_HOME of its caller.
"""

import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from bench import inputs
from bench.measure import Row, duration
from bench.terminal import QUOTH, Terminal

_EMPTY_APP = """
from textual.app import App

class Empty(App):
    def on_key(self):
        self.bell()

Empty().run()
"""
_TYPED = "what light through yonder window breaks"
_BEFORE_THE_INPUT = "▌ "


class Start(NamedTuple):
    """Seconds from the start of the process."""

    echo: float  # until the prompt shows a typed key
    completions: float  # until it has also listed the model's completions


class Typing(NamedTuple):
    median_bytes: float  # for one keystroke
    most_bytes: int
    median_seconds: float  # from a key to its repaint
    most_seconds: float
    keys: int


class Idle(NamedTuple):
    bytes: int
    cpu_seconds: float


def empty_app_start(runs: int = 7) -> float:
    """Median seconds until a Textual app with no widgets has painted, and rung at a key."""

    def once() -> float:
        with Terminal([sys.executable, "-c", _EMPTY_APP]) as terminal:
            terminal.expect(" {80}")
            terminal.type("q")
            return terminal.expect("\a") - terminal.started

    return median(once() for _ in range(runs))


def warm_start(source: str, runs: int = 7) -> Start:
    """Medians, after a first run that fills the cache."""

    def once() -> Start:
        with Terminal([*QUOTH, source]) as terminal:
            terminal.expect("Type a few words")
            terminal.type("a")
            echo = terminal.expect(_BEFORE_THE_INPUT + "a")
            return Start(echo - terminal.started, terminal.expect(r"\d\.\d%") - terminal.started)

    with _opened(source):  # which also leaves it in write mode
        pass
    return Start(*map(median, zip(*(once() for _ in range(runs)), strict=True)))


def typing(source: str, text: str = _TYPED, mode: str = "write") -> Typing:
    """In 24-bit colour, whose escape sequences are the longest. The text must fit on one row."""
    with _opened(source) as terminal:
        terminal.type(f"/{mode} {text}\r")  # which builds whatever the mode needs
        terminal.expect("bits · " if mode == "score" else "")
        terminal.settle(1)
        return _type(terminal, text, lambda: True)


def answer_time(source: str, line: str, shown: str, runs: int = 5) -> float:
    """Median seconds from Enter until the screen shows what matches."""
    with _opened(source) as terminal:

        def once() -> float:
            terminal.type(f"\x0c{line}")  # Ctrl+L clears the transcript
            terminal.settle()
            pressed = time.perf_counter()
            terminal.type("\r")
            return terminal.expect(shown) - pressed

        return median(once() for _ in range(runs))


def typing_during_training(source: str, uncached: str, text: str = _TYPED) -> Typing:
    """Keys are counted only while `uncached` is still being trained. The bytes include progress."""
    with _opened(source) as terminal:
        terminal.type(f"/open {uncached}\r")
        terminal.expect("Esc cancels")
        start = len(terminal.everything)
        # The top row names the way of writing again once the whole model is in use.
        ready = re.compile(rb"Quoth [^\n(]*best writing")
        return _type(terminal, text, lambda: not ready.search(terminal.everything, start))


def idle(source: str, seconds: float = 3) -> Idle:
    with _opened(source) as terminal:
        process = psutil.Process(terminal.process.pid)
        terminal.received, before = b"", sum(process.cpu_times()[:2])
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            terminal.read(left)
        return Idle(len(terminal.received), sum(process.cpu_times()[:2]) - before)


@contextmanager
def _opened(source: str) -> Iterator[Terminal]:
    """In write mode, once the cached model is open and measured."""
    subprocess.run([*QUOTH, "generate", source], check=True, capture_output=True)
    with Terminal([*QUOTH, source], environment={"COLORTERM": "truecolor"}) as terminal:
        terminal.expect("F2 Write")
        terminal.type("/write\r")
        terminal.expect(r"training perplexity +[-\di]")
        terminal.settle(0.5)
        yield terminal


def _type(terminal: Terminal, text: str, counts: Callable[[], bool]) -> Typing:
    sizes, seconds = [], []
    for length, key in enumerate(text, 1):
        pressed = time.perf_counter()
        terminal.type(key)
        seconds.append(terminal.expect(_BEFORE_THE_INPUT + re.escape(text[:length])) - pressed)
        terminal.settle(0.08)
        sizes.append(len(terminal.received))
        if not counts():
            break
    return Typing(median(sizes), max(sizes), median(seconds), max(seconds), len(sizes))


def rows() -> Iterator[Row]:
    def start_up(name: str, source: str) -> Iterator[Row]:
        empty, start = empty_app_start(), warm_start(source)
        for stage, elapsed in (
            ("a prompt that takes keys", start.echo),
            ("completions", start.completions),
        ):
            peer, times = f"an empty app {duration(empty)}", f"{elapsed / empty:.1f} times as long"
            yield Row(f"Warm start to {stage}: {name}", duration(elapsed), peer, times)

    def keys(job: str, typed: Typing) -> Row:
        return Row(
            job, f"median {duration(typed.median_seconds)}, most {duration(typed.most_seconds)}"
        )

    yield from start_up("Shakespeare", "shakespeare")
    for mode in ("write", "chat", "score", "verse"):
        typed = typing("shakespeare", mode=mode)
        sizes = f"median {typed.median_bytes:,.0f}, most {typed.most_bytes:,}"
        yield Row(f"Bytes sent for a key: {mode}", sizes)
        yield keys(f"Key to repaint: {mode}", typed)
    for job, line, shown in (
        ("a reply", "/chat Why do you weep?", r"shakespeare  \w"),
        ("a sonnet", "/sonnet", "shows the rest"),
    ):
        yield Row(
            f"Enter to {job} on the screen", duration(answer_time("shakespeare", line, shown))
        )
    resting = idle("shakespeare")
    yield Row("Idle for 3 s", f"{resting.bytes} bytes, {resting.cpu_seconds:.2f} s of CPU")
    all_reviews = Path("all-reviews.txt")
    all_reviews.write_text("\n".join(inputs.reviews()), encoding="utf-8")
    yield keys("Key to repaint while Okt trains", typing_during_training("romeo", str(all_reviews)))
    yield from start_up("200,000 reviews", str(all_reviews))
