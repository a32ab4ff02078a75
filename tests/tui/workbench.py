"""Small corpora, and a session that a test can talk to."""

from tui.workbench import interpreter
from tui.workbench.drawing.lines import text_of
from tui.workbench.events import Failed, Output, UiAction
from tui.workbench.models.recipe import Recipe
from tui.workbench.session import Session

FOXES = ["red fox runs", "red hen runs"]
FABLES = [
    f"The {colour} {animal} {verb} {place}."
    for colour in ("red", "grey", "old", "sly")
    for animal in ("fox", "hen", "crow", "wolf")
    for verb, place in (("runs", "to the wood"), ("sleeps", "by the mill"), ("sings", "at dawn"))
]
EXCHANGES = [
    ("how are you?", "tired but fine, the fox woke me at dawn."),
    ("pizza tonight?", "only if the crow pays for it this time."),
    ("where are you?", "still at the mill with the old grey wolf."),
    ("did the hen sing?", "yes, the hen sang all night in the wood."),
]
# Bo says more than Ann.
CHAT = [
    f"[1{day}/03/2024, 10:{minute:02}:{second}] {message}"
    for day in range(3, 8)
    for minute, (asked, answer) in enumerate(EXCHANGES)
    for second, message in enumerate([f"Ann: {asked}", f"Bo Kim: {answer}", "Bo Kim: ok."], 10)
]
MOODS = ["text\tlabel"] + [
    f"The {thing} {verb} {word}.\t{label}"
    for label, words in (
        ("good", ("lovely", "superb", "great")),
        ("bad", ("awful", "dull", "poor")),
    )
    for word in words
    for thing in ("film", "plot", "music", "acting", "ending")
    for verb in ("was", "is", "seemed")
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

    def outputs(self):
        return [event for event in self.events if isinstance(event, Output)]

    def text(self, *kinds, columns=200):
        kinds = kinds or ("result", "note", "error")
        lines = (line for one in self.outputs() if one.kind in kinds for line in one.draw(columns))
        return "\n".join(text_of(line).rstrip() for line in lines)

    def shell_command(self):
        self.say("/repeat")
        return self.outputs()[0].text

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
