import gzip
from pathlib import Path

import pytest

import corpora
import lm
from tests.tui.command_line import quoth


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("red fox runs\nred hen runs\n")


@pytest.mark.parametrize("twice", ["--label a --label b", "--order 2 --order 3"])
def test_a_source_option_given_twice_is_refused(twice):
    result = quoth(f"stats text.txt {twice}")
    assert result.code == 2
    assert f"{twice.split()[0]} was given 2 times" in result.err


@pytest.mark.parametrize(
    "listed",
    [
        b"red\nowl\n",
        b"red owl",
        b"red\tR EH D\nowl\tAW L",
        b"\xef\xbb\xbfred\t7\r\nowl\t2\r\n",
        b"<s> 0\nred 1\nowl 2",
    ],
)
def test_a_vocabulary_file_as_toolkits_write_it(listed):
    Path("words.txt").write_bytes(listed)
    assert quoth("train text.txt --vocabulary words.txt -o m.arpa").code == 0
    assert lm.load("m.arpa").fit.codec.vocabulary.tokens[3:] == ["red", "owl"]


def test_counts_in_several_files_are_added():
    Path("a.tsv").write_text('red fox\t3\n" fox\t1\n')
    Path("b.gz").write_bytes(gzip.compress(b"red hen\t4\nred fox\t1\n"))
    assert quoth("train a.tsv b.gz --counts --smoothing mle -o m.quoth").code == 0
    assert quoth("prob m.quoth fox --given red").out == "0.5\n"
    quoth("stats a.tsv --counts --order 3").assert_fails(1, "only up to order 2")


@pytest.mark.parametrize(
    "arguments",
    [
        "m.quoth --column text -o n.quoth",
        "m.quoth --skip-bad-lines -o n.quoth",
        "m.quoth --counts -o n.quoth",
        "text.txt --counts --layout verse -o n.quoth",
        "text.txt --keep-text -o n.arpa",
    ],
)
def test_an_option_that_training_would_not_use_is_refused(arguments):
    quoth("train text.txt -o m.quoth")
    quoth(f"train {arguments}").assert_fails(2, "")


def test_the_layout_and_bad_lines_reach_the_reader():
    Path("mixed.txt").write_bytes("Thé fox ran. It sat.\n".encode() * 30 + b"caf\xe9\n")
    assert quoth("stats mixed.txt --encoding utf-8").code == 1
    options = "--encoding utf-8 --skip-bad-lines --json --layout"
    found = [quoth(f"stats mixed.txt {options} {kind}").records[0] for kind in ("items", "prose")]
    assert [stats["sentences"] for stats in found] == [30, 60]
    corpus = corpora.load("mixed.txt")
    model = lm.train(corpus, encoding="utf-8", skip_bad_lines=True, layout="prose")
    assert model.stats().sentences == 60


def test_a_memory_limit_too_small_to_keep_is_refused():
    quoth("train text.txt --memory 20M -o m.quoth").assert_fails(2, "at least 100M")
