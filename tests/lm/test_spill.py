"""Training through temporary files, in tiny shards, gives the model that memory gives."""

import gc
import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import lm
from lm import memory, spill
from lm.ngrams.sizing import estimate_ngrams, saving_to
from lm.options import SMOOTHINGS
from tests.lm.oracle import random_corpus

# Some lines are empty, and one is repeated so often that even its longest n-grams fill a shard.
LINES = [*random_corpus(3, 400, 40), *["W1 w2, w3 w4 w5."] * 90]


def cramp(monkeypatch, folder):
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr("lm.spill.stays_in_memory", lambda size: size < 200)
    monkeypatch.setattr("lm.text.vocabulary._TOKENS_WORTH_NUMBERING", 1)
    monkeypatch.setattr("lm.text.reading._CHUNKS_IN_A_SHARD", 7)
    for module in ("ngrams.counting", "ngrams.linking", "ngrams.runs", "text.reading", "spill"):
        monkeypatch.setattr(f"lm.{module}.BLOCK", 64)


def open_files_in(folder):
    paths = map(os.path.realpath, Path("/proc/self/fd").iterdir())
    return [path for path in paths if path.startswith(str(folder))]


@pytest.mark.parametrize(
    "options",
    [
        *({"smoothing": name, "order": 4} for name in SMOOTHINGS),
        *({"order": order, "tokenizer": "whitespace"} for order in (1, 2, 9)),
        {"order": 5, "prune": (0, 0, 1, 2)},
        {"order": 4, "prune": (1,), "tokenizer": "chars"},
        {"min_count": 20, "drop_shorter_than": 3},
    ],
)
def test_the_model_is_the_same_byte_for_byte(options, monkeypatch, tmp_path):
    lm.train(LINES, **options).save(tmp_path / "roomy.quoth", keep_text=True)
    cramp(monkeypatch, tmp_path)
    model = lm.train(LINES, **options)
    assert not model.fit.text.ids.flags.owndata
    model.save(tmp_path / "cramped.quoth", keep_text=True)
    assert (tmp_path / "cramped.quoth").read_bytes() == (tmp_path / "roomy.quoth").read_bytes()


def test_suffixes_are_found_though_some_are_missing(monkeypatch, tmp_path):
    whole = lm.train(LINES, order=5).fit.backoff.trie
    kept = np.random.default_rng(0).random(len(whole)) < 0.8
    kept[: whole.level_bounds[1]] = True
    for order in range(2, 6):
        kept[whole.level(order)] &= kept[whole.parents[whole.level(order)]]
    cramp(monkeypatch, tmp_path)
    trie = whole.keep(kept)
    rows = [
        tuple(row)
        for order in range(1, 6)
        for row in trie.rows(order, np.arange(len(trie))[trie.level(order)]).tolist()
    ]
    nodes = {row: node for node, row in enumerate(rows)} | {(): -1}
    expected = [next(nodes[r[i:]] for i in range(1, 6) if r[i:] in nodes) for r in rows]
    assert trie.suffixes.tolist() == expected


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="needs /proc")
def test_temporary_files_have_no_names_and_go_with_the_model(monkeypatch, tmp_path):
    cramp(monkeypatch, tmp_path)
    listings = []
    model = lm.train(LINES, progress=lambda *_: listings.extend(tmp_path.iterdir()))
    assert listings == []
    assert open_files_in(tmp_path)
    del model
    gc.collect()
    assert open_files_in(tmp_path) == []


def test_a_folder_that_cannot_be_written_is_named(monkeypatch, tmp_path):
    cramp(monkeypatch, tmp_path / "missing")
    with pytest.raises(lm.LmError, match=r"cannot write a temporary file in .*missing.*TMPDIR"):
        lm.train(LINES)


@pytest.fixture(scope="module")
def large():
    words = np.random.default_rng(0).zipf(1.3, (30_000, 6)) % 3000
    return [" ".join(row) for row in words.astype(str).tolist()]


@pytest.mark.parametrize("prune", [(), (0, 0, 1)])
def test_the_size_is_foreseen(large, prune):
    model = lm.train(large, order=4, prune=prune)
    foreseen = estimate_ngrams(model.fit.text.ids, model.options.thresholds)
    assert foreseen == pytest.approx(sum(model.stats().ngrams[1:]), rel=0.03)


@pytest.mark.parametrize("spills", [True, False])
def test_too_little_disk_is_refused_before_counting(large, spills, monkeypatch, tmp_path):
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=2 << 20))
    monkeypatch.setattr("lm.spill.stays_in_memory", lambda size: size < 9 or not spills)
    folder, stages = spill.folder() if spills else tmp_path, set()
    message = rf"needs about \d+ MB of disk in {folder} and 2 MB is free"
    with (
        saving_to(None if spills else tmp_path / "m.quoth"),
        pytest.raises(lm.LmError, match=message),
    ):
        lm.train(large, order=4, progress=lambda stage, *_: stages.add(stage))
    assert "Counting" not in stages


@pytest.mark.parametrize(
    ("membership", "group", "limit_file", "usage"),
    [
        ("0::/", "", "memory.max", "anon"),  # Docker
        ("0::/user.slice/run.scope", "user.slice/run.scope", "memory.high", "anon"),  # systemd
        ("0::/slurm/job_1/step_0/task_0", "slurm/job_1", "memory.max", "anon"),
        ("0::/\n4:memory:/slurm/job_1/step_0", "memory/slurm/job_1", "memory.limit_in_bytes", ""),
        ("4:memory:/docker/abc", "memory", "memory.limit_in_bytes", ""),  # seen from inside
    ],
)
def test_a_control_groups_limit_is_seen(
    membership, group, limit_file, usage, monkeypatch, tmp_path
):
    (tmp_path / "own").write_text(membership + "\n")
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / group).mkdir(parents=True, exist_ok=True)
    (tmp_path / group / limit_file).write_text("90000000\n")
    stat = f"file 50000000\nrss 7\n{usage or 'total_rss'} 30000000\nanon_thp 5\n"
    (tmp_path / group / "memory.stat").write_text(stat)
    monkeypatch.setattr("lm.memory._OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr("lm.memory._GROUPS", tmp_path)
    monkeypatch.setattr("lm.memory._group_limits", memory._group_limits.__wrapped__)
    assert memory.available_bytes() == 60_000_000


def test_sizes_as_people_write_them():
    sizes = ["1.5G", "1536m", "1536 MB", "1.5GiB", 3 << 29, "1572864K"]
    assert set(map(memory.parse_size, sizes)) == {3 << 29}
    for bad in ("500", "lots", "-1G", "", "1G2", "0%", float("nan")):
        with pytest.raises(lm.OptionError, match="the memory limit"):
            lm.train(LINES, memory=bad)
