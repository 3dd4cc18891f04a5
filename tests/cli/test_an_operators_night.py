"""One thing after another goes wrong, and each is mended by doing what the program says."""

import re
import shutil
from datetime import date

from sandbox import everything
from support.toy import Toy

KEYED = ["alpaca", "fred", "dart", "g2b", "wire"]
BARS = "select symbol, date, price::double from toy_bars_history order by all"


def write_keys(project, keys):
    project.write(".env", "".join(f"{name}={key}\n" for name, key in keys.items()))


def unwell(project):
    return {row["source"]: row["health"] for row in project.rows("status") if row["health"] != "ok"}


def alerts(project):
    """Those since the last call."""
    told = (project.folder / "alerts").read_text().splitlines()
    project.write("alerts", "")
    return told


def test_the_night(project, sandbox, tmp_path):
    sources = everything.prepare(sandbox)
    project.sources = {name: sources[name] | {"start": date(2024, 5, 1)} for name in ["finra", *KEYED]}
    Toy(project).prices = {"A": -1}  # which the old parser misreads
    project.configure("toy", symbols=["A"], start=date(2024, 5, 1))
    project.set(on_failure=["sh", "-c", 'echo "$0" >> alerts'])
    write_keys(project, everything.KEYS)
    project.travel_to("2024-05-06T23:30:00Z")
    project.call("run")
    project.call("backup", tmp_path / "evening")

    # A missing day.
    project.travel_to("2024-05-07T23:30:00Z")
    sandbox.inject("late", "shvol20240507", times=1)
    assert "`headwater why finra DATE`" in project.call("run", status=75).stderr
    assert alerts(project) == ["finra is failing: CNMS 2024-05-07: FINRA has no file (HTTP 403)"]
    assert project.row("why", "finra", "2024-05-07")["next"] == "the next run asks again"
    project.call("run")
    assert alerts(project) == ["finra has recovered"]

    # Revoked keys.
    write_keys(project, dict.fromkeys(everything.KEYS, "a-revoked-key"))
    told = project.call("run", status=1).stderr
    assert re.findall(r"`headwater sources resume (\w+)`", told) == KEYED
    assert unwell(project) == dict.fromkeys(KEYED, "paused")
    assert [re.match(r"(\w+) is paused(: (?!paused)| until)", alert)[1] for alert in alerts(project)] == KEYED
    assert "`headwater sources resume wire`" in project.row("why", "wire", "2024-05-07")["next"]
    write_keys(project, everything.KEYS)
    assert len(project.rows("sources", "resume", *KEYED)) == len(KEYED)
    project.call("run")
    assert alerts(project) == [f"{name} has recovered" for name in KEYED]

    # A full disk.
    sandbox.requests.clear()
    assert "free some space" in project.set(min_free_space="900000GB").call("run", status=1).stderr
    assert (sandbox.requests, set(unwell(project).values())) == ([], {"paused"})
    project.set(min_free_space=None).call("run")

    # A changed format.
    project.travel_to("2024-05-08T23:30:00Z")
    sandbox.inject("drift", "shvol20240508")
    assert "`headwater quarantine list`" in project.call("run", status=1).stderr
    held = project.row("quarantine", "list")
    assert "|Extra" in project.row("quarantine", "show", held["id"])["begins"]
    assert project.row("quarantine", "release", held["id"])["rows_added"] == 40
    project.call("run")

    # A parser fix.
    project.env["TOY_PARSER"] = "2"
    assert "`headwater replay" in project.call("status").stderr
    sandbox.requests.clear()
    changed = sum(run["rows_changed"] for run in project.rows("replay", "toy", "--dry-run"))
    assert sum(run["rows_changed"] for run in project.rows("replay", "toy")) == changed > 0
    assert sandbox.requests == []
    bars, volumes = project.sql(BARS), project.value("select sum(total_volume) from finra_short_volume")

    # A restore, and what has happened since the backup.
    shutil.rmtree(project.data)
    sandbox.faults.clear()
    project.call("restore", tmp_path / "evening")
    project.call("replay")
    project.call("run")
    assert (project.sql(BARS), project.value("select sum(total_volume) from finra_short_volume")) == (bars, volumes)
    project.call("status", "--check")
    project.verify()


def test_resuming_ends_the_wait_after_a_refusal(project, sandbox):
    project.sources, project.env = {"alpaca": everything.prepare(sandbox)["alpaca"]}, dict(everything.KEYS)
    project.configure("alpaca", intraday=None).call("run", "alpaca_reference_sync")
    sandbox.inject("status", "/v2/assets", value=403, times=1)
    for _ in range(2):
        project.call("run", "alpaca_reference_sync", status=1)
    assert project.row("why", "alpaca", "2024-05-07", "assets")["detail"].startswith("fetched earlier; a later")
    project.call("sources", "resume", "alpaca")
    project.call("run", "alpaca_reference_sync")


def test_resuming_leaves_what_was_written_off(project, sandbox):
    sandbox.inject("cut")
    days = ("--from", "2024-05-07", "--to", "2024-05-07")
    project.configure("finra").call("run", *days, status=1)
    project.call("quarantine", "discard", project.row("quarantine", "list")["id"])
    project.call("sources", "resume", "finra")
    assert project.row("run", *days)["requests"] == 0
