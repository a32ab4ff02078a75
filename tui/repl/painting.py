"""The workbench's styled lines, as prompt_toolkit's. Only the terminal's 16 colours are used."""

from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.styles import Style

from tui.workbench.drawing.lines import Line
from tui.workbench.text.plain import plain

STYLE = Style.from_dict(
    {
        "muted": "dim",
        "number": "dim",
        "heading": "bold ansiyellow",
        "typed": "bold",
        "figure": "bold",
        "chosen": "bold",
        "key": "bold ansicyan",
        "bar": "ansicyan",
        "thin": "ansimagenta",
        "good": "ansigreen",
        "warn": "ansiyellow",
        "bad": "ansired",
        "changed": "bold underline ansigreen",
        "surprise0": "ansigreen",
        "surprise2": "ansiyellow",
        "surprise3": "bold ansired",
        "run0": "ansiyellow underline",
        "run1": "ansicyan",
        "run2": "ansimagenta bold",
        "auto-suggestion": "ansidefault dim",
        "completion-menu": "bg:ansidefault ansidefault",
        "completion-menu.completion.current": "bg:ansidefault ansidefault reverse",
        "completion-menu.meta.completion": "bg:ansidefault ansicyan",
        "completion-menu.meta.completion.current": "bg:ansidefault ansicyan bold",
    }
)


def painted(lines: list[Line]) -> FormattedText:
    fragments = []
    for line in lines:
        fragments += [(f"class:{role}" if role else "", plain(text)) for text, role in line]
        fragments.append(("", "\n"))
    return FormattedText(fragments[:-1])
