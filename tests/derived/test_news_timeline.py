import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from sandbox import dart
from sandbox.news import NAVER_ID, NAVER_SECRET
from support.news import TIME, item, take

ORDER = "모래전자, 3천억원 규모 공급계약 체결"
COPY = "[속보] 모래전자 3000억 규모 공급 계약 체결"


def merged(project, pairs):
    """Whether each pair of headlines is one story. Pairs lie days apart, and so cannot meet."""
    for side in (0, 1):
        days = (TIME - timedelta(days=4 * n) for n in range(len(pairs)))
        take(project, f"s{side}", [item(pair[side], day.date(), day) for pair, day in zip(pairs, days, strict=True)])
    query = "select count(distinct story_id) = 1 from articles group by published_at order by published_at desc"
    return [one for (one,) in project.sql(query)]


def test_model_labelled_pairs(project):
    rows = [line.split("\t") for line in Path(__file__).with_name("headline_pairs.tsv").read_text().splitlines()[1:]]
    results = list(zip(rows, merged(project, [row[1:] for row in rows]), strict=True))
    assert [row for row, same in results if same and row[0] == "other"] == []
    missed = [row for row, same in results if not same and row[0] == "copy"]
    print(f"missed {missed}")
    assert len(missed) <= 0.1 * sum(row[0] == "copy" for row in rows), missed


@pytest.mark.parametrize("language", ["en", "ko"])
def test_graded_headlines(project, samples, language):
    pairs = list(map(json.loads, (samples / f"duplicates/headlines-{language}.jsonl").read_text().splitlines()))
    results = merged(project, [(pair["a"], pair["b"]) for pair in pairs])
    joined = [pair for pair, same in zip(pairs, results, strict=True) if same]
    wrong = [pair for pair in joined if pair["score"] < 3]
    print(f"{language}: {len(wrong)} wrong of {len(joined)} merged")
    assert joined
    assert len(wrong) <= 0.02 * len(joined), wrong


def test_a_new_guid_is_one_article_and_a_shared_link_one_story(project):
    take(project, "a", [item("One", "1", link="https://x.example/1")])
    first = project.value("select article_id from articles")
    take(project, "a", [item("One", "2", link="https://x.example/1?utm_source=a")])
    assert project.value("select article_id from articles") == first
    take(project, "b", [item("Worded otherwise", "9", link="http://x.example/1")])
    assert project.sql("select count(*), count(distinct story_id) from articles") == [(2, 1)]


@pytest.mark.parametrize("indexed_throughout", [True, False])
def test_an_article_stays_one_through_new_guids_and_edits(project, indexed_throughout):
    take(project, "a", [item("Title 1", "g0", link="https://x.example/1")])
    first = project.value("select article_id from articles", "--as-of", "2100-01-01")
    for guid, title in [("g1", 1), ("g1", 2), ("g2", 2), ("g2", 3), ("g2", 4), ("g3", 4)]:
        take(project, "a", [item(f"Title {title}", guid, link="https://x.example/1")])
        expected = [(first, f"Title {title}")]
        assert project.sql("select article_id, title from articles", "--as-of", "2100-01-01") == expected
        if indexed_throughout or guid == "g3":
            assert [(row["article_id"], row["title"]) for row in project.rows("articles", "list")] == expected


def test_edits_survive_polls_replay_and_rebuild(project):
    take(project, "a", [item("One", "1")])
    article = project.value("select article_id from articles")
    project.call("articles", "edit", article, "--processed")
    project.call("articles", "edit", article, "--title", "Mine")
    project.call("articles", "edit", article, "--title", "x" * 501, status=2)
    take(project, "a", [item("One, corrected", "1")])
    for command in ("replay", "rebuild"):
        project.call(command)
        assert project.sql("select title, is_processed from articles") == [("Mine", True)]


@pytest.fixture
def listed(project, sandbox):
    sandbox.providers.dart.filings = [dart.filing("20240305000001", "단일판매ㆍ공급계약체결")]
    project.configure("dart", api_key=dart.KEY).call("run", "--from", "2024-03-05", "--to", "2024-03-05")
    return project


def test_mentions(listed):
    expected = {
        "노조, 모래전자와의 협상 재개": "dart:99000001",
        "모래전자서비스는 휴무": "dart:99000002",
        "Morae Electronics' profit doubles": "dart:99000001",
        "모래전자우 급등": None,
        "흰모래전자 개업": None,
        "가상건설 수주": None,
        "오늘의 종목은 모래전자...": None,
    }
    take(listed, "a", [item(title, n) for n, title in enumerate(expected)])
    assert (
        dict(listed.sql("select title, company_id from articles left join company_mentions using (article_id)"))
        == expected
    )


def test_sql_takes_stories_and_mentions_from_the_index_unless_it_has_a_clock(listed):
    def both(*clock):
        return [listed.sql(f"from {table} order by all", *clock) for table in ("articles", "company_mentions")]

    for source, titles in {"a": [ORDER, "모전 노조 파업"], "b": [COPY, "Morae Electronics' profit doubles"]}.items():
        take(listed, source, [item(title, n) for n, title in enumerate(titles)])
        assert both() == both("--as-of", "2100-01-01")
    listed.call("companies", "alias", "모전", "dart:99000001")
    derived = both("--as-of", "2100-01-01")
    assert (both(), len(derived[1])) == (derived, 4)

    with closing(sqlite3.connect(listed.data / "articles.index")) as index:
        index.executescript("update articles set story_id = 'marked'; update mentions set rule = 'marked'")
    assert listed.sql("select distinct story_id, rule from articles, company_mentions") == [("marked", "marked")]
    assert both("--as-of", "2100-01-01") == both("--available-by", "2100-01-01") == derived


def test_a_consumer_gets_each_event_until_it_acknowledges_it(listed):
    def waiting(consumer="llm"):
        return listed.rows("timeline", "모래전자", "--consumer", consumer)

    take(listed, "a", [item(ORDER, 1)])
    take(listed, "b", [item(COPY, 1)])
    assert [(event["kind"], event["members"]) for event in waiting()] == [("news", 2), ("filing", 1)]
    assert listed.rows("timeline", "모래전자", "--without", "a")[0]["sources"] == "b"
    listed.call("ack", "llm", "news:none", status=2)
    listed.call("ack", "llm", *(event["event_id"] for event in waiting()))
    late = "모래전자, 새 공장 착공"
    take(listed, "c", [item(ORDER, 1, TIME - timedelta(hours=1)), item(late, 2, TIME - timedelta(days=9))])
    listed.call("rebuild")
    assert [event["title"] for event in waiting()] == [late]
    assert [event["members"] for event in waiting("other")] == [1, 3, 1]


def test_naver_is_for_consumers_only_if_it_opts_in(listed, sandbox):
    sandbox.providers.news.publish("daily", ORDER, datetime.now(UTC))
    keys = {"client_id": NAVER_ID, "client_secret": NAVER_SECRET}
    listed.configure("naver", **keys, queries=["모래전자"], keep_raw="21d", keep_rows="21d").call("run", "naver")
    assert len(listed.rows("timeline", "모래전자")) == 2
    assert len(listed.rows("timeline", "모래전자", "--consumer", "llm")) == 1
    assert len(listed.configure("naver", for_consumers=True).rows("timeline", "모래전자", "--consumer", "llm")) == 2
