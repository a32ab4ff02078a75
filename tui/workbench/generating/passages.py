"""What a model was asked to write, and what it wrote."""

import shlex
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, cast

from lm.options import OptionValues, with_changes
from tui.workbench.drawing.lines import Drawing, Line, Span, cut, fit, muted, paragraph, stacked
from tui.workbench.models.recipe import NGRAM_OPTIONS, Recipe, flag_of
from tui.workbench.storage.settings import Controls
from tui.workbench.text.figures import width

YOU = "you"
_WIDEST_NAME = 12


@dataclass(frozen=True)
class Prompt:
    """`kind` names both the model's method and the shell command."""

    kind: Literal["generate", "chat", "scene", "verse", "fix"] = "generate"
    keywords: dict[str, Any] = field(default_factory=dict)  # such as prefix, about and form
    arguments: tuple[str, ...] = ()  # a scene's two speakers, or the line to answer or fix

    @property
    def is_verse_line(self) -> bool:
        return self.keywords.get("form") == "line"


class PassageLine(NamedTuple):
    """One line of a passage."""

    text: str
    copied: bool | None
    speaker: str = ""

    @property
    def script(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text


@dataclass(frozen=True)
class Passage:
    """A line, a reply, a scene or a poem, with all that it takes to write it again."""

    number: int
    parts: tuple[PassageLine, ...]
    prompt: Prompt
    steering: Controls
    seed: int
    recipe: Recipe
    earlier_messages: tuple[str, ...] = ()  # of its conversation
    why_unrepeatable: str = ""

    @property
    def text(self) -> str:
        """Only a scene needs its speakers' names."""
        is_scene = self.prompt.kind == "scene"
        return "\n".join(part.script if is_scene else part.text for part in self.parts)

    @property
    def name(self) -> str:
        if len(self.parts) == 1:
            return f"line {self.number}"
        return f"the {self.prompt.keywords.get('form', self.prompt.kind)}"

    @property
    def _is_drawn(self) -> bool:
        """Whether chance, and so the seed, had a part in it."""
        return self.prompt.kind != "fix" and "beam" not in self.steering

    @property
    def footnote(self) -> str:
        seed = f"seed {self.seed}" if self._is_drawn and not self.why_unrepeatable else ""
        number = f"line {self.number}" if self.parts[0].speaker else ""
        return " · ".join(filter(None, [number, seed]))

    @property
    def margin(self) -> Line:
        return [Span(f"{self.number:>2} ", "number")]

    def shell_command(self) -> str:
        """Prints this passage again; for a chat, as its last reply."""
        words = ["--seed", str(self.seed)] if self._is_drawn else []
        for name, value in (self.prompt.keywords | self.steering).items():
            if value is True:
                words.append(flag_of(name))
            elif value not in (None, ""):
                for one in value if isinstance(value, list) else [value]:
                    words += [flag_of(name), str(one)]
        recipe = self.recipe
        if self.prompt.kind == "scene":  # it names its own speakers
            recipe = replace(recipe, options=with_changes(recipe.options, {"label": None}))
        elif self.prompt.kind == "verse":  # it is cut from the text, not drawn from n-grams
            options = {
                name: one for name, one in recipe.options.items() if name not in NGRAM_OPTIONS
            }
            recipe = replace(recipe, options=cast(OptionValues, options))
        command = f"quoth {self.prompt.kind} {recipe.arguments()}"
        if self.prompt.kind not in ("chat", "fix"):
            return f"{command} {shlex.join([*self.prompt.arguments, *words])}"
        messages = shlex.join([*self.earlier_messages, *self.prompt.arguments])
        return f"printf '%s\\n' {messages} | {command} {shlex.join(words)}".rstrip()

    def drawing(self) -> Drawing:
        prefix = self.prompt.keywords.get("prefix", "")
        speakers = [part.speaker for part in self.parts]
        rows, margin = [], self.margin
        for place, part in enumerate(self.parts):
            typed = len(prefix) if not place and part.text.startswith(prefix) else 0
            line = [Span(part.text[:typed], "typed"), Span(part.text[typed:])]
            if part.copied:
                line.append(muted(" (copied)"))
            if part.speaker:
                margin = name_margin(part.speaker, speakers)
            rows.append(paragraph(*line, margin=margin, hang=2 * (self.prompt.kind == "verse")))
            margin = [Span(" " * width(margin[0].text))]
        return stacked(rows)


def name_margin(name: str, others: list[str]) -> Line:
    """As wide as the longest of the names, so that what they say lines up."""
    columns = min(max(map(width, [YOU, *others])), _WIDEST_NAME)
    return fit(cut([Span(name, "muted" if name == YOU else "key")], columns), columns + 2)
