"""Measures `headwater serve`: a thousand feeds on schedule, idle and soaked, and a million articles during backfills.

Usage: serving.py PROGRAM [feeds|soak|articles] [COUNT]
"""

import http.client
import json
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import accumulate, count
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlencode

import psutil

from sandbox.faults import COMMON, Fault
from sandbox.messages import Reply, Request
from sandbox.server import Sandbox


class Words:
    """Made-up English and Korean, with the few common words and the many rare ones of real text."""

    def __init__(self, seed: int) -> None:
        self.dice = dice = random.Random(seed)
        self.english = ["".join(dice.choices("etaoinshrdlcumwfgypb", k=dice.randint(3, 9))) for _ in range(30_000)]
        syllables = [chr(0xAC00 + dice.randrange(11_172)) for _ in range(600)]
        self.korean = ["".join(dice.choices(syllables, k=dice.randint(2, 4))) for _ in range(30_000)]
        self.weights = list(accumulate(1 / rank for rank in range(1, 30_001)))

    def item(self, number: int, published: datetime) -> str:
        words = self.dice.choices(self.korean if number % 2 else self.english, cum_weights=self.weights, k=33)
        return (
            f"<item><title>{' '.join(words[:8])}</title><description>{' '.join(words[8:])}</description>"
            f"<link>https://news.example/{number}</link><category>c{number % 12}</category>"
            f"<pubDate>{format_datetime(published)}</pubDate></item>"
        )


def feed_of(items: list[str]) -> bytes:
    return f"<rss><channel>{''.join(items)}</channel></rss>".encode()


@contextmanager
def serving(program: Path, folder: Path) -> Iterator[tuple[psutil.Process, http.client.HTTPConnection]]:
    with (folder / "log").open("w") as log:
        server = subprocess.Popen([program, "-C", folder, "serve", "--listen", "0", "--log-format", "json"], stderr=log)
    try:
        while not (lines := [line for line in (folder / "log").read_text().splitlines() if "listening" in line]):
            time.sleep(0.05)
        yield psutil.Process(server.pid), http.client.HTTPConnection(json.loads(lines[0])["url"].split("/")[-1])
    finally:
        server.terminate()
        server.wait()


@contextmanager
def sandbox_apart() -> Iterator[str]:
    """In a process of its own, so that making its files does not hold up the client. Gives the setting for it."""
    with subprocess.Popen(
        [sys.executable, "-m", "sandbox", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as sandbox:
        try:
            yield next(iter(sandbox.stdout or []))
        finally:
            sandbox.terminate()


def cpu_of(process: psutil.Process) -> float:
    times = process.cpu_times()
    return float(times.user + times.system)


def megabytes_of(process: psutil.Process, field: str) -> float:
    return int(Path(f"/proc/{process.pid}/status").read_text().split(f"{field}:")[1].split()[0]) * 1024 / 1e6


def peak_of(process: psutil.Process) -> float:
    return megabytes_of(process, "VmHWM")


class Feeds:
    """Each has 20 items, of which two are new at every poll. A share of the polls meet a fault."""

    def __init__(self, sandbox: Sandbox, folder: Path, feeds: int, fault_share: float) -> None:
        self.sandbox, self.folder, self.fault_share = sandbox, folder, fault_share
        self.words, self.numbers = Words(1), count()
        self.polls: dict[str, list[float]] = {f"/{number}": [] for number in range(feeds)}
        self.offered: dict[str, list[str]] = {}
        sandbox.pages = dict.fromkeys(self.polls, self.answer)

    def answer(self, request: Request) -> Reply:
        self.polls[request.path].append(time.monotonic())
        earlier = self.offered.get(request.path, [])
        fresh = [self.words.item(next(self.numbers), datetime.now(UTC)) for _ in range(2 if earlier else 20)]
        self.offered[request.path] = (fresh + earlier)[:20]
        reply, dice = Reply(feed_of(self.offered[request.path])), self.words.dice
        fault = Fault(dice.choice(["status", "hang_up", "cut", "html"]))
        return COMMON[fault.kind](reply, fault) if dice.random() < self.fault_share else reply

    def poll_every(self, every: str) -> None:
        tables = (
            f'[sources.f{path[1:]}]\nprovider = "feed"\nurl = "{self.sandbox.url}{path}"\nevery = "{every}"\n'
            for path in self.polls
        )
        (self.folder / "next").write_text("".join(tables))
        (self.folder / "next").replace(self.folder / "headwater.toml")

    def await_round(self, number: int, server: psutil.Process) -> list[float]:
        """Gives the medians of the server's megabytes and open files meanwhile, since both swing with each run."""
        samples: list[tuple[float, int]] = []
        while not samples or len(self.sandbox.requests) < number * len(self.polls):
            samples.append((megabytes_of(server, "VmRSS"), server.num_fds()))
            time.sleep(0.1)
        return [median(series) for series in zip(*samples, strict=True)]


def measure_feeds(program: Path, folder: Path, size: int) -> None:
    with Sandbox() as sandbox:
        feeds = Feeds(sandbox, folder, size, fault_share=0)
        feeds.poll_every("1m")
        with serving(program, folder) as (server, _):
            while len(sandbox.requests) < 3 * size:
                time.sleep(0.2)
            feeds.poll_every("1h")
            time.sleep(5)
            busy = cpu_of(server)
            time.sleep(20)
            gaps = [times[2] - times[1] for times in feeds.polls.values()]
            print(f"{size} feeds each minute: polled {median(gaps):.1f} s apart, and at most {max(gaps):.1f} s")
            print(f"  {1000 * busy / len(sandbox.requests):.0f} ms of CPU a poll, peak {peak_of(server):.0f} MB")
            print(f"  idle: {(cpu_of(server) - busy) / 20:.2%} of a core, {megabytes_of(server, 'VmRSS'):.0f} MB")


def measure_soak(program: Path, folder: Path, size: int) -> None:
    """What is held under load depends on the work in hand. A leak would show in what is held at rest."""
    with Sandbox() as sandbox:
        feeds = Feeds(sandbox, folder, size, fault_share=0.02)
        feeds.poll_every("1s")
        print(f"{size} feeds with no pause between rounds, and a fault in one poll of 50:")
        with serving(program, folder) as (server, _):
            for rounds in range(5, 45, 5):
                feeds.poll_every("1s")
                busy_megabytes, busy_files = feeds.await_round(rounds, server)
                feeds.poll_every("1h")
                time.sleep(8)
                print(
                    f"  to round {rounds}: {busy_megabytes:.0f} MB and {busy_files:.0f} files;",
                    f"then at rest {megabytes_of(server, 'VmRSS'):.0f} MB and {server.num_fds()} files",
                    flush=True,
                )
            print(f"  peak {peak_of(server):.0f} MB")


def time_calls(client: http.client.HTTPConnection, name: str, query: Callable[[], dict[str, str]], calls: int) -> None:
    took = []
    for _ in range(calls):
        began = time.perf_counter()
        client.request("GET", "/api/v1/articles?" + urlencode(query()))
        reply = client.getresponse()
        body = reply.read()
        took.append(1000 * (time.perf_counter() - began))
        if reply.status != 200:
            sys.exit(f"{name}: {body!r}")
        time.sleep(0.01)
    print(f"  {name}: median {median(took):.1f} ms, p99 {quantiles(took, n=100, method='inclusive')[98]:.1f} ms")


def measure_articles(program: Path, folder: Path, articles: int) -> None:
    words, dice, sources = Words(2), random.Random(3), 20
    start, step = datetime.now(UTC) - timedelta(days=730), timedelta(days=730) / articles
    settings = "".join(
        f'[sources.s{n}]\nprovider = "feed"\nurl = "https://s{n}.example/"\nenabled = false\n' for n in range(sources)
    )
    (folder / "headwater.toml").write_text(settings)

    def load(source: int, numbers: range) -> None:
        (file := folder / "feed.xml").write_bytes(
            feed_of([words.item(n, start + step * (n % articles)) for n in numbers])
        )
        subprocess.run([program, "-C", folder, "import", f"s{source}", file], check=True, capture_output=True)

    for part in range(2 * sources):
        load(part % sources, range(part, articles, 2 * sources))
    before = psutil.Process().cpu_times()
    subprocess.run([program, "-C", folder, "articles", "list"], check=True, capture_output=True)
    after = psutil.Process().cpu_times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    size = (folder / "data/articles.index").stat().st_size
    print(f"{articles} articles: indexed once in {seconds:.0f} s of CPU, {size / 1e6:.0f} MB")

    def some_word() -> str:
        return dice.choice([words.english, words.korean])[int(30_000 ** dice.random()) - 1]

    def some_list() -> dict[str, str]:
        filters = {
            "source": f"s{dice.randrange(sources)}",
            "category": f"c{dice.randrange(12)}",
            "is_processed": "false",
        }
        filters["until"] = (start + step * dice.randrange(articles)).isoformat()
        return dict(dice.sample(sorted(filters.items()), dice.randrange(3)))

    finished = threading.Event()

    def backfill_news() -> None:
        for first in count(articles, 500):
            if finished.wait(0.5):
                return
            load(0, range(first, first + 500))

    with sandbox_apart() as base_url:
        (folder / "headwater.toml").write_text(
            f'{settings}[sources.finra]\nstart = 2019-01-01\nrate = "20/s"\n{base_url}'
        )
        with serving(program, folder) as (server, client):
            (news := threading.Thread(target=backfill_news, daemon=True)).start()
            time_calls(client, "a page of 50", some_list, 1000)
            time_calls(
                client,
                "a search",
                lambda: some_list() | {"q": " ".join(some_word() for _ in range(dice.randint(1, 2)))},
                1000,
            )
            finished.set()
            news.join()
            client.request("GET", "/api/v1/runs?source=finra")
            run = json.load(client.getresponse())["results"][0]
            print(
                f"  meanwhile FINRA was {run['status']}, with {run['rows_added']} rows; peak {peak_of(server):.0f} MB"
            )


if __name__ == "__main__":
    for part, measure, size in (
        ("feeds", measure_feeds, 1000),
        ("soak", measure_soak, 1000),
        ("articles", measure_articles, 1_000_000),
    ):
        if sys.argv[2:3] in ([], [part]):
            with tempfile.TemporaryDirectory() as scratch:
                measure(Path(sys.argv[1]).resolve(), Path(scratch), int(sys.argv[3]) if sys.argv[3:] else size)
