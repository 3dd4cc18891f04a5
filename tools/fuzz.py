"""Feeds the program damaged files and sandbox replies, and reports each time that it does worse than refuse them.

A finding is a signal, a sanitizer's report, a hang, runaway memory, a message from the standard library, a failed
`verify` or a table that cannot be read. Its folder is kept. Usage: python -m tools.fuzz build/bin/headwater
"""

import argparse
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from random import Random

from sandbox.messages import Reply
from sandbox.server import Sandbox
from tools.fuzz_targets import TARGETS, Target
from tools.mutation import mutate

STATUSES = (0, 1, 2, 75)
UNINTENDED = re.compile(
    r"Sanitizer|runtime error:|basic_string|std::|vector::|bad_optional|bad optional|json\.exception"
)
TYPED_SHARE = 20  # such a file takes a call of its own, so there is one for this many imported ones


class FindingError(Exception):
    pass


@dataclass(frozen=True)
class Program:
    binary: Path
    most_seconds: float = 60
    most_megabytes: int = 1000

    def call(self, folder: Path, *arguments: str | Path) -> tuple[int, str]:
        """The exit status and all output, which is also left in the folder."""
        log, typed = folder / "output", " ".join(map(str, arguments))[:100]
        deadline = time.monotonic() + self.most_seconds
        with (
            log.open("wb") as output,
            subprocess.Popen(
                [self.binary, *arguments],
                cwd=folder,
                env=os.environ | {"HEADWATER_OFFLINE": "1"},
                stdout=output,
                stderr=output,
            ) as process,
        ):
            while process.poll() is None:
                resident = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
                if (is_late := time.monotonic() > deadline) or resident > self.most_megabytes * 1e6:
                    process.kill()
                    raise FindingError(f"{'a hang' if is_late else 'runaway memory'} in `{typed}`")
                time.sleep(0.005)
        text = log.read_text(errors="replace")
        if process.returncode not in STATUSES:
            raise FindingError(f"exit status {process.returncode} from `{typed}`: {text[-300:]}")
        if found := UNINTENDED.search(text):
            raise FindingError(f"`{typed}` says: {text[max(found.start() - 100, 0) : found.end() + 200]}")
        return process.returncode, text


class DamagingSandbox(Sandbox):
    """Records its replies, and damages some once it has a seed. The damage does not depend on the order of requests."""

    def __init__(self) -> None:
        super().__init__()
        self.bodies: dict[str, bytes] = {}
        self.asked = Counter[str]()
        self.seed: str | None = None
        self.damaged = 0
        self.providers.finra.symbol_count = 20
        day = date(2024, 5, 1)
        self.providers.alpaca.add_action("forward_split", symbol="ZZA", ex_date=day, old_rate=1, new_rate=4)
        self.providers.alpaca.add_action("cash_dividend", symbol="ZZA", ex_date=day, rate=0.25)
        self.providers.alpaca.add_action("name_change", old_symbol="ZZA", new_symbol="ZZB.A", process_date=day)
        for hours in range(25):
            moment = datetime(2024, 5, 1, tzinfo=UTC) + timedelta(hours=hours)
            self.providers.news.publish("daily", f"모래전자, {hours}억 계약", moment)

    def reply_to(self, target: str, headers: dict[str, str]) -> Reply:
        reply = super().reply_to(target, headers)
        if reply.status != 200:
            return reply
        self.bodies[target] = reply.body
        self.asked[target] += 1
        rng = Random(f"{self.seed} {target}")
        # A retry gets the sound reply, so that time goes into parsing and not into waiting.
        if self.seed is None or self.asked[target] > 1 or rng.random() < 0.4:
            return reply
        self.damaged += 1
        return replace(reply, body=mutate(rng, reply.body))


@dataclass
class Campaign:
    """Rounds against one target, each in a new store."""

    program: Program
    sandbox: DamagingSandbox
    name: str
    folder: Path
    files: dict[str, bytes] = field(default_factory=dict)
    cases: int = 0

    @property
    def target(self) -> Target:
        return TARGETS[self.name]

    def new_store(self, name: str) -> Path:
        (store := self.folder / f"{self.name}-{name}").mkdir(parents=True)
        settings = self.target.settings | {"base_url": self.sandbox.url, "rate": "off"}
        lines = [
            f"{key} = {value if isinstance(value, date) else json.dumps(value, ensure_ascii=False)}"
            for key, value in settings.items()
        ]
        (store / "headwater.toml").write_text(
            "\n".join(['contact = "A a@example.com"', f"[sources.{self.name}]", *lines])
        )
        (store / "sources.d").mkdir()
        for typed in self.target.typed:
            (store / typed.path).write_bytes(typed.content)
        return store

    def collect(self, store: Path, seed: str | None) -> tuple[int, str]:
        self.sandbox.seed, self.sandbox.damaged = seed, 0
        self.sandbox.asked.clear()
        self.sandbox.pages = {path: Reply(body, content_type="text/html") for path, body in self.target.pages.items()}
        outcome = self.program.call(store, "run", *self.target.days)
        self.cases += self.sandbox.damaged
        return outcome

    def take(self, store: Path, files: list[tuple[str, bytes]]) -> list[Path]:
        """Imports the files, and returns those that were taken. One that is not recognised stops the whole call."""
        paths = [Path("files", str(number), name) for number, (name, _) in enumerate(files)]
        for path, (_, content) in zip(paths, files, strict=True):
            (store / path).parent.mkdir(parents=True)
            (store / path).write_bytes(content)
        taken: list[Path] = []
        while paths:
            status, text = self.program.call(store, "import", self.name, *paths)
            refused = re.search(r"files/\d+/[^:]*", text) if status == 2 else None
            if not refused:
                return taken + paths
            at = paths.index(Path(refused[0]))
            if at > 0:
                self.program.call(store, "import", self.name, *paths[:at])
            taken, paths = taken + paths[:at], paths[at + 1 :]
        return taken

    def prepare(self) -> None:
        """A sound run, which shows that the target works and gives replies to import."""
        store = self.new_store("sound")
        self.sandbox.bodies.clear()
        status, text = self.collect(store, None)
        if status != 0:
            raise FindingError(f"the sound run failed: {text}")
        replies = {
            url.partition("?")[0].rpartition("/")[2] or "page": body for url, body in self.sandbox.bodies.items()
        }
        files = dict(sorted(replies.items())) | self.target.files
        self.files = {path.name: files[path.name] for path in self.take(store, list(files.items()))}
        if unknown := self.target.files.keys() - self.files.keys():
            raise FindingError(f"sound files were refused: {unknown}")
        for typed in self.target.typed:
            status, text = self.program.call(store, *typed.command.split())
            if status != 0:
                raise FindingError(f"the sound {typed.path} was refused: {text}")
        if unasked := self.target.pages.keys() - {url.partition("?")[0] for url in self.sandbox.bodies}:
            raise FindingError(f"pages were not asked for: {unasked}")
        _, held = self.program.call(store, "quarantine", "list", "--format", "json")
        if held.partition("\n")[0] != "[]":
            raise FindingError(f"sound files were quarantined: {held}")
        shutil.rmtree(store)

    def play(self, seed: int, count: int) -> None:
        store, rng = self.new_store(str(seed)), Random(f"{self.name} {seed}")
        self.collect(store, str(seed))
        chosen = rng.choices(list(self.files), k=count) if self.files else []
        self.take(store, [(name, mutate(rng, self.files[name])) for name in chosen])
        self.cases += len(chosen)
        self.inspect(store)
        for typed in self.target.typed * (count // TYPED_SHARE):
            (store / typed.path).write_bytes(mutate(rng, typed.content))
            self.program.call(store, *typed.command.split())
            (store / typed.path).write_bytes(typed.content)
            self.cases += 1
        if self.target.typed:
            self.inspect(store)
        shutil.rmtree(store)

    def inspect(self, store: Path) -> None:
        reads = " union all ".join(f"select max(hash(t)) from {table} t" for table in self.target.tables.split())
        for command in (["verify"], ["sql", reads]):
            status, text = self.program.call(store, *command)
            if status != 0:
                raise FindingError(f"`{command[0]}` failed: {text[:500]}")
        self.program.call(store, "quarantine", "list", "--format", "json")


def fuzz(program: Program, names: list[str], seeds: Iterator[int], count: int, folder: Path) -> tuple[int, list[str]]:
    """Returns the number of damaged inputs, and the findings."""
    findings = []
    with DamagingSandbox() as sandbox:
        campaigns = [Campaign(program, sandbox, name, folder) for name in names]
        for campaign in campaigns:
            campaign.prepare()
        for seed in seeds:
            for campaign in campaigns:
                try:
                    campaign.play(seed, count)
                except FindingError as finding:
                    findings.append(f"{folder}/{campaign.name}-{seed}: {finding}")
                    print(findings[-1], file=sys.stderr)
    return sum(campaign.cases for campaign in campaigns), findings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--target", action="append", choices=TARGETS, help="default: all")
    parser.add_argument("--seed", type=int, default=1, help="of the first round")
    parser.add_argument("--seconds", type=float, default=120, help="after which no new round begins")
    parser.add_argument("--files", type=int, default=200, help="to import in each round")
    parser.add_argument("--patience", type=float, default=60, help="seconds after which a call counts as a hang")
    parser.add_argument("--megabytes", type=int, default=1000, help="raise it for a sanitized build")
    options = parser.parse_args()
    program, end = Program(options.binary.resolve(), options.patience, options.megabytes), time.time() + options.seconds
    seeds = itertools.takewhile(lambda seed: seed == options.seed or time.time() < end, itertools.count(options.seed))
    folder = Path(tempfile.mkdtemp(prefix="headwater-fuzz-"))
    cases, findings = fuzz(program, options.target or list(TARGETS), seeds, options.files, folder)
    print(f"{cases} damaged inputs, {len(findings)} findings")
    if findings:
        sys.exit(1)
    folder.rmdir()


if __name__ == "__main__":
    main()
