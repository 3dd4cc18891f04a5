"""The daily and quarterly indexes."""

import gzip
import io
import zipfile
from dataclasses import replace
from datetime import date, timedelta

import pytest

from sandbox import sec_lists
from sandbox.messages import Reply

JOB = "sec_index_poll"
TOP = "Description: Daily Index of a test\nLast Data Received:    Mar  5, 2024\n\n"
PATH = "edgar/data/7/0000000007-24-000001.txt"
MASTER = f"{TOP}CIK|Company Name|Form Type|Date Filed|File Name\n{'-' * 80}\n"


@pytest.fixture
def sec(project):
    project.travel_to("2025-01-15T17:00Z")
    return project.configure("sec", companies="all")


def run(project, first, last, **options):
    return project.row("run", JOB, "--from", first, "--to", last, **options)


def state(project, day):
    return next(row["state"] for row in project.rows("why", "sec", day) if row["job"] == JOB)


def entries(project):
    return project.sql("select accession, cik, form, filing_date from sec_index_entries order by all")


def filed(sandbox, first, last):
    rows = ((one.accession, one.cik, one.form, str(one.filed)) for one in sandbox.providers.sec.filings)
    return sorted(row for row in rows if first <= row[3] <= last)


def test_each_business_day_is_one_request_and_is_not_asked_for_again(sec, sandbox):
    assert run(sec, "2024-05-13", "2024-05-24")["requests"] == 10
    assert entries(sec) == filed(sandbox, "2024-05-13", "2024-05-24")
    assert run(sec, "2024-05-13", "2024-05-24")["requests"] == 0
    assert [state(sec, day) for day in ("2024-05-18", "2024-05-20", "2024-05-28", "1992-05-05")] == [
        "closed",
        "collected",
        "never_attempted",
        "before_first_day",
    ]


def test_the_listing_tells_edgars_holidays_from_the_markets(sec):
    run(sec, "2024-10-14", "2024-10-14")
    run(sec, "2024-03-29", "2024-03-29")
    assert (state(sec, "2024-10-14"), state(sec, "2024-03-29")) == ("closed", "empty")


@pytest.mark.parametrize("has_quarterly", [True, False])
def test_a_whole_quarter_is_one_request_if_it_can_be(sec, sandbox, has_quarterly):
    if not has_quarterly:
        sandbox.inject("missing", "full-index")
    assert run(sec, "2024-04-01", "2024-06-30")["requests"] == (1 if has_quarterly else 1 + 65 + 2)
    assert entries(sec) == filed(sandbox, "2024-04-01", "2024-06-30")
    assert (state(sec, "2024-05-27"), state(sec, "2024-05-20")) == ("closed", "collected")


def test_a_new_quarter_with_no_folder_is_not_yet_published_and_no_block(sec):
    sec.travel_to("2024-04-02T02:01Z")
    run(sec, "2024-04-01", "2024-04-02")
    assert state(sec, "2024-04-01") == "not_yet_published"
    sec.travel_to("2024-04-02T02:30Z")
    assert run(sec, "2024-04-01", "2024-04-02")["requests"] == 1


def test_a_listed_file_that_is_missing_is_a_gap(sec, sandbox):
    sandbox.inject("missing", "master.20240520")
    assert "2024-05-20" in run(sec, "2024-05-20", "2024-05-21", status=75)["error"]
    assert (state(sec, "2024-05-20"), state(sec, "2024-05-21")) == ("failed", "collected")


@pytest.mark.parametrize(
    ("day", "name", "served_at"),
    [
        (date(1994, 8, 3), "master.080394.idx", "daily-index/1994/QTR3/master.080394.idx"),
        (date(1997, 8, 4), "master.970804.idx", "daily-index/1997/QTR3/master.970804.idx"),
        (date(2012, 8, 3), "master.20120803.idx.gz", "full-index/2012/QTR3/master.idx"),
    ],
)
def test_old_names_come_from_the_listing(sec, sandbox, day, name, served_at):
    folder = f"/Archives/edgar/daily-index/{day.year}/QTR3"
    sandbox.inject("missing")
    sandbox.pages[f"{folder}/index.json"] = Reply(sec_lists.listing([name]))
    written = f"{day:%y%m%d}" if day.year < 2000 else day
    sandbox.pages[f"/Archives/edgar/{served_at}"] = Reply(f"{MASTER}7|Seven|8-K|{written}|{PATH}\n".encode())
    run(sec, day, day)
    assert entries(sec) == [("0000000007-24-000001", 7, "8-K", str(day))]


@pytest.mark.parametrize(
    ("form", "name"), [("1-A POS", "Two  Spaces 12"), ("SEC STAFF ACTION", "A"), ("NT 10-K/A", "N" * 61), ("4", "A|B")]
)
@pytest.mark.parametrize("kind", ["master", "form", "company"])
def test_every_layout_parts_form_from_name(sec, kind, form, name):
    rule, tail = "-" * 99, f"7           20240305    {PATH}   \n"
    text = {
        "master": f"{MASTER}7|{name}|{form}|20240305|{PATH}\n",
        "form": f"{TOP}Form Type   {'Company Name':62}CIK\n{rule}\n{form:11} {name:61} {tail}",
        "company": f"{TOP}{'Company Name':62}Form Type   CIK\n  Date Filed\n{rule}\n{name:61} {form:11} {tail}",
    }[kind]
    sec.call("import", "sec", sec.write("file", text.replace("\n", "\r\n")))
    assert sec.sql("select form, name, cik, filing_date from sec_index_entries") == [(form, name, 7, "2024-03-05")]


def test_an_index_that_is_not_utf8_is_read(sec):
    rows = "".join(f"{n}|Société Générale des Eaux|8-K|20240305|{PATH}\n" for n in range(1, 30))
    sec.call("import", "sec", sec.write("master.idx", (MASTER + rows).encode("latin-1")))
    assert sec.value("select distinct name from sec_index_entries") == "Société Générale des Eaux"


def test_an_index_that_is_cut_off_is_quarantined(sec):
    path = sec.write("master.idx", f"{MASTER}7|Seven|8-K|20240305|{PATH[:-6]}")
    assert "line 6: the row ends in" in sec.row("import", "sec", path, status=1)["error"]


def zipped(content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("master.idx", content)
    return packed.getvalue()


def gzipped_with_its_name(content):
    with gzip.GzipFile("master.idx", "w", fileobj=(packed := io.BytesIO())) as file:
        file.write(content)
    return packed.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, gzipped_with_its_name, zipped])
def test_a_packed_index_is_read_unless_it_is_cut_off(sec, pack):
    packed = pack(f"{MASTER}7|Seven|8-K|20240305|{PATH}\n".encode())
    assert "cut off" in sec.call("import", "sec", sec.write("master.gz", packed[:-30]), status=2).stderr
    sec.call("import", "sec", sec.write("master.gz", packed))
    assert sec.sql("select cik, name from sec_index_entries") == [(7, "Seven")]


def test_the_feed_is_decoded_once(sec, sandbox):
    entry = (
        "<title>8-K - Société (0000000007) (Filer)</title><updated>2025-01-15T10:00:00-05:00</updated>"
        '<summary>Filed:&lt;/b&gt; 2025-01-15</summary><category term="8-K"/>'
        "<id>accession-number=0000000007-25-000001</id>"
    )
    feed = f'<?xml version="1.0" encoding="ISO-8859-1" ?><feed><entry>{entry}</entry></feed>'
    sandbox.pages["/cgi-bin/browse-edgar"] = Reply(feed.encode("latin-1"))
    sec.configure("sec", latest=True).call("run", JOB, "--from", "2025-01-15")
    assert sec.value("select name from sec_index_entries") == "Société"


def test_why_stays_short_on_a_day_of_many_filings(sec):
    rows = "".join(f"7|Seven|8-K|20240305|edgar/data/7/0000000007-24-{n:06}.txt\n" for n in range(1500))
    sec.call("import", "sec", sec.write("master.idx", MASTER + rows))
    filings = [row for row in sec.rows("why", "sec", "2024-03-05") if row["job"] == "sec_filing_fetch"]
    assert (len(filings), filings[-1]["unit"]) == (101, "1,400 more")
    one = sec.rows("why", "sec", "2024-03-05", "0000000007-24-001499")
    assert [(row["job"], row["state"]) for row in one] == [(JOB, "collected"), ("sec_filing_fetch", "never_attempted")]


def test_the_feed_tells_of_a_filing_hours_before_the_index(sec, sandbox):
    sec.configure("sec", latest=True, start=date(2024, 5, 2)).travel_to("2024-05-02T14:00Z")
    sec.call("run", "sec")
    assert sec.sql("select form, filing_date from sec_filing_headers") == [("10-Q", "2024-05-02")]
    sec.travel_to("2024-05-03T03:00Z")
    evening = sec.row("run", JOB)
    assert (evening["requests"], evening["rows_added"], evening["rows_changed"]) == (2, 0, 0)


def test_the_feed_is_paged_back_to_the_last_poll(sec, sandbox):
    sec.configure("sec", latest=True).travel_to("2023-06-05T14:00Z")
    sec.call("run", JOB, "--from", "2023-06-05")
    sec.travel_to("2025-09-08T14:00Z")
    assert sec.row("run", JOB, "--from", "2025-09-08")["requests"] == 2
    assert entries(sec) == filed(sandbox, "2023", "2025-09-08")


@pytest.mark.parametrize(("name", "accessions"), [("start0", 50), ("start100", 63), ("type4", 46)])
def test_recorded_feed_pages(sec, sandbox, samples, name, accessions):
    sandbox.pages["/cgi-bin/browse-edgar"] = Reply((samples / f"sec/atom/getcurrent.{name}.xml").read_bytes())
    sec.configure("sec", latest=True).travel_to("2025-12-12T23:05Z")
    sec.call("run", JOB, "--from", "2025-12-12")
    assert sec.value("select count(distinct accession) from sec_index_entries") == accessions


def add_late_filings(sandbox, *days):
    """They are in no daily file that was fetched before now."""
    edgar = sandbox.providers.sec
    late = [replace(edgar.filings[0], accession=f"9999999997-25-{day:%m%d}00", filed=day) for day in days]
    edgar.filings += late
    return [one.accession for one in late]


def test_a_closed_quarter_that_gains_a_row_is_read_again_after_a_rebuild(sec, sandbox):
    days = ("2024-10-07", "2024-10-18")
    run(sec, *days)
    before = entries(sec)
    inside, _ = add_late_filings(sandbox, date(2024, 10, 9), date(2024, 11, 20))
    sec.travel_to("2025-01-18T23:00-05:00")
    assert run(sec, *days)["requests"] == 0

    sec.travel_to("2025-01-19T01:00-05:00")
    again = run(sec, *days)
    assert (again["requests"], again["rows_added"], again["rows_changed"]) == (1, 1, 0)
    assert sandbox.requests[-1].path.endswith("full-index/2024/QTR4/master.idx")
    assert [row[0] for row in entries(sec) if row not in before] == [inside]
    assert (state(sec, "2024-10-09"), state(sec, "2024-10-14")) == ("collected", "closed")
    assert sec.value("select count(*) from sec_index_entries", "--available-by", "2025-01-18") == len(before)

    history = sec.sql("from sec_index_entries_history order by all")
    sec.call("rebuild")
    assert sec.sql("from sec_index_entries_history order by all") == history
    assert run(sec, *days)["requests"] == 0


def test_a_quarter_is_read_again_weekly_and_then_ever_more_seldom(sec):
    day = ("2024-06-10", "2024-06-11")
    sundays = [date(2024, 6, 16) + timedelta(weeks=week) for week in range(52)]
    sec.travel_to("2024-06-12T17:00Z")
    run(sec, *day)
    asked = []
    for sunday in sundays:
        sec.travel_to(f"{sunday}T17:00Z")
        asked += [f"{sunday:%m-%d}"] * run(sec, *day)["requests"]
    assert asked == ["06-16", "06-23", "06-30", "07-07", "07-14", "07-21", "08-04", "09-01", "10-27", "02-16", "06-08"]


def test_a_rebuild_leaves_a_day_that_failed_to_its_own_file(sec, sandbox):
    days = ("2024-10-23", "2024-10-25")
    sandbox.inject("status", "20241024", value=500, retry_after="0")
    run(sec, *days, status=75)
    sec.travel_to("2025-01-20T17:00Z")
    run(sec, *days, status=75)
    sandbox.faults.clear()
    run(sec, *days)
    assert entries(sec) == filed(sandbox, *days)
    assert sec.value("select count(*) from sec_index_entries", "--available-by", "2024-11-01") == len(entries(sec)) > 0


def test_a_rebuild_that_cannot_be_had_makes_no_gap(sec, sandbox):
    days = ("2024-10-07", "2024-10-08")
    run(sec, *days)
    sec.travel_to("2025-01-20T17:00Z")
    sandbox.inject("status", "full-index", value=500, retry_after="0")
    run(sec, *days, status=75)
    sandbox.faults.clear()
    sandbox.inject("missing", "full-index")
    assert [run(sec, *days)["requests"] for _ in range(2)] == [1, 0]
    assert sandbox.requests[-1].path.endswith("master.idx")
    assert sec.value("select count(*) from data_quality_results where check_name = 'no_quarterly_index'") == 1
    assert state(sec, "2024-10-07") in ("collected", "empty")
