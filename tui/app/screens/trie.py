"""F8: walk the trie, from any context to what followed it."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from tui.app import keys
from tui.app.painting import content
from tui.app.screens.picking import Picking
from tui.app.widgets.bars import KeyBar
from tui.app.widgets.canvas import Canvas
from tui.workbench.drawing.lines import Span
from tui.workbench.jobs import Job, JobQueue
from tui.workbench.models import trie_walk
from tui.workbench.models.slot import Loaded
from tui.workbench.models.trie_walk import END, START, Node
from tui.workbench.session import Session

_ROWS = 100
_KEYS = [
    keys.CLOSE._replace(label="Close"),
    keys.Key("enter", "Follow", "pick", "", 2),
    keys.Key("shift+tab", "Step back", "retreat", "", 3),
    keys.Key("ctrl+o", "Back off", "back_off", "", 4),
]


class TrieScreen(Picking[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f8", "close"),
        Binding("tab", "pick"),
        *keys.bindings(_KEYS[2:]),
    ]

    def __init__(self, session: Session, loaded: Loaded, text: str) -> None:
        super().__init__("Type a context, or follow a token")
        self.node: Node | None = None
        self._session = session
        self._loaded = loaded
        self._summary, self._header = Canvas(id="context"), Canvas(id="header")
        self._queue = JobQueue(session.jobs)
        self._opening = text.strip()

    def compose(self) -> ComposeResult:
        with Vertical(self.input, self._summary, self._header, self.menu, classes="page") as page:
            page.border_title = content([Span(f"Trie · {self._loaded.title}")])
        yield KeyBar(_KEYS)

    def on_mount(self) -> None:
        self.input.put(self._opening)

    def list_for(self, text: str) -> None:
        self._queue.cancel()
        self._queue.add(partial(self._read, text.strip() or START))

    def _read(self, text: str, job: Job) -> None:
        """On a thread, since Korean waits for Java."""
        with self._session.guarded():
            path = trie_walk.path_of(self._loaded.model, text)
            self.call_later(job.unless_cancelled, self._go, path)

    def _go(self, path: tuple[str, ...], reach: int | None = None) -> None:
        self.node = node = trie_walk.visit(self._loaded.model, path, _ROWS, reach)
        self._summary.show(node.summary())
        self._header.show(node.header)
        self.menu.fill(map(node.row, node.children), 0)

    def pick(self, row: int | None) -> None:
        if self.node and row is not None:
            token = self.node.children[row].tokens[-1]
            self._go((*self.node.path, token) if token != END else (START,))

    def action_retreat(self) -> None:
        if self.node:
            self._go(self.node.path[:-1])

    def action_back_off(self) -> None:
        """Forgets the oldest token of the context, as the model does when it has to."""
        if self.node and self.node.context:
            self._go(self.node.path, len(self.node.context) - 1)
