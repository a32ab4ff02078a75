import json
import subprocess
from pathlib import Path

import pytest

from tests.tui.command_line import COMMAND, process, quoth

PAGES = ["red fox runs\n\nred hen runs", "buy cheap pills", "red hen"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("foxes.txt").write_text("red fox runs\nred hen runs\n")
    Path("spam.txt").write_text("buy cheap pills\nbuy red pills\n")
    Path("pages.jsonl").write_text("".join(json.dumps({"id": 1, "body": p}) + "\n" for p in PAGES))
    assert quoth("train foxes.txt -o m.quoth").code == 0


def test_score_gives_one_result_for_each_record():
    Path("lines.txt").write_text("red fox runs\nred hen runs\n")
    lines = quoth("score m.quoth lines.txt --json").records
    for column in ("--column body", ""):
        found = quoth(f"score m.quoth pages.jsonl {column} --json --tokens").records
        assert [one["text"] for one in found] == PAGES
        assert found[0]["log10"] == pytest.approx(sum(one["log10"] for one in lines))
        assert found[0]["tokens"] == len(found[0]["by_token"]) == 8
    assert len(quoth("score m.quoth pages.jsonl").out.splitlines()) == 3
    assert quoth("score m.quoth pages.jsonl --rank --json").records[-1]["text"] == PAGES[1]


def test_score_can_leave_out_the_ends():
    Path("lines.txt").write_text("fox\n")
    found = quoth("score m.quoth lines.txt --no-start --no-end --json").records[0]
    assert (found["tokens"], found["perplexity"]) == (1, pytest.approx(6))


def test_filter_alters_no_byte_of_a_pipe():
    kept = "red\tfox  runs\x1b\r\n"
    for choice in ("--max-perplexity 5", "--keep 50%"):
        result = process(f"filter m.quoth {choice}", f"buy pills\r\n{kept}")
        assert result.out == kept
        assert "kept 1 of 2 lines" in result.err


def test_filter_against_a_general_model():
    def bodies(arguments):
        return [record["body"] for record in quoth(f"filter {arguments}").records]

    assert bodies("m.quoth pages.jsonl --against spam.txt --max-perplexity 1") == PAGES[::2]
    assert bodies("spam.txt pages.jsonl --against m.quoth --keep 0.34") == [PAGES[1]]


def test_filter_answers_before_its_input_ends():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        [*COMMAND, "filter", "m.quoth", "--max-perplexity=5"], **pipes
    ) as running:
        for _ in range(2):
            running.stdin.write(b"buy pills\nred fox runs\n")
            running.stdin.flush()
            assert running.stdout.readline() == b"red fox runs\n"


@pytest.mark.parametrize("name", ["m.lm", "lm.gz", "-"])
def test_more_names_are_written_as_arpa(name):
    result = quoth(f"train foxes.txt -o {name}")
    if name == "-":
        Path(name := "printed").write_text(result.out)
    assert quoth(f"stats {name} --json").records[0]["smoothing"] == "arpa"


def test_two_arpa_files_are_mixed_then_pruned_and_compacted():
    for name in ("foxes", "spam"):
        quoth(f"train {name}.txt -o {name}.arpa")
    result = quoth("train foxes.arpa spam.arpa --mix 3,1 --max-ngrams 20 --compact -o s.quoth")
    assert "rounded" in result.err
    assert sum(quoth("stats s.quoth --json").records[0]["ngrams"]) == 20


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("filter m.quoth foxes.txt", "either --max-perplexity or --keep"),
        ("filter m.quoth foxes.txt --keep 1 --max-perplexity 9", "either --max-perplexity"),
        ("filter m.quoth foxes.txt --keep 25", "at most 1"),
        ("filter m.quoth --keep 1 --against -", "standard input cannot be both"),
        ("score m.quoth foxes.txt --column text", "foxes.txt is plain text"),
        ("score m.quoth foxes.txt --layout prose", "--layout is for a corpus"),
        ("tokenize m.quoth foxes.txt --split sentences", "read line by line"),
        ("score foxes.txt spam.txt --column text", "spam.txt is plain text"),
        ("tokenize foxes.txt spam.txt --smoothing mle", "--smoothing would do nothing"),
        ("tokenize foxes.txt spam.txt --weights 1,1,1", "--weights would do nothing"),
        ("find foxes.txt red --order 5", "--order would do nothing"),
        ("find foxes.txt red --min-count 2", "--min-count would do nothing"),
        ("stats m.quoth --column text", "--column is for text"),
        ("stats romeo --column text", "romeo is built in"),
        ("corpora preview reviews --encoding cp949", "reviews is built in"),
        ("prob m.quoth red --encoding cp1252", "--encoding is for text"),
        ("generate m.quoth --split lines", "--split is for text"),
        ("ngrams m.quoth --sentence red --top 3", "--top cannot go with --sentence"),
        ("train foxes.txt -o m.binary", "KenLM binary"),
        ("train foxes.txt -o m.arpa --compact", "only a .quoth file"),
        ("train foxes.txt -o - --json", "--json"),
    ],
)
def test_what_would_be_ignored_is_refused(line, message):
    result = quoth(line)
    assert (result.code, result.out) == (2, "")
    assert message in result.err.splitlines()[-1]


def test_a_kenlm_binary_is_named():
    Path("k.bin").write_bytes(b"mmap lm http://example.org/code format version 5\n\0\x80")
    quoth("stats k.bin").assert_fails(1, "KenLM binary")


@pytest.mark.parametrize("redirect", ["2>&-", "2>/dev/full"])
def test_notes_with_nowhere_to_go_stay_out_of_the_data(redirect):
    result = process(f"prob foxes.txt red {redirect}")
    assert (result.code, result.out) == (0, "0.166667\n")


def test_records_with_no_text_are_counted_and_never_best():
    Path("some.jsonl").write_text('{"text": ""}\n{"text": "owl"}\n{"id": 1}\n{"text": "red owl"}\n')
    kept = quoth("filter m.quoth some.jsonl --keep .5")
    assert kept.records == [{"text": "red owl"}]
    assert "left out 2 with no text" in kept.err
    scored = quoth("score m.quoth some.jsonl --json")
    assert len(scored.records) == 4
    assert "2 records with no text" in scored.err
    ranked = quoth("score m.quoth some.jsonl --json --rank").records
    assert {one["text"] for one in ranked} == {"owl", "red owl"}


def test_a_column_that_only_the_file_has_is_for_the_file():
    for name in ("foxes", "spam"):
        lines = Path(f"{name}.txt").read_text().splitlines()
        Path(f"{name}.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in lines))
    for sources in ("spam.jsonl", "spam.txt --against foxes.jsonl"):
        kept = quoth(f"filter {sources} pages.jsonl --column body --keep .3").records
        assert [one["body"] for one in kept] == [PAGES[1]]
    for command in ("score", "eval", "classify --with spam.jsonl"):
        assert quoth(f"{command} foxes.jsonl pages.jsonl --column body").code == 0
    assert "no column 'bdy'" in quoth("score foxes.jsonl pages.jsonl --column bdy").err


def test_a_list_of_counts_read_as_text_gets_a_hint():
    Path("pairs.tsv").write_text("grey owl\t12\ngrey hen\t1\n")
    Path("votes.tsv").write_text("grey owl\t0\ngrey hen\t1\n")
    for _ in ("trained", "cached"):
        assert "add --counts" in quoth("ngrams pairs.tsv").err
    assert "--counts" not in quoth("ngrams votes.tsv").err
