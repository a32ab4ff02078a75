"""A real Dask scheduler and two worker processes, on loopback."""

import os
import signal
from pathlib import Path

import pytest

import lm
from tests.lm.oracle import random_corpus
from tests.tui.command_line import quoth
from tui.workbench.models.cluster import connected

distributed = pytest.importorskip("distributed")

LINES = random_corpus(1, 20_000, 300)
ON_LOOPBACK = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(n_workers=2, **ON_LOOPBACK) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tui.workbench.models.cluster._BYTES_IN_A_PART", 1000)
    Path("texts").mkdir()
    Path("texts/a.png").write_bytes(b"\x89PNG\0\0" * 500)
    Path("texts/b.txt").write_text("\n".join(LINES[:10_000]))
    Path("texts/c.csv").write_text("id,text\n" + "".join(f"7,{x}\n" for x in LINES[10_000:]))


def trained(arguments=""):
    result = quoth(f"train texts --order 4 --keep-text -o m.quoth {arguments}")
    return result, Path("m.quoth").read_bytes()


def test_workers_read_count_and_estimate_the_local_model(client):
    local = trained()
    with distributed.get_task_stream(client) as tasks:
        assert trained(f"--scheduler {client.scheduler.address}") == local
    ran = {str(task["key"]).split("-")[0] for task in tasks.data}
    assert {"read_part", "_piece", "tokenize_shard", "count_shard", "estimate_shard"} <= ran


def test_files_that_workers_see_otherwise_are_read_here(client, monkeypatch):
    local = trained()
    monkeypatch.setattr("tui.workbench.models.cluster._stamps", lambda part: [(1, 2)])
    with distributed.get_task_stream(client) as tasks:
        assert trained(f"--scheduler {client.scheduler.address}") == local
    assert not any(str(task["key"]).startswith("_piece") for task in tasks.data)


def test_another_version_is_refused(client, monkeypatch):
    monkeypatch.setattr("tui.workbench.models.cluster._code_version", lambda: "older")
    result = quoth(f"train texts -o m.quoth --scheduler {client.scheduler.address}")
    result.assert_fails(1, "another version of Quoth")


def test_a_killed_worker_changes_nothing(client):
    victims = list(client.run(os.getpid).values())[:1]

    def kill_one_midway(stage, done, total):
        if stage == "Counting" and done and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    with connected(client.scheduler.address) as executor:
        lm.train(LINES, order=4, executor=executor, progress=kill_one_midway).save("hurt.quoth")
    lm.train(LINES, order=4).save("local.quoth")
    assert not victims
    assert Path("hurt.quoth").read_bytes() == Path("local.quoth").read_bytes()


@pytest.mark.parametrize("lost", ["no workers left", "lost the Dask scheduler"])
def test_losing_the_cluster_ends_the_training(lost, monkeypatch):
    settings = {"n_workers": 1, "processes": False, "protocol": "tcp://", **ON_LOOPBACK}
    with distributed.LocalCluster(**settings) as cluster:

        def break_it(stage, done, total):
            if stage == "Counting" and not done:
                monkeypatch.setattr("tui.workbench.models.cluster._PATIENCE_SECONDS", 0.5)
                victim = cluster.workers[0] if "workers" in lost else cluster.scheduler
                cluster.sync(victim.close)

        with (
            pytest.raises(lm.LmError, match=lost),
            connected(cluster.scheduler_address) as executor,
        ):
            lm.train(LINES, executor=executor, progress=break_it)


def test_an_address_that_makes_no_sense(tmp_path):
    result = quoth(f"train romeo -o {tmp_path}/m.quoth --scheduler magic://127.0.0.1:1")
    result.assert_fails(1, "cannot reach a Dask scheduler")
