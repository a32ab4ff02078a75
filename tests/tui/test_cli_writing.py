import json
import re

import pytest

from tests.tui.command_line import process


def test_chat_marks_a_copied_reply(tmp_path):
    (tmp_path / "fox.txt").write_text("Red fox runs\nRed hen runs\n")
    said = process(f"chat {tmp_path}/fox.txt", "hen\nfox\n")
    assert said.out == "Red hen runs\nRed fox runs\n"
    assert said.err.splitlines()[-2:] == [
        f"quoth: copied from the corpus (line {line})" for line in (1, 2)
    ]
    as_json = process(f"chat {tmp_path}/fox.txt --json", "hen\n")
    assert as_json.records[0]["copied"]
    assert "copied" not in as_json.err


def test_chat_leaves_a_new_reply_unmarked():
    said = process("chat shakespeare --seed 1", "Tell me of the night.\n")
    assert said.out
    assert "copied" not in said.err


def test_verse_prints_poems_apart_and_as_json():
    poems = process("verse romeo --form couplet -n 2 --seed 1").out
    assert [len(poem.splitlines()) for poem in poems.split("\n\n")] == [2, 2]
    records = process("verse romeo --form couplet -n 2 --seed 1 --json").out.splitlines()
    assert [json.loads(one) for one in records] == [
        {"text": poem.strip(), "copied": False} for poem in poems.split("\n\n")
    ]


def test_a_scene_is_a_script():
    script = process("scene romeo romeo juliet --turns 3 --seed 1").out.splitlines()
    assert [line.split(": ")[0] for line in script] == ["Romeo", "Juliet", "Romeo"]


def test_words_to_avoid_come_from_a_file(tmp_path):
    (tmp_path / "rude.txt").write_bytes("I\r\n\r\nThou, my\r\n".encode("utf-16"))
    written = process(f"generate romeo -n 50 --avoid and --avoid-file {tmp_path}/rude.txt").out
    assert len(written.splitlines()) == 50
    assert not re.search(r"(?i)\b(i|thou|my|and)\b", written)


@pytest.mark.parametrize(
    "arguments",
    [
        "generate romeo --beam 3 --temperature 0.5",
        "generate romeo --beam 3 --seed 1",
        "generate romeo --label Romeo --label Juliet",
        "verse romeo --order 2",
        "scene romeo Romeo Juliet --label Nurse",
    ],
)
def test_options_that_cannot_apply_are_refused(arguments):
    refused = process(arguments)
    assert (refused.code, refused.out, len(refused.err.splitlines())) == (2, "", 1)
