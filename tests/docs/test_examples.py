"""Runs the commands, SQL, settings and Python of every page of the manual against the sandbox.

The blocks of a page run in order, on a copy of one store. Real names give way to the sandbox's.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from datetime import UTC, date, datetime

import pytest

from sandbox import alpaca, dart, everything, finra, fred, g2b, news
from sandbox.messages import Reply
from sandbox.server import Sandbox
from support.manual import PAGES, ROOT, blocks_of
from support.project import BIN, Project
from support.server import Server

NOT_RUN = {
    ("README.md", "./dev demo"): "the tests cannot run themselves",
    ("docs/installing.md", "Tarball"): "tests/packages installs each package",
    ("docs/installing.md", "Conda package"): "tests/packages installs each package",
    ("docs/installing.md", "Wheel"): "tests/packages installs each package",
    ("docs/installing.md", "From source"): "tests/packages installs each package",
    ("docs/scaling.md", "Dask"): "it needs a cluster; tests/python/test_dask.py has a local one",
    ("docs/scaling.md", "Kubernetes"): "it needs a cluster",
    ("docs/scaling.md", "Airflow"): "it needs Airflow",
    ("docs/adding-a-provider.md", ""): "test_fx.py builds and runs it",
}
NOW = "2024-12-03T03:00:00Z"
STAND_INS = {
    "build/bin/headwater": "headwater",
    "| less": "| cat",
    "/backups/": "../",
    "cache.internal": "127.0.0.1",
    "db.internal": "127.0.0.1",
    "aapl-20240928.htm": "report.htm",
    "AAPL": "ZZOR",
    "BRK.B": "ZZB.A",
    "BRK/B": "ZZB/A",
    "320193": "9000001",
    "789019": "9000002",
    "NetIncomeLoss": "Revenues",
    "2024-09-28": "2024-09-30",
    "2026-01-01": "2024-01-01",
    "GDP": "ZZJOBS",
    "삼성전자": "모래전자",
    "005930": "990010",
    "000660": "9900Y0",
    "SK하이닉스": "ZQ바이오",
    "NAVER\n": "ZQ바이오\n",
    '"DGS10"': "",
}
KEYS = {
    "APCA_API_KEY_ID": alpaca.KEY_ID,
    "APCA_API_SECRET_KEY": alpaca.SECRET,
    "DART_API_KEY": dart.KEY,
    "FRED_API_KEY": fred.API_KEY,
    "G2B_API_KEY": g2b.KEY,
    "NAVER_CLIENT_ID": news.NAVER_ID,
    "NAVER_CLIENT_SECRET": news.NAVER_SECRET,
    "NEWS_API_KEY": news.API_KEY,
    "PGPASSWORD": "unused",
    "REDIS_PASSWORD": "unused",
}
MUST_FIND_ROWS = ("sql", "lineage", "why", "timeline", "articles list", "raw list")


def serve_example_sites(sandbox):
    item = {"title": "A supply contract", "url": f"{sandbox.url}/article"}
    feed = f"<rss><channel><item><title>{item['title']}</title><link>{item['url']}</link></item></channel></rss>"
    sandbox.pages |= {
        "/": Reply(b'<link rel="alternate" type="application/rss+xml" href="/rss.xml">', content_type=news.HTML),
        "/rss.xml": Reply(feed.encode()),
        "/other.xml": Reply(feed.encode()),
        "/article": Reply(b"<p>Nothing happened.", content_type=news.HTML),
        "/newsroom": Reply(b"<ul class=news><li><a href=/article>A supply contract</a>", content_type=news.HTML),
        "/v1/news": news.as_json({"articles": [item], "data": {"results": [item]}}),
    }


def write_downloads(project, report):
    """The files that the examples import."""

    def body(end):
        query = f"select sha256 from fetches where ends_with(url, '{end}') and status = 200 limit 1"
        return project.call("raw", "cat", project.value(query)).stdout

    for name in ("CNMSshvol20240102.txt", "downloads/CNMSshvol20240102.txt"):
        project.write(name, body("CNMSshvol20240102.txt"))
    for name in ("filings/a.txt", "filings/a.nc"):
        project.write(name, body(f"{report}.txt"))
    project.write("report.htm", project.call("document", "cat", report).stdout)
    project.write("names.txt", "모래전자\n")
    project.write("aliases.csv", "alias,company\n모전,990010\n")
    project.write(
        "subscriptions.opml", f'<opml><outline text="Other" xmlUrl="{project.sandbox.url}/other.xml"/></opml>'
    )


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """A project that has collected from every provider, and what stands in for the ids of the examples."""
    with Sandbox() as sandbox, pytest.MonkeyPatch.context() as patch:
        patch.setattr(finra, "AWKWARD_SYMBOLS", ["ZZOR", "ZZB/A"])
        serve_example_sites(sandbox)
        project = Project(tmp_path_factory.mktemp("manual") / "project", sandbox)
        project.env = everything.KEYS | KEYS
        project.travel_to(NOW)
        starts = {"finra": date(2024, 1, 2), "sec": date(2023, 1, 1), "fred": None, "daily": None, "wire": None}
        project.sources = everything.prepare(sandbox)
        for name in project.sources:
            project.configure(name, start=starts.get(name, date(2024, 12, 2)))
        sandbox.providers.news.publish("daily", "모래전자 wins a supply contract", datetime(2024, 12, 2, tzinfo=UTC))
        sandbox.inject("drift", "shvol20241202", times=1)
        project.call("run", status=1)
        project.call("run")
        report = project.value("select max(accession) from sec_filing_headers where form = '10-Q' and cik = 9000001")
        write_downloads(project, report)
        story, filing = (
            next(row["event_id"] for row in project.rows("timeline", "모래전자") if row["kind"] == kind)
            for kind in ("news", "filing")
        )
        yield (
            project,
            {
                "0000320193-24-000123 12": f"{report} 1",
                "0000320193-24-000123": report,
                "news:3f9a1c0be27d45a86c11": story,
                "3f9a1c0be27d45a86c11": story.removeprefix("news:"),
                "dart:20260105000123": filing,
                "dart:20240305000123": filing,
                "9f2c41d07a": project.rows("raw", "list", "finra")[0]["sha256"][:10],
                "5be0c7a913": project.row("quarantine", "list", "--all")["id"],
                "https://news.example.com ": f"{sandbox.url} ",
                "http://127.0.0.1:8760": sandbox.url,
            },
        )


class Reader:
    """Does what the blocks of one page say."""

    def __init__(self, original, ids, home, cleanup):
        self.home, self.cleanup, self.stand_ins = home, cleanup, ids | STAND_INS
        self.cells = ""
        shutil.copytree(original.folder, home / "project")
        self.project = Project(home / "project", original.sandbox)
        self.project.env = original.env
        for folder in ("bin", ".zfunc", ".config/fish/completions", ".local/share/bash-completion/completions"):
            (home / folder).mkdir(parents=True)
        (home / ".curlrc").write_text("fail-with-body\nsilent\n")
        program = home / "bin/headwater"
        program.write_text(f'#!/bin/sh\nLD_PRELOAD="{BIN}/libmachine-faults.so" exec "{BIN}/headwater" "$@"\n')
        program.chmod(0o755)
        self.env = os.environ | original.env | {"HOME": str(home), "PATH": f"{home}/bin:{os.environ['PATH']}"}
        self.env |= {"HEADWATER_OFFLINE": "1", "PYTHONPATH": str(ROOT / "python")}

    def adapted(self, text):
        return re.sub("|".join(map(re.escape, self.stand_ins)), lambda found: self.stand_ins[found[0]], text)

    def execute(self, *command, folder=None):
        done = subprocess.run(
            command, cwd=folder or self.project.folder, env=self.env, capture_output=True, timeout=180, check=False
        )
        assert done.returncode == 0, f"{command[-1]}\n{done.stdout.decode()}{done.stderr.decode()}"
        return done.stdout

    def sh(self, text):
        command = ""
        for line in text.splitlines(keepends=True):
            command += line
            if command.count('"') % 2 == 0 and not command.endswith(("\\\n", "|\n")):
                self.command(command.strip())
                command = ""
        assert not command

    def command(self, line):
        words, folder = shlex.split(line, comments=True), None
        if words[:2] == ["headwater", "serve"]:
            listens = words.index("--listen") if "--listen" in words else len(words)
            rest = [word for word in words[2:listens] + words[listens + 2 :] if word not in ("--log-format", "json")]
            with Server(self.project, *rest) as server:
                assert server.send("GET", "/healthz").status == 200
            return
        if "localhost:8750" in line:
            server = self.cleanup.enter_context(Server(self.project, "--no-schedule"))
            line = line.replace("localhost:8750", server.url)
        if words[:2] == ["headwater", "init"]:
            (folder := self.home / "new").mkdir()
        if words[:3] == ["headwater", "status", "--check"]:
            self.project.call("run")  # of the sources that were added, or that `serve` was stopped in
        if words[:2] == ["headwater", "restore"]:
            self.project.data.rename(self.home / "lost")
        output = self.execute("bash", "-o", "pipefail", "-c", line, folder=folder)
        if " ".join(words[1:]).startswith(MUST_FIND_ROWS) and not {"-o", ">"} & set(words):
            assert len(output.splitlines()) > 1, f"{line} finds nothing"

    def sql(self, text):
        assert self.project.rows("sql", text), f"{text} finds nothing"

    def python(self, text):
        """The page's earlier blocks run again first, as in a notebook."""
        self.cells += text
        self.execute(sys.executable, "-c", self.cells)

    def toml(self, text):
        project = Project(self.home / "settings", self.project.sandbox)
        project.env = self.project.env
        in_sandbox = f'\\g<0>base_url = "{project.sandbox.url}"\nrate = "off"\n'
        contact = "" if re.search("^contact", text, re.M) else 'contact = "Tests tests@example.com"\n'
        project.write("headwater.toml", contact + re.sub(r"^\[sources\..*\n", in_sandbox, text, flags=re.M))
        if "[sources." in text:
            runs = project.rows("run", "--from", "2024-10-01", "--to", "2024-12-02")
            assert sum(run["rows_added"] for run in runs) > 0, text
        else:  # these may name servers, so they are only read: the name is looked up before the store is opened
            assert "there is no source" in project.call("sources", "resume", "none", status=2).stderr
        shutil.rmtree(project.folder)


def excuses_for(page, block):
    """A block is named by its heading, or by how it begins."""
    return [key for key in NOT_RUN if key[0] == page and (key[1] == block.heading or block.text.startswith(key[1]))]


def examples_of(page):
    shown_only = ("", "json", "text")
    return [block for block in blocks_of(page) if block.language not in shown_only and not excuses_for(page, block)]


@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)])
def test_the_examples_run(store, tmp_path, page):
    with ExitStack() as cleanup:
        reader = Reader(*store, tmp_path, cleanup)
        for block in examples_of(page):
            getattr(reader, block.language)(reader.adapted(block.text))


def test_each_block_that_is_excused_exists():
    assert {key for page in PAGES for block in blocks_of(page) for key in excuses_for(page, block)} == set(NOT_RUN)
