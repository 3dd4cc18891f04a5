"""Every job, command, route and Python call, in an order in which each finds what it needs."""

import json
import shutil
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from distributed import Client

import headwater
from headwater.dask import Cluster
from sandbox import everything, finra
from sandbox.server import Sandbox
from survey_inputs import COMPANY, DAYS
from survey_timer import FLOOR, Case, Timer, cpu_of_children

DAY, SYMBOL = DAYS[0], "ZZ0001"
TABLE = "finra_short_volume"
TOTALS = f"select symbol, sum(short_volume) from {TABLE} group by 1 order by 2 desc limit 10"
NEWS_SOURCES = ("daily", "wire", "site", "naver")


def first(timer: Timer, query: str) -> Any:
    (value,) = timer.rows("sql", f"{query} limit 1")[0].values()
    return value


def jobs(timer: Timer, sources: dict[str, dict[str, Any]]) -> None:
    """A job runs for every source that has it, so each source has its turn alone."""
    idle = {  # these settings give them nothing to do
        "sec": {"sec_index_poll"},
        "edgar": {job for job in job_names(timer, "edgar") if job != "sec_index_poll"},
    } | {name: {"news_page_fetch"} for name in NEWS_SOURCES if name != "daily"}
    for source in sources:
        write_settings(timer, {name: keys | {"enabled": name == source} for name, keys in sources.items()})
        for job in job_names(timer, source):
            if job not in idle.get(source, ()):
                reach = ("--from", DAY - timedelta(1000)) if job == "dart_financials_sync" else ()
                timer.job(job, source, *reach)
    write_settings(timer, sources)


def job_names(timer: Timer, source: str) -> list[str]:
    return next(row["jobs"] for row in timer.rows("sources", "list") if row["name"] == source)


def write_settings(timer: Timer, sources: dict[str, dict[str, Any]], top: str = "") -> None:
    (timer.folder / "headwater.toml").write_text(f'allow_hosts = ["127.0.0.1"]\n{top}' + everything.as_toml(sources))


def quarantine_ids(timer: Timer, sandbox: Sandbox) -> Iterator[str]:
    """Sets one more of FINRA's days aside each time, for a fault that a release can overlook."""
    for day in DAYS[1:]:
        sandbox.inject("drift", f"{day:%Y%m%d}", times=1)
        timer.output("run", "finra", "--from", day, "--to", day, "--refetch", status=1)
        yield timer.rows("quarantine", "list")[0]["id"]


def reading_commands(timer: Timer) -> None:
    timer.time(Case("command", FLOOR), cpu_of_children, lambda: timer.output("--help"), once=False)
    timer.command("run", variant="every source")
    timer.command("run", "--dry-run", variant="--dry-run")
    for name in ("sources list", "status", "runs", "stats", "raw list", "check", "verify", "companies unmatched"):
        timer.command(name)
    timer.command("completions", "bash")
    timer.command("reference", "tables")
    timer.command("sql", "select 1", variant="select 1")
    timer.command("sql", TOTALS, variant="totals")
    timer.command("sql", f"from {TABLE}", "--format", "csv", variant="a table as CSV")
    timer.command("sql", f"from {TABLE}", "--format", "json", variant="a table as JSON")
    for row in timer.rows("sql", "show tables"):
        if not row["name"].endswith("_history"):
            timer.command("sql", f"from {row['name']}", "-o", "out.arrow", variant=row["name"], once=True)
    timer.command("export", TABLE, "-o", "export", once=True)
    for source in timer.rows("sources", "list"):
        timer.command("why", source["name"], DAY, variant=source["name"])
        timer.command("coverage", source["name"], variant=source["name"])
    timer.command("why", "finra", DAY, SYMBOL, variant="a symbol")
    timer.command("lineage", TABLE, f"date={DAY}", f"symbol={SYMBOL}")
    timer.command("raw cat", first(timer, "select sha256 from raw_objects order by size desc"))
    timer.command("document cat", first(timer, "select accession from sec_documents"), "--text")
    timer.command("companies resolve", COMPANY)
    timer.command("articles list", variant="making the index", once=True)
    timer.command("articles list", COMPANY, variant="a search")
    timer.command("timeline", COMPANY)


def changing_commands(timer: Timer, sandbox: Sandbox, set_aside: Iterator[str]) -> None:
    timer.inside(timer.folder / "empty").command("init", once=True)
    timer.command("sources resume", "finra")
    timer.command("companies alias", "모전", COMPANY, once=True)
    timer.command("articles edit", timer.rows("articles", "list")[0]["article_id"], "--processed", once=True)
    timer.command("ack", "reader", *(row["event_id"] for row in timer.rows("timeline", COMPANY)), once=True)

    file = timer.folder / f"FNYXshvol{DAY:%Y%m%d}.txt"
    file.write_bytes(finra.render(DAY, sandbox.providers.finra.rows("FNYX", DAY)))
    timer.command("import", "finra", file, once=True)

    released = next(set_aside)
    timer.command("quarantine list")
    timer.command("quarantine show", released)
    timer.command("quarantine release", released, once=True)
    timer.command("quarantine discard", next(set_aside), once=True)

    timer.command("sources add", f"{sandbox.url}/news/daily/rss.xml", "--name", "added", once=True)
    timer.command("sources remove", "added", "--purge", once=True)
    feeds = (
        f'<outline text="f{n}" xmlUrl="{sandbox.url}/{n}"/>' for n in range(sandbox.providers.news.feed_length // 4)
    )
    (timer.folder / "feeds.opml").write_text(f"<opml><body>{''.join(feeds)}</body></opml>")
    timer.command("sources import", "feeds.opml", once=True)
    shutil.rmtree(timer.folder / "sources.d")


def routes(timer: Timer, sandbox: Sandbox, set_aside: Iterator[str]) -> None:
    with timer.serving() as api:
        article = json.loads(api.send("GET", "/api/v1/articles"))["results"][0]["id"]
        api.page(FLOOR, "/healthz")
        for path in ("/", "/metrics"):
            api.page(f"GET {path}", path)
        for path in ("openapi.json", "sources", "articles", "status", "runs", "tables"):
            api.route(f"GET /{path}")
        for path in ("stats", "stats/hourly", "stats/events"):
            api.route(f"GET /{path}")
        api.route("GET /sources/{name}", "daily")
        api.route("GET /articles", variant="a search", q=COMPANY)
        api.route("GET /articles", variant="a company's", company=COMPANY)
        api.route("GET /articles/{id}", article)
        api.route("GET /timeline", company=COMPANY)
        api.route("GET /companies", name=COMPANY)
        api.route("GET /runs/{run_id}", timer.rows("runs")[0]["run_id"])
        api.route("GET /why", source="finra", date=DAY, key=SYMBOL)
        api.route("GET /coverage", source="finra")
        api.route("GET /lineage", table=TABLE, date=DAY, symbol=SYMBOL)
        api.route("GET /raw/{sha256}", first(timer, "select sha256 from raw_objects order by size desc"))
        api.route("POST /sql", body={"query": TOTALS})

        api.route("PATCH /articles/{id}", article, {"category": "surveyed"})
        events = [row["event_id"] for row in timer.rows("timeline", COMPANY)[:50]]
        api.route("POST /ack", body={"consumer": "web", "event_ids": events})
        released = next(set_aside)
        api.route("GET /quarantine")
        api.route("GET /quarantine/{id}", released)
        api.route("POST /quarantine/{id}/release", released)
        api.route("POST /quarantine/{id}/discard", next(set_aside))
        api.route("POST /sources", body={"name": "posted", "url": f"{sandbox.url}/news/daily/rss.xml"})
        api.route("PATCH /sources/{name}", "posted", {"collection_interval": 5})
        api.route("POST /sources/{name}/resume", "posted")
        api.route("DELETE /sources/{name}", "posted")
        api.route("POST /sources/{name}/collect", "site")  # last, since it goes on after its answer


def python_calls(timer: Timer) -> None:
    project = headwater.open(timer.folder, program=timer.binary)
    timer.python(FLOOR, lambda: project.call("sources list"))
    timer.python("Project.call", lambda: project.call("raw list"))
    timer.python("Project.sql", lambda: project.sql(f"from {TABLE}"))
    timer.python("Project.run", lambda: project.run("finra", to=DAY))
    timer.python("Project.why", lambda: project.why("finra", DAY, SYMBOL))
    timer.python("Project.lineage", lambda: project.lineage(TABLE, date=DAY, symbol=SYMBOL))
    timer.python("Project.timeline", lambda: project.timeline(COMPANY))
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with Client(processes=False, protocol="tcp://", **on_loopback) as client:
        cluster = Cluster(client, timer.folder, str(timer.binary), progress=lambda _: None)
        timer.python("Cluster.run", lambda: cluster.run("finra", shards=2, to=DAY))
        timer.python("Cluster.replay", lambda: cluster.replay("finra", shards=2))


def upkeep_commands(timer: Timer, sources: dict[str, dict[str, Any]], database: str) -> None:
    for source in sources:
        timer.command("replay", source, variant=source, once=True)
    timer.command("rebuild", once=True)
    timer.command("backup", "backup", once=True)

    copy = timer.inside(timer.folder / "copy")
    write_settings(copy, sources)
    copy.command("restore", timer.folder / "backup", once=True)
    write_settings(copy, sources, f'database = "{database}"\n')
    copy.command("migrate", once=True)

    write_settings(timer, {name: keys | {"max_raw_size": "1KB"} for name, keys in sources.items()})
    timer.command("prune", once=True)
    timer.command("rebuild", variant="after a prune", once=True)


def time_everything(timer: Timer, sandbox: Sandbox, sources: dict[str, dict[str, Any]], database: str) -> None:
    write_settings(timer, sources)
    set_aside = quarantine_ids(timer, sandbox)
    jobs(timer, sources)
    reading_commands(timer)
    python_calls(timer)
    changing_commands(timer, sandbox, set_aside)
    routes(timer, sandbox, set_aside)
    upkeep_commands(timer, sources, database)
