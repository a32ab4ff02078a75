"""Switching models, and what a session stores."""

import gc
import json
import stat
import threading
import weakref

import pytest

import corpora
from tests.tui.workbench import FABLES, FOXES, MOODS, Sitting, recipe_of, write
from tui.workbench import interpreter
from tui.workbench.generating import generator
from tui.workbench.models import slot
from tui.workbench.models.opening import Opened, Opener
from tui.workbench.storage import history
from tui.workbench.storage.history import History
from tui.workbench.storage.settings import Settings


@pytest.fixture
def foxes(tmp_path):
    return Sitting(recipe_of(write(tmp_path, "foxes.txt", FOXES)))


@pytest.fixture
def gate(monkeypatch):
    """Holds a model of order 2 back, trained and past all its progress reports, until it is set."""
    opened, reached = threading.Event(), threading.Event()

    class Slow(Opener):
        def open(self, recipe):
            result = super().open(recipe)
            if recipe.options.get("order") == 2:
                self.on_sample(Opened(result.model, ["a sample"], is_sample=True))
                reached.set()
                assert opened.wait(30)
            return result

    monkeypatch.setattr(slot, "Opener", Slow)
    opened.reached = reached
    return opened


def test_a_slow_model_never_lands_on_a_later_choice(foxes, gate):
    interpreter.run(foxes.session, "/order 2")
    assert gate.reached.wait(30)
    interpreter.run(foxes.session, "/order 4")
    foxes.session.wait()
    gate.set()
    foxes.settle()
    assert foxes.model.order == Settings.load().recipe.options["order"] == 4


def test_a_sample_answers_meanwhile_says_what_it_is_and_outlives_a_cancel(foxes, gate):
    interpreter.run(foxes.session, "/order 2")
    assert gate.reached.wait(30)
    assert foxes.session.status is not None
    assert interpreter.suggest(foxes.session, "red f").ghost.startswith("ox")
    assert foxes.session.cancel()
    gate.set()
    foxes.settle()
    assert "In use: foxes.txt (a sample)" in foxes.text()
    assert "came from a sample" in foxes.say("", "/repeat")
    assert Settings.load().recipe.options == {}


def test_lines_typed_before_the_model_is_ready_are_answered_in_order(tmp_path):
    sitting = Sitting(recipe_of("no-such-thing"))
    sitting.session.open(recipe_of(write(tmp_path, "fables.txt", FABLES)))
    for line in ("The red", "The grey", "The old"):
        interpreter.submit(sitting.session, line)
    sitting.settle()
    last = sitting.last.number
    prefixes = [
        sitting.session.generator.passage(number).prompt.keywords.get("prefix")
        for number in range(1, last + 1)
    ]
    assert list(filter(None, prefixes)) == ["The red", "The grey", "The old"]


def test_the_corpus_and_the_settings_come_back_from_any_folder(tmp_path, monkeypatch):
    write(tmp_path, "fables.txt", FABLES)
    monkeypatch.chdir(tmp_path)
    Sitting(recipe_of("fables.txt")).say("/order 2", "/temperature 0.5", "/chat")
    monkeypatch.chdir("/")
    again = Sitting(None)
    assert again.session.main.loaded.title == "fables.txt · order 2 · kneser-ney · plain"
    assert again.session.settings.mode == "chat"
    assert again.session.settings.controls == {"temperature": 0.5}


def test_a_remembered_file_that_has_gone_gives_way_to_the_default(foxes, tmp_path, monkeypatch):
    (tmp_path / "foxes.txt").unlink()
    stand_in, load = write(tmp_path, "bard.txt", FABLES), corpora.load
    monkeypatch.setattr(
        corpora,
        "load",
        lambda name, **how: load(stand_in if name == "shakespeare" else name, **how),
    )
    again = Sitting(None)
    assert "foxes.txt" in again.text("error")
    assert (again.session.recipe.sources, again.failures()) == (("shakespeare",), [])


def test_with_no_network_the_starter_reviews_are_offered():
    sitting = Sitting(recipe_of("nsmc"))
    assert "ratings_train.txt" in sitting.text("error")
    assert (sitting.requests(), sitting.failures()) == ([("offer", "/open reviews")], [])


@pytest.mark.parametrize(
    "damage",
    [
        lambda stored: "{",
        lambda stored: "[]",
        lambda stored: json.dumps(stored | {"mode": "sing"}),
        lambda stored: json.dumps(stored | {"controls": {"temperature": "hot"}}),
        lambda stored: json.dumps(stored | {"recipe": stored["recipe"] | {"options": {"x": 1}}}),
    ],
)
def test_damaged_settings_are_ignored(foxes, home, damage):
    path = home / "data" / "settings.json"
    path.write_text(damage(json.loads(path.read_text())))
    assert Settings.load() == Settings()


def settings_of_version_0_1(home, source, options, controls):
    fields = {"tokenizer": "auto", "split": "auto", "options": options, "sources": [source]}
    recipe = fields | dict.fromkeys(("column", "encoding", "mix", "mix_on"))
    stored = {"recipe": recipe, "mode": "score", "theme": "nord", "controls": controls}
    (home / "data").mkdir()
    (home / "data" / "settings.json").write_text(json.dumps(stored))


@pytest.mark.parametrize(
    ("options", "is_plain"),
    [({}, False), ({"min_count": 2}, False), ({"order": 3}, True), ({"smoothing": "mle"}, True)],
)
def test_settings_of_version_0_1_open_whole(home, tmp_path, options, is_plain):
    source = write(tmp_path, "fables.txt", FABLES)
    settings_of_version_0_1(home, source, options, {"temperature": 0.5, "allow_copies": 1})
    sitting = Sitting(None)
    controls = {"temperature": 0.5, "allow_copies": True}
    assert sitting.session.settings == Settings(
        recipe_of(source, **options), "score", "nord", controls
    )
    assert sitting.model.is_plain == is_plain
    sitting.say("/generate 1")
    assert sitting.shell_command().endswith("0.5 --allow-copies")


def test_a_stored_beam_wins_over_the_controls_that_it_now_refuses(home, tmp_path):
    controls = {"temperature": 2, "beam": 3, "top_k": 5, "sentences": 2, "max_words": 9}
    settings_of_version_0_1(home, write(tmp_path, "fables.txt", FABLES), {}, controls)
    sitting = Sitting(None)
    assert sitting.session.settings.controls == {"beam": 3, "max_words": 9}
    assert sitting.say("/write The red").startswith(" 4 The red ")


def test_no_discarded_model_stays_alive(tmp_path):
    sitting = Sitting(recipe_of(write(tmp_path, "moods.tsv", MOODS)))
    uses = ["/write The", "/chat the film", "/score The plot", "/fix The flim", "/charts", "/trie"]
    discarded = []
    gc.disable()  # a cycle would be collected only much later
    try:
        for order in (2, 4, 1):
            sitting.say(*uses)
            sitting.session.want_charts()
            discarded += [weakref.ref(sitting.model), weakref.ref(sitting.model.fit.backoff)]
            sitting.say(f"/order {order}")
        assert [model() for model in discarded] == [None] * 6
    finally:
        gc.enable()


def test_all_that_is_stored_is_private(foxes, home):
    foxes.session.remember("red fox")
    foxes.say("red fox ", "/words save", "/save")
    stored = list(home.rglob("*"))
    assert {"settings.json", "history.jsonl", "words.json", "saved.txt"} <= {p.name for p in stored}
    assert not [path for path in stored if stat.S_IMODE(path.stat().st_mode) & 0o077]


def test_a_home_that_cannot_be_written_is_mentioned_once(tmp_path, monkeypatch):
    source = write(tmp_path, "foxes.txt", FOXES)
    monkeypatch.setenv("QUOTH_HOME", f"{source}/home")
    sitting = Sitting(recipe_of(source))
    sitting.session.remember("red")
    assert sitting.text().count("not being kept") == 1
    assert "4 red" in sitting.say("red")


def test_typed_words_are_favoured_and_kept_only_on_request(foxes):
    def offers_the_name(sitting):
        return "Zebedee" in [
            one.label for one in interpreter.suggest(sitting.session, "red Zeb").suggestions
        ]

    foxes.say("red Zebedee runs", "red fo")
    assert offers_the_name(foxes)
    assert foxes.session.words.lines() == ["red Zebedee runs", "red"]  # no half-typed word
    assert not offers_the_name(Sitting(None))
    foxes.say("/words save")
    assert offers_the_name(Sitting(None))
    foxes.say("/words forget")
    assert not offers_the_name(foxes)
    assert not offers_the_name(Sitting(None))


def test_two_copies_share_the_history_and_a_torn_line_costs_only_itself(home):
    first, second = History(), History()
    first.add("one")
    with (home / "data" / "history.jsonl").open("a") as file:
        file.write('"torn')
    second.add("둘 😀")
    first.add("three")
    first.add("three")
    assert History().lines == ["one", "둘 😀", "three"]


def test_the_history_and_the_written_lines_are_bounded(foxes, home, monkeypatch):
    monkeypatch.setattr(history, "KEPT", 5)
    monkeypatch.setattr(generator, "LINES_KEPT", 3)
    for count in range(100):
        foxes.session.remember(f"line {count}")
    assert History().lines == [f"line {count}" for count in range(95, 100)]
    assert (home / "data" / "history.jsonl").read_text().count("line") <= 10
    assert "choose from 6 to 8" in foxes.say("/generate", "/again 1")
