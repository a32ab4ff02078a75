"""The session's suggestions and history, in the shapes that prompt_toolkit asks for."""

from collections.abc import Iterable

from prompt_toolkit.auto_suggest import AutoSuggest, Suggestion
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import History

from tui.workbench import interpreter
from tui.workbench.drawing.lines import bar
from tui.workbench.drawing.suggestions import Offer
from tui.workbench.session import Session
from tui.workbench.text.figures import percent
from tui.workbench.text.keyboard import one_line
from tui.workbench.text.plain import plain

_BAR_COLUMNS = 12


class Suggester(Completer, AutoSuggest):
    def __init__(self, session: Session) -> None:
        self._session = session
        self._latest: tuple[str, int, Offer] | None = None

    def _offer(self, document: Document) -> Offer:
        """The menu and the ghost text both ask about each keystroke."""
        if not document.is_cursor_at_the_end:
            return Offer()
        asked = document.text, id(self._session.main.loaded)  # the model itself may be dropped
        if self._latest is None or self._latest[:2] != asked:
            self._latest = *asked, interpreter.suggest(self._session, one_line(document.text))
        return self._latest[2]

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterable[Completion]:
        head = document.text[: document.text.rfind(" ") + 1]
        for line, label, probability, remark, group in self._offer(document).suggestions:
            start = len(head) if line.startswith(head) else 0
            remark = f"{group} · {remark}" if group else remark
            if probability is not None:
                remark = f"{percent(probability):>6} {bar(probability, _BAR_COLUMNS).text}"
            yield Completion(
                plain(line[start:]), start - len(document.text), plain(label), plain(remark)
            )

    def get_suggestion(self, buffer: Buffer, document: Document) -> Suggestion | None:
        return Suggestion(plain(self._offer(document).ghost))


class SharedHistory(History):
    """The same history as the app's."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def load_history_strings(self) -> Iterable[str]:
        return map(plain, reversed(self._session.history.lines))

    def store_string(self, string: str) -> None:
        self._session.remember(string)

    def append_string(self, string: str) -> None:
        super().append_string(one_line(string))
