"""Plain lines in and out, for a pipe or for a terminal that can do no more."""

import io
import sys
from collections.abc import Iterable, Iterator

from tui.printing import print_lines, print_note
from tui.workbench import interpreter
from tui.workbench.drawing.lines import text_of
from tui.workbench.events import Event, Failed, Output, UiAction
from tui.workbench.jobs import Job
from tui.workbench.models.recipe import Recipe
from tui.workbench.session import Session
from tui.workbench.text.keyboard import LONGEST_LINE
from tui.workbench.text.plain import plain

_COLUMNS = 80


class PlainRepl:
    """Results go to standard output, and notes and errors to standard error."""

    def __init__(self, recipe: Recipe | None) -> None:
        self.session = Session(self._handle, interactive=False)
        self._recipe = recipe
        self._failure: Exception | None = None
        self._quitting = False

    def serve(self) -> int:
        at_terminal = sys.stdin is not None and sys.stdin.isatty()
        self.session.start(self._recipe)
        self._settle()
        if at_terminal:
            title = self.session.main.require().title
            print_note(f"{title}. Enter finishes a line; /help lists commands; Ctrl+D leaves.")
        lines = _lines("> " if at_terminal else "")
        while not self._quitting:
            try:
                if (line := next(lines, None)) is None:
                    break
                interpreter.run(self.session, line, Job())
                self._settle()
            except KeyboardInterrupt:
                if not at_terminal:
                    raise
                self.session.cancel()
                print(file=sys.stderr)
                lines = _lines("> ")
        return 1 if self.session.failures and not at_terminal else 0

    def leave(self, code: int) -> None:
        sys.exit(code)

    def _settle(self) -> None:
        self.session.wait()
        if self._failure:
            raise self._failure

    def _handle(self, event: Event) -> None:
        match event:
            case Failed(error):
                self._failure = error
            case UiAction("quit"):
                self._quitting = True
            case UiAction("copy", text) | Output("result", text=str(text)):
                self._print("\t".join(map(plain, row.split("\t"))) for row in text.split("\n"))
            case Output("result", draw):
                self._print(plain(text_of(line)).rstrip() for line in draw(_COLUMNS))
            case Output("note" | "error", text=str(text)):
                print_note(text)

    def _print(self, lines: Iterable[str]) -> None:
        try:
            self._quitting |= not print_lines(lines)
        except OSError as error:
            self._failure = error


def _lines(prompt: str) -> Iterator[str]:
    """Of a line that is too long, only enough is kept for the session to refuse it."""
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.encoding != "utf-8-sig":
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")
    while sys.stdin is not None:
        print(prompt, end="", file=sys.stderr, flush=True)
        line = piece = sys.stdin.readline(LONGEST_LINE + 2)
        if not line:
            return
        while len(piece) == LONGEST_LINE + 2 and not piece.endswith("\n"):
            piece = sys.stdin.readline(LONGEST_LINE + 2)
        yield line.rstrip("\r\n")
