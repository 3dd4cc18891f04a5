import json
import re
import sys
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from sandbox import fred
from sandbox.messages import Reply
from support.finra import ROWS_A_DAY, TABLE
from support.news import TIME, add_feed, item
from support.server import Server, eventually


def asked(sandbox, words):
    return sum(words in request.path for request in sandbox.requests)


def test_sources_that_stall_or_fail_delay_no_other(new_project, sandbox):
    project = new_project()
    for number in range(12):
        add_feed(project, f"stalled{number}", timeout="10m")
    for paper in ("failing", "good"):
        add_feed(project, paper, every="1s")
    sandbox.inject("stall", "stalled", value=120)
    sandbox.inject("status", "failing", value=500)
    with Server(project) as server:
        eventually(lambda: asked(sandbox, "good") >= 3 and server.logged("failing: news_poll failed_retriable"))
        assert server.logged("stalled") == []
        sandbox.faults.pop()
        eventually(lambda: server.logged("failing: news_poll completed"))
    assert project.value("select count(*) from job_runs where finished_at is null") == 0


def test_a_day_is_asked_for_when_it_is_published_and_not_on_the_next_tick(project, sandbox):
    project.configure("finra", start="2024-03-05", every="7d")
    project.sandbox.inject("late", times=2)
    project.travel_to("2024-03-05T17:59:00-05:00")
    with Server(project) as server:
        eventually(lambda: server.logged("finra_short_volume_fetch"))
        assert (
            eventually(lambda: [row for row in server.rows("/status") if not row["is_running"]])[0]["next_run_at"]
            == "2024-03-05T23:00:00Z"
        )
    project.travel_to("2024-03-05T17:59:52-05:00")
    with Server(project) as server:
        eventually(lambda: server.logged(f"{ROWS_A_DAY} rows added"))


def test_a_feeds_ttl_sets_the_pace_for_up_to_a_day_and_does_not_make_it_stale(project, sandbox):
    minutes = {"hourly": 60, "yearly": 525_600, "hurried": 60}
    for paper, ttl in minutes.items():
        feed = f"<rss><channel><ttl>{ttl}</ttl><item>{item('One', 1)}</item></channel></rss>"
        sandbox.pages[f"/news/{paper}/rss.xml"] = Reply(feed.encode())
        add_feed(project, paper, every="1s", obey_ttl=paper != "hurried")
    for polls in (5, 7):  # the second time, from what the catalog remembers
        with Server(project) as server:
            eventually(lambda polls=polls: asked(sandbox, "hurried") >= polls)
            rows = {row["source"]: row for row in server.rows("/status")}
        for paper, hours in (("hourly", 1), ("yearly", 24)):
            wait = datetime.fromisoformat(rows[paper]["next_run_at"]) - datetime.now(UTC)
            assert (asked(sandbox, paper), round(wait / timedelta(hours=1)), rows[paper]["health"]) == (1, hours, "ok")
    assert project.row("run", "hourly")["requests"] == 1


def test_max_age_or_else_expires_sets_the_pace_too(project, sandbox):
    expires = {"Expires": format_datetime(datetime.now(UTC) + timedelta(hours=3), usegmt=True)}
    for paper, headers in {"aged": expires | {"Cache-Control": "public, Max-Age=7200"}, "expiring": expires}.items():
        feed = f"<rss><channel><item>{item('One', 1)}</item></channel></rss>"
        sandbox.pages[f"/news/{paper}/rss.xml"] = Reply(feed.encode(), headers=headers)
        add_feed(project, paper, every="1s")
    project.call("run")
    with Server(project) as server:
        due = eventually(lambda: all(times := [row["next_run_at"] for row in server.rows("/status")]) and times)
    assert [round((datetime.fromisoformat(at) - datetime.now(UTC)) / timedelta(hours=1)) for at in due] == [2, 3]


def test_a_restart_keeps_the_schedule_and_only_named_sources_run(project, sandbox):
    for paper in ("polled", "named", "other"):
        add_feed(project, paper)
    add_feed(project, "off", enabled=False)
    project.call("run", "polled")
    with Server(project, "polled", "named", "off") as server:
        eventually(lambda: server.logged("named: news_poll"))
        due = {row["source"]: row["next_run_at"] for row in server.rows("/status")}
    assert [asked(sandbox, paper) for paper in due] == [1, 1, 0, 0]
    assert datetime.fromisoformat(due["polled"]) > datetime.now(UTC) + timedelta(minutes=50)
    assert due["other"] is due["off"] is None


def test_changed_settings_are_taken_up_and_a_broken_edit_is_not(project, sandbox):
    with Server(add_feed(project, "first", every="1s")) as server:
        add_feed(project, "second")
        eventually(lambda: asked(sandbox, "second"))
        project.write("headwater.toml", "[sources.first\n")
        assert "headwater.toml:1" in eventually(lambda: server.logged("keeping the old settings"))[0]["message"]
        polls = asked(sandbox, "first")
        eventually(lambda: asked(sandbox, "first") > polls + 1)
        assert server.call("POST", "/sql", {"query": "select 1 a"})["results"] == [{"a": 1}]
        assert b"headwater_settings_broken 1" in server.send("GET", "/metrics").body
        assert len(server.logged("keeping the old settings")) == 1
        del project.sources["first"]
        project.set()
        eventually(lambda: [row["name"] for row in server.rows("/sources")] == ["second"])


def test_a_new_key_lifts_the_pause_that_the_old_one_earned(project):
    project.configure("fred", api_key="${FRED_KEY}", series=["ZZJOBS"]).write(".env", "FRED_KEY=" + "0" * 32)
    with Server(project) as server:
        eventually(lambda: server.rows("/status")[0]["health"] == "paused")
        project.write(".env", f"FRED_KEY={fred.API_KEY}")
        eventually(lambda: server.logged("fred_series_sync completed"))


def test_retention_is_applied_even_to_a_source_that_is_off(project, sandbox):
    sandbox.providers.news.publish("old", "An old article", TIME)
    add_feed(project, "old").call("run")
    with Server(project.configure("old", enabled=False)) as server:
        assert len(server.rows("/articles")) == 1
        project.configure("old", keep_rows="21d")
        eventually(lambda: server.logged("pruned 1 row"))
        assert server.rows("/articles") == []


def test_sigterm_keeps_what_was_fetched(new_project, sandbox):
    project = new_project().configure("finra", start="2024-01-02", rate="20/s")
    project.travel_to("2024-06-01T00:00:00Z")
    with Server(project):
        eventually(lambda: len(sandbox.requests) > 10)
    run = project.row("runs")
    assert (run["status"], run["error"]) == ("failed_retriable", "interrupted")
    assert project.value(f"select count(*) from {TABLE}") == run["rows_added"] >= 5 * ROWS_A_DAY
    project.verify()


def test_metrics_are_in_prometheus_format(project, sandbox):
    sandbox.providers.news.publish("daily", "One", TIME)
    project.configure('a "b"', provider="feed", url="https://daily.example/news/daily/rss.xml", rate="100/h")
    with Server(project) as server:
        eventually(lambda: server.logged("news_poll completed"))
        lines = server.send("GET", "/metrics").body.decode().splitlines()
    samples = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    assert all(re.fullmatch(r'headwater_\w+(\{(\w+="([^"\\]|\\.)*",?)+\})?', name) for name in samples)
    source = r'source="a \"b\""'
    for name in ("source_healthy", "rows_added_total", "requests_total"):
        assert samples[f"headwater_{name}{{{source}}}"] == "1"
    assert samples[f'headwater_budget_spent{{{source},limit="100/h"}}'] == "1"


class TestBeingTold:
    @pytest.fixture
    def alerts(self, project, tmp_path):
        """Sets a command as `on_failure`, and gives what it has been told."""
        told = tmp_path / "told"
        told.touch()
        script = f"import sys; open({str(told)!r}, 'a').write(sys.stdin.read()); assert sys.argv[1].startswith('daily')"
        project.set(on_failure=[sys.executable, "-c", script])
        return lambda: [(alert["event"], alert["health"]) for alert in map(json.loads, told.read_text().splitlines())]

    def test_once_when_it_turns_bad_and_once_when_it_recovers(self, project, sandbox, alerts):
        sandbox.inject("html")
        add_feed(project, "daily", every="1s")
        with Server(project) as server:
            eventually(lambda: len(server.logged("news_poll failed")) >= 2)
        project.call("status", "--check", status=1)
        sandbox.faults.clear()
        assert alerts() == [("failure", "failing")]
        project.configure("daily", every="1h").call("run", "--refetch")
        project.call("run")
        assert alerts() == [("failure", "failing"), ("recovery", "ok")]

    def test_a_run_that_hangs_makes_its_source_stale(self, project, sandbox, alerts):
        with Server(add_feed(project, "daily", every="1s", timeout="10m")) as server:
            eventually(lambda: server.logged("news_poll completed"))
            sandbox.inject("stall", value=60)
            assert eventually(alerts) == [("failure", "stale")]

    def test_a_source_whose_runs_cannot_begin_is_told_of_and_hides_no_other(self, project, alerts):
        with Server(add_feed(add_feed(project, "wire"), "daily", every="1s")) as server:
            eventually(
                lambda: server.logged("daily: news_poll completed") and server.logged("wire: news_poll completed")
            )
            (project.data / "raw/daily/_kept").symlink_to("_kept")
            assert eventually(alerts)[0][0] == "failure"
            assert {row["source"]: row["health"] for row in server.rows("/status")} == {
                "daily": "failing",
                "wire": "ok",
            }

    def test_a_webhook_is_called_until_it_takes_the_call(self, project, webhook):
        project.sandbox.pages["/news/daily/rss.xml"] = Reply(b"gone", 410)
        add_feed(project, "daily").set(on_failure=webhook.url)
        webhook.statuses = [500, 200]
        assert "did not get through" in project.call("run", status=1).stderr
        for _ in range(2):
            project.call("run", status=1)
        assert [alert["text"].split(":")[0] for alert in webhook.calls] == ["daily is paused"] * 2


@pytest.mark.unsanitized
def test_a_soak_with_faults_leaks_no_file_thread_or_memory(project, sandbox):
    papers = [f"paper{number}" for number in range(30)]
    for paper in papers:
        add_feed(project, paper, every="1s", full_text=True)

    def usage_after(rounds, server):
        for _ in range(rounds):
            for kind, paper in zip(("html", "cut", "hang_up", "status"), papers, strict=False):
                sandbox.inject(kind, f"/{paper}/", times=1)
            for paper in papers[::5]:
                sandbox.providers.news.publish(paper, f"Report {len(sandbox.requests)} of {paper}", datetime.now(UTC))
            server.rows("/articles", q="report")
            polls = asked(sandbox, "rss.xml")
            eventually(lambda polls=polls: asked(sandbox, "rss.xml") >= polls + len(papers))
        for paper in papers:
            project.sources[paper]["enabled"] = False
        project.set()
        eventually(lambda: all(row["health"] == "disabled" and not row["is_running"] for row in server.rows("/status")))
        time.sleep(0.3)
        used = server.usage()
        for paper in papers:
            del project.sources[paper]["enabled"]
        project.set()
        return used

    with Server(project) as server:
        warm, later = usage_after(3, server), usage_after(7, server)
    # Each of the 210 runs between would show as one more. What may differ is how full the pools are.
    assert later["files"] <= warm["files"] + 30
    assert later["threads"] <= warm["threads"] + 4
    assert later["megabytes"] <= warm["megabytes"] + 10
