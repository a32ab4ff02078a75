"""Holds the model in use while its successor is trained. Only the latest request ever lands."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lm import LmError
from tui.workbench.jobs import Job, Jobs, Status
from tui.workbench.opening import Opened, Opener
from tui.workbench.recipe import Recipe
from tui.workbench.survey import Survey

if TYPE_CHECKING:
    from lm import Model


@dataclass(frozen=True, eq=False)
class Loaded:
    recipe: Recipe
    model: "Model"
    notes: list[str]
    is_sample: bool
    survey: Survey

    @property
    def facts(self) -> list[str]:
        """What tells it from other models, the most telling first."""
        stats, label = self.survey.stats, self.recipe.options.get("label")
        name = f"{self.recipe.name} as {label}" if label else self.recipe.name
        return [name + " (a sample)" * self.is_sample, f"order {stats.order}", stats.smoothing]

    @property
    def title(self) -> str:
        return " · ".join(self.facts)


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

        def land(opened: Opened) -> None:
            model = opened.model
            model.ghost("")  # builds the word list here, and not under the first keystroke
            loaded = Loaded(recipe, model, opened.notes, opened.is_sample, Survey(model))
            with self._changed:
                job.check()
                self.loaded, self.coming = loaded, recipe if opened.is_sample else None
                self._changed.notify_all()
            on_ready(loaded, job)

        def work(job: Job) -> None:
            try:
                land(Opener(job, True, land if self._samples else None).open(recipe))
            except Exception as error:
                with self._changed:
                    job.check()
                    self.coming = None
                    on_failure(error)  # which may open something else, before anyone gives up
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

    def require(self) -> Loaded:
        """Waits, if the very first model is still on its way."""
        with self._changed:
            self._changed.wait_for(lambda: self.loaded or not self.coming)
            if self.loaded is None:
                raise LmError("no model is open: choose a corpus, as with /open shakespeare")
            return self.loaded

    def wait(self) -> None:
        """Until the latest request has landed or failed, and all has been said about it."""
        job = None
        while job is not self._job:  # a failure may open something else
            job = self._job
            job.done.wait()
