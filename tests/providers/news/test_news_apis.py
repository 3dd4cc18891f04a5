from datetime import UTC, datetime, timedelta

import pytest

from sandbox.messages import Reply
from sandbox.news import API_KEY, NAVER_ID, NAVER_SECRET, as_json

START = datetime.now(UTC).replace(second=0, microsecond=0) - timedelta(days=10)
COUNT = "select count(*) from news_items"
API = {
    "provider": "json_api",
    "url": "https://api.example/news/daily/api",
    "items": "data.results",
    "published": "meta.time",
    "api_key": API_KEY,
}
NAVER = {
    "client_id": NAVER_ID,
    "client_secret": NAVER_SECRET,
    "keep_raw": "21d",
    "keep_rows": "21d",
    "queries": ["한빛"],
}
WEB = {
    "provider": "web",
    "url": "https://daily.example/news/daily/",
    "items": "ul.news > li",
    "published": "h3 + .when",
    "timezone": "Asia/Seoul",
}


def publish(sandbox, count, minutes=30):
    news = sandbox.providers.news
    for number in range(len(news.articles), len(news.articles) + count):
        news.publish("daily", f"한빛전자 <{number}> R&D", START + timedelta(minutes=minutes * number))


@pytest.mark.parametrize(
    "paging",
    [
        {"paging": "page"},
        {"paging": "offset"},
        {"paging": "cursor", "next": "more.cursor"},
        {"paging": "link", "next": "more.link"},
    ],
    ids=lambda paging: paging["paging"],
)
def test_an_api_is_paged_back_to_the_last_poll(project, sandbox, paging):
    publish(sandbox, 35)
    assert project.configure("api", **API, **paging, key_parameter="apikey").row("run")["rows_added"] == 35
    publish(sandbox, 12)
    run = project.row("run")
    assert (run["requests"], run["rows_added"], run["rows_changed"]) == (2, 12, 0)
    assert API_KEY.encode() not in project.stored_bytes()


def test_an_api_with_a_bad_item_another_shape_or_a_foreign_next_page(project, sandbox):
    project.configure(
        "api", provider="json_api", url="https://api.example/api", items="hits", paging="link", next="next"
    )
    sandbox.pages["/api"] = as_json({"hits": [None, {"title": "One", "author": [{"name": "A"}, "B"]}]})
    project.call("run")
    assert project.sql("select title, author from news_items") == [("One", "A, B")]
    sandbox.pages["/api"] = as_json({"error": "no"})
    assert "no list of items" in project.call("run", status=1).stderr
    sandbox.pages["/api"] = as_json({"hits": [{"title": "Two"}], "next": "https://other.example/2"})
    assert "another host" in project.call("run", status=1).stderr


def test_a_listing_page(project, sandbox):
    publish(sandbox, 3)
    project.configure("site", **WEB).call("run")
    assert project.sql("select title, url, published_at from news_items order by 3") == [
        (one.title, one.url, f"{one.published:%FT%TZ}") for one in sandbox.providers.news.articles
    ]
    assert "layout may have changed" in project.configure("site", items="ol > li").call("run", status=1).stderr
    assert "not a CSS selector" in project.configure("site", items="li:hover").call("run", status=2).stderr


@pytest.mark.parametrize(
    ("css", "titles"),
    [
        ("#board > tbody > tr:not(.ad)", "AC"),
        ("tr:nth-child(2), tr:last-child", "BC"),
        ("tr.ad ~ tr td:first-child", "C"),
        ("table a[href^='/b']", "B"),
    ],
)
def test_selectors_see_the_tree_that_a_browser_builds(project, sandbox, css, titles):
    page = (
        "<table id=board><tr><td><a href=/a>A</a><tr class='x ad'><td><a href=/b>B</a><tr><td><a href=/c>C</a></table>"
    )
    sandbox.pages["/news/daily/"] = Reply(page.encode(), content_type="text/html")
    project.configure("site", **WEB | {"items": css}).call("run")
    assert project.value("select string_agg(title, '' order by title) from news_items") == titles


@pytest.mark.parametrize("platform", [None, "developers"])
def test_naver_finds_one_article_by_two_queries(project, sandbox, platform):
    publish(sandbox, 1)
    project.configure("naver", **NAVER | {"queries": ["한빛", "전자"]}, platform=platform)
    for _ in range(2):
        project.call("run")
        assert project.sql("select title from news_items_history") == [("한빛전자 <0> R&D",)]
    assert NAVER_SECRET.encode() not in project.stored_bytes()


def test_naver_reports_a_gap_at_its_ceiling(project, sandbox):
    gaps = "select count(*) from data_quality_results where check_name = 'gap'"
    publish(sandbox, 50, minutes=1)
    project.configure("naver", **NAVER).call("run")
    publish(sandbox, 150, minutes=1)
    assert (project.row("run")["rows_added"], project.value(gaps)) == (150, 0)
    publish(sandbox, 1100, minutes=1)
    run = project.row("run")
    assert (run["requests"], run["rows_added"], project.value(gaps)) == (10, 1000, 1)


def test_naver_needs_retention_and_stops_when_told_to(project, sandbox):
    assert "terms" in project.configure("naver", **NAVER | {"keep_rows": None}).call("run", status=2).stderr
    sandbox.inject("too_fast", times=1)
    assert project.configure("naver", **NAVER).row("run")["requests"] == 2
    sandbox.inject("quota", times=1)
    assert "allowance" in project.call("run", status=1).stderr
    project.call("sources", "resume", "naver")
    assert "platform" in project.configure("naver", client_secret="not-the-secret").call("run", status=1).stderr


def test_a_429_that_outlasts_the_retries_pauses_naver_unless_it_says_that_it_will_pass(project, sandbox):
    project.configure("naver", **NAVER).travel_to(f"{START:%F}T12:00+09:00")
    sandbox.inject("too_fast", times=4)
    project.call("run", status=75)
    sandbox.inject("status", value=429, times=3)
    project.call("run")
    sandbox.inject("status", value=429, times=4)
    assert "allowance" in project.call("run", status=None).stderr
    assert (project.row("run", status=None)["requests"], project.row("status")["health"]) == (0, "paused")
    project.travel_to(f"{START + timedelta(1):%F}T00:01+09:00")
    assert project.row("run")["requests"] == 1


def test_navers_press_and_article_numbers_are_a_second_key(project, sandbox):
    def offer(*items):
        fields = ("title", "originallink", "link")
        sandbox.pages["/search/v1/news"] = as_json({"items": [dict(zip(fields, one, strict=True)) for one in items]})
        project.call("run")

    copy = "https://n.news.naver.com/mnews/article/001/{}?sid={}".format
    project.configure("naver", **NAVER)
    offer(("첫 기사", "", copy(7, 101)), ("다른 기사", "https://paper.example/8", "https://paper.example/8"))
    offer(("첫 기사", "", copy(7, 105)))
    assert project.sql("select guid, publisher_url_unknown from news_items_history order by 1") == [
        ("001/7", True),
        (None, False),
    ]
    offer(("첫 기사 (종합)", "https://paper.example/7", copy(7, 101)))
    offer(("다른 기사", "https://paper.example/8", copy(8, 101)))
    expected = [("다른 기사", "https://paper.example/8"), ("첫 기사 (종합)", "https://paper.example/7")]
    assert project.sql("select title, url from articles order by 1") == expected
    assert sorted((row["title"], row["url"]) for row in project.rows("articles", "list")) == expected


def test_one_address_that_naver_lists_twice_under_two_queries_settles(project, sandbox):
    def search(request):
        number = {"속보": 1, "종합": 2}[word := request.query["query"]]
        copy = f"https://n.news.naver.com/mnews/article/001/{number}"
        return as_json(
            {
                "items": [
                    {
                        "title": f"[{word}] 한빛전자 새 공장 착공",
                        "originallink": "https://paper.example/1",
                        "link": copy,
                    }
                ]
            }
        )

    sandbox.pages["/search/v1/news"] = search
    project.configure("naver", **NAVER | {"queries": ["속보", "종합"]})
    for _ in range(3):
        project.call("run")
    assert project.sql("select count(*), count(distinct story_id) from articles") == [(2, 1)]
    assert project.value("select count(*) from news_items_history") == 2


def test_the_words_of_pruned_articles_leave_the_index(project, sandbox):
    sandbox.providers.news.publish("daily", "한빛 zzmarkerword", START)
    project.configure("naver", **NAVER).call("run")
    project.configure("daily", provider="feed", url="https://daily.example/news/wire/rss.xml")
    for number in range(30):
        sandbox.providers.news.publish("wire", f"Report {number}", START)
    project.call("run", "daily")
    project.call("articles", "list")
    assert b"markerword" in (project.data / "articles.index").read_bytes()
    project.travel_to(f"{START + timedelta(45):%FT%TZ}")
    project.call("prune")
    assert b"markerword" not in b"".join(path.read_bytes() for path in project.data.glob("articles.index*"))


def test_every_kind_of_source_survives_replay_and_rebuild(new_project, sandbox):
    project = (
        new_project()
        .configure("api", **API, key_header="X-Api-Key")
        .configure("site", **WEB)
        .configure("naver", **NAVER)
    )
    project.configure("daily", provider="feed", url="https://daily.example/news/daily/rss.xml", full_text=True)
    for count in (3, 0, 2):
        publish(sandbox, count)
        project.call("run")
    assert project.value(COUNT) == 20
    queries = ["from news_items_history order by all", "from article_pages_history order by all"]
    before = [project.sql(query) for query in queries]
    for command in ("replay", "rebuild"):
        project.call(command)
        assert [project.sql(query) for query in queries] == before
    project.verify()
