"""What is promised of the pipeline, tried on all providers at once."""

import json
import random
from urllib.parse import quote, unquote

import pytest

from sandbox import everything, news
from sandbox.messages import Reply
from support.disk import count_steps, disturb
from support.project import BIN, Project
from tools import small_store

SOURCES = ["sec", "edgar", "alpaca", "fred", "dart", "g2b", "daily", "wire", "site", "naver"]
KEYS = everything.KEYS | {
    "NAVER_ID": news.NAVER_ID,
    "NAVER_SECRET": news.NAVER_SECRET,
    "URL_KEY": "marker/in+an=address",
}


def every_source(sandbox):
    """The small store's, and the kinds of news source that add no table to it."""
    local = {"base_url": sandbox.url, "rate": "off"}
    site = {"provider": "web", "url": "https://daily.example/news/daily/?key=${URL_KEY}", "items": "li"}
    naver = {"client_id": "${NAVER_ID}", "client_secret": "${NAVER_SECRET}", "queries": ["모래전자", "계약"]}
    return everything.prepare(sandbox) | {
        "site": local | site | {"published": ".when", "full_text": True},
        "naver": local | naver | {"keep_raw": "99y", "keep_rows": "99y"},
    }


def configured(folder, sandbox, sources):
    project = Project(folder, sandbox)
    project.sources, project.env = sources, dict(KEYS)
    return project.set()


def history(project):
    # Times of fetching differ between runs, and so does `available_at` where it is one of them. So does which of
    # Naver's queries is answered first.
    timeless = "columns(c -> c not in ('_fetch_id', '_known_from', 'available_at', 'snippet'))"
    tables = project.sql("select distinct table_name from table_files")
    selects = (f"select '{name}', t::text from (select {timeless} from {name}_history) t" for (name,) in tables)
    return sorted(project.sql(" union all ".join(selects)))


def test_the_small_store_has_every_table_and_is_rebuilt_exactly(tmp_path):
    program, folder = BIN / "headwater", tmp_path / "store"
    small_store.make(program, folder)
    expected = json.loads((folder / "expected.json").read_text())
    assert [name for name, rows in expected.items() if not rows] == []
    small_store.call(program, folder, "rebuild")
    assert small_store.contents(program, folder) == expected
    assert small_store.call(program, folder, "verify") == []


@pytest.mark.parametrize("source", SOURCES)
def test_faults_leave_what_an_undisturbed_run_does(tmp_path, sandbox, source):
    sources, command = every_source(sandbox), ("run", source, *everything.DAYS)
    undisturbed = configured(tmp_path / "undisturbed", sandbox, sources)
    steps = range(1, count_steps(undisturbed, *command) + 1)
    expected, dice = history(undisturbed), random.Random(source)
    for kind in ("kill", "power", "eio", "enospc"):
        project = configured(tmp_path / kind, sandbox, sources)
        for _ in range(4):
            disturb(project, command, kind, dice.choice(steps[: len(steps) // 2]))
        project.call(*command)
        assert history(project) == expected, kind
        project.verify()


@pytest.mark.parametrize("kind", ["status", "hang_up", "cut", "html", "bomb"])
def test_a_bad_reply_from_each_provider_heals(tmp_path, sandbox, kind):
    sources, command = every_source(sandbox), ("run", *everything.DAYS)
    undisturbed, project = (configured(tmp_path / name, sandbox, sources) for name in ("undisturbed", "disturbed"))
    undisturbed.call(*command)
    for name in sources:
        sandbox.inject(kind, times=1, value=17_000_000 if kind == "bomb" else None)
        project.configure(name, max_body="16MB").call(*command, name, status=None)
    project.call(*command)
    assert history(project) == history(undisturbed)
    project.verify()


@pytest.mark.parametrize("echoed_with", [200, 401, 503])
def test_no_key_is_stored_or_shown(tmp_path, sandbox, echoed_with):
    """Not even when each provider's first reply quotes the whole request."""
    project, answer = configured(tmp_path / "project", sandbox, every_source(sandbox)), sandbox.reply_to

    def echo(target, headers):
        sandbox.reply_to = answer
        said = f"{target} {unquote(target)} {headers}"
        body = json.dumps(dict.fromkeys(("message", "error_message", "resultMsg"), said))
        return Reply(body.encode(), echoed_with, headers={"X-Request": target, "ETag": ascii(headers)})

    calls = []
    for name in project.sources:
        sandbox.reply_to = echo
        calls.append(project.call("run", name, *everything.DAYS, status=None))
        calls.append(project.call("why", name, "2024-05-02", "--format", "json"))
    for command in ("status", "runs --limit 99", "stats --events", "sources list", "raw list", "quarantine list"):
        calls.append(project.call(*command.split(), "--format", "json"))
    told = project.stored_bytes() + str(history(project)).encode()
    told += b"".join(done.stdout + done.stderr.encode() for done in calls)
    assert [name for name, key in KEYS.items() if key.encode() in told or quote(key, "").encode() in told] == []
