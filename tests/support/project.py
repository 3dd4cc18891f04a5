"""A folder with settings, driven through the real program."""

import json
import math
import os
import subprocess
from datetime import UTC, date, datetime
from pathlib import Path

BIN = Path(os.environ.get("HEADWATER_SANITIZED") or Path(__file__).resolve().parents[2] / "build") / "bin"


def toml_value(value):
    return str(value) if isinstance(value, date) else json.dumps(value, ensure_ascii=False, default=str)


class Project:
    def __init__(self, folder, sandbox, database=None):
        self.folder, self.sandbox, self.data = folder, sandbox, folder / "data"
        self.binary = BIN / "headwater"
        self.top = {"contact": "Headwater tests tests@example.com"} | ({"database": database} if database else {})
        self.sources = {}
        self.env = {}
        folder.mkdir(parents=True, exist_ok=True)

    def configure(self, name, **settings):
        """Adds or changes a source, which talks to the sandbox at full speed. None removes a key."""
        merged = self.sources.get(name, {"base_url": self.sandbox.url, "rate": "off"}) | settings
        self.sources[name] = {key: value for key, value in merged.items() if value is not None}
        return self.set()

    def set(self, **top):
        self.top = {key: value for key, value in (self.top | top).items() if value is not None}
        lines = [f"{key} = {toml_value(value)}" for key, value in self.top.items()]
        for name, settings in self.sources.items():
            lines += [f"[sources.{json.dumps(name)}]", *(f"{k} = {toml_value(v)}" for k, v in settings.items())]
        (self.folder / "headwater.toml").write_text("\n".join(lines) + "\n")
        return self

    def use_s3(self, seaweed, storage=None):
        """Keeps the store on S3: in a new place, or in one that other projects share."""
        self.seaweed = seaweed
        self.env |= seaweed.env
        return self.set(storage=storage or seaweed.new_storage())

    def travel_to(self, moment):
        """Sets the program's clock and the sandbox's. Both go on ticking."""
        self.sandbox.clock_offset = datetime.fromisoformat(moment) - datetime.now(UTC)
        self.env["FAULT_CLOCK"] = str(math.ceil(self.sandbox.clock_offset.total_seconds()))

    def start(self, *arguments, **variables):
        env = os.environ | {"HEADWATER_OFFLINE": "1", "COLUMNS": ""} | self.env | variables
        if any(name.startswith("FAULT_") for name in env):
            env["LD_PRELOAD"] = str(BIN / "libmachine-faults.so")
        pipe = subprocess.PIPE
        return subprocess.Popen([self.binary, *map(str, arguments)], cwd=self.folder, env=env, stdout=pipe, stderr=pipe)

    def call(self, *arguments, status=0, **variables):
        """Runs a command and checks its exit status, unless that is None. Standard output stays bytes."""
        with self.start(*arguments, **variables) as process:
            try:
                out, err = process.communicate(timeout=180)
            finally:
                process.kill()
        done = subprocess.CompletedProcess(arguments, process.returncode, out, err.decode())
        assert status is None or done.returncode == status, f"exit {done.returncode}: {done.stderr}\n{out[:2000]}"
        return done

    def rows(self, *arguments, **options):
        return json.loads(self.call(*arguments, "--format", "json", **options).stdout)

    def row(self, *arguments, **options):
        (only,) = self.rows(*arguments, **options)
        return only

    def sql(self, query, *options):
        return [tuple(row.values()) for row in self.rows("sql", query, *options)]

    def value(self, query, *options):
        ((only,),) = self.sql(query, *options)
        return only

    def verify(self):
        assert self.rows("verify") == []

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def stored_bytes(self):
        """Every byte in the data folder, with raw bodies decompressed."""
        bodies = [self.call("raw", "cat", row["sha256"]).stdout for row in self.rows("raw", "list", "--limit", 1000)]
        return b"".join(bodies + [path.read_bytes() for path in self.data.rglob("*") if path.is_file()])
