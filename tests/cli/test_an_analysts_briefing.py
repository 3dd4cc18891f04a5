"""Every half hour: collect, take what is new about some companies, read it, and acknowledge it."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta

from sandbox import everything, news

WATCHED = ("모래전자", "ZQ바이오")
CONTRACT, VENTURE = "모래전자, 3천억원 규모 공급계약 체결", "모래전자·ZQ바이오, 합작법인 설립"
HEADLINES = {  # by half hour
    1: [("daily", VENTURE)],
    2: [("wire", f"[속보] {VENTURE}"), ("daily", "모래전자서비스, 신임 대표 선임")],
    4: [("portal", "모래전자, 자사주 매입 결정")],
}


def test_each_event_is_briefed_once(project, sandbox):
    sources, opening = everything.prepare(sandbox), datetime(2024, 5, 2, 3, 10, tzinfo=UTC)
    project.sources = {name: sources[name] | {"start": date(2024, 5, 2)} for name in ("dart", "g2b", "daily", "wire")}
    project.env |= everything.KEYS
    keys = {"client_id": news.NAVER_ID, "client_secret": news.NAVER_SECRET}
    project.configure("naver", **keys, queries=["모래전자"], keep_raw="21d", keep_rows="21d")
    briefings = []
    for half_hour in range(5):
        now = opening + timedelta(minutes=30 * half_hour)
        project.travel_to(now.isoformat())
        for paper, title in HEADLINES.get(half_hour, []):
            sandbox.providers.news.publish(paper, title, now - timedelta(minutes=5))
        project.call("run")
        briefings.append(project.rows("timeline", *WATCHED, "--consumer", "desk"))
        project.call("ack", "desk", *(event["event_id"] for event in briefings[-1]))
    project.call("ack", "desk")  # a script need not look whether there was anything

    stories = [[(event["company_id"], event["title"]) for event in one if event["kind"] == "news"] for one in briefings]
    first, second = "dart:99000001", "dart:99000004"
    assert stories == [[(first, CONTRACT)], [(first, VENTURE), (second, VENTURE)], [], [], []]
    briefed = Counter((event["company_id"], event["event_id"]) for one in briefings for event in one)
    assert set(briefed.values()) == {1}
    whole = project.rows("timeline", *WATCHED, "--without", "naver")
    assert Counter(event["kind"] for event in whole) == Counter(event["kind"] for one in briefings for event in one)
    assert {event["kind"] for event in whole} == {"filing", "award", "news"}

    lately = [
        event["title"] for event in project.rows("timeline", *WATCHED, "--since", "30m") if event["kind"] == "news"
    ]
    assert lately == ["모래전자, 자사주 매입 결정"]  # only Naver has it, so it was passed to no consumer
    filing = next(event["event_id"] for event in whole if event["kind"] == "filing" and event["company_id"] == first)
    assert "회사의 개요" in project.call("document", "cat", filing, "--text").stdout.decode()
