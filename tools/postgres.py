"""A throwaway PostgreSQL on loopback, from the project's environment, for tests and benchmarks."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Self

import psycopg

from tools.ports import reserved_port

PASSWORD = "marker-password-1234"


def as_ordinary_user(folder: Path) -> list[str]:
    """The server refuses to run as root."""
    if os.geteuid() != 0:
        return []
    as_nobody = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
    if subprocess.run([*as_nobody, "test", "-x", str(shutil.which("postgres"))], check=False).returncode == 0:
        shutil.chown(folder, "nobody")
        return as_nobody
    return ["unshare", "--user", "--map-user=65534", "--map-group=65534"]  # that user cannot reach this checkout


class Postgres:
    def __init__(self, *settings: str) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="headwater-postgres-"))
        self._user, self._serial = as_ordinary_user(self.folder), itertools.count()
        self.port = reserved_port()
        local = ("listen_addresses=127.0.0.1", f"port={self.port}", "unix_socket_directories=")
        self._options = " ".join(f"-c {setting}" for setting in local + settings)

    def _run(self, *command: str | Path) -> None:
        subprocess.run([*self._user, *command, "-D", self.folder / "data"], cwd="/", check=True, capture_output=True)

    def control(self, verb: str, *options: str) -> None:
        self._run("pg_ctl", verb, *options, "--wait", "-l", self.folder / "log", "-o", self._options)

    def __enter__(self) -> Self:
        self._run("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C")
        self.control("start")
        return self

    def __exit__(self, *_: object) -> None:
        self.control("stop", "--mode=immediate")
        shutil.rmtree(self.folder)

    def url(self, database: str = "postgres", port: int | None = None) -> str:
        return f"postgresql://postgres:{PASSWORD}@127.0.0.1:{port or self.port}/{database}?sslmode=disable"

    def new_database(self) -> str:
        name = f"test{next(self._serial)}"
        query(self.url(), f"create database {name}")
        return self.url(name)


def query(url: str, sql: str) -> list[Any] | None:
    with psycopg.connect(url, autocommit=True, options="-c search_path=headwater") as connection:
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else None
