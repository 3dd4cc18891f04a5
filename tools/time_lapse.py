"""Ages a store: every provider is polled as `serve` would, while the sandbox's clock and the program's jump ahead."""

import os
import random
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path

from sandbox import everything
from sandbox.news import Article
from sandbox.server import Sandbox

PROGRAM = "headwater-time-lapse"  # of tests/support/time_lapse.cpp
EVERY = timedelta(minutes=30)
ROUNDS_A_DAY = timedelta(1) // EVERY
BEGINNING = datetime(2024, 1, 1, 0, 7, tzinfo=UTC)
PAPERS = ("daily", "wire", "site")
SUBJECTS = ("모래전자", "ZQ바이오", "가상건설", "Zzyzx Orchards")
ON_SHOW = 90  # articles, of all papers together


def moment_of(round_number: int) -> datetime:
    return BEGINNING + round_number * EVERY


@lru_cache(ON_SHOW)
def article_of(round_number: int) -> Article:
    """The papers take turns, so each has something new at every third poll."""
    rng = random.Random(round_number)
    words = ("".join(chr(0xAC00 + rng.randrange(2000)) for _ in range(3)) for _ in range(6))
    title = f"{rng.choice(SUBJECTS)}, {' '.join(words)}"
    return Article(
        PAPERS[round_number % len(PAPERS)], ON_SHOW + round_number, title, moment_of(round_number) - EVERY / 2
    )


def command_at(binary: Path, moment: datetime, *arguments: str) -> list[str]:
    """A command line that runs as if it were `moment`."""
    return [str(binary.with_name(PROGRAM)), str(int(moment.timestamp())), *arguments]


def write_settings(sandbox: Sandbox, *folders: Path) -> None:
    sources = everything.prepare_every_provider(sandbox)
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
        settings = everything.as_toml({name: keys | {"every": "30m"} for name, keys in sources.items()})
        (folder / "headwater.toml").write_text(settings)


def count_files(folder: Path) -> dict[str, int]:
    """In the data folder, by kind."""
    counts = Counter[str]()
    for file in (folder / "data").rglob("*"):
        if file.is_file():
            top, *below = file.relative_to(folder / "data").parts
            counts["delta" if "_delta_log" in below else top if below else "catalog"] += 1
    return dict(counts)


def travel(sandbox: Sandbox, round_number: int) -> None:
    sandbox.clock_offset = moment_of(round_number) - datetime.now(UTC)
    sandbox.requests.clear()
    on_show = range(round_number - ON_SHOW + 1, round_number + 1)
    sandbox.providers.news.articles = [article_of(number) for number in on_show]


def play(binary: Path, folder: Path, sandbox: Sandbox, rounds: Iterable[int]) -> Iterator[float]:
    """Yields the CPU seconds of each round. The log goes to `serve.log` in the folder."""
    program, env, pipe = binary.with_name(PROGRAM), os.environ | everything.KEYS, subprocess.PIPE
    with (
        (folder / "serve.log").open("a") as log,
        subprocess.Popen(program, cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=log, text=True) as process,
    ):
        assert process.stdin
        assert process.stdout
        for number in rounds:
            travel(sandbox, number)
            print(int(moment_of(number).timestamp()), file=process.stdin, flush=True)
            if not (answer := process.stdout.readline()):
                raise RuntimeError(f"{program.name} ended in round {number}; see {log.name}")
            yield float(answer)
