"""Small corpora, and a session that a test can talk to."""

from tui.workbench import interpreter
from tui.workbench.events import Failed, Output, UiAction
from tui.workbench.lines import text_of
from tui.workbench.recipe import Recipe
from tui.workbench.session import Session

FOXES = ["red fox runs", "red hen runs"]
FABLES = [
    f"The {colour} {animal} {verb} {place}."
    for colour in ("red", "grey", "old", "sly")
    for animal in ("fox", "hen", "crow", "wolf")
    for verb, place in (("runs", "to the wood"), ("sleeps", "by the mill"), ("sings", "at dawn"))
]
HOSTILE = "[Exit Romeo] he goes [/ [bold]x \x1b]0;title\x07 \x1b[31m \x9b2J"


def write(folder, name, lines):
    path = folder / name
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return str(path)


def recipe_of(source, **options):
    return Recipe((source,), options=options)


class Sitting:
    def __init__(self, recipe, **how):
        self.events = []
        self.session = Session(self.events.append, **how)
        self.session.start(recipe)
        self.settle()

    def settle(self):
        assert self.session.jobs.wait(60)

    def say(self, *lines):
        """What the last line printed."""
        for line in lines:
            self.events.clear()
            interpreter.run(self.session, line)
            self.settle()
        return self.text()

    def text(self, *kinds, columns=200):
        replies = [event for event in self.events if isinstance(event, Output)]
        wanted = [
            reply for reply in replies if reply.kind in (kinds or ("result", "note", "error"))
        ]
        return "\n".join(text_of(line).rstrip() for reply in wanted for line in reply.draw(columns))

    def requests(self):
        return [(event.action, event.text) for event in self.events if isinstance(event, UiAction)]

    def failures(self):
        return [event.error for event in self.events if isinstance(event, Failed)]

    @property
    def model(self):
        return self.session.main.loaded.model

    @property
    def last(self):
        return self.session.generator.passage()
