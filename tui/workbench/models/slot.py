"""Holds the model in use while the next is trained. Only the latest one asked for replaces it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from lm import LmError
from lm.progress import Progress
from tui.workbench.jobs import Job, Jobs, Status
from tui.workbench.models import voices
from tui.workbench.models.measurements import Measurements
from tui.workbench.models.opening import Opened, Opener
from tui.workbench.models.recipe import Recipe

if TYPE_CHECKING:
    from lm import Model


@dataclass(frozen=True, eq=False)
class Loaded:
    recipe: Recipe
    model: "Model"
    notes: list[str]
    is_sample: bool
    measurements: Measurements
    knows_labels: threading.Event = field(default_factory=threading.Event)
    _learning: threading.Lock = field(default_factory=threading.Lock)

    @cached_property
    def label(self) -> str | None:
        """Without the column that may qualify it, as in `play=Hamlet`."""
        options = self.model.options
        label = self.recipe.options.get("label") or (options.label if options else None)
        return label and voices.name_of(self.model, label)

    @property
    def is_korean(self) -> bool:
        return self.model.tokenizer == "okt"

    @property
    def speaker(self) -> str:
        return self.label or self.recipe.name

    @property
    def name(self) -> str:
        voice = f" as {self.label}" if self.label else ""
        return self.recipe.name + voice + " (a sample)" * self.is_sample

    @property
    def facts(self) -> list[str]:
        """What tells it from other models, the most important first."""
        stats = self.measurements.stats
        way = "plain" if self.model.is_plain else "best"
        return [self.name, f"order {stats.order}", stats.smoothing, way]

    @property
    def title(self) -> str:
        return " · ".join(self.facts if self.model.is_plain else self.facts[:-1])

    def learn_labels(self, progress: Progress) -> None:
        """Trains the classifier, once, however many threads ask for it."""
        with self._learning:
            self.model.classifier(progress=progress)
            self.knows_labels.set()


class Slot:
    def __init__(self, jobs: Jobs, on_change: Callable[[], None], samples: bool) -> None:
        self.loaded: Loaded | None = None
        self.coming: Recipe | None = None
        self._job = Job()
        self._job.done.set()
        self._jobs = jobs
        self._on_change = on_change
        self._samples = samples
        self._changed = threading.Condition()

    @property
    def recipe(self) -> Recipe | None:
        """The latest choice, whether or not it is ready."""
        loaded = self.loaded
        return self.coming or (loaded.recipe if loaded else None)

    @property
    def status(self) -> Status | None:
        return (self._job.status or Status("Opening", None)) if self.coming else None

    def open(
        self,
        recipe: Recipe,
        on_ready: Callable[[Loaded, Job], None],
        on_failure: Callable[[Exception], None],
    ) -> None:
        """Both are called on the job's thread. `on_ready` may be called first with a sample."""

        def install(opened: Opened) -> None:
            model = opened.model
            model.ghost("")  # builds the word list here, and not under the first keystroke
            loaded = Loaded(recipe, model, opened.notes, opened.is_sample, Measurements(model))
            with self._changed:
                job.check()
                self.loaded, self.coming = loaded, recipe if opened.is_sample else None
                self._changed.notify_all()
            on_ready(loaded, job)

        def work(job: Job) -> None:
            try:
                install(Opener(job, True, install if self._samples else None).open(recipe))
            except Exception as error:
                with self._changed:
                    job.check()
                    self.coming = None
                    on_failure(error)  # first, since it may open a fallback for `require` to await
                    self._changed.notify_all()
                self._on_change()

        with self._changed:
            self._job.cancel()
            self._job = job = Job(self._on_change)
            self.coming = recipe
        self._on_change()
        self._jobs.start(job, work)

    def cancel(self) -> Recipe | None:
        """Returns what was on its way."""
        with self._changed:
            coming, self.coming = self.coming, None
            if coming:
                self._job.cancel()
            self._changed.notify_all()
        self._on_change()
        return coming

    def empty(self) -> None:
        self.cancel()
        self.loaded = None

    def _is_changing_voice(self) -> bool:
        loaded, coming = self.loaded, self.coming
        if not loaded or not coming or loaded.is_sample or loaded.recipe.sources != coming.sources:
            return False
        return loaded.recipe.options.get("label") != coming.options.get("label")

    def wait_for_the_voice(self) -> None:
        """So that a message is answered by the speaker who was just chosen."""
        with self._changed:
            self._changed.wait_for(lambda: not self._is_changing_voice())

    def require(self) -> Loaded:
        """Waits, if the very first model is still on its way."""
        with self._changed:
            self._changed.wait_for(lambda: self.loaded or not self.coming)
            if self.loaded is None:
                raise LmError("no model is open: choose a corpus, as with /open shakespeare")
            return self.loaded

    def wait(self) -> None:
        """Until the latest request has succeeded or failed, and its callbacks have run."""
        job = None
        while job is not self._job:  # a failure may open something else
            job = self._job
            job.done.wait()
