import contextlib
import os
import pty
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from sandbox import everything
from support.finra import DAY, WEEK
from support.project import BIN
from support.toy import Toy


def on_a_terminal(project, *arguments):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "120", "NO_COLOR": ""}
    shown = b""
    with subprocess.Popen([project.binary, *arguments], cwd=project.folder, env=env, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_init_writes_settings_that_load_and_never_overwrites(project):
    project.write(".gitignore", "mine")
    project.call("init")
    assert (project.folder / ".gitignore").read_text().split() == ["mine", "/data/", ".env"]
    assert project.row("sources", "list")["name"] == "finra"
    assert "exists" in project.call("init", status=2).stderr
    assert "finra" in project.call("-C", "other", "init", "finar", status=2).stderr


def test_settings_are_found_above_or_by_option_and_in_sources_d(project):
    project.configure("finra")
    project.write("sources.d/otc.toml", '\ufeff[sources.otc]\r\nprovider = "FINRA"\r\nstart = "2024/3/5"\r\n')
    settings, project.folder = project.folder, project.write("deep/down/file", "").parent
    assert [source["start"] for source in project.rows("sources", "list")] == [None, "2024-03-05"]
    project.folder = settings.parent
    assert len(project.rows("-C", settings, "sources", "list")) == 2
    assert "headwater init" in project.call("status", status=2).stderr


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('facilites = ["CNMS"]', "did you mean 'facilities'"),
        ('facilities = ["CNSM"]', "CNMS"),
        ('start = "03/04/2024"', "2024-01-31"),
        ("start = 2024-02-30", "TOML"),
        ('rate = "fast"', "5/s"),
        ('keep_raw = "6M"', "180d"),
        ("max_body = 10", "100KB"),
        ('base_url = "ftp://127.0.0.1"', "http"),
        ('every = "${NOT_SET_ANYWHERE}"', "NOT_SET_ANYWHERE"),
        ('provider = "finar"', "did you mean 'finra'"),
    ],
)
def test_a_wrong_setting_exits_2_with_its_line(project, line, words):
    project.write("headwater.toml", f"# settings\n[sources.finra]\n{line}\n")
    error = project.call("run", status=2).stderr
    assert "headwater.toml:3:" in error
    assert words in error
    assert not project.data.exists()


@pytest.mark.parametrize("rate", ["11/s", "off"])
def test_a_rate_above_the_published_limit_is_refused_except_on_loopback(project, rate):
    Toy(project)
    project.configure("toy", rate=rate).call("sources", "list")
    assert "published limit of 10/s" in project.configure("toy", base_url=None).call("sources", "list", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("stauts", "did you mean 'status'"),
        ("run finar", "did you mean 'finra'"),
        ("run --from yesterday", "2024-01-31"),
        ("run --from 2024-02-01 --to 2024-01-01", "after"),
        ("run --frmo 2024-01-01", "--help"),
        ("raw", "cat"),
        ("raw cat 00", "raw list"),
        ("status --format xml", "json"),
        ("import finra missing.txt", "no such file"),
        ("lineage finra_short_volume ticker=A", "symbol"),
        ("lineage finra_short_volume date=soon", "soon"),
    ],
)
def test_a_wrong_call_exits_2_and_says_what_to_do(project, arguments, words):
    assert words in project.configure("finra").call(*arguments.split(), status=2).stderr


def test_help_has_examples(project):
    assert b"headwater why finra 2024-11-28" in project.call("why", "--help").stdout
    assert b"quarantine" in project.call("--help").stdout


def test_run_ids_and_the_default_start(project):
    project.travel_to("2024-03-31T12:00:05Z")
    done = project.configure("finra").call("run")
    assert "begins on 2024-03-01" in done.stderr
    assert re.fullmatch(r"2024-03-31T12:00:\d\dZ_finra_short_volume_fetch_001", project.row("runs")["run_id"])
    project.travel_to("2024-04-20T12:00Z")
    assert "begins on 2024-03-01" in project.call("run").stderr


def test_colour_and_progress_only_on_a_terminal(project, sandbox):
    sandbox.latency = 0.4
    shown = on_a_terminal(project.configure("finra"), "run", *WEEK)
    assert re.search(r"█.* \d/5 .*/s .* left", shown)
    assert "\033[32mcompleted" in shown
    piped = project.call("run", *DAY, "--refetch")
    assert "\033" not in piped.stdout.decode() + piped.stderr


def test_tables_align_korean_and_disarm_control_characters(project):
    query = "from (values ('삼성전자', 1), ('Apple', 22), (chr(27) || '[2J', 333)) t(name, n)"
    lines = project.configure("finra").call("sql", query).stdout.decode().splitlines()
    assert len({sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) for line in lines}) == 1
    assert "\033[2J" not in on_a_terminal(project, "sql", query, "--format", "csv") + "".join(lines)


def test_the_demo(project):
    command = [sys.executable, "-m", "sandbox.demo", project.binary, project.folder]
    shown = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True).stdout
    for words in ("Thanksgiving", "HTTP 403", "quarantined", "corrected", "2024-12  ·"):
        assert words in shown


def test_the_sandbox_writes_a_project_that_uses_every_provider(project):
    project.folder.rmdir()
    command = [sys.executable, "-m", "sandbox", "--port", "0", "--project", project.folder]
    with subprocess.Popen(command, cwd=BIN.parents[1], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout.readline().decode() == f"headwater -C {project.folder} run\n"
            assert len({run["source"] for run in project.rows("run", *everything.DAYS)}) > 8
        finally:
            server.kill()


def test_init_names_the_variables_that_its_settings_need(project):
    assert ".env for FRED_API_KEY, DART_API_KEY\n" in project.call("init", "fred", "json_api", "dart").stderr


def test_a_key_that_takes_one_value_refuses_two(project):
    project.configure("feed", url="https://a.example/", identity=["link", "title"])
    assert "'identity' takes one value" in project.call("status", status=2).stderr
