"""A real Dask scheduler and two worker processes, on loopback."""

import os
import signal
from pathlib import Path

import pytest

import lm
from tests.lm.oracle import random_corpus
from tests.tui.command_line import quoth
from tui.workbench.cluster import connected

distributed = pytest.importorskip("distributed")


def test_a_cluster_gives_the_local_model_though_a_worker_is_killed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = random_corpus(1, 150_000, 2000)
    Path("text.txt").write_text("\n".join(lines))
    quoth("train text.txt --order 4 -o local.quoth")
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with (
        distributed.LocalCluster(dashboard_address="127.0.0.1:0", **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        with distributed.get_task_stream(client) as tasks:
            quoth(
                f"train text.txt --order 4 -o whole.quoth --scheduler {cluster.scheduler_address}"
            )
        ran = {str(task["key"]).split("-")[0] for task in tasks.data}
        assert {"scan_shard", "tokenize_shard", "count_shard"} <= ran

        victims = list(client.run(os.getpid).values())[:1]

        def kill_one_midway(stage, done, total):
            if stage == "Counting" and done > total / 2 and victims:
                os.kill(victims.pop(), signal.SIGKILL)

        with connected(cluster.scheduler_address) as executor:
            model = lm.train(lines, order=4, executor=executor, progress=kill_one_midway)
        model.save("hurt.quoth")
        assert not victims
    assert len({Path(f"{name}.quoth").read_bytes() for name in ("local", "whole", "hurt")}) == 1


def test_an_address_that_makes_no_sense(tmp_path):
    result = quoth(f"train romeo -o {tmp_path}/m.quoth --scheduler magic://127.0.0.1:1")
    result.assert_fails(1, "cannot reach a Dask scheduler")
