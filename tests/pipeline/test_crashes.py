"""Each durable step goes wrong in turn. Running again must then give what an undisturbed run gives."""

import os
import random
import time

import pytest

from support.disk import count_steps, disturb, snapshot
from support.finra import WEEK, file_of, import_day, outcome


def backfill(project):
    return ("run", *WEEK)


def correction(project):
    project.call("run", *WEEK)
    project.sandbox.inject("correction", "20240305")
    return ("run", *WEEK, "--refetch")


def late_import(project):
    import_day(project, {"A": 1, "B": 1}, "2024-04-01")
    import_day(project, {"A": 1, "B": 1}, "2024-04-03")
    path = project.write("CNMSshvol20240305.txt", file_of({"A": 2}))
    return ("import", "finra", path, "--fetched-at", "2024-04-02")


def compaction(project):
    for day in (11, 12, 13, 14, 15, 18, 19):
        import_day(project, {"A": day}, day=f"2024-03-{day}")
    return ("run", *WEEK)


def prune(project):
    project.call(*late_import(project))
    import_day(project, {"A": 2})
    project.configure("finra", keep_raw="30d")
    return ("prune",)


def rebuild(project):
    project.call(*late_import(project))
    return ("rebuild",)


@pytest.mark.parametrize("kind", ["kill", "power", "eio", "enospc"])
@pytest.mark.parametrize("case", [backfill, correction, late_import, compaction, prune, rebuild])
def test_a_fault_at_every_step(new_project, case, kind):
    project = new_project().configure("finra")
    command = case(project)
    go_back = snapshot(project)
    steps = range(1, count_steps(project, *command) + 1)
    expected = outcome(project)
    rng = random.Random(f"{case.__name__} {kind}")
    for step in rng.sample(steps, 3) if os.environ.get("HEADWATER_SANITIZED") else steps:  # all would take hours there
        go_back()
        done = disturb(project, command, kind, step)
        assert done.returncode in ((0, -9) if kind in ("kill", "power") else (0, 1, 75)), (step, done.stderr)
        if kind in ("kill", "power"):
            disturb(project, command, kind, rng.choice(steps))  # and again, during recovery
        project.call(*command)
        assert outcome(project) == expected, f"step {step}"
        project.verify()
        assert not list(project.data.glob("staging/*/*")), f"step {step}"
        if case is prune:
            project.call("rebuild")
            assert outcome(project) == expected, f"step {step}"


def test_what_a_run_has_reported_survives_a_power_cut(new_project):
    project, undisturbed = (new_project().configure("finra") for _ in range(2))
    undisturbed.call("run", *WEEK)
    assert disturb(project, ("run", *WEEK), "power", 0).returncode == 0
    assert outcome(project) == outcome(undisturbed)
    project.verify()


def test_kill_9_at_random_moments_of_a_backfill(new_project, sandbox):
    year = ("run", "--from", "2024-01-01", "--to", "2024-12-31")
    project, undisturbed = (new_project().configure("finra") for _ in range(2))
    undisturbed.call(*year)
    rng, sandbox.latency = random.Random(1), 0.03
    for _ in range(8):
        with project.start(*year) as process:
            time.sleep(rng.uniform(0.01, 1.2))
            process.kill()
    project.call(*year)
    assert outcome(project) == outcome(undisturbed)
    assert {run["status"] for run in project.rows("runs")} <= {"completed", "failed_retriable"}
    assert len(list(project.data.glob("store/*/[!_]*/*.parquet"))) == project.value("select count(*) from table_files")
    project.verify()
