"""What a corpus shows when it opens: some of its writing, and three things to try."""

from tui.workbench.drawing.suggestions import Choice
from tui.workbench.generating.passages import Prompt
from tui.workbench.models.slot import Loaded

_SHORT = {"max_chars": 60}  # so that all of it fits on a small screen
_SHAKESPEARE = (("shakespeare",), ("romeo",))


def _tip(label: str, line: str) -> Choice:
    return Choice(line, label, None, line)


_TALK = _tip("Talk to someone", "/talk")
TIPS = [
    _TALK,
    _tip("Write a sonnet", "/sonnet love"),
    _tip("Korean reviews 영화평", "/open reviews"),
]
_KOREAN_TIPS = [
    _tip("Talk 대화하기", "/chat 이 영화 어때요?"),
    _tip("Finish a line", "/write 정말 ㅈㅁ"),
    _tip("Mend spacing", "/fix 이영화정말재밌어요"),
]


def tips_for(loaded: Loaded) -> list[Choice]:
    return _KOREAN_TIPS if loaded.is_korean else TIPS


def prompts_for(loaded: Loaded) -> list[Prompt]:
    if loaded.recipe.sources in _SHAKESPEARE and not loaded.label and not loaded.model.is_plain:
        return [
            Prompt("generate", {"min_words": 8} | _SHORT),
            Prompt("scene", {"turns": 2, "min_words": 5} | _SHORT, ("Romeo", "Juliet")),
            Prompt("verse", {"form": "couplet"}),
        ]
    return [Prompt()] * 3
