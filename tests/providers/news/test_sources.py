from datetime import UTC, datetime

from sandbox.messages import Reply

OPML = """<?xml version="1.0" encoding="euc-kr"?><opml><body><outline text="Folder">
<outline title="한빛 경제" text="no" xmlUrl="https://a.example/rss?x=1&y=${HOME}"/>
<outline text="../Daily: News" xmlurl="https://b.example/rss"/><outline text="Daily News" xmlUrl="https://c.example/rss"/>
</outline><outline text="Again" xmlUrl="http://B.example/rss"/><outline text="Local" xmlUrl="file:///feed"/></body></opml>"""


def names(project):
    return [source["name"] for source in project.rows("sources", "list")]


def test_add_finds_the_feed_behind_a_site(project, sandbox):
    feed = f"{sandbox.url}/news/daily/rss.xml"
    added = project.set().row(
        "sources", "add", f"{sandbox.url}/news/daily/", "--name", "daily", "--timezone", "Asia/Seoul"
    )
    assert added == {"name": "daily", "url": feed, "result": "added"}
    assert project.row("sources", "add", feed)["result"] == "already there"
    assert "taken" in project.call("sources", "add", feed, "--name", "daily", status=2).stderr
    project.call("sources", "add", feed, "--timezone", "Seoul", status=2)
    sandbox.pages["/"] = Reply(b"<html>No feed here</html>")
    assert "found no feed" in project.call("sources", "add", sandbox.url, status=1).stderr
    assert names(project) == ["daily"]


def test_opml_is_imported_once(project):
    opml = project.set().write("list.opml", OPML.encode("euc-kr"))
    results = [row["result"].split(":")[0] for row in project.rows("sources", "import", opml)]
    assert results == ["added", "added", "added", "already there", "skipped"]
    project.call("sources", "import", opml)
    assert sorted(names(project)) == ["daily-news", "daily-news-2", "한빛-경제"]
    assert "${" not in (project.folder / "sources.d/한빛-경제.toml").read_text()
    assert "not OPML" in project.call("sources", "import", project.write("x.txt", "text"), status=2).stderr


def test_remove_keeps_the_data_and_purge_deletes_it(new_project, sandbox):
    project = new_project().set()
    for paper in ("daily", "weekly"):
        sandbox.providers.news.publish(paper, f"News of the {paper}", datetime.now(UTC))
        project.call("sources", "add", f"{sandbox.url}/news/{paper}/rss.xml", "--name", paper)
    project.call("run")
    project.call("sources", "remove", "daily")
    project.call("rebuild")
    assert names(project) == [run["source"] for run in project.rows("run")] == ["weekly"]
    assert project.value("select count(*) from news_items") == 2
    project.call("sources", "remove", "daily", "--purge")
    assert project.sql("select source from news_items_history") == [("weekly",)]
    assert project.value("select count(*) from job_runs where source = 'daily'") > 0
    assert not (project.data / "raw/daily").exists()
    project.verify()
    project.call("rebuild")
    project.verify()


def test_a_source_in_headwater_toml_is_not_edited_away(serve):
    assert "enabled = false" in serve([]).call("sources", "remove", "paper", status=2).stderr


def test_an_entry_of_opml_that_settings_would_refuse_is_skipped(project):
    entries = {"a": "https://me:hunter2hunter2@a.example/rss", "b": "https://b\x7f.example/", "c": "https://c.example/"}
    entries["d" + "\u0301" * 300] = "https://d.example/"
    outlines = "".join(f'<outline text="{name}" xmlUrl="{url}"/>' for name, url in entries.items())
    rows = project.set().rows("sources", "import", project.write("feeds.opml", f"<opml>{outlines}</opml>"))
    assert "cannot have a user name or a password" in rows[0]["result"]
    assert "hunter2" not in str(rows)
    assert "c" in (added := [row["name"] for row in rows if row["result"] == "added"])
    assert [source["name"] for source in project.rows("sources", "list")] == added
