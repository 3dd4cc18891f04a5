"""What the sandbox serves to the survey: about two weeks of every provider, in amounts that follow one number."""

import random
import string
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from sandbox import dart, everything, fred, sec
from sandbox.market_days import NEW_YORK, trading_days
from sandbox.sec_lists import Company, Filing
from sandbox.server import Sandbox

TODAY = datetime.now(UTC).date()
DAYS = [day for day in trading_days(TODAY - timedelta(18), TODAY - timedelta(4)) if sec.is_business_day(day)]
COMPANY = dart.COMPANIES[0].name


@dataclass(frozen=True)
class Amounts:
    """At the usual size."""

    finra_symbols: int = 5000
    sec_companies: int = 20  # each with 40 earlier reports, and 3 filings to fetch
    alpaca_symbols: int = 50
    fred_series: int = 10
    dart_companies: int = 10_000
    dart_followed: int = 10
    filings_a_day: int = 100  # DART's, and as many of G2B's notices and awards
    articles_a_paper: int = 200

    def times(self, scale: float) -> "Amounts":
        return Amounts(*(max(round(amount * scale), 1) for amount in vars(self).values()))


def made_up_names(rng: random.Random, count: int, letters: str, lengths: range) -> list[str]:
    names = dict[str, None]()
    while len(names) < count:
        names["".join(rng.choices(letters, k=rng.choice(lengths)))] = None
    return list(names)


def korean_words(rng: random.Random, count: int) -> list[str]:
    return made_up_names(rng, count, "".join(map(chr, range(0xAC00, 0xD7A4, 7))), range(2, 7))


def tickers(rng: random.Random, count: int) -> list[str]:
    return [f"ZZ{name}" for name in made_up_names(rng, count, string.ascii_uppercase, range(1, 5))]


class ManyFilers(sec.Sec):
    """All of their filings are past, so the lists are worked out once."""

    def __init__(self, rng: random.Random, count: int) -> None:
        super().__init__(0)
        ciks = rng.sample(range(9_000_000, 9_900_000), count)
        self.companies = {c: Company(c, f"{t} Made Up", (t,)) for c, t in zip(ciks, tickers(rng, count), strict=True)}
        self.page_size, self.filings = 1000, []
        for company in self.companies.values():
            quarters = [sec.quarter_end(TODAY.year - 2 - n // 4, n % 4 + 1) for n in range(40)]
            dated: list[tuple[str, date, date | None]] = [("10-Q", end + timedelta(35), end) for end in quarters]
            dated += [(form, rng.choice(DAYS), None) for form in ("8-K", "10-Q", "4")]
            self.filings += [self._filing(rng, company, serial, *one) for serial, one in enumerate(dated)]
        now = datetime.now(UTC)
        self._histories, self._facts = super().histories(now), super().facts(now)
        self.filings = [one for one in self.filings if one.filed in DAYS]

    @staticmethod
    def _filing(rng: random.Random, company: Company, serial: int, form: str, day: date, end: date | None) -> Filing:
        accession, accepted = f"{company.cik:010}-{day:%y}-{serial:06}", datetime.combine(day, time(9), NEW_YORK)
        figures = ((end, rng.randrange(10**10)),) if end else ()
        return Filing(company.cik, accession, form, accepted, day, ticker=company.tickers[0], figures=figures)

    def histories(self, now: datetime, *, in_utc: bool = False) -> dict[str, bytes]:
        return self._histories

    def facts(self, now: datetime) -> dict[str, bytes]:
        return self._facts


def publish_news(sandbox: Sandbox, rng: random.Random, count: int, subjects: list[str]) -> None:
    """A few words are common and most are rare, and a tenth of the headlines repeat another paper's."""
    news, words = sandbox.providers.news, korean_words(rng, 5000)
    news.articles, news.feed_length = [], count
    for paper in ("daily", "wire", "site"):
        earlier = list(news.articles)
        for _ in range(count):
            phrase = " ".join(words[int(len(words) ** rng.random()) - 1] for _ in range(rng.randint(3, 12)))
            title = f"{COMPANY if rng.random() < 0.2 else rng.choice(subjects)}, {phrase}"
            published = datetime.combine(rng.choice(DAYS), time(), UTC) + timedelta(minutes=rng.randrange(1440))
            copied = rng.choice(earlier) if earlier and rng.random() < 0.1 else None
            news.publish(paper, copied.title if copied else title, copied.published if copied else published)


def prepare(sandbox: Sandbox, seed: int, amounts: Amounts) -> dict[str, dict[str, Any]]:
    """Returns the sources."""
    rng, providers = random.Random(seed), sandbox.providers
    sources = everything.prepare_every_provider(sandbox)

    providers.finra.symbol_count = amounts.finra_symbols
    providers.sec = ManyFilers(rng, amounts.sec_companies)
    sources["sec"]["companies"] = [company.tickers[0] for company in providers.sec.companies.values()]

    sources["alpaca"]["symbols"] = symbols = tickers(rng, amounts.alpaca_symbols)
    providers.alpaca.assets = [providers.alpaca.asset(symbol) for symbol in symbols]
    for symbol in symbols[::5]:
        providers.alpaca.add_action("forward_split", symbol=symbol, ex_date=rng.choice(DAYS), old_rate=1, new_rate=2)

    sources["fred"]["series"] = tickers(rng, amounts.fred_series)
    providers.fred.series.update({name: fred.monthly(rng) for name in sources["fred"]["series"]})

    names = korean_words(rng, amounts.dart_companies)
    providers.dart.companies += [dart.Company(f"{98_000_000 + n}", name) for n, name in enumerate(names)]
    providers.dart.filings_a_day = providers.g2b.rows_a_day = amounts.filings_a_day
    sources["dart"]["companies"] = [COMPANY, *names[: amounts.dart_followed - 1]]

    publish_news(sandbox, rng, amounts.articles_a_paper, names)
    sources["wire"] |= {"paging": "link", "next": "more.link", "max_pages": 1000}
    whole = ("fred", "sec")  # with no start, these take all of history
    return {name: keys | ({} if name in whole else {"start": str(DAYS[0])}) for name, keys in sources.items()}
