"""Conversations, scenes and the two ways of writing, through a headless session."""

import re

import pytest

import lm
from tests.tui.workbench import CHAT, EXCHANGES, FABLES, Sitting, recipe_of, write
from tui.workbench import interpreter
from tui.workbench.models.voices import voices_of


@pytest.fixture
def chat(tmp_path):
    return Sitting(recipe_of(write(tmp_path, "chat.txt", CHAT)))


@pytest.fixture
def fables(tmp_path):
    return Sitting(recipe_of(write(tmp_path, "fables.txt", FABLES)))


def test_a_chat_export_asks_whose_voice_only_when_it_is_first_opened(chat):
    assert (chat.requests(), chat.text("result")) == ([("ask", "talk")], "")
    chat.say("/talk off", "/order 2")
    assert chat.requests() == Sitting(None).requests() == []


def test_replies_carry_the_speakers_name_as_the_corpus_spells_it(chat):
    assert re.fullmatch(r"Bo Kim  \w.*", chat.say("/talk bo kim", "how are you?"))
    assert chat.text("echo") == "you     how are you?"
    assert "chat.txt" in chat.say("/talk off", "how are you?")


def test_a_message_waits_for_the_voice_that_was_just_chosen(chat):
    for line in ("/talk Ann", "hello"):
        interpreter.run(chat.session, line)
    assert chat.last.parts[0].speaker == "Ann"
    chat.settle()


def test_chat_obeys_the_steering(fables):
    fables.say("/chat")
    for setting, holds in [
        ("/max-words 6", lambda text: len(text.split()) <= 6),
        ("/avoid fox wolf", lambda text: not re.search("fox|wolf", text)),
        ("/max-chars 28", lambda text: len(text) <= 28),
    ]:
        fables.say(setting)
        for _ in range(5):
            fables.say("what of the fox?")
            assert not fables.text("error")
            assert holds(fables.last.text)
    assert "steering changed" in fables.say("/repeat")


@pytest.mark.parametrize("mode", ["/write", "/chat"])
def test_changing_a_setting_writes_no_line(fables, mode):
    fables.say(mode)
    for setting in ("/max-words 8", "/order 2", "/plain", "/copies on", "/compare --order 1"):
        fables.say(setting)
        assert {output.kind for output in fables.outputs()} == {"note"}


def test_a_conversation_is_saved_whole_as_text_and_ends_when_cleared(chat, tmp_path):
    chat.say("/talk Bo Kim")
    script = ""
    for message, _ in EXCHANGES:
        chat.say(message)
        script += f"you: {message}\nBo Kim: {chat.last.text}\n"
    talk = tmp_path / "talk.txt"
    chat.say(f"/export {talk}")
    assert talk.read_text() == script
    chat.say("/generate 1", f"/save chat {talk}")
    assert talk.read_text() == f"{script}\n{script}"
    assert "nothing has been said" in chat.say("/clear", "/copy chat")
    assert "left alone" in chat.say("hello", f"/export {tmp_path / 'chat.txt'}")
    assert (tmp_path / "chat.txt").read_text().splitlines() == CHAT


def test_a_scene_is_a_script_that_is_copied_whole(chat):
    chat.say("/seed 3", "/scene ann 'Bo Kim' --turns 3", "/copy")
    speeches = chat.model.scene("Ann", "Bo Kim", 3, seed=3)
    assert chat.requests() == [("copy", "\n".join(f"{s.speaker}: {s.text}" for s in speeches))]
    assert re.fullmatch(r"quoth scene \S+ ann 'Bo Kim' --seed 3 --turns 3", chat.shell_command())
    assert chat.say("/scene").startswith("Bo Kim  ")  # the most talkative
    offered = interpreter.suggest(chat.session, "/scene Ann ").suggestions
    assert [choice.line for choice in offered] == ["/scene Ann 'Bo Kim' "]


def test_a_play_is_listed_apart_from_the_speaker_of_the_same_name(tmp_path):
    speeches = ["OTTO.\nGood day to you.\nI am Otto.", "MAID.\nGood day, sir."] * 12
    play = write(tmp_path, "Otto.txt", ["ACT I\n\nSCENE I. A hall.\n", "\n\n".join(speeches)])
    sitting = Sitting(recipe_of(play))
    assert sitting.requests() == []  # only a chat export asks
    assert [voice[:3] for voice in voices_of(sitting.model)] == [
        ("Otto", "Otto", "speakers"),
        ("Maid", "Maid", "speakers"),
        ("play=Otto", "Otto", "plays"),
    ]
    assert sitting.say("/talk play=Otto", "Good day").startswith("Otto  ")


def test_plain_sampling_is_switched_and_brings_its_options_back(fables):
    assert not fables.model.is_plain
    fables.say("/plain")
    assert (fables.model.is_plain, fables.model.order) == (True, 3)
    fables.say("/order 2", "/set add-k 0.5", "/plain")
    assert (fables.model.is_plain, fables.session.recipe.options) == (False, {})
    fables.say("/plain on")
    assert fables.model.options == lm.Options(order=2, smoothing="add-k", k=0.5)
    fables.say("/order off", "/smoothing off")
    assert not fables.model.is_plain
    assert "/top-k off" in fables.say("/top-k 3", "/plain off")


@pytest.mark.parametrize(
    "line", ["/temperature 2", "/top-k 2", "/top-p 0.5", "/sentences 2", "/about fox"]
)
def test_what_a_beam_cannot_do_is_refused(fables, line):
    fables.say("/beam 3", line)
    assert "beam" in fables.text("error")
    assert fables.session.settings.controls == {"beam": 3}
    fables.say("/chat the fox")
    assert not fables.text("error")


def test_a_saved_model_says_when_it_cannot_switch(fables, tmp_path):
    arpa, bigrams = tmp_path / "fables.arpa", tmp_path / "bigrams.quoth"
    fables.say(f"/export {arpa}", "/order 2", f"/export {bigrams}")
    assert "one way of writing" in fables.say(f"/open {arpa}", "/plain")
    assert "stays plain" in fables.say(f"/open {bigrams}", "/plain")


def test_a_subject_goes_with_a_start(fables):
    fables.say("/about mill | The sly")
    assert re.match(r"The sly .*mill", fables.last.text)


def test_another_voice_begins_another_conversation(chat):
    chat.say("/talk Bo Kim", "hello", "/talk Ann", "how are you?", "/copy chat")
    assert chat.requests() == [("copy", f"you: how are you?\nAnn: {chat.last.text}")]
