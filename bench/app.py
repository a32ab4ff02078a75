"""The app's speed and traffic, measured through a real pseudo-terminal at 80x24.

Each function uses the QUOTH_HOME of its caller. `python -m bench.app SOURCE` prints them all.
"""

import re
import sys
import time
from statistics import median
from typing import NamedTuple

import psutil

from bench.terminal import QUOTH, Terminal

_EMPTY_APP = """
from textual.app import App

class Empty(App):
    def on_key(self):
        self.bell()

Empty().run()
"""
_BLANK_ROW = " {80}"
_PROMPT = "Type a few words"
_COMPLETION = r"\d\.\d%"
_MEASURED = r"training perplexity +[-\di]"
_WHOLE_MODEL = r"\w, [\d,]+ +sentences|\w, [\d,]+  "
_TYPED = "what light through yonder window breaks"


class Start(NamedTuple):
    """Seconds from the start of the process."""

    echo: float  # until the prompt shows a typed key
    completions: float  # until it has also listed the model's completions


class Typing(NamedTuple):
    median_bytes: float  # for one keystroke
    most_bytes: int
    median_seconds: float  # from a key to its repaint
    most_seconds: float


class Idle(NamedTuple):
    bytes: int
    cpu_seconds: float


def empty_app_start(runs: int = 7) -> float:
    """Median seconds until a Textual app with no widgets has painted and answered a key."""

    def once() -> float:
        with Terminal([sys.executable, "-c", _EMPTY_APP]) as terminal:
            terminal.expect(_BLANK_ROW)
            terminal.type("q")
            return terminal.expect("\a") - terminal.started

    return median(once() for _ in range(runs))


def warm_start(source: str, runs: int = 7) -> Start:
    """Medians, after a first run that fills the cache."""

    def once() -> Start:
        with Terminal([*QUOTH, source]) as terminal:
            terminal.expect(_PROMPT)
            terminal.type("q")
            echo = terminal.expect("▌ q")
            completions = terminal.expect(_COMPLETION)
            return Start(echo - terminal.started, completions - terminal.started)

    with _opened(source):
        pass
    return Start(*map(median, zip(*(once() for _ in range(runs)), strict=True)))


def typing(source: str, text: str = _TYPED, *, truecolor: bool = True) -> Typing:
    """24-bit colour has the longest escape sequences."""
    with _opened(source, {"COLORTERM": "truecolor"} if truecolor else {}) as terminal:
        return _type(terminal, text)


def typing_during_training(source: str, uncached: str, text: str = _TYPED) -> Typing:
    """Into the model of `source`, for as long as `uncached` is still being trained."""
    with _opened(source) as terminal:
        terminal.type(f"/open {uncached}\r")
        terminal.expect(r"\d%  Esc cancels")
        return _type(terminal, text, until=_WHOLE_MODEL)


def idle(source: str, seconds: float = 3) -> Idle:
    with _opened(source) as terminal:
        process = psutil.Process(terminal.process.pid)
        terminal.received, before = b"", sum(process.cpu_times()[:2])
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            terminal.read(left)
        return Idle(len(terminal.received), sum(process.cpu_times()[:2]) - before)


def _opened(source: str, environment: dict[str, str] | None = None) -> Terminal:
    """In write mode, once the whole model is ready and measured."""
    terminal = Terminal([*QUOTH, source], environment=environment)
    terminal.expect("F2 Write")
    terminal.type("/write\r")
    terminal.expect(_MEASURED, 600)
    if "Model of a sample" in terminal.text:  # a cold start, so start again once it is cached
        terminal.expect(_WHOLE_MODEL, 600)
        with terminal:
            pass
        return _opened(source, environment)
    terminal.settle(0.5)
    return terminal


def _type(terminal: Terminal, text: str, until: str = "$^") -> Typing:
    sizes, seconds = [], []
    for length, key in enumerate(text, 1):
        pressed = time.perf_counter()
        terminal.type(key)
        seconds.append(terminal.expect("▌ " + re.escape(text[:length])) - pressed)
        terminal.settle(0.08)
        sizes.append(len(terminal.received))
        if re.search(until, terminal.text):
            break
    return Typing(median(sizes), max(sizes), median(seconds), max(seconds))


if __name__ == "__main__":
    name = sys.argv[1] if sys.argv[1:] else "shakespeare"
    print("empty app", empty_app_start(), warm_start(name), typing(name), idle(name), sep="\n")
