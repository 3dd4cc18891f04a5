"""Each limit that the providers' pages state, passed by a little, under a cap on memory and time.

Those of `max_body` are in tests/pipeline/test_quarantine.py, and those of archives in sec/test_archives.py.
"""

import json
import os
import zipfile
import zlib
from dataclasses import replace
from datetime import date

import pytest

from sandbox.messages import Reply
from sandbox.sec_filings import Document, Party, Submission, context, inline_page
from support.project import BIN
from tools.fuzz import Program

pytestmark = pytest.mark.unsanitized

CAPPED = Program(BIN / "headwater", most_seconds=120, most_megabytes=900)
FILING = Submission("0000000007-25-000001", "8-K", date(2025, 3, 5), None, [Party(7, "Seven")])
CONTEXT = context("c", 7, None, date(2025, 3, 5))


def filing_of(content, name="a.htm"):
    return replace(FILING, documents=[Document("8-K", name, content, "XBRL")]).render()


def facts_within_facts(depth, text):
    fact = '<ix:nonNumeric name="zz:A" contextRef="c">'
    return filing_of(inline_page(fact * depth + text + "</ix:nonNumeric>" * depth, CONTEXT))


def feed_of(content):
    return f"<rss><channel><item><title>One</title>{content}</item></channel></rss>".encode()


IMPORTS = {
    "a header of 16 MB": ("sec", lambda: FILING.render().replace(b"FILER:", b"X: y\n" * 3_200_000), "16.0 MB"),
    "100,000 documents": (
        "sec",
        lambda: replace(FILING, documents=[Document("A", "a", b"")] * 100_001).render(),
        "100,000",
    ),
    "XML 1,000 deep": ("sec", lambda: facts_within_facts(1000, "a"), "1000 deep"),
    "400 MB of text in facts": ("sec", lambda: facts_within_facts(900, "a" * 450_000), "400.0 MB"),
    "JSON of 256 MB": ("sec", lambda: b'{"cik": 7, "facts": {}}'.ljust(256_000_001), "256.0 MB"),
    "a feed of 16 MB": ("feed", lambda: feed_of(" " * 16_000_000), "16.0 MB"),
}
REPLIES = {
    "2 million nodes": (lambda: feed_of("<a/>" * 2_000_000), "2000000 nodes"),
    "a feed 512 deep": (lambda: feed_of("<a>" * 512), "512 deep"),
}


def refusal(project, *command):
    status, told = CAPPED.call(project.folder, *command)
    assert status == 1, told
    (held,) = project.rows("quarantine", "list")
    assert held["cause"] == "oversized"
    return held["detail"]


@pytest.mark.parametrize("limit", IMPORTS)
def test_a_file_past_a_limit_is_quarantined(project, limit):
    source, make, words = IMPORTS[limit]
    project.configure(source, **{"url": "https://a.example/"} if source == "feed" else {})
    assert words in refusal(project, "import", source, project.write("0000000007-25-000001.txt", make()))


def test_a_submission_over_a_gigabyte_is_refused_unread(project):
    path = project.configure("sec").write("0000000007-25-000001.txt", FILING.render()[:-20])
    os.truncate(path, 10**9 + 1)
    status, told = CAPPED.call(project.folder, "import", "sec", path)
    assert (status, "limit of 1.0 GB" in told) == (2, True)


def test_an_archive_over_eight_gigabytes_is_quarantined(project):
    with project.configure("sec").write("companyfacts.zip", b"PK\3\4").open("r+b") as file:
        file.seek(8 * 10**9)
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("CIK0000000007.json", '{"cik": 7, "facts": {}}')
    assert "8.0 GB" in refusal(project, "import", "sec", "companyfacts.zip")


def test_a_reply_that_unpacks_to_over_a_gigabyte_is_quarantined(project, sandbox):
    packer = zlib.compressobj(1, wbits=31)
    packed = b"".join(packer.compress(b" " * 10**7) for _ in range(101)) + packer.flush()
    sandbox.pages["/files/company_tickers.json"] = Reply(packed, headers={"Content-Encoding": "gzip"})
    assert "1.0 GB" in refusal(project.configure("sec"), "run", "sec_tickers_sync")


@pytest.mark.parametrize("limit", REPLIES)
def test_a_reply_past_a_limit_is_quarantined(project, sandbox, limit):
    make, words = REPLIES[limit]
    sandbox.pages["/rss"] = Reply(make())
    assert words in refusal(project.configure("feed", url="https://a.example/rss"), "run")


@pytest.mark.parametrize(
    ("settings", "body"),
    [
        ({"provider": "feed"}, json.dumps({"version": "1", "author": "a" * 10**6, "items": [{"id": 1}] * 10_000})),
        ({"provider": "web", "items": "a"}, f'<base href="/{"a" * 1900}/">' + "<a href=1>One</a>" * 60_000),
        ({"provider": "feed"}, f"<feed><author>{'a' * 10**6}</author>{'<entry/>' * 10_000}</feed>"),
        ({"provider": "feed"}, f"<feed><rights>{'a' * 10**6}</rights>{'<entry/>' * 10_000}</feed>"),
    ],
    ids=["an author", "a base", "an author in Atom", "a copyright line"],
)
def test_what_is_said_once_for_all_items_cannot_fill_the_memory(project, sandbox, settings, body):
    sandbox.pages["/list"] = Reply(body.encode())
    assert "100.0 MB of text" in refusal(project.configure("news", url="https://a.example/list", **settings), "run")


def test_more_than_2000_older_pages_are_not_asked_for(project, sandbox):
    pages = [{"name": f"CIK0000000007-submissions-{n}.json"} for n in range(2001)]
    sandbox.pages["/submissions/CIK0000000007.json"] = Reply(json.dumps({"filings": {"files": pages}}).encode())
    assert "2001 older pages" in refusal(project.configure("sec", companies=[7]), "run", "sec_submissions_poll")
    assert len(sandbox.requests) == 1


def test_a_document_over_100_megabytes_has_no_text(project):
    filing = project.configure("sec").write("filing.txt", filing_of(b"a" * 100_000_001, "a.txt"))
    status, told = CAPPED.call(project.folder, "import", "sec", filing)
    assert (status, project.sql("select size, text from sec_documents")) == (0, [(100_000_001, None)])
    assert "text_too_long" in told or "100.0 MB" in told
