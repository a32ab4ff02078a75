import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import lm
from tests.lm.oracle import random_corpus
from tests.tui.command_line import COMMAND, process, quoth
from tui.workbench.models import cache
from tui.workbench.models.opening import Opener
from tui.workbench.models.recipe import Recipe


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("red fox runs\nred hen runs\n")


def write_large_text():
    Path("large.txt").write_text("\n".join(random_corpus(1, 60_000, 500)))


def stages(**recipe):
    seen = set()
    Opener(lambda stage, *_: seen.add(stage)).open(Recipe(("text.txt",), **recipe))
    return seen & {"Reading", "Counting", "Smoothing"}


def test_only_what_changed_is_done_again():
    assert stages() == {"Reading", "Counting", "Smoothing"}
    assert stages() == set()
    assert stages(options={"order": 2, "smoothing": "mle"}) == {"Smoothing"}
    assert stages(options={"order": 4}) == {"Counting", "Smoothing"}
    assert "Reading" in stages(tokenizer="chars")


def test_a_cached_model_with_other_options_leaves_no_trace():
    quoth("stats text.txt --min-count 2 --prune 0,1 --order 4 --add-k 3")
    assert quoth("prob text.txt red --given ''").out == "0.583333\n"


def test_an_edit_of_the_same_size_and_time_is_noticed():
    quoth("stats text.txt")
    before = Path("text.txt").stat()
    Path("text.txt").write_text("red fox runs\nred owl runs\n")
    os.utime("text.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert quoth("generate text.txt --about owl").out == "red owl runs\n"


def test_an_edit_during_training_is_not_cached_as_the_old_text():
    original = Path("text.txt").read_text()

    def edit(stage, *_):
        Path("text.txt").write_text("blue owl flies\n")

    Opener(edit).open(Recipe(("text.txt",)))
    Path("text.txt").write_text(original)
    assert cache.items() == []


@pytest.mark.parametrize("spoil", [lambda b: b[:200], lambda b: b[:-70] + b"\xff" + b[-69:]])
def test_a_damaged_cache_is_rebuilt(spoil):
    expected = quoth("score text.txt text.txt").out
    (item,) = cache.items()
    item.path.write_bytes(spoil(item.path.read_bytes()))
    assert quoth("score text.txt text.txt").out == expected
    assert lm.load(item.path).has_text


def test_the_cache_is_private_listed_capped_and_cleared(monkeypatch):
    monkeypatch.setenv("QUOTH_CACHE_MB", "3")
    for order in (3, 2, 4, 5):
        quoth(f"stats romeo --order {order}")
    listed = quoth("cache --json").records
    assert listed[0]["holds"] == "order 5, kneser-ney"
    assert len(listed) < 4
    assert sum(item["size"] for item in listed) <= 3e6
    assert all(
        path.stat().st_mode & 0o077 == 0 for path in [cache.folder(), *cache.folder().iterdir()]
    )
    assert "not cached" in quoth("stats romeo --order 16").err
    (cache.folder() / "mine.quoth").write_text("not the cache's")
    quoth("cache clear")
    assert [path.name for path in cache.folder().glob("*.quoth")] == ["mine.quoth"]


def test_what_is_piped_in_is_not_kept():
    assert process("stats -", "a secret\n").code == 0
    assert cache.items() == []


def test_a_home_that_cannot_be_written_costs_only_the_cache(monkeypatch):
    monkeypatch.setenv("QUOTH_HOME", str(Path("text.txt").absolute() / "home"))
    result = quoth("generate text.txt --about hen")
    assert (result.code, result.out) == (0, "red hen runs\n")
    assert "not cached" in result.err


def test_a_full_disk_leaves_the_old_model_whole():
    quoth("train text.txt -o m.quoth")
    before = Path("m.quoth").read_bytes()
    failed = process("train romeo -o m.quoth", before="ulimit -f 100")
    assert failed.code == 1
    assert "cannot write m.quoth" in failed.err.splitlines()[-1]
    assert Path("m.quoth").read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["m.quoth", "text.txt"]
    assert "not cached" in process("stats romeo", before="ulimit -f 100").err
    assert process("stats text.txt > /dev/full").code == 1


@pytest.mark.parametrize(
    "line", ["train large.txt -o m.quoth --order 8", "stats large.txt --order 8"]
)
def test_a_kill_while_writing_damages_nothing(line):
    write_large_text()
    quoth("train text.txt -o m.quoth")
    folder = Path() if line.startswith("train") else cache.folder()
    with subprocess.Popen([*COMMAND, *line.split()], stdout=subprocess.DEVNULL) as child:
        while not list(folder.glob(".*.part")):
            assert child.poll() is None, "it finished before it could be killed"
            time.sleep(0.0005)
        child.kill()
    assert lm.load("m.quoth").stats().sentences in (2, 60_001)
    assert quoth("stats large.txt --order 8 --json").records[0]["sentences"] == 60_001


def test_of_two_processes_on_the_same_corpus_one_trains():
    Path("large.txt").write_text(
        "id,text\n" + "".join(f"{n},fox {n} runs\n" for n in range(90_000))
    )
    script = (
        "from tui.workbench.models.opening import Opener, Recipe; seen = set();"
        "Opener(lambda stage, *_: seen.add(stage)).open(Recipe(('large.txt',)));"
        "print('Counting' in seen)"
    )
    command = [sys.executable, "-c", script]
    children = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    outputs = sorted(child.communicate()[0] for child in children)
    assert [child.returncode for child in children] == [0, 0]
    assert outputs == [b"False\n", b"True\n"]
    assert len(cache.items()) == 1


def test_a_large_korean_corpus_offers_a_sample_before_java_starts(monkeypatch):
    lines = (f"{number}번째 영화가 정말 재미있었다" for number in range(120_000))
    Path("korean.txt").write_text("\n".join(lines), encoding="utf-8")
    monkeypatch.setattr("lm.okt.client.split_chunks", None)
    samples = []

    def take(sample):
        samples.append(sample)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Opener(on_sample=take).open(Recipe(("korean.txt",)))
    assert samples[0].is_sample
    assert 0 < samples[0].model.stats().sentences < 120_000
    assert samples[0].model.complete("정말 재")[0].text == "정말 재미있었다"


def test_notes_on_reading_are_shown_from_the_cache_and_kept_out_of_models():
    Path("rows.csv").write_text("id,zqx\n1,red fox runs\n2,\n3,red hen runs far\n")
    first = quoth("stats rows.csv").err
    assert "zqx" in first
    assert quoth("stats rows.csv").err == first
    assert "zqx" in quoth("stats rows.csv --order 2").err
    quoth("train rows.csv -o shared.quoth --keep-text")
    assert b"zqx" not in Path("shared.quoth").read_bytes()
    quoth("cache clear")
    assert not list(cache.folder().glob(".*.notes"))


@pytest.mark.parametrize("asked_first", [True, False])
def test_asking_for_the_default_order_needs_no_second_model(asked_first):
    for is_asked in (asked_first, not asked_first, asked_first):
        recipe = Recipe(("text.txt",), options={"order": 3} if is_asked else {})
        assert Opener().open(recipe).model.fit.is_chosen == is_asked
        assert stages(options={"smoothing": "kneser-ney"}) == set()
    assert len(cache.items()) == 1
