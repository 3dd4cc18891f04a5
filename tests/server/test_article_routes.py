import random
from datetime import timedelta

import pytest

from support.news import TIME, add_feed, item, take
from support.server import Server

LONG = "한" * 49 + "😀 and more"


def titles(server, **filters):
    return [article["title"] for article in server.rows("/articles", **filters)]


def test_articles_are_ordered_filtered_and_paged(project):
    add_feed(project, "a", timezone="Asia/Seoul")
    take(project, "a", [item("tied, collected first", 1, category="x"), item(LONG, 2, TIME + timedelta(days=1))])
    take(project, "b", [item("tied, collected last", 1), item("undated", 2, None)])
    with Server(project, "--no-schedule") as server:
        everything = ["undated", LONG, "tied, collected last", "tied, collected first"]
        assert titles(server) == titles(server, limit=1) == everything
        assert titles(server, q="tied", limit=1) == everything[2:]
        assert titles(server, source="a") == everything[1::2]
        assert titles(server, category="x") == titles(server, category="x", q="TIED") == everything[3:]
        assert titles(server, since="2024-03-06", until="2024-03-06") == [LONG]
        assert titles(server, until="2024-03-05T03:00:00Z", q="collected", source="b") == [everything[2]]
        undated, long, *_ = server.rows("/articles")
        assert server.get(f"/articles/{long['id']}") == long
        assert (long["title_short"], undated["title_short"]) == ("한" * 49 + "😀...", "undated")
        assert (long["published_at_display"], undated["published_at_display"]) == ("2024-03-06 12:00:00", None)
        assert long["source_name"] == long["source_detail"]["name"] == "a"


def test_search_finds_words_and_any_part_of_korean(project):
    korean, english = "삼성전자가 SK하이닉스와 3천억원 계약", "Ｓemiconductor exports rose, AT&T says"
    take(project, "a", [item(korean, 1), item(english, 2, description="반도체 수출")])
    expected = dict.fromkeys(["삼성", "전자", "자", "삼성전자", "sk하이", "3천억", "계약 삼성", "닉스와"], [korean])  # noqa: RUF024
    expected |= {words: [english] for words in ("semicon", "EXPORTS rose", "at&t", "반도체", '"rose')}
    expected |= {
        words: [] for words in ("삼전", "rose 삼성", "rose OR 삼성", "*", "tokens:rose", "'; drop table items")
    }
    with Server(project, "--no-schedule") as server:
        assert {words: titles(server, q=words) for words in expected} == expected
    assert project.row("articles", "list", "반도체")["title"] == english


def test_an_edit_is_checked_and_outlives_a_rebuild(project):
    take(project, "a", [item("Before", 1, link="https://a.example/1")])
    with Server(project, "--no-schedule") as server:
        (article,) = server.rows("/articles", is_processed="false")
        path = f"/articles/{article['id']}"
        refused = {"title": " ", "url": "https://b.example/", "is_processed": "yes", "category": "x" * 501, "x": 1}
        assert server.call("PATCH", path, refused, 400)["errors"].keys() == refused.keys()
        edited = server.call("PATCH", path, article | {"title": " After ", "is_processed": True, "category": "c"})
        assert (edited["title"], edited["is_processed"], edited["category"]) == ("After", True, "c")
        assert titles(server, q="after", is_processed="true", category="c") == ["After"]
        assert titles(server, q="before") == titles(server, is_processed="false") == []
    project.call("rebuild")
    with Server(project, "--no-schedule") as server:
        assert server.get(path) == edited
        assert server.call("PATCH", path, {"title": None})["title"] == "Before"


def test_a_page_completes_its_article(project, sandbox):
    sandbox.providers.news.publish("daily", "One", TIME)
    with Server(add_feed(project, "daily", full_text=True), "--no-schedule") as server:
        assert server.rows("/articles") == []
        server.collect("daily")
        assert "paragraph 2" in server.rows("/articles", q="paragraph")[0]["content"]


@pytest.mark.parametrize(("seed", "links"), [(0, 25), (1, 25), (2, 2), (3, 1)])
def test_the_index_agrees_with_sql_whatever_happens(project, seed, links):
    """Under a clock, SQL derives `articles` from nothing each time; the index gets there a change at a time."""
    dice = random.Random(seed)
    openings = ["Acme wins 40 million order", "Acme opens new plant", "Acorn names new chief"]
    endings = ["", "", " today", " in Ohio state", " - Daily"]

    def random_item():
        time = TIME + timedelta(hours=dice.randrange(0, 240, 6)) if dice.random() < 0.95 else None
        link = f"https://x.example/{dice.randrange(links)}" if dice.random() < 0.6 else ""
        return item(dice.choice(openings) + dice.choice(endings), dice.randrange(14), time, link)

    for source in "abc":
        add_feed(project, source)
    with Server(project, "--no-schedule") as server:
        for step in range(14):
            source = dice.choice("abc")
            late = ["--fetched-at", f"2024-04-{dice.randrange(1, 29):02}"] if dice.random() < 0.25 else []
            take(project, source, [random_item() for _ in range(dice.randrange(1, 9))], *late)
            if step % 3 == 0:
                chosen = dice.choice(server.rows("/articles"))["id"]
                project.call("articles", "edit", chosen, "--title", f"edit {step}", "--processed")
            if step == 8:
                project.call("sources", "remove", source, "--purge")
            if step == 11:
                project.call("replay")
            query = (
                "from articles order by coalesce(published_at, collected_at) desc, collected_at desc, article_id desc"
            )
            derived = project.rows("sql", query, "--as-of", "2100-01-01")
            assert project.rows("sql", query) == derived, step
            indexed = server.rows("/articles")
            assert [{column: article[column] for column in derived[0]} for article in indexed] == derived, step
        assert len({article["story_id"] for article in indexed}) < len(indexed)
        for article in indexed:
            story = [one for one in indexed if one["story_id"] == article["story_id"]]
            assert (server.rows("/articles", story=article["story_id"]), article["story_size"]) == (story, len(story))
        assert sum(source["article_count"] for source in server.rows("/sources")) == len(indexed)
