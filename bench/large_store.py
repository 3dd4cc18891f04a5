#!/usr/bin/env python3
"""Fills a store with a year of minute bars, then times a minute's poll and a query for one symbol's year in it.

The poll is timed in an empty store too. It needs a session in progress, so it runs on the clock of tools/time_lapse.py.
"""

import argparse
import json
from bisect import bisect_left, bisect_right
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from statistics import median
from zoneinfo import ZoneInfo

import numpy as np
import orjson

from server import serving
from tools.time_lapse import command_at
from trial import Cost, Store, empty_store
from workload import SESSIONS, Goal, Workload, make_symbols

JOB, MINUTES, RUNS = "alpaca_intraday_bars_poll", 400, 9
NEW_YORK = ZoneInfo("America/New_York")


class Market:
    """Every symbol has the same made-up prices, so that serving them costs little."""

    def __init__(self, days: list[date]) -> None:
        opens = [datetime(day.year, day.month, day.day, 9, 30, tzinfo=NEW_YORK).astimezone(UTC) for day in days]
        self.stamps = [f"{at + timedelta(minutes=n):%Y-%m-%dT%H:%M:%SZ}" for at in opens for n in range(MINUTES)]
        rng = np.random.default_rng(1)
        closes = (100 * np.exp(rng.normal(0, 5e-4, len(self.stamps)).cumsum())).tolist()
        self.bars = [
            orjson.dumps(
                {"c": round(c, 2), "h": round(c + 0.1, 2), "l": round(c - 0.1, 2), "o": round(c + 0.03, 2)}
                | {"n": v // 100, "t": t, "v": v, "vw": round(c, 6)}
            )
            for c, t, v in zip(closes, self.stamps, rng.integers(100, 90_000, len(closes)).tolist(), strict=True)
        ]

    def answer(self, _: str, query: dict[str, str]) -> tuple[int, bytes]:
        bars = self.bars[bisect_left(self.stamps, query["start"]) : bisect_right(self.stamps, query["end"])]
        symbols, first = query["symbols"].split(","), int(query.get("page_token", 0))
        stop = first + int(query["limit"])
        lists = {s: bars[max(first - n * len(bars), 0) : max(stop - n * len(bars), 0)] for n, s in enumerate(symbols)}
        members = b",".join(b'"%b":[%b]' % (s.encode(), b",".join(some)) for s, some in lists.items() if some)
        token = str(stop) if stop < len(bars) * len(symbols) else None
        return 200, b'{"bars":{%b},"next_page_token":%b}' % (members, orjson.dumps(token))


class Collector:
    def __init__(self, binary: Path, store: Store, settings: str, today: date) -> None:
        self.binary, self.store, self.today = binary, store, today
        (store.folder / "headwater.toml").write_text(settings)

    def run_at(self, minute: int) -> Cost:
        moment = datetime(self.today.year, self.today.month, self.today.day, 12, minute, 20, tzinfo=NEW_YORK)
        return self.store.time(*command_at(self.binary, moment, "run", JOB))

    def count(self) -> int:
        query = "select count(*) as n from alpaca_intraday_bars"
        return int(self.store.call(self.binary, "sql", query, "--format", "json")[0]["n"])


def show(label: str, costs: list[Cost]) -> None:
    wall, cpu, rss = (median(cost[key] for cost in costs) for key in ("wall", "cpu", "rss_mb"))
    print(f"{label:44} wall {wall:7.3f} s   CPU {cpu:7.3f} s   RSS {rss:4.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--symbols", type=int, default=500)
    parser.add_argument("--days", type=int, default=250, help="sessions before the one that is polled")
    args = parser.parse_args()
    binary, days, symbols = args.binary.resolve(), SESSIONS[: args.days + 1], make_symbols(1, args.symbols)
    nothing = Goal({}, [], 0, Decimal(0))
    workload = Workload("alpaca", JOB, "", "", Market(days).answer, [], nothing, nothing)
    with serving(workload) as url, empty_store(None) as small, empty_store(None) as large:
        settings = f'[sources.alpaca]\nkey_id = "id"\nsecret = "secret"\nbase_url = "{url}"\nrate = "off"\n'
        settings += f'intraday = "1Min"\nsymbols = {json.dumps(symbols)}\n'
        empty = Collector(binary, small, f"{settings}start = {days[-1]}\n", days[-1])
        full = Collector(binary, large, f"{settings}start = {days[0]}\n", days[-1])
        empty.run_at(0)
        backfill = full.run_at(0)
        before = full.count()
        show(f"backfill of {before:,} bars", [backfill])
        polls = [(empty.run_at(minute), full.run_at(minute)) for minute in range(10, 11 + RUNS)][1:]
        if full.count() != before + (10 + RUNS) * len(symbols):
            raise SystemExit("void: the polls did not add one bar a minute for each symbol")
        show("a minute's poll, in an empty store", [first for first, _ in polls])
        show("a minute's poll, in the full store", [second for _, second in polls])
        query = f"from alpaca_intraday_bars where symbol = '{symbols[len(symbols) // 2]}'"
        command = (binary, "sql", query, "--format", "arrow", "-o", "year.arrow")
        show("one symbol's bars, as Arrow", [large.time(*command) for _ in range(RUNS)])
        show("select 1", [large.time(binary, "sql", "select 1") for _ in range(RUNS)])


if __name__ == "__main__":
    main()
