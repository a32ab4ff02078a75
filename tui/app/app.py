"""The app: it owns the session, and passes the session's events on to the screens."""

import asyncio
import gc
import os
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.message import Message
from textual.screen import Screen

from tui.app import themes
from tui.app.screens.main import MainScreen
from tui.app.screens.overlay import Overlay
from tui.workbench.events import Changed, Event, Failed, UiAction
from tui.workbench.models.recipe import Recipe
from tui.workbench.session import Session


class SessionSaid(Message):
    def __init__(self, event: Event) -> None:
        super().__init__()
        self.event = event


class QuothApp(App[None], inherit_bindings=False):
    TITLE = "Quoth"
    CSS_PATH = Path(__file__).with_name("quoth.tcss")
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q", "quit", priority=True)]
    ENABLE_COMMAND_PALETTE = False  # Textual's own blinks, and misplaces an IME's cursor
    ALLOW_SELECT = False

    def __init__(self, recipe: Recipe | None = None) -> None:
        self._colourless = themes.colour_is_refused()
        super().__init__(ansi_color=True if self._colourless else None)
        self.session = Session(self._post)
        self._recipe = recipe
        self._leaving_with: int | None = None
        self._failure: Exception | None = None
        self._events_loop: asyncio.AbstractEventLoop | None = None
        self._typed_ahead: list[events.Event] | None = []  # None once the prompt is there
        for theme in themes.OWN:
            self.register_theme(theme)
        own = [theme.name for theme in themes.OWN]
        others = sorted(name for name in self.available_themes if not name.startswith("ansi"))
        self.session.themes = () if self._colourless else list(dict.fromkeys([*own, *others]))
        self.apply_theme()
        self._styled_for = self.theme
        self.stylesheet.set_variables(self.get_css_variables())
        self.main = MainScreen(self.session, self.size)

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def get_driver_class(self) -> type[Driver]:
        if os.name != "posix":
            return super().get_driver_class()
        from tui.app.driver import TolerantDriver

        return TolerantDriver

    def get_css_variables(self) -> dict[str, str]:
        variables = super().get_css_variables()
        return variables | themes.variables_for(self.current_theme, variables)

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would parse and apply every style again as it starts, to the same effect."""
        if self._styled_for != self.theme:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def apply_theme(self) -> None:
        if self._colourless:
            self.theme = themes.TERMINAL.name
        elif self.session.settings.theme in self.session.themes:
            self.theme = self.session.settings.theme
        else:
            self.theme = themes.default_for(self.console.color_system)

    def serve(self) -> int:
        self.run()
        if self._failure is not None:
            raise self._failure
        return 1 if self.return_code is None else self.return_code

    def leave(self, code: int) -> None:
        self._leaving_with = code
        if self._events_loop is not None:
            with suppress(RuntimeError):  # it has left already
                self._events_loop.call_soon_threadsafe(self.exit, None, code)

    def on_load(self) -> None:
        self._events_loop = asyncio.get_running_loop()
        if self._leaving_with is not None:  # the signal came before the loop
            self.leave(self._leaving_with)

    async def on_event(self, event: events.Event) -> None:
        """Textual would drop what is typed before the first frame."""
        if self._typed_ahead is not None and isinstance(event, events.Key | events.Paste):
            self._typed_ahead.append(event)
        else:
            await super().on_event(event)

    async def on_ready(self) -> None:
        """The first frame is out, so loading a model no longer holds it up."""
        gc.freeze()
        gc.enable()
        self.session.start(self._recipe)
        typed, self._typed_ahead = self._typed_ahead, None
        for event in typed or ():
            await self.on_event(event)

    def _handle_exception(self, error: Exception) -> None:
        """A bug, too, ends in one line and a restored terminal."""
        if self.is_headless or os.environ.get("QUOTH_DEBUG") == "1":
            super()._handle_exception(error)
        else:
            self._failure = self._failure or error
            self.panic()

    def _post(self, event: Event) -> None:
        with suppress(RuntimeError):  # a job that outlived the event loop
            self.post_message(SessionSaid(event))

    def on_session_said(self, message: SessionSaid) -> None:
        match event := message.event:
            case Failed(error):
                self._failure = error
                self.exit(return_code=1)
            case UiAction("quit"):
                self.exit()
            case UiAction("copy", text):
                self.copy_to_clipboard(text)
            case _ if self.main.is_running:
                if event == Changed("settings"):
                    self.apply_theme()
                self.main.receive(event)
                if isinstance(event, Changed) and isinstance(self.screen, Overlay):
                    self.screen.changed(event)
