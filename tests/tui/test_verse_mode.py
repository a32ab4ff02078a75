"""Verse mode and the commands for poems, through a headless session."""

import re
import subprocess
import sys

import pytest

from tests.tui.command_line import quoth
from tests.tui.workbench import FOXES, Sitting, recipe_of, write
from tui.workbench.storage.settings import Settings

OWN_LINE = "My cat is sleeping by the door today"


@pytest.fixture
def romeo():
    return Sitting(recipe_of("romeo"))


def test_enter_finishes_a_line_and_a_second_enter_answers_it(romeo):
    romeo.say("/seed 1", "/max-words 3", "/verse", "I will")
    assert romeo.last.text.startswith("I will ")
    assert romeo.model.scan(romeo.last.text).syllables in (10, 11)
    assert Settings.load().mode == "verse"

    words, stresses = romeo.say(OWN_LINE).splitlines()
    assert (words[3:], stresses.split()) == (
        OWN_LINE,
        ["x", "/", "x", "/x", "/", "x", "/", "x/", "✓"],
    )
    assert stresses.index("/x") == words.index("sleeping")
    romeo.say("")
    answer = romeo.last.text
    assert answer.split()[-1].strip(".,;:!?").lower().endswith(("ay", "ey", "eigh"))
    romeo.say("/copy all")
    assert romeo.requests()[0][1].endswith(f"\n{OWN_LINE}\n{answer}")
    romeo.say("")
    assert "rhyme" not in romeo.last.prompt.keywords

    assert "here is a new one" in romeo.say("I like to wear a coat of burning orange", "")
    assert not romeo.text("error")

    poem = romeo.say("/haiku night").splitlines()
    assert len(poem) == 3
    assert len(romeo.say("/scan").splitlines()) == 6
    command = romeo.shell_command().removeprefix("quoth")
    printed = subprocess.check_output(f'"{sys.executable}" -m tui {command}', shell=True, text=True)
    assert printed.splitlines() == [line[3:] for line in poem]


def test_a_corpus_that_cannot_fill_a_form_says_so_and_still_scans(tmp_path):
    foxes = Sitting(recipe_of(write(tmp_path, "foxes.txt", FOXES)))
    foxes.say("/sonnet")
    assert re.fullmatch(r" ! .*(verse|sonnet).*", foxes.text())
    assert foxes.say("/scan beneath xqzt").split() == ["beneath", "xqzt", "x/", "?"]


def test_verse_is_repeated_without_the_options_of_plain_sampling(romeo):
    romeo.say("/plain", "/set add-k 0.5", "/seed 2", "/couplet")
    poem = romeo.last.text
    assert quoth(romeo.shell_command().removeprefix("quoth")).out == f"{poem}\n"
