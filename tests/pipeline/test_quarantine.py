import json

import pytest

from support.finra import DAY, ROWS_A_DAY, TABLE, WEEK, file_of, totals, versions, why

CHECKS = {"null_ratio", "date_time_consistency", "key_uniqueness", "partition_completeness", "source_freshness"}


@pytest.fixture
def project(project):
    return project.configure("finra")


@pytest.mark.parametrize(
    ("fault", "cause", "words"),
    [
        ("cut", "unparsable", "cut off"),
        ("html", "unparsable", "HTML"),
        ("wrong_date", "unparsable", "20240304"),
        ("no_symbol", "missing_identifier", "line 2"),
        ("drift", "format_drift", "Extra"),
        ("oversized", "oversized", "max_body"),
        ("bomb", "oversized", "max_body"),
    ],
)
def test_a_bad_payload_is_set_aside_and_heals(project, sandbox, fault, cause, words):
    sandbox.inject(fault, "20240305", times=1)
    run = project.row("run", *WEEK, status=1)
    assert (run["status"], run["rows_added"], run["quarantined"]) == ("failed_terminal", 4 * ROWS_A_DAY, 1)
    record = project.row("quarantine", "list")
    assert record["cause"] == cause
    assert words in record["detail"]
    note = json.loads(next(project.data.glob(f"quarantine/finra/*/{run['run_id']}/*.json")).read_text())
    assert (note["cause"], note["raw"]["sha256"]) == (cause, record["sha256"])
    assert project.row("quarantine", "show", record["id"][:6])["begins"]
    assert why(project, "2024-03-05")["state"] == "quarantined"

    assert project.row("run", *WEEK)["rows_added"] == ROWS_A_DAY
    assert project.row("quarantine", "list", "--all")["status"] == "healed"
    project.verify()


def test_a_schema_violation_is_quarantined_the_third_time_running(project, sandbox):
    sandbox.inject("twice")
    assert [project.row("run", *DAY, status=1)["quarantined"] for _ in range(3)] == [0, 0, 1]
    assert project.row("quarantine", "list")["cause"] == "schema_violation"
    assert (
        project.value(
            "select count(*) from data_quality_results where check_name = 'key_uniqueness' and result = 'failed'"
        )
        == 3
    )


def test_pauses_between_attempts_grow(project, sandbox):
    sandbox.inject("html")
    asked = []
    for time in ("00:00", "00:01", "00:02", "00:03", "00:20", "00:50", "01:30"):
        project.travel_to(f"2024-06-01T{time}Z")
        asked.append(project.row("run", *DAY, status=1)["requests"])
    assert asked == [1, 1, 1, 0, 1, 0, 1]
    assert len(project.rows("quarantine", "list")) == 1


def test_a_release_takes_its_place_in_history_and_survives_a_rebuild(project, sandbox):
    sandbox.inject("drift", times=1)
    project.call("run", *DAY, status=1)
    record = project.row("quarantine", "list")
    sandbox.inject("correction")
    project.call("run", *DAY)
    project.call("quarantine", "release", record["id"])
    assert project.row("quarantine", "list", "--all")["status"] == "released"
    assert project.value(f"select count(*) from {TABLE}_history") == ROWS_A_DAY + 2
    assert "ZZZNEW" in totals(project)
    before = versions(project)
    project.call("rebuild")
    assert versions(project) == before


@pytest.mark.parametrize("ruling", ["release", "discard"])
@pytest.mark.parametrize("failed_runs", [1, 4])
def test_a_source_is_well_again_once_its_payload_has_left_quarantine(project, sandbox, failed_runs, ruling):
    project.configure("finra", start="2024-03-05").travel_to("2024-03-05T20:00-05:00")
    sandbox.inject("drift")
    for _ in range(failed_runs):
        project.call("run", status=1)
    assert project.row("status")["health"] == "failing"
    project.call("quarantine", ruling, project.row("quarantine", "list")["id"])
    assert project.row("status", "--check")["health"] == "ok"


def test_a_release_cannot_load_what_cannot_be_read(project, sandbox):
    sandbox.inject("cut")
    project.call("run", *DAY, status=1)
    assert "cut off" in project.row("quarantine", "release", project.row("quarantine", "list")["id"], status=1)["error"]
    assert (totals(project), project.row("quarantine", "list")["status"]) == ({}, "open")


def test_a_discard_stops_the_asking_and_survives_a_rebuild(project, sandbox):
    sandbox.inject("html")
    project.call("run", *DAY, status=1)
    project.call("quarantine", "discard", project.row("quarantine", "list")["id"])
    for _ in range(2):
        assert project.row("run", *DAY)["requests"] == 0
        assert project.rows("quarantine", "list") == []
        project.call("rebuild")


def test_a_run_records_its_states_and_all_five_checks(project):
    shown = project.row("runs", project.row("run", *WEEK)["run_id"])
    states = ["created", "running", "raw_saved", "staged", "structured_written", "validated", "completed"]
    assert [step["status"] for step in shown["transitions"]] == states
    assert {(check["check"], check["result"]) for check in shown["checks"]} == {(name, "passed") for name in CHECKS}


def test_check_finds_holes_and_staleness(project, sandbox):
    project.travel_to("2024-03-08T20:00-05:00")
    project.configure("finra", start="2024-03-04").call("run")
    assert {row["check"] for row in project.rows("check")} == CHECKS
    assert project.row("status", "--check")["health"] == "ok"
    project.travel_to("2024-03-12T12:00-05:00")
    failed = {row["check"] for row in project.rows("check", status=1) if row["result"] == "failed"}
    assert failed == {"partition_completeness", "source_freshness"}
    assert project.row("status", "--check", status=1)["health"] == "stale"


def test_a_column_gone_empty_is_suspected_of_drift(project):
    rows = "".join(f"20240305|S{n}|1|0|2|\n" for n in range(30))
    path = project.write(
        "CNMSshvol20240305.txt", f"Date|Symbol|ShortVolume|ShortExemptVolume|TotalVolume|Market\n{rows}30"
    )
    assert "market is empty" in project.row("import", "finra", path, status=1)["error"]
    assert project.row("quarantine", "release", project.row("quarantine", "list")["id"])["rows_added"] == 30


def test_rows_fetched_long_before_their_date_are_flagged(project):
    path = project.write("CNMSshvol20240305.txt", file_of({"A": 1}))
    assert "after it was fetched" in project.call("import", "finra", path, "--fetched-at", "2024-01-01").stderr
    assert (
        project.value("select result from data_quality_results where check_name = 'date_time_consistency'") == "warning"
    )
