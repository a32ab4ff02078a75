from tests.tui.command_line import process


def test_chat_marks_a_copied_reply(tmp_path):
    (tmp_path / "fox.txt").write_text("red fox runs\nred hen runs\n")
    said = process(f"chat {tmp_path}/fox.txt", "hen\nfox\n")
    assert said.out == "Red hen runs\nRed fox runs\n"
    assert said.err.splitlines()[-2:] == [
        f"quoth: copied from the corpus (line {line})" for line in (1, 2)
    ]
    as_json = process(f"chat {tmp_path}/fox.txt --json", "hello\n")
    assert as_json.records[0]["copied"]
    assert "copied" not in as_json.err


def test_chat_leaves_a_new_reply_unmarked():
    said = process("chat romeo --seed 1", "Do you love me?\n")
    assert said.out
    assert "copied" not in said.err
