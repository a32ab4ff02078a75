"""The table of commands, through a headless session."""

import math
import re
import subprocess
import sys
from pathlib import Path

import pytest

import corpora
import lm
from tests.tui.workbench import CHAT, FABLES, FOXES, MOODS, Sitting, recipe_of, write
from tui.workbench import interpreter
from tui.workbench.commands.table import COMMANDS


@pytest.fixture
def fables(tmp_path):
    return Sitting(recipe_of(write(tmp_path, "fables.txt", FABLES)))


@pytest.fixture
def foxes(tmp_path):
    return Sitting(recipe_of(write(tmp_path, "foxes.txt", FOXES)))


def test_enter_keeps_what_was_typed_and_finishes_it(fables):
    assert re.match(r" 4 tHe sly fox \w", fables.say("tHe sly fox "))


def test_two_slashes_begin_text(fables):
    fables.say("//the red")
    assert fables.last.text.startswith("/the red")


@pytest.mark.parametrize(
    "lines",
    [
        ["/temperature 1.7", "/top-k 3", "/sentences 2", "/copies on", "-it's a \"red"],
        ["/order 2", "/smoothing witten-bell", "/beam 3", "/max-words 9", "The old"],
        ["/avoid red, to the wood", "/max-chars 40", "/addresses on", "/about crow | The"],
        ["/fix The red fox slepes"],
        ["/max-words 7", "/avoid sly", "/chat the wolf", "what of the 'crow'?", "/again"],
    ],
)
def test_the_shell_command_repeats_the_line(fables, lines):
    fables.say(*lines)
    command = fables.shell_command()
    script = f'quoth() {{ "{sys.executable}" -m tui "$@"; }}; {command}'
    printed = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True)
    assert printed.stdout.splitlines()[-1] == fables.last.text


def test_again_keeps_the_prefix_of_the_line_named(fables):
    fables.say("/seed 7", "The old", "The grey", "/again 4")
    assert (fables.last.text[:7], fables.last.seed) == ("The old", 9)


def test_a_refused_control_is_not_kept(fables):
    assert "above the most" in fables.say("/max-words 6", "/min-words 7")
    assert fables.session.settings.controls == {"max_words": 6}
    fables.say("/reset")
    assert fables.session.settings.controls == {}


def test_scores_are_the_hand_worked_ones(foxes):
    words, figures, summary = foxes.say("/score Red fox runs").splitlines()
    assert words.split() == ["Red", "fox", "runs", "</s>"]
    assert figures.split()[0] == f"{-math.log2(7 / 12):.1f}"
    assert summary.startswith(f"{0.805929 * math.log2(10):.1f} bits")
    assert re.search(r"\d\?.*1 unknown", foxes.say("red zebra"), re.DOTALL)


def test_the_trie_has_counts_probabilities_and_back_off(foxes):
    summary, _, row = foxes.say("/trie <s>").splitlines()
    assert "count 2 · back-off weight 0.500" in summary
    assert re.fullmatch(r"red +━+ +58.33% +2 +0.500", row)
    assert "never seen" in foxes.say("/trie runs red")


def test_looking_inside(foxes):
    assert foxes.say("/smoothing mle", "/prob red fox") == "P(fox | red) = 0.5"
    assert re.match(r"red hen runs +━+ 100.0%", foxes.say("/rank runs red | red hen runs"))
    assert "Found 2 times" in foxes.say("/find runs")
    assert re.search(r"^red +━+ +2$", foxes.say("/top 1"), re.MULTILINE)
    assert re.search(r"sentences +2\ntokens +6\nvocabulary +4", foxes.say("/stats"))
    assert re.findall(r"fox|hen", foxes.say("/complete red h")) == ["hen"]
    assert "← sentence" in foxes.say("", "/explain")


def test_evaluating_on_another_file(foxes, tmp_path):
    other = write(tmp_path, "other.txt", ["red zebra runs"])
    assert re.search(r"unknown words +25.0%\ntokens +4", foxes.say(f"/eval {other}"))
    assert "in place of 15" in foxes.say(f"/keystrokes {other}")


def test_a_kenlm_style_model_is_evaluated_line_by_line(foxes, tmp_path):
    model = tmp_path / "foxes.arpa"
    lm.train(FOXES, tokenizer="whitespace").save(model)
    other = write(tmp_path, "other.txt", ["red fox runs", "", "red hen runs"])
    assert re.search(r"tokens +9", foxes.say(f"/open {model}", f"/eval {other}"))


def test_two_models_get_the_same_prompt_and_seed(fables):
    shown = fables.say("/compare --order 1", "/seed 5", "The red")
    assert re.search(r"order 3.*│.*order 1", shown)
    lines = [fables.session.generator.passage(fables.last.number - back) for back in (1, 0)]
    for line, loaded in zip(lines, fables.session.models(), strict=True):
        assert line.text == loaded.model.generate(1, prefix="The red", seed=5)[0].text
    assert interpreter.suggest(fables.session, "The ").rivals
    assert "│" not in fables.say("/compare off", "The red")


def test_sources_train_as_one_or_mix(foxes, tmp_path):
    first, second = tmp_path / "foxes.txt", write(tmp_path, "my owls.txt", ["grey owl hoots"])
    foxes.say(f"/open {first} '{second}' --order 2")
    assert (foxes.model.stats().sentences, foxes.model.order) == (3, 2)
    foxes.say(f"/mix 70% {first} 30% '{second}'")
    assert foxes.model.stats().weights == pytest.approx([0.7, 0.3])
    foxes.say(f"/open {second}")
    assert foxes.model.stats().sentences == 1


def test_an_option_goes_when_it_loses_its_meaning(fables):
    fables.say("/set weights 1,1,2")
    assert fables.model.options.smoothing == "interpolated"
    fables.say("/order 2", "/set prune 0,1", "/set add-k 0.5", "/order 1", "/smoothing mle")
    assert fables.model.options == lm.Options(order=1, smoothing="mle", prune=(0,))


def test_a_label_chooses_a_voice(tmp_path):
    rows = ["text\tlabel", *(f"{line}\t{'fox' if 'fox' in line else 'other'}" for line in FABLES)]
    sitting = Sitting(recipe_of(write(tmp_path, "voices.tsv", rows)))
    assert interpreter.suggest(sitting.session, "/label f").suggestions[0].label == "fox"
    assert "voices.tsv as fox" in sitting.say("/label fox")
    assert sitting.model.stats().sentences == 12


def test_an_exported_arpa_file_can_be_browsed(fables, tmp_path):
    arpa = tmp_path / "fables.arpa"
    fables.say(f"/export {arpa}", f"/open {arpa}")
    assert re.search(r"sentences +-\n.*held-out perplexity +-", fables.say("/stats"), re.DOTALL)
    assert re.search(r"^fox .*% +- +-$", fables.say("/trie the red"), re.MULTILINE)
    assert "holds no counts" in fables.say("/charts")
    assert re.search(r"\d The red \w", fables.say("The red"))
    assert "training text" in fables.say("/explain")


def test_a_corpus_is_previewed_added_and_forgotten_without_harm(foxes, tmp_path):
    path = write(tmp_path, "it's mine.txt", FABLES)
    assert "• The red fox runs to the wood." in foxes.say(f"/preview {path}")
    foxes.say(f"/add {path}")
    (name,) = [entry.name for entry in corpora.catalog() if entry.own]
    assert foxes.session.recipe.sources == (name,)
    foxes.say(f"/forget {name}")
    assert not any(entry.own for entry in corpora.catalog())
    assert Path(path).read_text().splitlines() == FABLES


def test_saving_only_ever_adds_to_a_text_file(foxes, tmp_path):
    notes, table, legacy = (tmp_path / name for name in ("notes.txt", "a.csv", "old.txt"))
    notes.write_text("no line break")
    legacy.write_bytes("한글".encode("cp949"))
    foxes.say(f"/save 1 {notes}")
    assert notes.read_text() == f"no line break\n{foxes.session.generator.passage(1).text}\n"
    assert "only to a file named .txt" in foxes.say(f"/save {table}")
    assert "left alone" in foxes.say(f"/save {legacy}")
    assert "left alone" in foxes.say(f"/export {tmp_path / 'foxes.txt'}")
    assert not table.exists()
    assert legacy.read_bytes() == "한글".encode("cp949")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("/explian", "try /explain"),
        ("/order", "usage: /order N"),
        ("/order three", "a whole number"),
        ("/order 99", "from 1 to 16"),
        ("/smoothing good", "choose from kneser-ney"),
        ("/temperature nan", "must be from"),
        ("/again 99", "no line 99"),
        ("/generate 100000", "from 1 to 100"),
        ("/open no-such-thing", "no corpus or file"),
        ("/open 'a", "not closed"),
        ("/open -", "standard input"),
        ("/mix 70 romeo", "a weight before each"),
        ("/scene Ann", "name two speakers"),
        ("/scene a b --turn 3", "choose from about, turns"),
        ("/max-chars 0", "from 1 to"),
        ("/plain maybe", "choose from on, off"),
        ("/copy chat", "nothing has been said"),
        ("/classify red fox", "two labels"),
        ("/filter x.txt", "either"),
        ("/export talk.docx", "name a .txt file"),
        ("/export model.binary", "KenLM"),
        ("/clear all", "takes nothing"),
        ("x" * 10_001, "at most 10,000"),
    ],
)
def test_a_mistake_gets_one_line_and_the_model_stays(foxes, line, message):
    model = foxes.model
    foxes.say(line)
    assert message in foxes.text("error", columns=2000)
    assert "\n" not in foxes.text("error", columns=2000)
    assert (foxes.model, foxes.session.status) == (model, None)


def test_reading_options_are_taken_wherever_text_is_read(foxes, tmp_path):
    path = tmp_path / "posts.txt"
    path.write_bytes("olé señor\n".encode() * 30 + b"caf\xe9\nthree\n")
    assert "line 31" in foxes.say(f"/open {path}")
    assert "• olé señor" in foxes.say(f"/preview --skip-bad-lines {path}")
    foxes.say(f"/add {path} --skip-bad-lines")
    assert foxes.model.stats().sentences == 31
    chat = write(tmp_path, "chat.txt", CHAT)
    foxes.say(f"/open {chat} --layout items")
    assert not foxes.model.labels
    foxes.say("/set layout off")
    assert list(foxes.model.labels) == ["Bo Kim", "Ann"]


def test_a_fix_shows_what_changed_and_can_be_copied(fables):
    assert fables.say("/fix The red fox slepes by the mill.").splitlines() == [
        " 4 The red fox sleeps by the mill.",
        "   slepes → sleeps",
    ]
    fables.say("/copy")
    assert fables.requests() == [("copy", "The red fox sleeps by the mill.")]
    assert fables.say("/fix The red fox runs.").endswith("Nothing to fix.")


def test_a_line_is_classified_with_the_words_that_pulled(tmp_path):
    moods = Sitting(recipe_of(write(tmp_path, "moods.tsv", MOODS)))
    shown = moods.say("/classify superb great music, dull")
    assert re.fullmatch(r"good \d+% ← (superb great|great superb).* · bad ← dull", shown)
    assert "label guessed right" in moods.say("/eval")


def test_filtering_shows_and_writes_the_records_that_pass(fables, tmp_path):
    kept, junk = (
        '{"id": 1,  "text": "The red fox sings at dawn."}',
        '{"id": 2, "text": "buy pills"}',
    )
    posts, target = write(tmp_path, "posts.jsonl", [junk, kept]), tmp_path / "kept.jsonl"
    command = f"/filter {posts} --keep 50% --output {target}"
    assert fables.say(command).startswith(" • The red fox sings at dawn.\nKept 1 of 2")
    assert "left alone" in fables.say(command)
    assert target.read_text() == kept + "\n"
    assert "Kept 0 of 2" in fables.say(f"/filter {posts} --max-perplexity 1")


def test_no_command_meets_a_bug_whatever_follows_it(fables, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in COMMANDS:
        for text in ("", "0", "2", "-1", "1e999", "'", "[/x] \x1b 한", "--order", "~nobody/\0"):
            interpreter.suggest(fables.session, f"/{name} {text}")
            assert "unexpected" not in fables.say(f"/{name} {text}"), (name, text)
            fables.text(columns=12)


def test_commands_and_their_arguments_complete(foxes, tmp_path):
    def lines(typed):
        return [one.line for one in interpreter.suggest(foxes.session, typed).suggestions]

    assert lines("/smo") == ["/smoothing "]
    assert interpreter.suggest(foxes.session, "/smoothing wit").ghost == "ten-bell"
    assert lines(f"/add {tmp_path}/fo") == [f"/add {tmp_path}/foxes.txt"]
    assert lines("/top")[0] == "/top "


def test_a_completion_in_japanese_brings_no_space(tmp_path):
    lines = ["今日は図書館で本を読みました。", "昨日は図書館で友達に会いました。"]
    sitting = Sitting(recipe_of(write(tmp_path, "ja.txt", lines)))
    offered = [one.line for one in interpreter.suggest(sitting.session, "今日は図").suggestions]
    assert offered[0].startswith("今日は図書")
    assert not any(" " in line for line in offered)


def test_the_manual_lists_every_command_as_the_table_has_it():
    manual = (Path(__file__).parents[2] / "docs" / "app.md").read_text(encoding="utf-8")
    documented = re.findall(r"^\| `(/[^`]+)` \| (.+) \|$", manual.replace("\\|", "|"), re.MULTILINE)
    assert documented == [(command.usage, command.summary) for command in COMMANDS.values()]
