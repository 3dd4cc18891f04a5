import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from sandbox.messages import Reply

PROSE = "The council voted on Tuesday to widen the harbour, after a debate that ran for most of the night"
PAGES = "select regexp_extract(url_key, '/.*'), status from article_pages"


def html(text):
    return Reply(text.encode(), content_type="text/html; charset=utf-8")


def links(*targets):
    return [f"<title>{target}</title><link>{target}</link>" for target in targets]


@pytest.fixture
def neighbour():
    """A server of ours on a private address that is not the source's host."""
    heard = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.2", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.2:{server.server_port}", heard
        server.shutdown()


@pytest.mark.parametrize(
    ("page", "body"),
    [
        (
            f"<nav><a href=/>Home</a></nav><div><p>{PROSE}.<div class=share>Share</div><p>Up <b>3</b>%.</div>",
            f"{PROSE}.\nUp 3%.",
        ),
        (
            f"<div id=cookie-notice><p>We use cookies, as do all of our many partners.</div>"
            f"<aside><p>{PROSE}<p>{PROSE}</aside>",
            f"{PROSE}\n{PROSE}",
        ),
        (f"<div><p>{PROSE}<table><tr><td><a href=/x>Acme</a><td>12.5</table></div>", f"{PROSE}\nAcme\t12.5"),
        (
            "<div id=menu><a href=/>홈</a></div><div>한빛전자가 14일 공장을 연다.<br>투자액은 3천억원이다.</div>",
            "한빛전자가 14일 공장을 연다.\n투자액은 3천억원이다.",
        ),
        ("<div id=app></div><script>render('some text')</script>", None),
        ("<div>" * 5000 + PROSE, PROSE),
    ],
    ids=["furniture", "aside", "table", "flash", "script", "deep"],
)
def test_bodies(serve, sandbox, page, body):
    sandbox.pages["/a"] = html(page)
    project = serve(links("/a"), full_text=True)
    project.call("run")
    assert project.sql("select status, content from article_pages") == [("extracted" if body else "no_body", body)]


def test_a_selector_wins_and_its_failure_is_noted(serve, sandbox):
    sandbox.pages |= {"/a": html(f"<p>{PROSE}<div id=flash>Short.</div>"), "/b": html(f"<p>{PROSE}")}
    project = serve(links("/a", "/b"), full_text=True, body_selector="#flash")
    project.call("run")
    assert project.sql("select content from article_pages order by url_key") == [("Short.",), (PROSE,)]
    assert project.value("select sum(faults)::int from data_quality_results where check_name = 'body_selector'") == 1


def test_pages_that_all_show_one_paywall_or_one_script_keep_their_headlines_and_stay_apart(serve, sandbox):
    paywall, forwarder = html(f"<p>Subscribe to read on. {PROSE}"), html("<script>location = find(id)</script>")
    pages = {
        "Harbour plan passes": paywall,
        "Mayor resigns": paywall,
        "Bridge shuts": forwarder,
        "Fares rise": forwarder,
    }
    sandbox.pages |= {f"/{number}": page for number, page in enumerate(pages.values())}
    items = [f"<title>{title}</title><link>/{number}</link>" for number, title in enumerate(pages)]
    project = serve(items, full_text=True)
    project.call("run")
    assert {title for (title,) in project.sql("select min(title) from articles group by story_id")} == set(pages)
    assert [status for _, status in sorted(project.sql(PAGES))] == ["extracted", "extracted", "no_body", "no_body"]


@pytest.mark.parametrize(
    ("page", "status"),
    [
        (f'<script type="application/ld+json">{{"isAccessibleForFree" : false}}</script><p>{PROSE}', "partial"),
        (f'<script type="application/ld+json">{{"isAccessibleForFree":"False"}}</script><p>{PROSE}', "partial"),
        (f'<meta itemprop="isAccessibleForFree" content="false"><p>{PROSE}', "partial"),
        (f'<meta property="article:content_tier" content="locked"><p>{PROSE}', "partial"),
        (f"<p>{PROSE}" * 4, "partial"),
        (f'<script type="application/ld+json">{{"isAccessibleForFree": true}}</script><p>{PROSE}', "extracted"),
    ],
    ids=["boolean", "string", "microdata", "tier", "filler", "free"],
)
def test_a_paywalled_page_is_partial_and_does_not_replace_a_longer_body(serve, sandbox, page, status):
    sandbox.pages |= {"/a": html(page), "/b": html(page)}
    whole = '<encoded xmlns="http://purl.org/rss/1.0/modules/content/">{}</encoded>'.format
    longer = f"{PROSE}, and ended at dawn."
    project = serve([links("/a")[0] + whole(longer), links("/b")[0] + whole("A teaser.")], full_text=True)
    project.call("run")
    assert project.sql("select distinct status, content from article_pages") == [(status, PROSE)]
    contents = {"/a": longer if status == "partial" else PROSE, "/b": PROSE}
    assert dict(project.sql("select title, content from articles")) == contents
    assert {row["title"]: row["content"] for row in project.rows("articles", "list")} == contents


def test_a_google_news_link_keeps_its_headline_and_is_marked(serve, sandbox):
    opaque = "https://news.google.com/rss/articles/CBMiAAAA?oc=5"
    sandbox.pages["/a"] = html(f"<p>{PROSE}")
    project = serve(links(opaque, "/a"), full_text=True)
    project.call("run")
    assert dict(project.sql("select title, publisher_url_unknown from news_items")) == {opaque: True, "/a": False}
    assert project.sql(PAGES) == [("/a", "extracted")]


def test_each_page_is_asked_for_once_and_robots_txt_is_obeyed(serve, sandbox):
    robots = (
        "User-agent: *\nDisallow: /\n\nUser-agent: x\r\nUser-Agent: Headwater/1\n"
        "Disallow: /p/ # paid\nAllow: /p/free\nDisallow: /*.php$\nDisallow: /비밀"
    )
    expected = {
        "/a": "extracted",
        "/p/free": "extracted",
        "/x.php?id=1": "extracted",
        "/p/1": "refused",
        "/x.php": "refused",
        "/%EB%B9%84%EB%B0%80": "refused",
        "/hop": "refused",
        "/login": "unavailable",
        "/pdf": "not_html",
    }
    sandbox.pages |= dict.fromkeys(["/a", "/p/free", "/x.php"], html(f"<p>{PROSE}"))
    sandbox.pages |= {
        "/robots.txt": Reply(robots.encode()),
        "/hop": Reply(b"", 302, headers={"Location": "/p/2"}),
        "/login": Reply(b"", 401),
        "/pdf": Reply(b"%PDF", content_type="application/pdf"),
    }
    project = serve(links(*expected), full_text=True)
    for command in ("run", "run", "rebuild", "run"):
        project.call(command)
    assert dict(project.sql(PAGES)) == expected
    asked = sorted(request.path for request in sandbox.requests if request.path != "/feed")
    assert asked == ["/a", "/hop", "/login", "/p/free", "/pdf", "/robots.txt", "/x.php"]


def test_pages_wait_while_robots_txt_cannot_be_had(serve, sandbox):
    sandbox.pages["/a"] = html(f"<p>{PROSE}")
    sandbox.inject("status", "robots.txt", value=503, retry_after="0")
    project = serve(links("/a"), full_text=True)
    project.call("run", status=75)
    assert "/a" not in [request.path for request in sandbox.requests]
    sandbox.faults.clear()
    project.call("run")
    assert project.sql(PAGES) == [("/a", "extracted")]


def test_a_link_or_redirect_to_a_private_address_is_not_followed(serve, sandbox, neighbour):
    url, heard = neighbour
    sandbox.pages["/hop"] = Reply(b"", 302, headers={"Location": f"{url}/b"})
    project = serve(links(f"{url}/a", "/hop"), full_text=True)
    project.call("run")
    assert dict(project.sql(PAGES)) == {"/a": "refused", "/hop": "refused"}
    assert heard == []
