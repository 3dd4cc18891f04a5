"""Times every job, command, route and Python call at three sizes, and lists the worst first.

The usual size is `Amounts` in survey_inputs.py; the others are a tenth of it and ten times it. The gap is a call's CPU
time at the usual size, in times the floor, which is the cheapest call of its kind. Growth is how much faster than the
input the time above the floor rises from there. Anything that is not covered ends this with status 1.
"""

import argparse
import json
import random
import re
import sys
import tempfile
from pathlib import Path

import headwater
import survey_inputs
from headwater.dask import Cluster
from sandbox.server import Sandbox
from survey_cases import time_everything
from survey_timer import FLOOR, Case, Timer
from tools.postgres import Postgres
from trial import VoidError

SCALES = (0.1, 1, 10)
KINDS = ("job", "command", "route", "python")
OPENAPI = Path(__file__).resolve().parents[1] / "src" / "server" / "openapi.json"


def all_there_is(timer: Timer) -> set[tuple[str, str]]:
    """As the program itself lists them."""
    commands = re.findall(r"^## (.+)", timer.output("reference", "commands").decode(), re.MULTILINE)
    providers = re.findall(r"^\[sources\.(\w+)\]", timer.output("reference", "settings").decode(), re.MULTILINE)
    sources = timer.rows("sources", "list")
    paths = json.loads(OPENAPI.read_text())["paths"]
    methods = [(kind, name) for kind in (headwater.Project, Cluster) for name in dir(kind) if name[0] != "_"]
    return {
        *(("command", name) for name in commands),
        *(("provider", name) for name in set(providers) - {source["provider"] for source in sources}),
        *(("job", name) for source in sources for name in source["jobs"]),
        *(("route", f"{method.upper()} {path}") for path in paths for method in paths[path]),
        *(
            ("python", f"{kind.__name__}.{name}")
            for kind, name in methods
            if callable(getattr(kind, name)) and name not in kind.__dataclass_fields__
        ),
    }


def measure(args: argparse.Namespace, scale: float, database: str, folder: Path) -> dict[Case, float]:
    folder.mkdir(parents=True)
    timer = Timer(args.binary.resolve(), folder, args.runs)
    with Sandbox(args.seed) as sandbox:
        sources = survey_inputs.prepare(sandbox, args.seed, survey_inputs.Amounts().times(scale))
        time_everything(timer, sandbox, sources, database)
    if missing := all_there_is(timer) - {(case.kind, case.name) for case in timer.seconds}:
        sys.exit(f"not covered, so add to survey_cases.py: {', '.join(' '.join(one) for one in sorted(missing))}")
    return timer.seconds


def show(sizes: list[dict[Case, float]], most: int) -> None:
    def floor(case: Case) -> float:
        return min(seconds[Case("command" if case.kind == "job" else case.kind, FLOOR)] for seconds in sizes)

    def gap(case: Case) -> float:
        return sizes[1][case] / floor(case)

    def growth(case: Case) -> float:
        # Less than a floor above the floor is mostly noise.
        return (sizes[2][case] - floor(case)) / max(sizes[1][case] - floor(case), floor(case)) / SCALES[2]

    for title, measure_of, cases in (
        *((f"{kind}s by gap", gap, [one for one in sizes[1] if one.kind == kind]) for kind in KINDS),
        ("all by growth", growth, list(sizes[1])),
    ):
        print(f"\n{title + '; CPU ms':62}   small   usual     10x     gap  growth")
        for case in sorted(cases, key=measure_of, reverse=True)[:most]:
            label = f"{case.name}: {case.variant}" if case.variant else case.name
            times = "".join(f"{1000 * seconds[case]:8.1f}" for seconds in sizes)
            print(f"  {label:60.60}{times}{gap(case):8.1f}{growth(case):8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a new one each time")
    parser.add_argument("--scale", type=float, default=1, help="of all three sizes")
    parser.add_argument("--runs", type=int, default=3, help="of each call that changes nothing; the best counts")
    parser.add_argument("--top", type=int, default=15, help="how many lines each list has")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the stores, for profiling")
    args = parser.parse_args()
    print(f"seed {args.seed}", flush=True)
    with Postgres() as postgres, tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        try:
            sizes = [measure(args, args.scale * one, postgres.new_database(), folder / f"{one}x") for one in SCALES]
        except VoidError as error:
            sys.exit(f"void: {error}")
    show(sizes, args.top)


if __name__ == "__main__":
    main()
