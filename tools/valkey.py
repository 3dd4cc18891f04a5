"""A throwaway Valkey on loopback, for tests and benchmarks."""

import subprocess
import time
from typing import Self

from tools.ports import reserved_port

PASSWORD = "marker-valkey-5678"


class Valkey:
    def __init__(self) -> None:
        self.port = reserved_port()
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}"

    def start(self) -> None:
        """It starts empty each time."""
        settings = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--requirepass", PASSWORD]
        self._process = subprocess.Popen(["valkey-server", *settings], stdout=subprocess.DEVNULL)
        while self.call("PING") != ["PONG"]:
            if self._process.poll() is not None:
                raise RuntimeError("valkey-server did not start")
            time.sleep(0.02)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def call(self, *words: str) -> list[str]:
        """The lines of a command's reply."""
        client = ["valkey-cli", "-h", "127.0.0.1", "-p", str(self.port), "-a", PASSWORD, "--no-auth-warning"]
        return subprocess.run([*client, *words], capture_output=True, text=True, check=False).stdout.splitlines()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
