"""How much of each provider's published rate a backfill uses, when replies take 200 ms.

Less than 95%, a refusal, or more requests than the data needs ends this with status 1.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import islice, product
from math import ceil
from pathlib import Path
from statistics import mean
from string import ascii_uppercase
from typing import Any

from sandbox import everything, sec
from sandbox.market_days import trading_days
from sandbox.messages import RateLimit
from sandbox.providers import Providers
from sandbox.server import Sandbox

FIRST, LAST = date(2023, 4, 1), date(2025, 12, 31)
DAYS = [FIRST + timedelta(n) for n in range((LAST - FIRST).days + 1)]
LEAST_SHARE = 0.95


@dataclass(frozen=True)
class Backfill:
    names: list[str]  # for `run`
    settings: dict[str, Any]
    limit: RateLimit
    needed: int  # requests, counted from what the sandbox holds
    first: date = FIRST


def edgar(providers: Providers) -> Backfill:
    """The tickers, an index for each quarter, and each filing."""
    forms = ["8-K", "10-Q", "10-K", "4"]
    quarters = {(day.year, (day.month - 1) // 3) for day in DAYS if sec.is_business_day(day)}
    filings = {one.accession for one in providers.sec.filings if FIRST <= one.filed <= LAST}
    return Backfill(["edgar"], {"forms": forms}, RateLimit(10, 1), 1 + len(quarters) + len(filings))


def fred(providers: Providers) -> Backfill:
    """For each series, its description, its vintages and its observations."""
    names = [f"ZZ{number}" for number in range(16)]
    providers.fred.series.update(dict.fromkeys(names, providers.fred.series["ZZJOBS"]))
    return Backfill(["fred"], {"series": names}, RateLimit(2, 1), 3 * len(names))


def alpaca(providers: Providers) -> Backfill:
    """Each page, on the free plan. Pages are tiny, so that the sandbox keeps up."""
    providers.alpaca.page_size, providers.alpaca.quota = 2, 200
    pages = ceil(len(trading_days(FIRST, LAST)) / providers.alpaca.page_size)
    return Backfill(["alpaca_daily_bars_backfill"], {}, RateLimit(200, 60), pages)


def alpaca_paid(providers: Providers) -> Backfill:
    """Two days of a whole market, a bar to a page, which is two minutes of the paid plan."""
    symbols = ["ZZ" + "".join(letters) for letters in islice(product(ascii_uppercase, repeat=3), 9600)]
    providers.alpaca.page_size = 1
    settings = {"plan": "paid", "symbols": symbols}
    return Backfill(
        ["alpaca_daily_bars_backfill"], settings, RateLimit(10_000, 60), 2 * len(symbols), LAST - timedelta(1)
    )


def dart(providers: Providers) -> Backfill:
    """The register, the pages of each quarter's list, and each filing."""
    providers.dart.filings_a_day = 2
    now, by_quarter = datetime.now(UTC), dict[tuple[int, int], int]()
    for day in DAYS:
        quarter = (day.year, (day.month - 1) // 3)
        by_quarter[quarter] = by_quarter.get(quarter, 0) + len(providers.dart.filings_on(day, now))
    needed = 1 + sum(ceil(filings / 100) + filings for filings in by_quarter.values())
    return Backfill(["dart_filings_poll", "dart_document_fetch"], {}, RateLimit(999, 60), needed)


def g2b(providers: Providers) -> Backfill:
    """For each week, the notices by either clock, and the awards."""
    weeks = ceil(len(DAYS) / providers.g2b.window_days)
    return Backfill(["g2b"], {"daily_quota": providers.g2b.quota}, RateLimit(30, 1), 3 * weeks)


BACKFILLS: dict[str, Callable[[Providers], Backfill]] = {
    one.__name__: one for one in (edgar, fred, alpaca, alpaca_paid, dart, g2b)
}


def measure(binary: Path, folder: Path, name: str) -> bool:
    source = name.removesuffix("_paid")
    with Sandbox() as sandbox:
        backfill = BACKFILLS[name](sandbox.providers)
        limit = backfill.limit
        keys = everything.prepare(sandbox)[source] | backfill.settings | {"rate": f"{limit.count}/{limit.seconds}s"}
        (folder / "headwater.toml").write_text(everything.as_toml({source: keys}))
        sandbox.latency, sandbox.limit = 0.2, limit
        days = [f"--from={backfill.first}", f"--to={LAST}"]
        command = [str(binary), "-C", str(folder), "run", *backfill.names, *days, "--wait"]
        subprocess.run(command, env=os.environ | everything.KEYS, check=True, stdout=subprocess.DEVNULL)
    arrivals = [request.arrived for request in sandbox.requests]
    # By how long a window's worth of requests takes, since the first window may be spent in a burst.
    share = limit.seconds / mean(late - early for early, late in zip(arrivals, arrivals[limit.count :], strict=False))
    refused = limit.refused + sandbox.providers.alpaca.refused
    made = f"{len(arrivals)} requests of {backfill.needed} needed"
    print(f"{name}: {share:.1%} of {keys['rate']}, {refused} refused, {made}", flush=True)
    return share >= LEAST_SHARE and refused == 0 and len(arrivals) <= backfill.needed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--source", nargs="+", choices=BACKFILLS, default=list(BACKFILLS))
    args = parser.parse_args()
    met = []
    for source in args.source:
        with tempfile.TemporaryDirectory() as scratch:
            met.append(measure(args.binary.resolve(), Path(scratch), source))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
