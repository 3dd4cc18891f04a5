import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from sandbox import dart
from support.finra import DAY, ROWS_A_DAY, TABLE, WEEK, import_day
from support.news import TIME, add_feed, item, take
from support.server import OPENAPI, Server, eventually


def test_routes_answer_as_the_commands_do(new_project):
    project = new_project().configure("finra", start="2024-03-04")
    project.sandbox.inject("cut", "20240306")
    project.call("run", *WEEK, status=1)
    week = {"source": "finra", "from": "2024-03-04", "to": "2024-03-08"}
    symbol = project.value(f"select min(symbol) from {TABLE}")
    with Server(project, "--no-schedule") as server:
        assert server.get("/openapi.json") == OPENAPI
        assert server.rows("/coverage", limit=2, **week) == project.rows("coverage", "finra", *WEEK)
        assert server.rows("/why", source="finra", date="2024-03-05") == project.rows("why", "finra", "2024-03-05")
        assert server.rows("/runs") == project.rows("runs")
        assert server.rows("/stats") == project.rows("stats")
        assert server.rows("/stats/hourly") == project.rows("stats", "--hourly")
        assert server.rows("/stats/events") == project.rows("stats", "--events")
        assert server.rows("/quarantine") == project.rows("quarantine", "list")
        assert server.rows("/status")[0]["health"] == project.row("status")["health"] == "failing"
        versions = server.rows("/lineage", table=TABLE, symbol=symbol)
        assert versions == project.rows("lineage", TABLE, f"symbol={symbol}")
        assert hashlib.sha256(server.get(f"/raw/{versions[0]['sha256']}")).hexdigest() == versions[0]["sha256"]
        assert server.get(f"/raw/{versions[0]['sha256']}", limit=4) == b"Date"
        (table,) = [one for one in server.rows("/tables") if one["name"] == TABLE]
        assert table["key"] == ["facility", "date", "symbol"]


def test_a_day_is_fetched_again_and_quarantine_is_ruled_on(project, sandbox):
    project.configure("finra")
    sandbox.inject("drift", "20240305")
    sandbox.inject("html", "20240306")
    project.call("run", *WEEK, status=1)
    with Server(project, "--no-schedule") as server:
        drifted, broken = server.rows("/quarantine")
        assert server.get(f"/quarantine/{broken['id']}")["begins"].startswith("<!DOCTYPE")
        assert server.call("POST", f"/quarantine/{broken['id']}/discard")["results"][0]["status"] == "discarded"
        assert server.call("POST", f"/quarantine/{drifted['id']}/release")["results"][0]["source"] == "finra"
        assert len(server.rows("/quarantine", all="true")) == 2
        run = server.collect("finra", **{"from": "2024-03-04", "to": "2024-03-04", "refetch": True})
        assert (run["status"], run["requests"], run["rows_unchanged"]) == ("completed", 1, ROWS_A_DAY)
        assert run["transitions"][-1]["status"] == "completed"
        assert server.rows("/runs", limit=1) == project.rows("runs")


def test_wrong_calls_are_told_what_is_wrong(project):
    with Server(project.configure("finra"), "--no-schedule") as server:
        for path in ("/runs/none", "/quarantine/none", "/raw/00", "/sources/none", "/articles/none", "/nothing"):
            server.get(path, status=404)
        server.get("/why", source="none", date="2024-03-05", status=404)
        assert "date" in server.get("/why", source="finra", status=400)["error"]
        assert "source" in server.get("/articles", sorce="x", status=400)["hint"]
        server.get("/articles", cursor="x", status=400)
        server.get("/runs", limit=0, status=400)
        server.call("DELETE", "/runs", status=405)
        errors = server.call("POST", "/sources/finra/collect", {"from": "soon", "refetch": 1, "x": 1}, 400)["errors"]
        assert errors.keys() == {"from", "refetch", "x"}
        for body, status in (("{", 400), ("[]", 400), ("[" * 200_000, 400), (" " * 1_100_000, 413)):
            assert server.send("POST", "/api/v1/sql", body, {"Content-Type": "application/json"}).status == status


def test_companies_and_their_events(project, sandbox):
    sandbox.providers.dart.filings = [dart.filing("20240305000001", "단일판매ㆍ공급계약체결")]
    project.configure("dart", api_key=dart.KEY).call("run", *DAY)
    take(project, "a", [item("모래전자, 3천억원 규모 공급계약 체결", "1"), item("날씨가 맑다", "2")])
    with Server(project, "--no-schedule") as server:
        (company,) = server.rows("/companies", name="모래전자")
        assert [company] == project.rows("companies", "resolve", "모래전자")
        assert company["company_id"] in [one["company_id"] for one in server.rows("/companies", limit=3)]
        assert len(server.rows("/articles", company="모래전자")) == 1
        assert server.rows("/articles", company="모래전자", q="날씨") == []
        events = server.rows("/timeline", company="모래전자", consumer="llm")
        assert events == project.rows("timeline", "모래전자")
        first = server.get("/timeline", company="모래전자", consumer="pager", limit=1)
        server.call("POST", "/ack", {"consumer": "pager", "event_ids": [first["results"][0]["event_id"]]})
        assert server.rows("/timeline", company="모래전자", consumer="pager", cursor=first["next"]) == events[1:]
        (news,) = [event for event in events if event["kind"] == "news"]
        server.call("POST", "/ack", {"consumer": "llm", "event_ids": [news["event_id"]]})
        assert server.rows("/timeline", company="모래전자", consumer="llm") == [one for one in events if one != news]
        assert server.call("POST", "/ack", {"consumer": " "}, 400)["errors"].keys() == {"consumer", "event_ids"}
        project.call("companies", "alias", "날씨", "모래전자", "--scope", "news")
        assert len(server.rows("/articles", company="모래전자")) == 2


def test_sql_has_both_clocks_and_csv(project):
    project.configure("finra")
    import_day(project, {"A": 1}, "2024-03-06T00:00:00Z")
    import_day(project, {"A": 2}, "2024-03-08T00:00:00Z")
    with Server(project, "--no-schedule") as server:

        def sql(query, **more):
            return server.call("POST", "/sql", {"query": query} | more)

        assert sql(f"from {TABLE};")["results"] == project.rows("sql", f"from {TABLE}")
        for clock in ("as_of", "available_by"):
            assert sql(f"select total_volume::int v from {TABLE}", **{clock: "2024-03-07"})["results"] == [{"v": 1}]
        assert sql("select '=1+1' a, 2 a", format="csv") == b"a,a_1\n'=1+1,2\n"
        assert sql("select count(*) n from articles, range(3), job_runs")["results"] == [{"n": 0}]
        assert {"name": TABLE} in sql("show tables")["results"]


@pytest.mark.parametrize("harm", ["statements", "files", "size"])
def test_sql_can_do_no_harm(project, tmp_path, harm):
    project.configure("finra").write(".env", "KEY=marker-secret")
    import_day(project, {"A": 1})
    target, dotenv = tmp_path / "written", project.folder / ".env"
    queries = {
        "statements": [
            f"copy (select 1) to '{target}'",
            f"copy (select 1) to '{target}'; select 1",
            f"select 1; copy (select 1) to '{target}'",
            f"select 1\0; copy (select 1) to '{target}'",
            f"attach '{target}'",
            "set enable_external_access = true",
            "create table t as select 1",
            f"from enable_logging(storage = 'file', storage_path = '{target}')",
            f"describe select (from system.main.\"ENABLE_LOGGING\"(storage = 'file', storage_path = '{target}'))",
            "from query('select 1')",
        ],
        "files": [
            f"from read_text('{dotenv}')",
            f"from '{project.write('a.csv', 'x')}'",
            "from glob('*')",
            "select getenv('KEY')",
        ],
        "size": ["from range(100001)", "select repeat('x', 4000000000)", "select repeat('x', 1000000) from range(99)"],
    }
    with Server(project, "--no-schedule") as server:
        for query in queries[harm]:
            assert "marker-secret" not in json.dumps(
                server.call("POST", "/sql", {"query": query}, 400)["errors"]["query"]
            )
        assert server.call("POST", "/sql", {"query": f"select symbol from {TABLE}"})["results"] == [{"symbol": "A"}]
    assert not target.exists()


@pytest.mark.unsanitized
def test_what_passes_a_limit_of_memory_or_size_is_refused_and_the_server_stays_small(project):
    project.configure("sec").call(
        "import", "sec", project.write("a.json", b'{"cik": 7, "facts": {}}'.ljust(64_000_001))
    )
    sha256 = project.row("raw", "list")["sha256"]
    with Server(project, "--no-schedule") as server:
        hungry = {"query": "select len(list(repeat('x', 1000) || range)) from range(3000000)"}
        assert "memory" in server.call("POST", "/sql", hungry, 400)["errors"]["query"].lower()
        assert "at most 64.0 MB" in json.dumps(server.get(f"/raw/{sha256}", status=400))
        server.get("/runs", limit=10_001, status=400)
        assert server.usage()["megabytes"] < 300


def test_a_fifth_query_is_turned_away_and_the_four_are_stopped_after_thirty_seconds(project):
    slow = json.dumps({"query": "select sleep_ms(600000)"})
    with Server(project.configure("finra"), "--no-schedule") as server, ThreadPoolExecutor(5) as callers:
        answers = list(
            callers.map(
                lambda _: server.send("POST", "/api/v1/sql", slow, {"Content-Type": "application/json"}), range(5)
            )
        )
        assert sorted(answer.status for answer in answers) == [400] * 4 + [503]
        assert sum(b"took more than" in answer.body for answer in answers) == 4


def test_a_feeds_calendar_shows_the_days_on_which_it_was_polled(new_project, sandbox):
    project = add_feed(new_project(), "daily")
    for day, fault in ((4, None), (6, "status"), (7, "html"), (8, None)):
        sandbox.faults.clear()
        if fault:
            sandbox.inject(fault, value=503)
        project.travel_to(f"2024-03-0{day}T12:00:00Z")
        project.call("run", status=None)
    with Server(project, "--no-schedule") as server:
        states = [day["state"] for day in server.rows("/coverage", source="daily")]
        assert states == ["collected", "never_attempted", "failed", "quarantined", "collected"]
        assert "no poll was made" in server.rows("/why", source="daily", date="2024-03-05")[0]["detail"]
        assert [row["health"] for row in server.rows("/status", source="daily")] == ["ok"]


def test_a_store_on_s3_is_served(project, sandbox, seaweed):
    sandbox.providers.news.publish("daily", "One", TIME)
    with Server(add_feed(project.use_s3(seaweed), "daily", full_text=True)) as server:
        eventually(lambda: server.logged("news_page_fetch completed"))
        (article,) = server.rows("/articles", q="paragraph")
        server.call("PATCH", f"/articles/{article['id']}", {"title": "Two"})
        assert server.call("POST", "/sql", {"query": "select title from articles"})["results"] == [{"title": "Two"}]
        assert server.rows("/status")[0]["health"] == "ok"
    project.verify()
