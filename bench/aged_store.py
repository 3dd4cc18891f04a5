"""Ages a store by a year of half-hourly polls of every provider, then times commands in it and in a new store.

The new store has the same settings, and is made on the last day. A ratio above 2 ends this with status 1.
"""

import argparse
import shutil
import sys
import tempfile
from datetime import timedelta
from itertools import groupby
from pathlib import Path
from statistics import median

from sandbox import everything
from sandbox.server import Sandbox
from tools import time_lapse
from tools.time_lapse import ROUNDS_A_DAY, moment_of
from trial import Store, VoidError

MOST = 2
RUNS = 7
NEW_STORE_ROUNDS = 2


def age(binary: Path, folder: Path, sandbox: Sandbox, rounds: int, stride: int) -> None:
    """Goes on from where an earlier call stopped."""
    record = folder / "rounds.txt"  # the number and the CPU seconds of each
    record.touch()
    played = {int(number): float(cost) for number, cost in map(str.split, record.read_text().splitlines())}
    if (done := max(played, default=-1) + 1) > rounds:
        sys.exit(f"{folder} is older than that already; give more --days or another --keep")
    numbers = range(done, rounds, stride)
    with record.open("a", buffering=1) as lines:
        for number, seconds in zip(numbers, time_lapse.play(binary, folder, sandbox, numbers), strict=True):
            played[number] = seconds
            print(number, seconds, file=lines)
    months = groupby(played.items(), lambda one: moment_of(one[0]).month)
    costs = (f"{1000 * median(cost for _, cost in month):.0f}" for _, month in months)
    print(f"{len(played):,} of {rounds:,} rounds were played. CPU ms of one, by the month:", *costs)


def commands(binary: Path, store: Store, last_round: int) -> list[tuple[str, ...]]:
    now = moment_of(last_round)
    lately = now.date() - timedelta(now.weekday() + 5)  # last week's Wednesday
    early = time_lapse.BEGINNING.date() + timedelta(2)

    def rows(*arguments: str) -> list[dict[str, str]]:
        return list(store.call(*time_lapse.command_at(binary, now, *arguments, "--format", "json")))

    def lineage(table: str, *columns: str) -> tuple[str, ...]:
        (row,) = rows("sql", f"select {', '.join(columns)} from {table} order by all desc limit 1")
        return ("lineage", table, *(f"{column}={value}" for column, value in row.items()))

    sources = [row["name"] for row in rows("sources", "list")]
    return [
        ("status",),
        *(("why", source, str(day)) for source in sources for day in (lately, early)),
        ("why", "finra", str(lately), "ZZ0001"),
        lineage("finra_short_volume", "date", "symbol"),
        lineage("alpaca_intraday_bars", "time"),
        lineage("sec_filings", "accession"),
        lineage("dart_filings", "rcept_no"),
        lineage("g2b_notices", "notice_no"),
        lineage("news_items", "url"),
        *(("run", source) for source in sources),
    ]


def compare(binary: Path, new: Store, aged: Store, sandbox: Sandbox, next_round: int) -> dict[str, list[float]]:
    """The median CPU seconds in each store. They take turns, and each turn is half an hour after the last."""
    chosen = commands(binary, new, next_round - 1)
    samples: dict[str, list[list[float]]] = {}
    for number in range(next_round, next_round + RUNS):
        time_lapse.travel(sandbox, number)
        for arguments in chosen:
            command = time_lapse.command_at(binary, moment_of(number), *arguments)
            costs = [store.time(*command, **everything.KEYS)["cpu"] for store in (new, aged)]
            samples.setdefault(" ".join(arguments), []).append(costs)
    rounds = range(next_round + RUNS, next_round + RUNS + ROUNDS_A_DAY)
    in_server = zip(*(time_lapse.play(binary, store.folder, sandbox, rounds) for store in (new, aged)), strict=True)
    samples["a round of every source, without start-up"] = [list(costs) for costs in in_server]
    return {label: [median(side) for side in zip(*turns, strict=True)] for label, turns in samples.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--stride", type=int, default=1, help="play only every so many rounds, to get there sooner")
    parser.add_argument("--keep", type=Path, help="keep the aged store here, and go on from what is there")
    args = parser.parse_args()
    binary, rounds = args.binary.resolve(), args.days * ROUNDS_A_DAY
    with Sandbox() as sandbox, tempfile.TemporaryDirectory() as scratch:
        new, aged = (Store(Path(scratch, name), None) for name in ("new", "aged"))
        original = args.keep or aged.folder
        time_lapse.write_settings(sandbox, original, new.folder)
        age(binary, original, sandbox, rounds, args.stride)
        if args.keep:  # the timed polls must not age it further
            shutil.copytree(original, aged.folder)
        list(time_lapse.play(binary, new.folder, sandbox, range(rounds - NEW_STORE_ROUNDS, rounds)))
        for store in (new, aged):
            print(f"files in the {store.folder.name} store:", time_lapse.count_files(store.folder))
        try:
            times = compare(binary, new, aged, sandbox, rounds)
        except VoidError as error:
            sys.exit(f"void: {error}")
    print(f"{'CPU ms':60}     new    aged")
    for label, (young, old) in sorted(times.items(), key=lambda item: item[1][0] / item[1][1]):
        print(f"{label:60.60}{1000 * young:8.1f}{1000 * old:8.1f}{old / young:7.2f}x")
    sys.exit(any(old > MOST * young for young, old in times.values()))


if __name__ == "__main__":
    main()
