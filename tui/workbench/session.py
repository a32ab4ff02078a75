"""One sitting at the workbench: its models, its settings and the lines typed into it."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import corpora
import lm
from tui.workbench import modes
from tui.workbench.author import Author
from tui.workbench.commands import table
from tui.workbench.errors import EXPECTED, describe
from tui.workbench.events import Changed, Failed, Listener, Reply, Request
from tui.workbench.figures import number
from tui.workbench.history import History
from tui.workbench.jobs import Job, Jobs, Lane, Status
from tui.workbench.keyboard import LONGEST_LINE, one_line
from tui.workbench.lines import Drawing, Span, muted, paragraph
from tui.workbench.own_words import OwnWords
from tui.workbench.recipe import Recipe
from tui.workbench.settings import Settings, anchored
from tui.workbench.slot import Loaded, Slot
from tui.workbench.suggestions import Offer
from tui.workbench.written import Ask

_LINES_OF_GREETING = 3


class Session:
    """One that is not `interactive` serves a pipe: it stores nothing and volunteers nothing."""

    def __init__(self, listener: Listener, *, interactive: bool = True) -> None:
        self.tell: Listener = listener
        self.interactive = interactive
        stored = Settings.load()
        self.settings = stored if interactive else Settings(stored.recipe)
        self.history = History()
        self.author = Author()
        self.jobs = Jobs()
        self.themes: Sequence[str] = ()  # those that the interface has
        self.words = OwnWords()
        self.failures = 0
        on_status = partial(listener, Changed("status"))
        self.main = Slot(self.jobs, on_status, samples=interactive)
        self.rival = Slot(self.jobs, on_status, samples=False)
        self._lane = Lane(self.jobs, on_status)
        self._measuring, self._charting = Job(), Job()
        self._charted: Loaded | None = None
        self._could_not_store = False

    # Models

    def start(self, recipe: Recipe | None) -> None:
        """Opens what the command line named, or else what was open last time."""
        if recipe and "-" in recipe.sources:
            self.tell(Failed(lm.OptionError("standard input is the keyboard here: name a file")))
            return

        def on_failure(error: Exception) -> None:
            if recipe is None and self.settings.recipe != Recipe():
                self.complain(error)
                self.open(Recipe())
            elif self.interactive and (isinstance(error, corpora.DownloadError) or not recipe):
                self._failed_to_open(error)
            else:
                self.tell(Failed(error))

        self.main.open(recipe or self.settings.recipe, self._greeter(), on_failure)

    @property
    def recipe(self) -> Recipe:
        return self.main.recipe or Recipe()

    @property
    def status(self) -> Status | None:
        """Of the work that Esc would cancel."""
        commands = (job.status for job in self._lane.waiting)
        return next(filter(None, commands), None) or self.main.status or self.rival.status

    def models(self) -> list[Loaded]:
        """The one in use, and then the one that it is compared with, if any."""
        return list(filter(None, [self.main.require(), self.rival.loaded]))

    def open(self, recipe: Recipe) -> None:
        self._measuring.cancel()
        self._charting.cancel()
        self.main.open(recipe, self._greeter(), self._failed_to_open)

    def compare_with(self, recipe: Recipe) -> None:
        def on_ready(loaded: Loaded, job: Job) -> None:
            self.tell(Changed("model"))
            self.note(f"Comparing with {loaded.title}. /compare off ends it.")
            if self.interactive:
                with self.guarded():
                    modes.write(self, Ask(controls=self.settings.controls), job)

        self.rival.open(recipe, on_ready, self.complain)

    def _greeter(self) -> Callable[[Loaded, Job], None]:
        before = self.main.loaded

        def greet(loaded: Loaded, job: Job) -> None:
            self.tell(Changed("model"))
            if not self.interactive:
                for note in loaded.notes:
                    self.note(note)
                return
            sentences = loaded.survey.stats.sentences
            size = f", {number(sentences)} sentences" if sentences and not loaded.is_sample else ""
            job.check()
            self.tell(Reply("note", paragraph(Span(loaded.title, "heading"), muted(size))))
            for note in loaded.notes:
                self.note(note)
            new_voice = before is None or before.facts[0] != loaded.facts[0]
            with self.guarded():
                for _ in range(_LINES_OF_GREETING if new_voice else 1):
                    modes.write(self, Ask(), job, [loaded])
                if not loaded.is_sample:
                    names = {entry.name for entry in corpora.catalog()}
                    self.settings.recipe = anchored(loaded.recipe, names)
                    self.save_settings()
                loaded.model.warm_up()
            job.check()
            self._measure(loaded)

        return greet

    def _failed_to_open(self, error: Exception) -> None:
        self.complain(error)
        if isinstance(error, corpora.DownloadError):
            self.note("A small synthetic Korean corpus needs no network: /open reviews")
            self.tell(Request("offer", "/open reviews"))
        self._measure(self.main.loaded)

    def _measure(self, loaded: Loaded | None) -> None:
        """Also takes up again what was dropped for a model that then never came."""
        if loaded is not None and self.interactive:
            self._measuring.cancel()
            self._measuring = self._in_background(loaded.survey.measure)
            if self._charted is loaded:
                self.want_charts()
            else:
                self._charted = None

    def _in_background(self, measure: Callable[[Job], None]) -> Job:
        def work(job: Job) -> None:
            with self.guarded():
                measure(job)
                self.tell(Changed("figures"))

        return self.jobs.start(Job(), work)

    def want_charts(self) -> None:
        """They take five more fits, so they are drawn only once someone is looking."""
        self._charting.cancel()
        self._charted = self.main.loaded
        if self._charted is not None:
            on_each = partial(self.tell, Changed("figures"))
            draw = partial(self._charted.survey.draw_charts, on_each=on_each)
            self._charting = self._in_background(draw)

    def cancel(self) -> bool:
        """Stops a command, or else the training. Returns whether there was either."""
        if self.main.loaded and self._lane.cancel():
            self.note("Cancelled.")
            return True
        self._lane.cancel()
        stopped = self.main.cancel() or self.rival.cancel()
        if stopped:
            loaded = self.main.loaded
            self.note(f"Cancelled. In use: {loaded.title}" if loaded else "Cancelled.")
            self._measure(loaded)
        return stopped is not None

    def close(self, patience: float = 0.4) -> bool:
        """Returns whether all work has stopped."""
        self.jobs.cancel()
        self.main.cancel()
        if okt := sys.modules.get("lm.okt.client"):
            getattr(okt, "stop", lambda: None)()  # it may be half imported, on another thread
        return self.jobs.wait(patience)

    # Lines

    def submit(self, line: str) -> None:
        """Runs a line in the background, after those that came before it."""
        if table.is_urgent(line):
            self.run(line)
        else:
            self._lane.add(partial(self.run, line))

    def run(self, line: str, job: Job | None = None) -> None:
        with self.guarded():
            if len(line) > LONGEST_LINE:
                raise lm.OptionError(f"a line has at most {LONGEST_LINE:,} characters")
            line = one_line(line)
            if table.is_command(line):
                table.run(self, line, job or Job())
            else:
                modes.answer(self, line.removeprefix("/"), job or Job())

    def wait(self) -> None:
        """Until no model is on its way."""
        self.main.wait()
        self.rival.wait()

    def suggest(self, line: str) -> Offer:
        """Quick enough for each keystroke. It waits neither for a model nor for Java."""
        if table.is_command(line):
            return table.suggest(self, line)
        loaded, rival = self.main.loaded, self.rival.loaded
        if loaded is None or len(line) > LONGEST_LINE:
            return Offer()
        with self.guarded():
            rivals = self.words.complete(rival.model, line) if rival else None
            ghost = self.words.ghost(loaded.model, line)
            return Offer(self.words.complete(loaded.model, line), ghost, rivals)
        return Offer()

    # Saying and storing

    def show(self, drawing: Drawing) -> None:
        self.tell(Reply("result", drawing))

    def note(self, text: str) -> None:
        self.tell(Reply("note", paragraph(muted(text))))

    def complain(self, error: Exception) -> None:
        if os.environ.get("QUOTH_DEBUG") == "1" and not isinstance(error, EXPECTED):
            self.tell(Failed(error))
        self.failures += 1
        message = describe(error)
        drawing = paragraph(Span(message, "bad"), margin=[Span(" ! ", "bad")])
        self.tell(Reply("error", drawing, text=message))

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """A failure becomes a line in the transcript, and the session goes on."""
        try:
            yield
        except Exception as error:
            self.complain(error)

    def save_settings(self) -> None:
        self.tell(Changed("settings"))
        self._store(self.settings.save)

    def remember(self, line: str) -> None:
        self._store(partial(self.history.add, one_line(line[:LONGEST_LINE])))

    def _store(self, write: Callable[[], None]) -> None:
        """A full disk or a read-only home is mentioned once, and stops nothing."""
        try:
            if self.interactive:
                write()
        except EXPECTED as error:
            if not self._could_not_store:
                self.note(f"Settings and history are not being kept: {describe(error)}")
            self._could_not_store = True
