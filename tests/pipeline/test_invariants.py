"""The eight invariants of docs/architecture.md. Crashes, which test the first two further, are in test_crashes.py."""

import hashlib
import json
import shutil
import signal
import time

import pytest

from sandbox.messages import Reply
from support.finra import DAY, ROWS_A_DAY, TABLE, WEEK, counts, outcome, versions, why
from support.toy import KEY, Toy


@pytest.fixture
def project(new_project):
    return new_project().configure("finra")


def raw_files(project):
    return {path: path.read_bytes() for path in (project.data / "raw").rglob("*") if path.is_file()}


def test_raw_comes_first_and_never_changes(project, sandbox):
    project.call("run", *DAY)
    before = raw_files(project)
    sandbox.inject("correction")
    project.call("run", *DAY, "--refetch")
    assert all(raw_files(project)[path].startswith(content) for path, content in before.items())
    history = project.rows("lineage", TABLE, "date=2024-03-05", "symbol=NAN")
    assert len(history) == 2
    for version in history:
        body = project.call("raw", "cat", version["sha256"]).stdout
        assert hashlib.sha256(body).hexdigest() == version["sha256"]
        assert version["url"].endswith("CNMSshvol20240305.txt")
        assert version["staged_files"][0].startswith(f"staging/{version['run_id']}/")


def test_a_sealed_capture_is_adopted_and_not_asked_for_again(tmp_path, sandbox, new_project):
    project = new_project().set(database=None).configure("finra")
    project.call("run", *DAY)
    shutil.copy(project.data / "catalog.sqlite", tmp_path / "older")
    project.call("run", *WEEK)
    expected = versions(project)
    shutil.copy(tmp_path / "older", project.data / "catalog.sqlite")
    with next(project.data.glob("raw/finra/*/*.jsonl")).open("a") as sidecar:
        sidecar.write('{"type":"seal","id":17')
    run = project.row("run", *WEEK)
    assert (run["requests"], run["rows_added"], versions(project)) == (0, 4 * ROWS_A_DAY, expected)
    project.call("run", *DAY, "--refetch")
    project.verify()


def test_tables_are_a_function_of_raw(project, sandbox):
    project.call("run", *WEEK)
    sandbox.inject("correction", "20240305")
    project.call("run", *WEEK, "--refetch")
    expected, asked = versions(project), len(sandbox.requests)
    shutil.rmtree(project.data / "store")
    project.call("rebuild")
    assert versions(project) == expected
    assert (project.row("run", *WEEK)["requests"], len(sandbox.requests)) == (0, asked)
    project.verify()


def test_a_change_erases_nothing_and_a_repeat_writes_nothing(project, sandbox):
    project.call("run", *DAY)
    first = project.sql(f"from {TABLE} order by all")
    files, packed = (
        set(project.data.glob("store/**/*.parquet")),
        next(project.data.glob("raw/**/*.pack")).stat().st_size,
    )
    assert counts(project.row("run", *DAY, "--refetch")) == (0, 0, 0, ROWS_A_DAY)
    assert set(project.data.glob("store/**/*.parquet")) == files
    assert next(project.data.glob("raw/**/*.pack")).stat().st_size == packed

    sandbox.inject("correction")
    assert counts(project.row("run", *DAY, "--refetch")) == (1, 1, 1, ROWS_A_DAY - 2)
    assert project.value(f"select count(*) from {TABLE}_history") == ROWS_A_DAY + 2
    assert project.sql(f"from {TABLE} order by all", "--as-of", first[0][-1]) == first
    sandbox.faults.clear()
    assert counts(project.row("run", *DAY, "--refetch")) == (1, 1, 1, ROWS_A_DAY - 2)


def test_a_hole_is_retried_however_far_the_newest_day_has_got(project, sandbox):
    sandbox.inject("late", "20240305", times=1)
    assert project.row("run", *WEEK, status=75)["rows_added"] == 4 * ROWS_A_DAY
    run = project.row("run", *WEEK)
    assert (run["requests"], run["rows_added"]) == (1, ROWS_A_DAY)
    assert project.sql("select first_day, last_day from source_checkpoints") == [("2024-03-04", "2024-03-08")]


def test_bad_never_replaces_good_nor_blocks_it(project, sandbox):
    project.call("run", *DAY)
    sandbox.inject("cut", "20240305")
    run = project.row("run", *WEEK, "--refetch", status=1)
    assert (counts(run), run["quarantined"]) == ((4 * ROWS_A_DAY, 0, 0, 0), 1)
    answer = why(project, "2024-03-05")
    assert answer["state"] == "collected"
    assert "went wrong" in answer["detail"]


def test_no_day_is_silent(project, sandbox):
    for kind, day, details in [("late", 4, {}), ("html", 5, {}), ("status", 6, {"value": 400}), ("empty", 7, {})]:
        sandbox.inject(kind, f"2024030{day}", **details)
    project.call("run", "--from", "2024-03-03", "--to", "2024-03-08", status=1)
    days = project.rows("coverage", "finra", "--from", "2024-03-01", "--to", "2024-03-08")
    expected = ["never_attempted", "closed", "closed", "failed", "quarantined", "failed", "empty", "collected"]
    assert [day["state"] for day in days] == expected
    for day in days:
        answer = why(project, day["date"])
        assert answer["state"] == day["state"]
        assert answer["detail"]
        assert answer["next"]


def test_no_secret_is_stored(new_project, sandbox):
    project = new_project()
    Toy(project).items = ["a 1 1 - 2024-01-01", "b 1 1 - 2024-01-01"]
    sandbox.pages["/note"] = lambda request: Reply(
        f"{json.dumps(request.query)} {request.headers['x-key']}".encode(),
        200 if request.query["topic"] == "a" else 400,
        headers={"X-Echo": request.headers["x-key"]},
    )
    done = project.call("run", status=1)
    assert sandbox.requests[0].query["key"] == sandbox.requests[0].headers["x-key"] == KEY
    assert "***" in project.value("select note from toy_notes")
    everything = project.stored_bytes() + done.stdout + done.stderr.encode() + str(project.sql("from fetches")).encode()
    assert b"key-0123" not in everything


def test_ctrl_c_commits_what_is_done(new_project, project, sandbox):
    month = ("--from", "2024-03-01", "--to", "2024-03-31")
    sandbox.inject("stall", "2024032", value=30)
    with project.start("run", *month, "--format", "json") as process:
        while sum("2024032" in request.path for request in sandbox.requests) < 4:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        (run,) = json.loads(process.communicate()[0])
    assert (process.returncode, run["error"], run["rows_added"]) == (75, "interrupted", 13 * ROWS_A_DAY)
    assert project.row("status")["health"] != "failing"
    sandbox.faults.clear()
    assert project.row("run", *month)["requests"] == 7
    undisturbed = new_project().configure("finra")
    undisturbed.call("run", *month)
    assert outcome(project) == outcome(undisturbed)
