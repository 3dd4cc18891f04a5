"""Makes the survey's calls, and notes the CPU time of each."""

import http.client
import json
import re
import resource
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

import psutil

import trial
from sandbox import everything
from trial import VoidError

ENV = {**trial.ENV, **everything.KEYS}
FLOOR = "(floor)"  # the least that a call of its kind costs


class Case(NamedTuple):
    kind: str  # job, command, route or python
    name: str
    variant: str = ""


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Timer:
    def __init__(self, binary: Path, folder: Path, runs: int, seconds: dict[Case, float] | None = None) -> None:
        self.binary, self.folder, self.runs = binary, folder, runs
        self.seconds = {} if seconds is None else seconds

    def inside(self, folder: Path) -> "Timer":
        folder.mkdir()
        return Timer(self.binary, folder, self.runs, self.seconds)

    def time[T](self, case: Case, clock: Callable[[], float], step: Callable[[], T], once: bool) -> T:
        """Keeps the best of several runs, unless the step changes what the next would find."""
        for _ in range(1 if once else self.runs):
            began = clock()
            result = step()
            self.seconds[case] = min(clock() - began, self.seconds.get(case, float("inf")))
        return result

    def output(self, *words: object, status: int = 0) -> bytes:
        """Not timed."""
        command = [str(self.binary), *map(str, words)]
        done = subprocess.run(command, cwd=self.folder, env=ENV, capture_output=True, check=False)
        if done.returncode != status:
            raise VoidError(f"{command[1:5]} exited with {done.returncode}: {done.stderr.decode()[-500:]}")
        return done.stdout

    def rows(self, *words: object, status: int = 0) -> Any:
        """Not timed."""
        return json.loads(self.output(*words, "--format", "json", status=status))

    def command(self, name: str, *arguments: object, variant: str = "", once: bool = False) -> None:
        case = Case("command", name, variant)
        self.time(case, cpu_of_children, lambda: self.output(*name.split(), *arguments), once)

    def job(self, name: str, source: str, *options: object) -> None:
        """Its backfill, which must add rows, and a poll after that."""

        def run() -> int:
            return sum(row["rows_added"] for row in self.rows("run", name, *options) if row["source"] == source)

        if not self.time(Case("job", name, f"{source}, backfill"), cpu_of_children, run, once=True):
            raise VoidError(f"{name} of {source} added no row")
        self.time(Case("job", name, f"{source}, poll"), cpu_of_children, run, once=False)

    def python(self, name: str, call: Callable[[], object]) -> None:
        self.time(Case("python", name), lambda: time.process_time() + cpu_of_children(), call, once=False)

    @contextmanager
    def serving(self) -> Iterator["Api"]:
        command = [str(self.binary), "serve", "--no-schedule", "--listen", "127.0.0.1:0", "--log-format", "json"]
        with subprocess.Popen(command, cwd=self.folder, env=ENV, stderr=subprocess.PIPE) as server:
            try:
                url = next(entry["url"] for entry in map(json.loads, server.stderr or []) if "url" in entry)
                api = Api(self, url, server.pid)
                self.seconds[Case("command", "serve", "until it listens")] = api.cpu()
                yield api
            finally:
                server.terminate()
                server.communicate()


class Api:
    def __init__(self, timer: Timer, url: str, pid: int) -> None:
        self.timer, self.host, self.process = timer, url.removeprefix("http://"), psutil.Process(pid)

    def cpu(self) -> float:
        """The server's, and that of the processes in which it has run SQL."""
        times = self.process.cpu_times()
        clock = ~self.process.pid << 3 | 2  # what clock_getcpuclockid gives, which Python lacks
        return float(time.clock_gettime(clock) + times.children_user + times.children_system)

    def send(self, method: str, target: str, body: object = None) -> bytes:
        """Not timed."""
        with closing(http.client.HTTPConnection(self.host)) as connection:
            content = None if method in ("GET", "DELETE") else json.dumps(body or {})
            connection.request(method, target, content, {"Content-Type": "application/json"})
            reply = connection.getresponse()
            if reply.status >= 400:
                raise VoidError(f"{method} {target} answered {reply.status}: {reply.read().decode()}")
            return reply.read()

    def route(self, name: str, /, part: str = "", body: object = None, variant: str = "", **query: object) -> None:
        """`name` is a method and a path of the OpenAPI document, and `part` goes in the place of its braces."""
        method, path = name.split()
        target = f"/api/v1{re.sub(r'\{\w+\}', part, path)}?{urlencode(query)}"
        once = method != "GET" and path != "/sql"
        self.timer.time(Case("route", name, variant), self.cpu, lambda: self.send(method, target, body), once)

    def page(self, name: str, path: str) -> None:
        """One outside the API."""
        self.timer.time(Case("route", name), self.cpu, lambda: self.send("GET", path), once=False)
