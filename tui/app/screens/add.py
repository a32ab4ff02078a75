"""Adding a corpus: type a path or pick one, and see its sentences before it is remembered."""

import shlex
from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

import corpora
from corpora.options import LAYOUTS, SPLITS
from tui.app import keys
from tui.app.screens.picking import Picking
from tui.app.widgets.bars import KeyBar
from tui.app.widgets.canvas import Canvas
from tui.workbench.drawing import previews
from tui.workbench.drawing.lines import Drawing, Span, fit, muted, paragraph
from tui.workbench.jobs import Job, JobQueue
from tui.workbench.models.recipe import saved_model_path
from tui.workbench.session import Session
from tui.workbench.text import paths
from tui.workbench.text.errors import describe

_MOST_ROWS = 300
_KEYS = [
    keys.CLOSE,
    keys.Key("enter", "Choose", "pick", "", 2),
    keys.Key("tab", "Complete", "complete", "", 3),
    keys.Key("shift+tab", "Up a folder", "up", "", 5),
]
# The reading options, each with the key that steps through its choices.
_OPTIONS = {"split": ("f2", SPLITS), "layout": ("f3", LAYOUTS)}


class AddScreen(Picking[str]):
    """Its result is the command that adds what was chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(_KEYS[2:]),
        *(Binding(key, f"step('{name}')") for name, (key, _) in _OPTIONS.items()),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__("Type a path, or pick one below")
        self._paths: list[str] = []
        self._chosen = dict.fromkeys(_OPTIONS, "auto")
        self._preview = Canvas(id="preview")
        self._footer = KeyBar(self._keys())
        self._queue = JobQueue(session.jobs)
        self._folder_asked_for = ""

    def compose(self) -> ComposeResult:
        browser = Horizontal(self.menu, self._preview, id="browser")
        with Vertical(self.input, browser, classes="page") as page:
            page.border_title = "Add a file or folder"
        yield self._footer

    def _keys(self) -> list[keys.Key]:
        return _KEYS + [
            keys.Key(key, f"{name.title()}: {self._chosen[name]}", f"step('{name}')", "", 4)
            for name, (key, _) in _OPTIONS.items()
        ]

    def list_for(self, text: str) -> None:
        """A folder that is typed in full heads its own list, so that it can be chosen whole."""
        inside = paths.beginning_with(text)[:_MOST_ROWS]
        self._paths = [text, *inside] if text.endswith("/") or (text and not inside) else inside
        self.menu.fill((_row(path, path == text) for path in self._paths), 0)
        self._show_preview()

    @property
    def _path(self) -> str:
        return "" if self.menu.highlighted is None else self._paths[self.menu.highlighted]

    def on_option_list_option_highlighted(self) -> None:
        self._show_preview()

    def _show_preview(self) -> None:
        """A folder can be huge, so it is read only on request."""
        path, typed = self._path, self.input.text
        self.input.show_ghost(path[len(typed) :] if path.startswith(typed) else "")
        self._queue.cancel()
        if path and (path == self._folder_asked_for or paths.is_file(path)):
            self._queue.add(partial(self._read, path, dict(self._chosen)))
            remark = "Reading…"
        elif path != typed:
            remark = "Enter goes into this folder." if path.endswith("/") else "This is no file."
        else:
            remark = "Enter previews this, and Enter again adds it." if path else "Nothing here."
        self._preview.show(paragraph(muted(remark)))

    def _read(self, path: str, options: dict[str, Any], job: Job) -> None:
        try:
            if saved_model_path(path):
                drawing = paragraph(Span("A saved model. Enter opens it."))
            else:
                corpus = corpora.load(paths.expanded(path), progress=job, **options)
                drawing = previews.of_sentences(corpus.preview(2 * previews.SENTENCES))
        except Exception as error:
            drawing = paragraph(Span(describe(error), "bad"))
        self.call_later(job.unless_cancelled, self._preview.show, drawing)

    def pick(self, row: int | None) -> None:
        path = self._path
        if path and (paths.is_file(path) or path == self._folder_asked_for):
            options = (f"--{name} {value}" for name, value in self._chosen.items())
            self.finish(" ".join(["/add", shlex.quote(str(paths.expanded(path))), *options]))
        elif path == self.input.text:
            self._folder_asked_for = path
            self._show_preview()
        else:
            self.action_complete()

    def action_complete(self) -> None:
        self.catch_up()
        self.input.put(self._path or self.input.text)

    def action_up(self) -> None:
        folder = paths.expanded(
            self.input.text.rpartition("/")[0] or "/" * ("/" in self.input.text)
        )
        self.input.put(folder.resolve().parent.as_posix().removesuffix("/") + "/")

    def action_step(self, name: str) -> None:
        _, choices = _OPTIONS[name]
        self._chosen[name] = choices[(choices.index(self._chosen[name]) + 1) % len(choices)]
        self._footer.offer(self._keys())
        self._show_preview()


def _row(path: str, is_typed: bool) -> Drawing:
    is_folder = path.endswith("/")
    name = "(this whole folder)" if is_folder and is_typed else paths.last_part(path)
    return lambda columns: [fit([Span(name, "bar" * is_folder)], columns)]
