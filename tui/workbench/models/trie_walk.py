"""A walk through a model's trie, from a context to what followed it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tui.workbench.drawing.lines import Drawing, Line, Span, bar, fit, muted, paragraph
from tui.workbench.text.figures import number, percent, width

if TYPE_CHECKING:
    from lm import Model
    from lm.measures.tables import Ngram

START, END = "<s>", "</s>"


@dataclass(frozen=True)
class Node:
    path: tuple[str, ...]  # every token walked through
    context: tuple[str, ...]  # the end of the path, as far back as the model looks
    own: "Ngram | None"  # the context itself, if the model has it
    children: "list[Ngram]"

    def summary(self) -> Drawing:
        behind = self.path[: len(self.path) - len(self.context)][-12:]
        place = [muted("".join(f"{token} " for token in behind))]
        place.append(Span(" ".join(self.context) or "(no context)", "heading"))
        if not self.context:
            facts = "every token, by its own probability"
        elif self.own is None:
            facts = "never seen, so the model backs off to a shorter context"
        else:
            facts = f"back-off weight {_weight(self.own.backoff)}"
            if self.own.count is not None:
                facts = f"count {number(self.own.count)} · {facts}"
        return paragraph(*place, muted(f"  {facts}"))

    def header(self, columns: int) -> list[Line]:
        names, room = self._widths(columns)
        titles = (
            "next token (‿ is no space)"[: names + room].ljust(names + room)
            + f"{'chance':>8}{'count':>10}{'back-off':>9}"
        )
        return [[muted(titles)]]

    def row(self, child: "Ngram") -> Drawing:
        def draw(columns: int) -> list[Line]:
            names, room = self._widths(columns)
            share = 10 ** (child.log10 - self.children[0].log10)
            chance = percent(10**child.log10, 2)
            figures = f"{chance:>8}{number(child.count):>10}{_weight(child.backoff):>9}"
            return [[*fit([Span(child.tokens[-1])], names), bar(share, room), Span(figures)]]

        return draw

    def _widths(self, columns: int) -> tuple[int, int]:
        room = max(min(columns, 100) - 27, 6)
        longest = max([8, *(width(child.tokens[-1]) for child in self.children)])
        names = min(longest + 1, room - 2)
        return names, room - names


def _weight(log10: float | None) -> str:
    return number(None if log10 is None else 10.0**log10, 3)


def visit(model: "Model", path: tuple[str, ...], top: int, reach: int | None = None) -> Node:
    """`reach` shortens the context to so many tokens, as backing off does."""
    length = min(len(path), model.order - 1, model.order if reach is None else reach)
    context = path[len(path) - length :]
    children = [one for one in model.continuations(context, top) if one.tokens[-1] != START]
    return Node(path, context, model.ngram(context) if context else None, children)


def path_of(model: "Model", text: str) -> tuple[str, ...]:
    """On a Korean model this may wait for Java."""
    rest = text.strip().removeprefix(START)
    opening = (START,) if rest != text.strip() else ()
    return (*opening, *(model.tokenize([rest])[0] if rest else ()))
