"""Sweeps on a real Dask cluster of worker processes, on the loopback interface."""

import asyncio
import os
import signal
import warnings
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import dask
import polars as pl
import pytest
from distributed import Client, Event, KilledWorker, LocalCluster

import grundy

SETTINGS = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
}


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **SETTINGS) as cluster,
        Client(cluster) as client,
    ):
        yield client


def identities(folder):
    return {file.name: file.stat().st_ino for file in Path(folder).iterdir()}


def test_a_worker_killed_midway_loses_nothing(client):
    workers = client.run(os.getpid)
    killed = []

    def kill_one(done, total, unit):
        if not killed and 0 < done < total:
            killed.append(next(iter(workers.values())))
            os.kill(killed[0], getattr(signal, "SIGKILL", signal.SIGTERM))

    family = "sub:subsets(1..18)"
    stored = grundy.sweep(family, client=client, out="shards", shards=40, progress=kill_one)
    whole = grundy.sweep(family)
    assert killed and killed[0] not in client.run(os.getpid).values()
    assert pl.scan_parquet("shards").collect().equals(whole)
    assert stored.rows == whole.height
    assert grundy.metadata("shards") == grundy.metadata(whole)
    assert grundy.plot("growth", "shards").svg() == grundy.plot("growth", whole).svg()
    client.wait_for_workers(2)


def test_a_client_need_not_be_the_default_and_waiting_leaves_no_task_behind(client):
    async def tasks():
        return len(asyncio.all_tasks())

    with Client(client.scheduler.address, set_as_default=False) as other:
        seen = []

        def count_tasks(done, total, unit):
            seen.append(other.sync(tasks))
            if len(seen) == 8:
                gate.set()

        # Both workers are held up, so the sweep polls with all its shards under way.
        gate = Event(client=other)
        held = [
            other.submit(gate.wait, 30, workers=[worker], pure=False) for worker in other.nthreads()
        ]
        family = "sub:subsets(1..8)"
        swept = grundy.sweep(family, client=other, shards=4, progress=count_tasks)
        assert swept.equals(grundy.sweep(family)) and all(other.gather(held))
    assert seen[7] <= seen[1] + 2


def test_a_shard_that_kills_its_workers_says_that_the_call_resumes(client, monkeypatch):
    def die(*arguments):
        raise KilledWorker("shard", SimpleNamespace(address="a worker"), 3)

    family = "sub:subsets(1..8)"
    with monkeypatch.context() as patch:
        patch.setattr("grundy._cluster.sweep_shard", die)
        with pytest.raises(RuntimeError, match=r"shard \d died.* the same call resumes"):
            grundy.sweep(family, client=client, out="shards", shards=3)
    assert grundy.sweep(family, client=client, out="shards", shards=3).rows == 255


@pytest.mark.parametrize("how", ["restart", "stop"])
def test_a_lost_scheduler_is_named_and_the_call_resumes(client, how):
    sweep = partial(grundy.sweep, "sub:subsets(1..10)", out="shards", shards=20)
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "3s"}),
        LocalCluster(n_workers=1, threads_per_worker=1, **SETTINGS) as cluster,
        Client(cluster, set_as_default=False) as own,
    ):
        lost = []

        def lose(done, total, unit):
            if done >= 3 and not lost:
                lost.append(done)
                if how == "restart":
                    own.restart(wait_for_workers=False)
                else:
                    cluster.sync(cluster.scheduler.close)

        with pytest.raises(RuntimeError, match=r"scheduler restarted.* the same call resumes"):
            sweep(client=own, progress=lose)
    before = identities("shards")
    assert sweep(client=client).rows == 1023
    assert len(before) >= 3 and before.items() <= identities("shards").items()


def test_finished_shards_are_skipped_and_damaged_ones_made_again(client):
    family = "sub:subsets(1..10)"
    grundy.sweep(family, client=client, out="shards", shards=5)
    before = identities("shards")
    lost, damaged, *kept = sorted(Path("shards").iterdir())
    lost.unlink()
    damaged.write_bytes(damaged.read_bytes().replace(b"sub:", b"bus:", 1))
    Path("shards/.grundy-draft.part").write_text("left by a client that was killed")
    with pytest.raises(ValueError, match="only 4 of a sweep's 5 shards"):
        grundy.read("shards")
    grundy.sweep(family, client=client, out="shards")
    after = identities("shards")
    assert set(after) == set(before) and all(after[f.name] == before[f.name] for f in kept)
    assert grundy.read("shards").equals(grundy.sweep(family))
    with pytest.raises(ValueError, match="not from this request"):
        grundy.sweep(family, misere=True, client=client, out="shards")
    with pytest.raises(ValueError, match="another number of shards"):
        grundy.sweep(family, client=client, out="shards", shards=6)
    assert identities("shards") == after


SUBSETS = {"family": "sub:subsets(1..12)"}


@pytest.mark.parametrize(
    "arguments",
    [
        {**SUBSETS, "top": 3, "per": "largest", "of": "outcome"},
        {**SUBSETS, "top": 2, "by": "PREPERIOD", "per": "size", "limit": 35},
        {**SUBSETS, "top": 40, "by": "max_grundy", "limit": 35},
        {**SUBSETS, "top": 5, "by": "size", "per": "status", "limit": 30},
        {**SUBSETS, "check": "period <= 2*largest", "limit": 50},
        {**SUBSETS, "check": "period <= 2*largest", "top": 4, "by": "size", "limit": 50},
        {"family": "0.??", "top": 3, "by": "max_grundy", "per": "period", "limit": 200},
        {"family": "sub:a,b", "let": {"a": "1..9", "b": "1..9"}, "where": "a==7", "top": 2},
        {"games": ["kayles", "sub:1,3,4", "0.6"], "limit": 300},
    ],
    ids=str,
)
def test_the_result_is_that_of_one_process(client, arguments):
    warnings.simplefilter("ignore", grundy.UnprovedWarning)
    whole = grundy.sweep(**arguments)
    assert whole.height > 0
    for _ in range(2):
        stored = grundy.sweep(**arguments, client=client, out="shards", shards=7)
        assert pl.read_parquet("shards").equals(whole)
        assert (stored.rows, stored.summary) == (whole.height, grundy.metadata(whole)["summary"])


def test_without_a_folder_the_rows_come_as_a_data_frame(client):
    assert grundy.sweep("sub:subsets(1..8)", client=client).equals(
        grundy.sweep("sub:subsets(1..8)")
    )


def test_faults_reach_the_client(client):
    with pytest.raises(ValueError, match="no column 'perod'"):
        grundy.sweep("sub:subsets(1..8)", top=1, by="perod", client=client, out="shards")
    assert os.listdir() == []
    with pytest.raises(ValueError, match="division by zero"):
        grundy.sweep("sub:a", let={"a": "1..9"}, check="1/(a-5) < 9", client=client)


def test_the_shards_of_a_job_array_merge(command):
    os.mkdir("shards")
    for part in range(3):
        command(
            f"sweep sub:subsets(1..9) --top 2 --per size --shard {part}/3 -o shards/{part}.parquet"
        )
    assert grundy.read("shards").equals(grundy.sweep("sub:subsets(1..9)", top=2, per="size"))


def test_any_familys_table_is_that_of_one_process(client):
    k = {"k": "1..7"}
    for call in [
        lambda **more: grundy.table("wythoff:k", max=9, let=k, strategy=True, **more),
        lambda **more: grundy.table(games=["nim", "wythoff"], heaps=2, max=9, count=True, **more),
        lambda **more: grundy.grid("vector:(k,1)", 5, let=k, check="is_p", **more),
        lambda **more: grundy.solve("wythoff:k", "3, 3 + k", let=k, where="k != 2", **more),
        lambda **more: grundy.values("sub:1..k", 20, let=k, **more),
    ]:
        spread, whole = call(client=client, shards=3), call()
        assert whole.height and spread.equals(whole)
        assert grundy.metadata(spread)["summary"]["rows"] == whole.height
    stored = grundy.grid("nim", 3, let=k, check="x < k", client=client, out="checked")
    assert stored.summary["counterexamples"] == stored.rows == 9
    with pytest.raises(ValueError, match="client= is for a family"):
        grundy.grid("wythoff", 3, client=client)


def test_workers_sweep_a_rule_without_its_file(client):
    Path("pass.game").write_text("(n, p) -> (n - a, p), (n - b, p), (n, p - 1) if n > 0\n")
    family = {"let": {"a": "1..4", "b": "a+1..6"}, "at": "(n, 1)"}
    whole = grundy.sweep("pass.game", **family)
    assert set(whole["status"]) == {"proved"}
    grundy.sweep("pass.game", client=client, shards=3, out="shards", **family)
    assert grundy.read("shards").equals(whole)
    assert grundy.verify("shards").checked == whole.height

    rules = ["mark", "n -> n - 1; n -> n - 2 if n % 3 == 0"]
    assert grundy.sweep(games=rules, client=client).equals(grundy.sweep(games=rules))
