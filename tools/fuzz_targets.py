"""What the fuzzer starts from: for each provider, settings for the sandbox and files to damage."""

import gzip
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from sandbox import alpaca, dart, fred, g2b, news, sec, sec_lists
from tools import fuzz_seeds as seeds


@dataclass(frozen=True)
class Typed:
    """A file that people write, and a command that reads it."""

    path: str
    content: bytes
    command: str


@dataclass(frozen=True)
class Target:
    settings: dict[str, Any]
    tables: str  # to be read afterwards
    days: tuple[str, ...] = ("--from", "2024-04-29", "--to", "2024-05-03")
    files: dict[str, bytes] = field(default_factory=dict)  # to import, beside the replies that can be
    pages: dict[str, bytes] = field(default_factory=dict)  # to be served at these paths, in the place of the sandbox's
    typed: tuple[Typed, ...] = ()


COMPANY = sec.COMPANIES[0]
FILINGS = sec.filings_of_quarter(1, 0, 2024, 2)
PAPER = "https://daily.example/news/daily/"
ARTICLES = "articles company_mentions"

TARGETS = {
    "finra": Target({"facilities": ["CNMS", "FNSQ", "FNYX"]}, "finra_short_volume"),
    "sec": Target(
        {"companies": [company.cik for company in sec.COMPANIES]},
        "sec_documents sec_xbrl_facts sec_company_facts_latest security_symbols companies events",
        files={
            "submissions.zip": sec_lists.archive(sec_lists.history(COMPANY, FILINGS, 2)),
            "form.idx": seeds.FORM_INDEX,
            "form.gz": gzip.compress(seeds.FORM_INDEX, mtime=0),
            "company_tickers_exchange.json": seeds.EXCHANGES,
            "filing.nc": seeds.DAILY_FEED_FILING,
            "signed.txt": seeds.SIGNED_FILING,
        },
    ),
    "sec_index": Target(
        {"provider": "sec", "companies": "all", "forms": ["8-K"]},
        "sec_index_entries unmatched_symbols",
        days=("--from", "2024-05-14", "--to", "2024-05-28"),  # with a holiday, for which the folder's listing is read
    ),
    "sec_latest": Target(
        {"provider": "sec", "companies": "all", "latest": True},
        "sec_index_entries",
        days=("sec_index_poll", "--from", str(datetime.now(UTC).date() - timedelta(1))),
    ),
    "alpaca": Target(
        {"key_id": alpaca.KEY_ID, "secret": alpaca.SECRET, "symbols_file": "symbols.csv", "intraday": "1Hour"},
        "daily_bars_adjusted alpaca_intraday_bars alpaca_assets",
        typed=(Typed("symbols.csv", seeds.SYMBOLS, "run --dry-run"),),
    ),
    "fred": Target(
        {"api_key": fred.API_KEY, "series": ["ZZJOBS"]},
        "fred_latest fred_series",
        days=(),
        files={"graph.csv": seeds.FRED_CSV},
    ),
    "dart": Target(
        {"api_key": dart.KEY, "companies": [dart.COMPANIES[0].code]},
        "dart_documents dart_financials companies events",
        typed=(
            Typed("aliases.csv", seeds.ALIASES, "companies alias --file aliases.csv"),
            Typed("names.txt", seeds.NAMES, "companies resolve --file names.txt"),
        ),
    ),
    "dart_html": Target(
        {"provider": "dart", "api_key": dart.KEY, "companies": [dart.COMPANIES[0].code]},
        "dart_documents",
        days=("dart_filings_poll", "dart_document_fetch", "--from", "2024-04-29", "--to", "2024-05-03"),
        pages={"/api/document.xml": seeds.DART_HTML},
    ),
    "g2b": Target(
        {"api_key": g2b.KEY},
        "company_links events",
        pages={"/1230000/ad/BidPublicInfoService02/getBidPblancListInfoFrgcpt02": seeds.G2B_XML},
    ),
    "feed": Target(
        {"url": PAPER + "rss.xml", "full_text": True},
        ARTICLES,
        files={"rss.xml": seeds.RSS, "atom.xml": seeds.ATOM, "feed.json": seeds.JSON_FEED},
        pages={"/robots.txt": seeds.ROBOTS, "/news/daily/view": seeds.ARTICLE},
        typed=(Typed("feeds.opml", seeds.OPML, "sources import feeds.opml"),),
    ),
    "json_api": Target(
        {"url": PAPER + "api", "api_key": news.API_KEY, "key_header": "X-Api-Key", "items": "data.results"}
        | {"published": "meta.time", "paging": "link", "next": "more.link"},
        ARTICLES,
    ),
    "web": Target(
        {"url": PAPER, "items": "ul.news > li", "published": ".when", "full_text": True},
        ARTICLES,
        typed=(
            Typed("sources.d/typed.toml", seeds.SETTINGS, "sources list"),
            Typed(".env", seeds.DOTENV, "sources list"),
        ),
    ),
    "naver": Target(
        {"client_id": news.NAVER_ID, "client_secret": news.NAVER_SECRET, "queries": ["모래", "계약", "억"]}
        | {"keep_raw": "9000d", "keep_rows": "9000d"},
        ARTICLES,
    ),
}
