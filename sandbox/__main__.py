"""Serves the sandbox until interrupted."""

import argparse
import contextlib
import threading
from pathlib import Path

from sandbox import everything
from sandbox.server import Sandbox


def write_project(sandbox: Sandbox, folder: Path) -> None:
    folder.mkdir(parents=True)
    (folder / "headwater.toml").write_text(everything.as_toml(everything.prepare(sandbox)))
    (folder / ".env").write_text("".join(f"{name}={key}\n" for name, key in everything.KEYS.items()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m sandbox", description=__doc__)
    parser.add_argument("--port", type=int, default=8760)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--latency", type=float, default=0, help="seconds before each reply")
    parser.add_argument(
        "--project", type=Path, metavar="DIR", help="a new folder, for settings that use every provider"
    )
    args = parser.parse_args()
    if args.project and args.project.exists():
        parser.error(f"{args.project} exists; name a new folder")
    with Sandbox(args.seed, args.port) as sandbox, contextlib.suppress(KeyboardInterrupt):
        sandbox.latency = args.latency
        if args.project:
            write_project(sandbox, args.project)
        print(f"headwater -C {args.project} run" if args.project else f'base_url = "{sandbox.url}"', flush=True)
        threading.Event().wait()


main()
