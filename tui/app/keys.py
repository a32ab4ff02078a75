"""The app's keys, for the bindings, the footer and the help alike.

Only keys that every terminal sends, and no bare letters: a Hangul keyboard sends none.
"""

from typing import NamedTuple

from textual.binding import Binding, BindingType


class Key(NamedTuple):
    key: str
    label: str
    action: str
    meaning: str
    rank: int = 0  # 1 gets room in the footer first; 0 is never shown there

    @property
    def shown(self) -> str:
        return self.key.title().replace("Ctrl+", "^").replace("Escape", "Esc")

    @property
    def spelled(self) -> str:
        return self.shown.replace("^", "Ctrl+")


MODES = [
    Key("f2", "Write", "mode('write')", "Write mode: Enter finishes your line"),
    Key("f3", "Chat", "mode('chat')", "Chat mode: the corpus answers you"),
    Key("f4", "Score", "mode('score')", "Score mode: see each word's surprise"),
    Key("f12", "Verse", "mode('verse')", "Verse mode: Enter finishes your line in metre"),
]
FULL = Key("ctrl+f", "Full", "full", "Give the conversation the whole screen, or stop", 5)
PLAIN = Key("ctrl+n", "Plain", "run('/plain')", "Switch between best writing and plain n-grams")
MAIN = [
    Key("f1", "Help", "help", "Things to try, the keys and the commands", 1),
    *MODES,
    Key("f5", "Corpus", "pane('corpus')", "The corpus pane: choose, add and set options", 8),
    Key("f6", "Model", "pane('model')", "The model pane: what each figure means", 13),
    Key("f7", "Charts", "charts", "Perplexity by order, the Zipf curve and more", 11),
    Key("f8", "Trie", "trie", "Walk the trie from the words at the prompt", 12),
    Key("f9", "Compare", "compare", "Compare two models side by side, or stop", 14),
    Key("ctrl+g", "Talk to", "run('/talk')", "Choose whom to talk to", 6),
    FULL,
    PLAIN,
    Key("ctrl+r", "Again", "on_line('again')", "Draw the line again", 9),
    Key("ctrl+o", "Origin", "on_line('explain')", "Show where the line's pieces came from", 10),
    Key("ctrl+y", "Copy", "on_text('copy')", "Copy the line, poem, scene or conversation", 3),
    Key("ctrl+s", "Save", "on_text('save')", "Add the same to your saved lines", 4),
    Key("ctrl+l", "Clear", "run('/clear')", "Clear the transcript, and end the conversation"),
    Key("ctrl+t", "Theme", "choose('theme')", "Choose a theme", 15),
    Key("ctrl+p", "Menu", "palette", "Search all commands", 7),
    Key("escape", "Cancel", "escape", "Cancel the training, or go back to the prompt"),
    Key("ctrl+c", "Cancel", "interrupt", "Clear the prompt, or cancel; twice to leave"),
    Key("ctrl+q", "Quit", "app.quit", "Leave", 2),
]
CLOSE = Key("escape", "Back", "close", "", 1)
SCROLL = Key("↑↓", "Scroll", "", "", 2)

# Keys that belong to one widget, for the help.
AT_THE_PROMPT = [
    ("Enter", "Finish the line; on an empty one, write a fresh one"),
    ("Tab", "Take the marked completion"),
    ("Right", "Take the whole ghost text"),
    ("Down, Up", "Move the mark; above the list, go through the history"),
    ("Down, in chat", "List the completions"),
    ("PgUp, PgDn", "Scroll the transcript"),
    ("Shift+Tab", "Go to the transcript, where Up and Down choose a line"),
    ("/", "Begin a command"),
]
IN_THE_CORPUS_PANE = [
    ("Enter", "Open the corpus, or list an option's values"),
    ("Left, Right", "Step through an option's values"),
    ("Space", "Preview the corpus's sentences"),
    ("Delete", "Forget one of your own; the file is not touched"),
]


def bindings(keys: list[Key]) -> list[BindingType]:
    return [Binding(key.key, key.action, key.label) for key in keys]
