import shutil
import subprocess
from pathlib import Path

import pytest

from tests.tui.command_line import process, quoth


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("languages").mkdir()
    Path("languages/english.txt").write_text("the kitten drinks warm milk\nthe puppy is there\n")
    Path("languages/dutch.txt").write_text("het katje drinkt warme melk\nde hond is daar\n")


def test_fix_gives_one_line_for_each():
    Path("typed.txt").write_text("the kitetn,\t12 \n\n drinkswarm milk\x1b\n")
    command = "fix languages/english.txt typed.txt"
    assert quoth(command).out == "the kitten,\t12 \n\n drinks warm milk␛\n"
    first = quoth(f"{command} --json").records[0]
    assert first == {
        "text": "the kitten,\t12 ",
        "changes": [{"start": 4, "stop": 10, "was": "kitetn"}],
    }


@pytest.mark.parametrize(
    "source", ["languages", "languages/english.txt --with languages/dutch.txt"]
)
def test_unlabelled_files_are_labelled_by_name(source):
    Path("asked.txt").write_text("the milk is there\n\nhet melk is daar\n")
    records = quoth(f"classify {source} asked.txt --json").records
    assert [records[0]["label"], records[2]["label"]] == ["english", "dutch"]
    assert records[0]["probability"] > 0.5
    assert quoth(f"classify {source} asked.txt").out.split("\n")[0].split("\t")[::2] == [
        "english",
        "the milk is there",
    ]


def test_classify_needs_no_tokenizer(monkeypatch):
    monkeypatch.setattr("lm.okt.client.split_chunks", None)
    Path("asked.txt").write_text("최악의 영화\n", encoding="utf-8")
    assert quoth("classify reviews asked.txt --json").records[0]["label"] == "negative"


def test_eval_reports_label_accuracy_only_where_there_are_labels():
    (found,) = quoth("eval reviews --tokenizer words --json").records
    assert 0.7 < found["accuracy"] < 0.95
    assert "accuracy" not in quoth("eval languages --json").records[0]


def test_eval_reports_the_blend_beside_the_model():
    Path("test.txt").write_text("Good night, my sweet lady.\n")
    (found,) = quoth("eval romeo test.txt --blend --json").records
    (scored,) = quoth("score romeo test.txt --blend --json").records
    assert found["perplexity"] != found["blend_perplexity"] == pytest.approx(scored["perplexity"])


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("classify languages/dutch.txt languages/dutch.txt", 1, "two labels"),
        ("classify languages --order 2", 2, "--order would do nothing"),
        ("classify reviews --label positive", 2, "--label would do nothing"),
        ("fix - -", 2, "standard input"),
        ("eval romeo --keystrokes --base 10", 2, "--base"),
        ("compare romeo --order 2 --orders 1,2", 2, "--order and --orders"),
        ("compare romeo --add-k 2 --smoothings mle", 2, "--add-k is for add-k"),
    ],
)
def test_refusals(line, code, message):
    quoth(line).assert_fails(code, message)


def test_hangul_arguments_in_a_latin_1_locale(tmp_path):
    making = ["localedef", "-f", "ISO-8859-1", "-i", "en_US", str(tmp_path / "latin")]
    if not shutil.which("localedef") or subprocess.run(making, capture_output=True).returncode:
        pytest.skip("no Latin-1 locale can be made here")
    Path("꽃.txt").write_text("예쁜 꽃\n", encoding="utf-8")
    locale = {"LOCPATH": str(tmp_path), "LC_ALL": "latin", "PYTHONUTF8": "0"}
    found = process("complete 꽃.txt 예쁘 --tokenizer words --json", env=locale)
    assert found.records[0]["text"] == "예쁜"


def test_fix_keeps_each_line_end_and_the_byte_order_mark():
    typed = "\ufeffthe kitetn\r\n\r\nwarm milk\nthe puppy"
    assert process("fix languages/english.txt", typed).out == typed.replace("kitetn", "kitten")
