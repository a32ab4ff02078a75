"""One sitting at the workbench: its models, its settings and its output. It knows no command."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

import corpora
import lm
from lm.progress import Progress
from tui.workbench.drawing.lines import Drawing, Span, muted, paragraph, under_titles
from tui.workbench.drawing.suggestions import Choice
from tui.workbench.events import Changed, Failed, Listener, Output, UiAction
from tui.workbench.generating import greeting
from tui.workbench.generating.generator import Generator
from tui.workbench.generating.passages import Passage, Prompt
from tui.workbench.jobs import Job, JobQueue, Jobs, Status
from tui.workbench.models import voices
from tui.workbench.models.recipe import Recipe
from tui.workbench.models.slot import Loaded, Slot
from tui.workbench.storage.history import History
from tui.workbench.storage.own_words import OwnWords
from tui.workbench.storage.settings import Settings, anchored
from tui.workbench.text.errors import EXPECTED, describe
from tui.workbench.text.figures import counted
from tui.workbench.text.keyboard import LONGEST_LINE, one_line


class Session:
    """One that is not `interactive` serves a pipe: it stores nothing and shows nothing unasked."""

    def __init__(self, listener: Listener, *, interactive: bool = True) -> None:
        self.tell: Listener = listener
        self.interactive = interactive
        self.history = History()
        self.generator = Generator()
        self.jobs = Jobs()
        self.themes: Sequence[str] = ()  # those that the interface has
        self.tips: Sequence[Choice] = greeting.TIPS  # until a line is entered
        self.last_plain_options: dict[str, Any] = {}  # for `/plain` to bring back
        self.words = OwnWords()
        self.failures = 0
        on_status = partial(listener, Changed("status"))
        self.main = Slot(self.jobs, on_status, samples=interactive)
        self.rival = Slot(self.jobs, on_status, samples=False)
        self.queue = JobQueue(self.jobs, on_status)  # of the lines entered
        stored = Settings.load()
        self._settings = stored if interactive else Settings(stored.recipe)
        self._measuring, self._charting = Job(), Job()
        self._greeted: tuple[str, ...] = ()  # the sources
        self._notes_told: list[str] = []
        self._was_asked = False  # for a passage, since the latest model was chosen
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

        on_ready = partial(self._opened, asks_voice=recipe is not None)
        self.main.open(recipe or self.settings.recipe, on_ready, on_failure)

    @property
    def recipe(self) -> Recipe:
        return self.main.recipe or Recipe()

    @property
    def status(self) -> Status | None:
        """Of the work that Esc would cancel."""
        commands = (job.status for job in self.queue.waiting)
        return next(filter(None, commands), None) or self.main.status or self.rival.status

    def models(self) -> list[Loaded]:
        """The one in use, and then the one that it is compared with, if any."""
        return list(filter(None, [self.main.require(), self.rival.loaded]))

    def open(self, recipe: Recipe) -> None:
        self._measuring.cancel()
        self._charting.cancel()
        self._was_asked = False
        self.main.open(recipe, self._opened, self._failed_to_open)

    def compare_with(self, recipe: Recipe | None) -> None:
        def on_ready(loaded: Loaded, job: Job) -> None:
            self.tell(Changed("model"))
            self.note(f"Comparing with {loaded.title}. /compare off ends it.")

        if recipe is None:
            self.rival.empty()
            self.tell(Changed("model"))
        else:
            self.rival.open(recipe, on_ready, self.complain)

    def _opened(self, loaded: Loaded, job: Job, *, asks_voice: bool = True) -> None:
        self.tell(Changed("model"))
        job.check()
        if self.interactive:
            sentences = loaded.measurements.stats.sentences
            size = f", {counted(sentences, 'sentence')}" if sentences else ""
            title = Span(loaded.title if loaded.model.is_plain else loaded.name, "heading")
            self.tell(Output("note", paragraph(title, muted("" if loaded.is_sample else size))))
        self._tell_notes(loaded)
        if not self.interactive:
            return
        with self.guarded():
            if not loaded.is_sample:
                names = {entry.name for entry in corpora.catalog()}
                self.change_settings(recipe=anchored(loaded.recipe, names))
                if self._greeted != loaded.recipe.sources:
                    self._greeted = loaded.recipe.sources
                    self._greet(loaded, job, asks_voice)
            loaded.model.warm_up()
        job.check()
        self._measure(loaded)

    def _tell_notes(self, loaded: Loaded) -> None:
        """Not again after a change of option. In chat, only those on how the text was read."""
        is_same_corpus = self._greeted == loaded.recipe.sources
        skipped = [*self._notes_told] if is_same_corpus else []
        skipped += loaded.model.notes if self.settings.mode == "chat" else []
        self._notes_told = loaded.notes
        for note in loaded.notes:
            if note not in skipped:
                self.note(note)

    def _greet(self, loaded: Loaded, job: Job, asks_voice: bool) -> None:
        if not self._was_asked:
            self.tips = greeting.tips_for(loaded)
            self.tell(Changed("tips"))
        if asks_voice and not loaded.label and voices.is_chat_log(loaded.model):
            self.note("Whose voice should answer? /talk chooses, at any time.")
            self.tell(UiAction("ask", "talk"))
            return
        safety = {name: value for name, value in self.settings.controls.items() if name == "avoid"}
        for prompt in greeting.prompts_for(loaded):
            if self._was_asked or self.settings.mode == "chat":
                return
            with suppress(lm.LmError):  # nobody asked for it, so its failure is no news
                self.show_passages(self.generator.generate([loaded], prompt, safety, job))

    def _failed_to_open(self, error: Exception) -> None:
        self.complain(error)
        if isinstance(error, corpora.DownloadError):
            self.note("A small synthetic Korean corpus needs no network: /open reviews")
            self.tell(UiAction("offer", "/open reviews"))
        self._measure(self.main.loaded)

    def _measure(self, loaded: Loaded | None) -> None:
        """Also resumes the measuring that was cancelled for a model which then failed to open."""
        if loaded is not None and self.interactive:
            self._measuring.cancel()
            self._measuring = self._in_background(loaded.measurements.measure)
            if loaded.measurements.charts_are_wanted:
                self.want_charts()

    def _in_background(self, measure: Callable[[Job], None]) -> Job:
        def work(job: Job) -> None:
            with self.guarded():
                measure(job)
                self.tell(Changed("figures"))

        return self.jobs.start(Job(), work)

    def want_charts(self) -> None:
        self._charting.cancel()
        if loaded := self.main.loaded:
            loaded.measurements.charts_are_wanted = True
            on_each = partial(self.tell, Changed("figures"))
            draw = partial(loaded.measurements.draw_charts, on_each=on_each)
            self._charting = self._in_background(draw)

    def wait(self) -> None:
        """Until no model is on its way."""
        self.main.wait()
        self.rival.wait()

    def cancel(self) -> bool:
        """Stops a command, or else the training. Returns whether there was either."""
        if self.main.loaded and self.queue.cancel():
            self.note("Cancelled.")
            return True
        self.queue.cancel()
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

    # Output

    def generate(self, prompt: Prompt, progress: Progress) -> list[Passage]:
        """A passage from each model in use, under the steering that is set."""
        self._was_asked = True
        return self.generator.generate(self.models(), prompt, self.settings.controls, progress)

    def show_passages(
        self, passages: list[Passage], drawings: Sequence[Drawing] = (), *, follows_on: bool = False
    ) -> None:
        """One, or one from each model in use."""
        drawing = self.for_each_model(drawings or [passage.drawing() for passage in passages])
        rows = zip_longest(*(passage.text.split("\n") for passage in passages), fillvalue="")
        text, first = "\n".join(map("\t".join, rows)), passages[0]
        self.tell(Output("result", drawing, first.number, text, first.footnote, follows_on))

    def for_each_model(self, drawings: Sequence[Drawing]) -> Drawing:
        """Two stand side by side, each under its model's name."""
        if len(drawings) == 1:
            return drawings[0]
        titles = [
            loaded.title if loaded else "" for loaded in (self.main.loaded, self.rival.loaded)
        ]
        return under_titles(titles, drawings)

    def dismiss_tips(self) -> None:
        if self.tips:
            self.tips = ()
            self.tell(Changed("tips"))

    def show(self, drawing: Drawing) -> None:
        self.tell(Output("result", drawing))

    def note(self, text: str) -> None:
        self.tell(Output("note", paragraph(muted(text)), text=text))

    def complain(self, error: Exception) -> None:
        if os.environ.get("QUOTH_DEBUG") == "1" and not isinstance(error, EXPECTED):
            self.tell(Failed(error))
        self.failures += 1
        message = describe(error)
        drawing = paragraph(Span(message, "bad"), margin=[Span(" ! ", "bad")])
        self.tell(Output("error", drawing, text=message))

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """A failure becomes a line in the transcript, and the session goes on."""
        try:
            yield
        except Exception as error:
            self.complain(error)

    # Storing

    @property
    def settings(self) -> Settings:
        return self._settings

    def change_settings(self, **changes: Any) -> None:
        self._settings = replace(self._settings, **changes)
        self.tell(Changed("settings"))
        self._store(self._settings.save)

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
