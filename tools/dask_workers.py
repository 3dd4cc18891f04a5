"""A throwaway Dask scheduler on loopback, and workers that are processes of their own, for tests and benchmarks."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Self

from distributed import Client

from tools.ports import reserved_port

# With no dashboard, each still serves a health check.
ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
PACKAGE = Path(__file__).resolve().parents[1] / "python"


class DaskWorkers:
    def __init__(self, folder: Path, silence_allowed: str = "5 minutes") -> None:
        self._folder, self._processes = folder, list[subprocess.Popen[bytes]]()
        self._env = {"PYTHONPATH": str(PACKAGE), "DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL": silence_allowed}
        self._port = reserved_port()

    def _start(self, folder: Path, env: dict[str, str], *arguments: str, launcher: tuple[str, ...] = ()) -> int:
        command = [*launcher, sys.executable, "-m", "dask", *arguments, *ON_LOOPBACK]
        with (folder / "dask.log").open("w") as log:
            env = os.environ | self._env | {"DASK_TEMPORARY_DIRECTORY": str(folder)} | env
            process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log, process_group=0)
        self._processes.append(process)
        return process.pid

    def __enter__(self) -> Self:
        self._start(self._folder, {}, "scheduler", "--port", str(self._port))
        try:
            self.client = Client(f"tcp://127.0.0.1:{self._port}", timeout=120, set_as_default=False)
        except BaseException:
            self._kill_all()
            raise
        return self

    def add(self, folder: Path, env: dict[str, str], core: int | None = None) -> int:
        """Starts a worker in `folder`. Returns the process group of the worker and of all that it starts."""
        launcher = () if core is None else ("taskset", "--cpu-list", str(core))
        address = f"tcp://127.0.0.1:{self._port}"
        return self._start(folder, env, "worker", address, "--no-nanny", "--nthreads", "1", launcher=launcher)

    def _kill_all(self) -> None:
        for process in self._processes:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def __exit__(self, *_: object) -> None:
        try:
            self.client.close()
        finally:
            self._kill_all()
