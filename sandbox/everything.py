"""Settings under which the sandbox fills every table, with few rows."""

import json
from datetime import UTC, date, datetime
from typing import Any

from sandbox import alpaca, dart, fred, g2b, news
from sandbox.server import Sandbox

DAYS = ("--from", "2024-04-29", "--to", "2024-05-10")
KEYS = {
    "ALPACA_KEY_ID": alpaca.KEY_ID,
    "ALPACA_SECRET": alpaca.SECRET,
    "DART_KEY": dart.KEY,
    "FRED_KEY": fred.API_KEY,
    "G2B_KEY": g2b.KEY,
    "NEWS_KEY": news.API_KEY,
}


def prepare(sandbox: Sandbox) -> dict[str, dict[str, Any]]:
    """Gives the sandbox what it has none of by itself, and returns the sources. They read KEYS from the environment."""
    sandbox.providers.alpaca.add_action("forward_split", symbol="ZZA", ex_date=date(2024, 5, 2), old_rate=1, new_rate=4)
    for paper in ("daily", "wire"):
        sandbox.providers.news.publish(
            paper, "모래전자, 3천억원 규모 공급계약 체결", datetime(2024, 5, 2, 3, tzinfo=UTC)
        )
    sources: dict[str, dict[str, Any]] = {
        "finra": {},
        "sec": {"companies": ["ZZOR"]},
        "edgar": {"provider": "sec", "companies": "all", "forms": ["8-K"]},
        "alpaca": {"key_id": "${ALPACA_KEY_ID}", "secret": "${ALPACA_SECRET}", "symbols": ["ZZA"], "intraday": "1Hour"},
        "fred": {"api_key": "${FRED_KEY}", "series": ["ZZJOBS"]},
        "dart": {"api_key": "${DART_KEY}", "companies": ["모래전자"]},
        "g2b": {"api_key": "${G2B_KEY}", "kinds": ["goods"]},
        "daily": {"provider": "feed", "url": "https://daily.example/news/daily/rss.xml", "full_text": True},
        "wire": {
            "provider": "json_api",
            "url": "https://wire.example/news/wire/api",
            "api_key": "${NEWS_KEY}",
            "key_parameter": "apikey",
            "items": "data.results",
            "published": "meta.time",
        },
    }
    return _served_by(sandbox, sources)


def prepare_every_provider(sandbox: Sandbox) -> dict[str, dict[str, Any]]:
    """Adds the providers that have no table of their own."""
    sources: dict[str, dict[str, Any]] = {
        "site": {
            "provider": "web",
            "url": "https://site.example/news/site/",
            "items": "ul.news > li",
            "published": "span.when",
            "timezone": "Asia/Seoul",
        },
        "naver": {
            "client_id": news.NAVER_ID,
            "client_secret": news.NAVER_SECRET,
            "queries": ["모래전자"],
            "keep_raw": "21d",
            "keep_rows": "21d",
        },
    }
    return prepare(sandbox) | _served_by(sandbox, sources)


def _served_by(sandbox: Sandbox, sources: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {name: keys | {"base_url": sandbox.url, "rate": "off"} for name, keys in sources.items()}


def as_toml(sources: dict[str, dict[str, Any]]) -> str:
    lines = ['contact = "Headwater sandbox sandbox@example.com"']
    for name, keys in sources.items():
        lines += ["", f"[sources.{name}]", *(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in keys.items())]
    return "\n".join(lines) + "\n"
