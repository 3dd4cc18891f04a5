import json

import pytest

from sandbox.messages import Reply

ONE = "<title>One</title><link>https://a.example/1</link>"
ITEMS = "select title, url from news_items order by all"


def written(run):
    return run["rows_added"], run["rows_changed"]


def test_dates_as_sites_write_them(serve):
    dates = {
        "2013.12.24 16:29:20": "2013-12-24T07:29:20Z",
        "Tue, 27 Dec 2005 13:30:33+0900": "2005-12-27T04:30:33Z",
        "2020/1/10 14:33:00": "2020-01-10T05:33:00Z",
        "Seg, 24 Set 2018 19:42:40 -0300": "2018-09-24T22:42:40Z",
        "mar, 5 nov 24 10:00 GMT+1": "2024-11-05T09:00:00Z",
        "Tue, 22 Sep 2026 14:37:38 +09:00": "2026-09-22T05:37:38Z",
        "Tue, 22 Sep 2026 14:37:38 EDT": "2026-09-22T18:37:38Z",
        "Tue Sep 22 14:37:38 KST 2026": "2026-09-22T05:37:38Z",
        "2004-05-25 오후 12:30:00": "2004-05-25T03:30:00Z",
        "2024년 3월 5일 오전 12시 5분": "2024-03-04T15:05:00Z",
        "March 5th, 2024 at 4:30 p.m. ET": "2024-03-05T21:30:00Z",
        "2024-03-05T01:02:03.456-05:00": "2024-03-05T06:02:03Z",
        "2024年3月5日 午後3時20分": "2024-03-05T06:20:00Z",
        "20240305090000": "2024-03-05T00:00:00Z",
        "1709596800": "2024-03-05T00:00:00Z",
    } | dict.fromkeys(
        ["03/04/2024", "5 Mar 2024 10:00 NPT", "2024-02-30", "1 hour 20 minutes ago", "0001-01-01T00:00:00Z"]
    )
    project = serve([f"<title>{text}</title><pubDate>{text}</pubDate>" for text in dates], timezone="Asia/Seoul")
    project.call("run")
    assert dict(project.sql("select published_text, published_at from news_items")) == dates
    assert written(project.row("run", "--refetch")) == (0, 0)


def test_an_ill_formed_feed_loses_nothing(serve):
    project = serve(
        "\ufeff\n\n<?xml version='1.0'?><rss><channel><copyright>Ours</copyright>"
        "<item><media:title>No</media:title><title>R&D&nbsp;up\x0b \x01&amp;quot;3 < 4&amp;quot;</title>"
        "<link>/a?x=1&copy=2</link><description>one<br>two</description><dc:creator>Kim</dc:creator></item>"
        "<item><title>&lt;CEO 인터뷰&gt;</title><link>javascript:alert(1)</link></item><item><title>Cut of"
    )
    project.call("run")
    assert project.sql("select title, url, summary, author, rights from news_items order by 1") == [
        ("<CEO 인터뷰>", None, None, None, "Ours"),
        ('R&D up "3 < 4"', f"{project.sandbox.url}/a?x=1&copy=2", "one\ntwo", "Kim", "Ours"),
    ]


@pytest.mark.parametrize(("label", "codec"), [("euc-kr", "cp949"), ("utf-16", "utf-16"), ("utf-16", "utf-16-be")])
def test_charsets(serve, label, codec):
    feed = f'<?xml version="1.0" encoding="{label}"?><rss><channel><item><title>똠방각하</title></item></channel></rss>'
    project = serve(feed.encode(codec))
    project.call("run")
    assert project.sql(ITEMS) == [("똠방각하", None)]


@pytest.mark.parametrize(
    "feed",
    [
        '<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://a.example/x/"><entry xml:base="y/">'
        '<title type="xhtml"><div>O<b>ne</b></div></title>'
        '<link rel="self" href="no"/><link href="../../1"/></entry></feed>',
        '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">'
        f"<channel/><item>{ONE}</item></r:RDF>",
        json.dumps(
            {
                "version": "https://jsonfeed.org/version/1.1",
                "items": [{"id": 1, "title": "One", "url": "https://a.example/1"}, {"title": "No id"}, 7],
            }
        ),
    ],
    ids=["atom", "rdf", "json"],
)
def test_each_format_by_fetch_and_by_import(serve, feed):
    project = serve(feed, "text/html")
    assert written(project.row("import", "paper", project.write("saved.txt", feed))) == (1, 0)
    assert written(project.row("run")) == (0, 0)
    assert project.sql(ITEMS) == [("One", "https://a.example/1")]


def test_no_entity_is_loaded_or_expanded(serve, project):
    secret = project.write("private.txt", "not for feeds")
    serve(
        f'<!DOCTYPE rss [<!ENTITY x SYSTEM "file://{secret}"><!ENTITY y "yy">]>'
        "<rss><item><title>&x; &y;</title></item></rss>"
    )
    project.call("run")
    assert project.sql(ITEMS) == [("&x; &y;", None)]


@pytest.mark.parametrize(
    "body",
    ["<html><body>Down</body></html>", "", "<rss>" + "<a>" * 5000, "<rss><channel><it"],
    ids=["page", "empty", "deep", "cut"],
)
def test_what_is_no_feed_is_quarantined(serve, body):
    assert serve(body).row("run", status=1)["quarantined"] == 1


def test_trackers_and_order_change_nothing_and_an_edit_is_a_version(serve):
    def item(number, title, extra=""):
        link = f"https://A.example/view?idxno={number}{extra}"
        return f"<title>{title}</title><link>{link}</link><guid>{link}</guid>"

    project = serve([item(1, "One"), item(2, "Two")], drop_parameters=["token"])
    assert written(project.row("run")) == (2, 0)
    serve([item(2, "Two", "&amp;utm_medium=x"), item(1, "One", "&amp;token=9"), item(3, "Three")])
    assert written(project.row("run")) == (1, 0)
    serve([item(1, "One, corrected")])
    assert written(project.row("run")) == (0, 1)
    assert project.value("select count(*) from news_items_history") == 4


@pytest.mark.parametrize("shared", ["<guid>N/A</guid>", "<link>https://a.example/</link><pubDate>2024-01-02</pubDate>"])
def test_a_name_that_items_share_is_no_key(serve, shared):
    project = serve([f"<title>{title}</title>{shared}" for title in "AB"])
    assert written(project.row("run")) == (2, 0)
    assert written(serve([f"<title>{title}</title>{shared}" for title in "CBA"]).row("run")) == (1, 0)
    assert written(serve([f"<title>C</title>{shared}"]).row("run")) == (0, 0)


def test_a_link_that_passes_to_another_article_leaves_the_edits_behind(serve):
    def poll(titles):
        project = serve([f"<title>{title}</title><link>https://a.example/</link>" for title in titles])
        project.call("run")
        return project

    project = poll("A")
    project.call("articles", "edit", project.value("select article_id from articles"), "--processed")
    poll("BA")
    poll("B")
    assert project.sql("select title, is_processed from articles order by 1") == [("A", True), ("B", False)]


def test_a_feed_is_polled_on_after_a_bad_reply_is_discarded(serve):
    project = serve("<html><body>Down</body></html>")
    project.call("run", status=1)
    project.call("quarantine", "discard", project.row("quarantine", "list")["id"])
    assert (project.row("run")["requests"], project.rows("quarantine", "list")) == (1, [])
    assert project.row("status")["health"] == "stale"
    assert written(serve(["<title>One</title>"]).row("run")) == (1, 0)
    assert project.row("status")["health"] == "ok"


def test_from_and_to_bound_a_poll(serve):
    project = serve([f"<title>{day}</title><pubDate>2024-01-0{day}</pubDate>" for day in "123"])
    assert written(project.row("run", "--from", "2024-01-02", "--to", "2024-01-02")) == (1, 0)
    assert written(project.row("run")) == (2, 0)


def test_validators_go_back_as_they_came_and_not_on_a_new_day(serve, project, sandbox):
    project.travel_to("2025-03-05T10:00:00Z")
    modified = "Tue, 04 Mar 2025 08:00:00 GMT"
    serve([ONE], headers={"ETag": 'W/"a"', "Last-Modified": modified}).call("run")
    whole, sandbox.pages["/feed"] = sandbox.pages["/feed"], Reply(b"", 304, headers={"ETag": '"b"'})
    for tag in ['W/"a"', '"b"', '"b"', '"b"']:
        assert written(project.row("run")) == (0, 0)
        sent = sandbox.requests[-1].headers
        assert (sent["if-none-match"], sent["if-modified-since"]) == (tag, modified)
    project.travel_to("2025-03-06T10:00:00Z")
    sandbox.pages["/feed"] = whole
    project.call("run")
    assert "if-none-match" not in sandbox.requests[-1].headers
    project.call("rebuild")
    project.verify()


def test_a_future_validator_is_ignored_and_a_stuck_one_hides_nothing(serve, sandbox):
    headers = {"ETag": '"stuck"', "Last-Modified": "Tue, 01 Jan 2041 00:00:00 GMT"}
    serve([ONE], headers=headers).call("run")
    assert written(serve([ONE, "<title>Two</title>"], headers=headers).row("run")) == (1, 0)
    assert "if-modified-since" not in sandbox.requests[-1].headers


@pytest.mark.parametrize(
    ("status", "is_feed", "adopted"), [(301, True, True), (308, True, True), (302, True, False), (301, False, False)]
)
def test_only_a_permanent_redirect_to_a_feed_is_adopted(serve, sandbox, status, is_feed, adopted):
    project = serve([ONE])
    project.call("run")
    sandbox.pages["/new"] = sandbox.pages["/feed"] if is_feed else Reply(b"<html>Back soon</html>")
    sandbox.pages["/feed"] = Reply(b"", status, headers={"Location": "/new"})
    for _ in range(2):
        sandbox.requests.clear()
        assert written(project.row("run", status=0 if is_feed else 1)) == (0, 0)
    assert sandbox.requests[0].path == ("/new" if adopted else "/feed")


def test_gone_pauses_the_source(serve, sandbox):
    project = serve([ONE])
    sandbox.inject("status", "/feed", value=410)
    project.call("run", status=1)
    assert "410" in project.call("run", status=1).stderr
    assert len(sandbox.requests) == 1


def test_retry_after_holds_every_source_on_the_host(serve, sandbox):
    project = serve([ONE]).configure("other", provider="feed", url=f"{sandbox.url}/feed", base_url=None)
    sandbox.inject("status", "/feed", value=429, retry_after="3600", times=1)
    project.call("run", "paper", status=75)
    project.call("run", "other", status=75)
    assert len(sandbox.requests) == 1


def test_a_poll_that_does_not_reach_the_last_is_a_gap(serve):
    gaps = "select count(*) from data_quality_results where check_name = 'gap'"
    project = serve([ONE], rate=None)
    project.call("run")
    serve([ONE, "<title>Two</title>"]).call("run")
    assert project.value(gaps) == 0
    serve(["<title>Nine</title>"]).call("run")
    assert project.value(gaps) == 1
    assert project.row("sources", "list")["rate"] == "100/h"


def test_a_cdata_section_beside_a_tag_keeps_its_text(serve):
    project = serve([f"{ONE}<description><![CDATA[First <b>part</b>]]><br/>second</description>"])
    project.call("run")
    assert project.value("select summary from news_items") == "First part\nsecond"


def test_why_tells_of_a_feeds_ttl(serve):
    project = serve(f"<rss><channel><ttl>180</ttl><item>{ONE}</item></channel></rss>")
    today = project.row("run")["run_id"][:10]
    assert "180 minutes" in project.row("why", "paper", today)["detail"]


def test_an_expired_feed_gives_its_last_items_and_pauses_until_it_revives(serve, sandbox):
    def feed(expired):
        return json.dumps({"version": "1.1", "expired": expired, "items": [{"id": 1, "title": "Last"}]})

    project = serve(feed(True))
    assert written(project.row("run")) == (1, 0)
    assert "expired" in project.call("run", status=1).stderr
    project.call("run", status=1)
    assert len(sandbox.requests) == 2
    serve(feed(False)).call("sources", "resume", "paper")
    project.call("run")


def test_an_ill_formed_json_string_does_not_lose_the_feed(serve):
    titles = {r"Cut \ud83d": "Cut \ufffd", r"\ud83d\ude00 \\ud83d \"": '😀 \\ud83d "', "Two\nlines": "Two lines"}
    items = ",\n".join(f'{{"id": {number}, "title": "{title}"}}' for number, title in enumerate(titles))
    project = serve(f'{{"version": "1.1", "items": [{items}]}}')
    project.call("run")
    assert project.sql("select title from news_items order by guid") == [(title,) for title in titles.values()]


def test_a_long_text_is_decoded_without_splitting_a_character(serve):
    project = serve(f"<rss><item><title>{'a😀' * 500}</title></item></rss>".encode("utf-16"))
    project.call("run")
    assert project.value("select title from news_items") == "a😀" * 500
