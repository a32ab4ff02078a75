"""The line REPL at a terminal. Its prompt stays live, and replies are printed above it."""

import asyncio
import base64
import io
import sys
from collections.abc import Callable
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, has_focus
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.renderer import print_formatted_text

from tui.repl.completing import SharedHistory, Suggester
from tui.repl.painting import STYLE, painted
from tui.workbench import interpreter
from tui.workbench.drawing.lines import (
    Drawing,
    Span,
    definitions,
    fit,
    heading,
    muted,
    paragraph,
    stacked,
    with_footnote,
)
from tui.workbench.drawing.suggestions import SHOWN
from tui.workbench.events import Changed, Event, Failed, Output, UiAction
from tui.workbench.models.recipe import Recipe
from tui.workbench.session import Session
from tui.workbench.status import status_line
from tui.workbench.text.keyboard import LONGEST_LINE, one_line, whole_characters

_WELCOME = "Tab completes, Enter finishes the line, /help lists commands, Ctrl+D leaves."
_KEYS = {"f1": "/help", "f2": "/write", "f3": "/chat", "f4": "/score", "f12": "/verse"}


class LineRepl:
    def __init__(self, recipe: Recipe | None) -> None:
        self.session = Session(self._post)
        self._recipe = recipe
        self._loop: asyncio.AbstractEventLoop | None = None
        self._unprinted: list[Drawing] = []
        if isinstance(sys.stdin, io.TextIOWrapper):  # whatever the locale, as in the app
            sys.stdin.reconfigure(encoding="utf-8")
        suggester = Suggester(self.session)
        self._prompt: PromptSession[object] = PromptSession(
            self._message,
            completer=suggester,
            auto_suggest=suggester,
            history=SharedHistory(self.session),
            bottom_toolbar=self._toolbar,
            complete_while_typing=Condition(self._lists_unasked),
            key_bindings=self._keys(),
            style=STYLE,
            reserve_space_for_menu=SHOWN + 1,
            erase_when_done=True,
        )
        self._app, self._buffer = self._prompt.app, self._prompt.default_buffer
        self._buffer.accept_handler = self._accept
        self._buffer.on_text_changed += self._join_surrogates

    def serve(self) -> int:
        def begin() -> None:
            self._loop = asyncio.get_running_loop()
            self.session.note(_WELCOME)
            self.session.start(self._recipe)

        self._app.terminal_size_polling_interval = None  # a signal tells of a resize
        try:
            code = self._app.run(pre_run=begin)
        except EOFError:
            code = 0
        self._print()
        return code if isinstance(code, int) else 0

    def leave(self, code: int) -> None:
        if self._loop is None:  # the terminal is as it was
            sys.exit(code)
        self._post(UiAction("quit", str(code)))

    def _post(self, event: Event) -> None:
        if self._loop is not None:
            with suppress(RuntimeError):  # the prompt has just closed
                self._loop.call_soon_threadsafe(self._handle, event, context=self._app.context)

    def _handle(self, event: Event) -> None:
        match event:
            case Output(kind, draw, footnote=footnote) if kind != "echo":
                shown = "" if self.session.settings.mode == "chat" else footnote
                self._show(lambda columns: with_footnote(draw(columns), shown, columns))
            case Changed("tips") if self.session.tips:
                tips = [(tip.line, tip.label) for tip in self.session.tips]
                self._show(stacked([heading("Things to try"), definitions(tips)]))
            case Changed():
                self._app.invalidate()
            case Failed(error) if not self._app.is_done:
                self._app.exit(exception=error)
            case UiAction("quit", code) if not self._app.is_done:
                self._app.exit(result=int(code or 0))
            case UiAction("copy", text):
                self._app.output.write_raw(
                    f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a"
                )
            case UiAction("clear"):
                self._app.renderer.clear()
            case UiAction("offer", text) if not self._buffer.text:
                self._buffer.document = Document(text)
            case UiAction("browse" | "choose" | "ask", command) if not self._buffer.text:
                self._buffer.document = Document(f"/{command or 'add'} ")
                self._buffer.start_completion()

    def _show(self, draw: Drawing) -> None:
        if not self._unprinted:
            self._app.create_background_task(self._print_above_the_prompt())
        self._unprinted.append(draw)

    async def _print_above_the_prompt(self) -> None:
        """`run_in_terminal` would leave raw mode, and so garble keys that arrive meanwhile."""
        renderer = self._app.renderer
        await renderer.wait_for_cpr_responses()
        if not self._app.is_done:
            renderer.erase()
            self._print()
            renderer.request_absolute_cursor_position()
            self._app.invalidate()

    def _print(self) -> None:
        drawings, self._unprinted = self._unprinted, []
        if lines := stacked(drawings)(self._app.output.get_size().columns - 1):
            text = painted([*lines, []])
            print_formatted_text(self._app.output, text, STYLE, color_depth=self._app.color_depth)

    def _accept(self, buffer: Buffer) -> bool:
        if line := one_line(buffer.text):
            self._show(paragraph(Span(line), margin=[muted(f"{self.session.settings.mode}> ")]))
        interpreter.submit(self.session, line)
        return False

    def _join_surrogates(self, buffer: Buffer) -> None:
        """Each half of an emoji comes as keys of its own, so the last must be waited for."""
        before = buffer.document.text_before_cursor
        whole = whole_characters(before)
        if whole != before and not whole.endswith("\ufffd"):
            buffer.document = Document(whole + buffer.document.text_after_cursor, len(whole))

    def _lists_unasked(self) -> bool:
        """In chat, the words wait for Tab."""
        return self.session.settings.mode != "chat" or self._buffer.text.startswith("/")

    def _message(self) -> FormattedText:
        return painted([[Span(f"{self.session.settings.mode}> ", "key")]])

    def _toolbar(self) -> FormattedText:
        columns = self._app.output.get_size().columns - 1
        line = status_line(self.session, columns - 1, "Ctrl+C", with_figures=True)
        return painted([fit([Span(" "), *(Span(span.text) for span in line)], columns)])

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()
        at_prompt = has_focus("DEFAULT_BUFFER")

        @keys.add("c-c", filter=at_prompt)
        @keys.add("<sigint>")
        def cancel(event: KeyPressEvent) -> None:
            if self._buffer.text:
                self._buffer.reset()
            elif not self.session.cancel():
                self.session.note("Ctrl+D leaves.")

        @keys.add(Keys.BracketedPaste, filter=at_prompt)
        def paste(event: KeyPressEvent) -> None:
            self._buffer.insert_text(one_line(event.data[: LONGEST_LINE + 1]))

        for key, command in _KEYS.items():
            keys.add(key)(self._running(command))
        return keys

    def _running(self, line: str) -> Callable[[KeyPressEvent], None]:
        return lambda event: interpreter.submit(self.session, line)
