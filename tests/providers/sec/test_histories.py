"""Tickers and filing histories, polled and imported."""

import json
from dataclasses import replace
from datetime import date, datetime

import pytest

from sandbox import sec_lists
from sandbox.market_days import NEW_YORK
from sandbox.messages import Reply
from sandbox.sec import COMPANIES, INSIDER
from sandbox.sec_lists import Company, Filing

JOB = "sec_submissions_poll"
ORCHARDS, RAIL, _ = COMPANIES
NOW = datetime(2025, 1, 15, 12, tzinfo=NEW_YORK)
ONE = Filing(7, "0000000007-24-000001", "8-K", datetime(2024, 3, 5, 16, 30, tzinfo=NEW_YORK), date(2024, 3, 5))


@pytest.fixture
def sec(project):
    project.travel_to(NOW.isoformat())
    return project.configure("sec", companies=[ORCHARDS.cik])


def listed(sandbox, cik, now=NOW):
    return sorted((one.accession, one.form, str(one.filed)) for one in sandbox.providers.sec.public(now, cik))


def stored(project, cik):
    return project.sql(f"select accession, form, filing_date from sec_filings where cik = {cik} order by 1")


def history(*filings):
    return json.loads(sec_lists.history(Company(7, "Seven"), list(filings), 100)["CIK0000000007.json"])


def take(project, content, name="CIK0000000007.json", **options):
    path = project.write(name, content if isinstance(content, bytes) else json.dumps(content))
    return project.row("import", "sec", path, **options)


def test_a_history_is_taken_with_its_older_pages(sec, sandbox):
    run = sec.row("run", JOB)
    assert stored(sec, ORCHARDS.cik) == listed(sandbox, ORCHARDS.cik)
    assert run["requests"] == 3
    assert sec.sql("select name, tickers, sic from sec_companies") == [(ORCHARDS.name, "ZZOR", "3571")]
    assert sec.value("select distinct primary_document from sec_filings where form = '4'") == "form.xml"
    oldest = listed(sandbox, ORCHARDS.cik)[0][0]
    assert sec.row("lineage", "sec_filings", f"accession={oldest}")["url"].endswith("-submissions-002.json")


def test_rows_that_move_between_pages_are_neither_lost_nor_changed(sec, sandbox):
    sec.call("run", JOB)
    sec.travel_to("2025-09-01T12:00Z")
    run = sec.row("run", JOB)
    assert (run["rows_changed"], run["rows_removed"]) == (0, 0)
    assert stored(sec, ORCHARDS.cik) == listed(sandbox, ORCHARDS.cik, datetime(2025, 9, 1, tzinfo=NEW_YORK))


def test_a_flip_of_the_clock_makes_no_version(sec, sandbox):
    sec.call("run", JOB)
    before = sec.sql("select * from sec_filings_history order by accession")
    sandbox.inject("utc_clock")
    sec.call("run", JOB)
    assert sec.sql("select * from sec_filings_history order by accession") == before


def test_from_and_to_bound_the_filing_dates(sec):
    sec.call("run", JOB, "--from", "2024-04-24", "--to", "2024-05-02")
    assert [row[1:] for row in stored(sec, ORCHARDS.cik)] == [("8-K", "2024-04-24"), ("10-Q", "2024-05-02")]
    assert sec.row("why", "sec", "2024-06-03", ORCHARDS.cik + 1)["detail"] == "the source's settings do not ask for it"
    assert sec.rows("why", "sec", "2024-06-03", ORCHARDS.cik)[0]["state"] == "never_attempted"


def test_a_friday_evening_filing_is_kept_though_it_bears_mondays_date(sec, sandbox):
    late = replace(ONE, cik=ORCHARDS.cik, accepted=datetime(2025, 1, 17, 18, tzinfo=NEW_YORK), filed=date(2025, 1, 21))
    sandbox.providers.sec.filings.append(late)
    sec.travel_to("2025-01-17T23:30Z")
    sec.call("run", JOB)
    assert (late.accession, "8-K", "2025-01-21") in stored(sec, ORCHARDS.cik)


def test_tickers_are_looked_up_only_if_needed(sec, sandbox):
    sec.call("run", JOB)
    assert not any("tickers" in request.path for request in sandbox.requests)
    sec.configure("sec", companies=["zzr.b", "ZZR-A", f"{INSIDER.cik:010}"])
    assert [run["job"] for run in sec.rows("run", JOB)] == ["sec_tickers_sync", JOB]
    assert sec.sql("select cik from sec_companies order by 1") == [(ORCHARDS.cik,), (RAIL.cik,), (INSIDER.cik,)]
    assert sec.value("select max(n) from (select count(*) as n from sec_filings group by accession)") == 2


def test_a_delisted_ticker_is_closed(sec, sandbox):
    sec.call("run", "sec_tickers_sync")
    sandbox.providers.sec.companies[RAIL.cik] = replace(RAIL, tickers=("ZZR-A",))
    assert sec.row("run", "sec_tickers_sync")["rows_removed"] == 1
    assert sec.value("select ticker from sec_tickers_history where _known_to is not null") == "ZZR-B"


@pytest.mark.parametrize(("unknown", "reason"), [("NOSUCH", "tickers lacks it"), (123, "no filer with this CIK")])
def test_an_unknown_company_is_named_and_holds_up_no_other(sec, sandbox, unknown, reason):
    run = sec.configure("sec", companies=[unknown, ORCHARDS.cik]).rows("run", JOB, status=1)[-1]
    assert str(unknown) in run["error"]
    assert reason in run["error"]
    assert stored(sec, ORCHARDS.cik) == listed(sandbox, ORCHARDS.cik)


def test_a_missing_older_page_is_a_gap_that_heals(sec, sandbox):
    sandbox.inject("missing", "submissions-001", times=1)
    assert "submissions-001.json is missing" in sec.row("run", JOB, status=75)["error"]
    assert 0 < len(stored(sec, ORCHARDS.cik)) < len(listed(sandbox, ORCHARDS.cik))
    sec.call("run", JOB)
    assert stored(sec, ORCHARDS.cik) == listed(sandbox, ORCHARDS.cik)


def test_a_page_name_that_is_a_path_is_not_followed(sec, sandbox):
    first = history(ONE)
    first["filings"]["files"] = [{"name": "../other/CIK0000000007.json"}]
    sandbox.pages["/submissions/CIK0000000007.json"] = Reply(json.dumps(first).encode())
    run = sec.configure("sec", companies=[7]).row("run", JOB, status=1)
    assert (run["requests"], run["quarantined"]) == (1, 1)


@pytest.mark.parametrize(
    ("accepted", "available"),
    [
        ("2024-03-05T16:30:00.000Z", "2024-03-06T04:59:59.999999Z"),
        ("2024-03-05T00:00:00.000Z", "2024-03-06T04:59:59.999999Z"),
        ("", "2024-03-06T04:59:59.999999Z"),
        ("2024-03-20T10:00:00.000Z", "2024-03-20T14:00:00Z"),
    ],
)
def test_a_row_is_available_from_the_later_of_its_two_times(sec, accepted, available):
    file = history(ONE)
    file["filings"]["recent"]["acceptanceDateTime"] = [accepted]
    take(sec, file)
    assert sec.value("select available_at from sec_filings") == available


def test_an_accession_may_repeat_and_have_two_forms(sec):
    take(sec, history(ONE, replace(ONE, form="SC 13D/A"), ONE))
    assert sec.sql("select form from sec_filings order by 1") == [("8-K",), ("SC 13D/A",)]


@pytest.mark.parametrize(
    ("field", "values", "message"),
    [
        ("items", [], "differ in length"),
        ("accessionNumber", ["7-24-1"], "not an accession number"),
        ("filingDate", ["2024-02-30"], "not a date"),
        ("form", [""], "has no form"),
        ("form", ["8\0K"], "not text"),
        ("form", None, "not as expected"),
    ],
)
def test_a_bad_history_is_quarantined(sec, field, values, message):
    file = history(ONE)
    file["filings"]["recent"][field] = values
    assert message in take(sec, file, status=1)["error"]
    assert sec.value("select count(*) from sec_companies") == 0


@pytest.mark.parametrize("damage", [lambda text: text[:-1], lambda text: text[:-40], lambda text: text + text])
def test_a_cut_or_doubled_file_is_quarantined(sec, damage):
    assert take(sec, damage(json.dumps(history(ONE)).encode()), status=1)["quarantined"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_saved_copy_gives_the_same_rows(sec, encoding):
    file = history(ONE) | {"name": 'Søren "7" \\ Co'}
    take(sec, file)
    saved = json.dumps(file, indent=2, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n").encode(encoding)
    assert take(sec, saved, "my copy.txt")["rows_unchanged"] == 2
    assert sec.value("select name from sec_companies") == file["name"]


@pytest.mark.parametrize(("written", "read"), [(1.0, True), (0, False), (True, True), ("n/a", None)])
def test_a_flag_that_cannot_be_read_is_not_false(sec, written, read):
    file = history(ONE)
    file["filings"]["recent"]["isXBRL"] = [written]
    take(sec, file)
    assert sec.value("select is_xbrl from sec_filings") is read


def test_an_older_page_needs_its_name(sec):
    page = sec_lists.to_json(sec_lists.page([ONE]))
    assert "name it as the SEC does" in sec.call("import", "sec", sec.write("page.json", page), status=2).stderr
    take(sec, page, "CIK0000000007-submissions-001.json")
    assert stored(sec, 7) == [(ONE.accession, "8-K", "2024-03-05")]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"companies": ["Apple Inc."]}, "neither a ticker nor a CIK"),
        ({"companies": ["all", "ZZOR"]}, "cannot mix"),
        ({"companies": [-5]}, "neither a ticker nor a CIK"),
        ({"forms": "10-K,10-Q"}, "forms"),
        ({"items": ["Item 2"]}, "items"),
    ],
)
def test_wrong_settings_are_refused(sec, settings, message):
    assert message in sec.configure("sec", **settings).call("run", status=2).stderr
