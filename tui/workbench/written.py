"""A generated line, with all that it takes to draw it again here or at the command line."""

import shlex
from dataclasses import dataclass, field

from tui.workbench.lines import Line, Span, muted, spread, width_of, wrap
from tui.workbench.recipe import Recipe, flag_of
from tui.workbench.settings import Controls


@dataclass(frozen=True)
class Ask:
    prefix: str = ""
    about: str | None = None
    messages: tuple[str, ...] = ()  # a chat so far, the one to answer last
    controls: Controls = field(default_factory=dict)


@dataclass(frozen=True)
class Written:
    number: int
    text: str
    copied: bool | None
    seed: int
    ask: Ask
    recipe: Recipe
    from_sample: bool

    def command(self) -> str:
        """Prints this line again; for a chat, as its last reply."""
        model = f"{self.recipe.arguments()} --seed {self.seed}"
        if self.ask.messages:
            return f"printf '%s\\n' {shlex.join(self.ask.messages)} | quoth chat {model}"
        words = []
        given = {"prefix": self.ask.prefix or None, "about": self.ask.about} | self.ask.controls
        for name, value in given.items():
            if name == "allow_copies":
                words.append(flag_of(name))
            elif value is not None:
                words += [flag_of(name), str(value)]
        return f"quoth generate {model} {shlex.join(words)}".rstrip()

    def draw(self, columns: int) -> list[Line]:
        typed = len(self.ask.prefix) if self.text.startswith(self.ask.prefix) else 0
        text = [Span(self.text[:typed], "typed"), Span(self.text[typed:])]
        lines = wrap(text, columns, [Span(f"{self.number:>2} ", "number")])
        marks = [
            Span("copied " * bool(self.copied), "warn"),
            muted("sample" if self.from_sample else f"seed {self.seed}"),
        ]
        if width_of(lines[-1]) + width_of(marks) + 2 > columns:
            lines.append([])
        return [*lines[:-1], spread(lines[-1], marks, columns)]
