"""Fetching filings and extracting their facts, from an EDGAR that serves just what a test files."""

import json
from dataclasses import replace
from datetime import date, datetime, time

import pytest

from sandbox.market_days import NEW_YORK
from sandbox.messages import Reply
from sandbox.sec_filings import Party, Submission, file_of, with_documents

ZED, OWNER = Party(9100001, "Zed Corp"), Party(9100002, "Doe Jane", "REPORTING-OWNER")
DAY = date(2024, 3, 5)
JOBS = ["sec_submissions_poll", "sec_filing_fetch", "sec_xbrl_extract"]
TABLES = ["sec_filing_headers", "sec_filing_parties", "sec_documents", "sec_xbrl_facts"]


class Edgar:
    def __init__(self, project):
        self.project, self.pages, self.filings = project, project.sandbox.pages, []
        project.configure("sec", companies=[ZED.cik, OWNER.cik], start=date(2024, 1, 1))
        for party in (ZED, OWNER):
            self.pages[f"/submissions/CIK{party.cik:010}.json"] = lambda _, party=party: self._history(party)

    def _history(self, party):
        own = [filing for filing in self.filings if party in filing.parties]
        recent = {
            "accessionNumber": [filing.accession for filing in own],
            "filingDate": [str(filing.filed) for filing in own],
            "acceptanceDateTime": [f"{filing.accepted:%Y-%m-%dT%H:%M:%S}.000Z" for filing in own],
            "form": [filing.form for filing in own],
            "items": [",".join(filing.items) for filing in own],
        }
        history = {"cik": str(party.cik), "name": party.name, "filings": {"recent": recent, "files": []}}
        return Reply(json.dumps(history).encode())

    def file(self, form, items=(), parties=(ZED,), filed=DAY, accepted_on=None):
        accession = f"0009100009-24-{len(self.filings) + 1:06}"
        accepted = datetime.combine(accepted_on or filed, time(16, 5), NEW_YORK)
        self.filings.append(with_documents(Submission(accession, form, filed, accepted, [*parties], [*items]), "ZED"))
        return self.serve(self.filings[-1])

    def serve(self, filing, fault=None):
        for name in [f"{filing.accession}.txt", *(document.filename for document in filing.documents)]:
            for party in filing.parties:
                self.pages[path_of(filing, name, party)] = Reply(file_of(filing, name, fault))
        return filing

    def run(self, *options, status=0):
        """The names of the files that the run asked the archive for."""
        self.project.sandbox.requests.clear()
        self.project.call("run", *JOBS, *options, status=status)
        return sorted(one.path.rsplit("/", 1)[1] for one in self.project.sandbox.requests if "/Archives/" in one.path)

    def states(self, filing):
        rows = self.project.rows("why", "sec", filing.filed, filing.accession)
        return [row["state"] for row in rows if row["job"] in JOBS[1:]]


def path_of(filing, name=None, party=ZED):
    folder = filing.accession.replace("-", "")
    return f"/Archives/edgar/data/{party.cik}/{folder}/{name or filing.accession + '.txt'}"


def files(*filings):
    return [f"{filing.accession}.txt" for filing in filings]


def history(project):
    return [project.sql(f"from {table}_history order by all") for table in TABLES]


@pytest.fixture
def edgar(project):
    return Edgar(project)


def test_one_request_a_filing_however_many_parties_and_none_for_xbrl(new_project):
    edgar = Edgar(project := new_project())
    quarter, trade = edgar.file("10-Q"), edgar.file("4", parties=[OWNER, ZED])
    assert edgar.run() == files(quarter, trade)
    assert edgar.run() == []
    assert (edgar.states(quarter), edgar.states(trade)) == (["collected", "collected"], ["collected", "empty"])
    assert project.value("select count(*) from sec_xbrl_facts") == 4
    later = edgar.file("8-K", ["8.01"])
    assert edgar.run() == files(later)
    project.verify()


def test_forms_and_items_choose_and_a_wider_choice_fetches_the_rest(edgar, project):
    results, amended = edgar.file("8-K", ["2.02", "9.01"]), edgar.file("8-K/A", ["2.02"])
    other, annual, trade = edgar.file("8-K", ["8.01"]), edgar.file("10-K"), edgar.file("4")
    project.configure("sec", forms=["8-K", "10-K"], items=["2.02"])
    assert edgar.run() == files(results, amended, annual)
    project.configure("sec", forms=None, items=None)
    assert edgar.run() == files(other, trade)


def test_from_and_to_bound_the_filing_date(edgar):
    early, middle, late = (edgar.file("4", filed=date(2024, 3, day)) for day in (4, 5, 6))
    assert edgar.run("--from", DAY, "--to", DAY) == files(middle)
    assert edgar.run() == files(early, late)


def test_a_filing_dated_after_tomorrow_is_fetched_when_its_day_is_in_reach(edgar, project):
    project.travel_to("2024-03-08T23:00:00Z")
    monday = edgar.file("8-K", filed=date(2024, 3, 11), accepted_on=date(2024, 3, 8))
    assert edgar.run() == edgar.run() == []
    project.travel_to("2024-03-10T01:00:00Z")
    assert edgar.run() == files(monday)


def test_lineage_of_a_fact_leads_to_the_fetch_of_its_filing(edgar, project):
    filing = edgar.file("10-Q")
    edgar.run()
    version = project.row("lineage", "sec_xbrl_facts", f"accession={filing.accession}", "position=4")
    assert version["url"].endswith(path_of(filing))
    assert project.call("raw", "cat", version["sha256"]).stdout == filing.render()


@pytest.mark.parametrize(
    ("spoil", "state"),
    [
        (lambda _: Reply(b"Not found", 404), "failed"),
        (lambda reply: replace(reply, body=reply.body[:900]), "quarantined"),
        (lambda reply: replace(reply, body=reply.body.replace(b"-24-000001", b"-24-000009")), "quarantined"),
    ],
    ids=["missing", "cut", "another filing"],
)
def test_a_bad_filing_holds_up_no_other_and_heals(edgar, project, spoil, state):
    bad, good = edgar.file("8-K"), edgar.file("8-K")
    edgar.pages[path_of(bad)] = spoil(edgar.pages[path_of(bad)])
    assert project.call("run", *JOBS, status=None).returncode in (1, 75)
    assert (edgar.states(bad), edgar.states(good)) == ([state], ["collected", "collected"])
    edgar.serve(bad)
    assert edgar.run() == files(bad)
    assert edgar.states(bad) == ["collected", "collected"]
    assert project.rows("quarantine", "list") == []


def test_a_part_that_is_ill_formed_in_the_filing_is_fetched_alone(edgar, project):
    filing = edgar.serve(edgar.file("10-Q"), "folded")
    part = filing.documents[-1]
    edgar.pages[path_of(filing, part.filename)] = Reply(part.render(1))  # it may still have its tags
    assert edgar.run() == [*files(filing), part.filename]
    version = project.row("lineage", "sec_xbrl_facts", f"accession={filing.accession}", "position=4")
    assert version["url"].endswith(part.filename)


def test_a_part_that_cannot_be_had_alone_is_quarantined_and_the_filing_stays(edgar, project):
    filing = edgar.serve(edgar.file("10-Q"), "folded")
    del edgar.pages[path_of(filing, "report_htm.xml")]
    edgar.run(status=1)
    assert edgar.states(filing) == ["collected", "quarantined"]
    assert "ill-formed XML" in json.dumps(project.rows("quarantine", "list"))


def test_a_pruned_filing_is_fetched_again_only_if_it_has_xbrl(edgar, project):
    quarter, _ = edgar.file("10-Q"), edgar.file("4")
    project.configure("sec", keep_raw="1d").travel_to("2024-04-01T12:00:00Z")
    project.call("run", *JOBS[:2])
    project.travel_to("2024-04-05T12:00:00Z")
    project.call("prune")
    assert "pruned" in project.call("document", "cat", quarter.accession, status=2).stderr
    assert edgar.run() == files(quarter)
    assert project.value("select count(*) from sec_xbrl_facts") == 4
    project.verify()


def test_an_imported_filing_is_not_fetched(edgar, project):
    filing = edgar.file("10-Q")
    project.call("import", "sec", project.write("filing.txt", filing.render()))
    assert edgar.run() == []


def test_replay_and_rebuild_change_nothing(edgar, project):
    edgar.file("8-K", ["2.02"]), edgar.file("4", parties=[OWNER, ZED]), edgar.serve(edgar.file("10-K"), "folded")
    edgar.run()
    before = history(project)
    assert all(before)
    project.sandbox.requests.clear()
    for command in ("replay", "rebuild"):
        project.call(command)
        assert history(project) == before
    assert project.sandbox.requests == []
    assert edgar.run() == []
    project.verify()


def test_facts_are_done_by_accession_and_taxonomy_version(new_project):
    edgar = Edgar(project := new_project())
    filing = edgar.file("10-Q")
    edgar.run()
    done = "select edition from source_checkpoints where job = 'sec_xbrl_extract'"
    versions = "select distinct taxonomy_version from sec_xbrl_facts where taxonomy = 'us-gaap'"
    assert project.value(done) == project.value("select taxonomy_versions from sec_filing_headers")
    assert (project.value(done), project.value(versions)) == ("dei 2024,us-gaap 2024", "2024")

    project.call("run", "sec_filing_fetch", "--refetch")
    assert project.row("run", "sec_xbrl_extract")["rows_unchanged"] == 0

    whole = edgar.pages[path_of(filing)].body
    edgar.pages[path_of(filing)] = Reply(whole.replace(b"us-gaap/2024", b"us-gaap/2023"))
    project.call("run", "sec_filing_fetch", "--refetch")
    assert edgar.run() == []
    assert (project.value(done), project.value(versions)) == ("dei 2024,us-gaap 2023", "2023")
    project.call("rebuild")
    assert (project.value(done), project.row("run", "sec_xbrl_extract")["rows_unchanged"]) == (
        "dei 2024,us-gaap 2023",
        0,
    )


def test_a_source_leaves_the_facts_of_another_sources_filings_to_that(edgar, project):
    edgar.file("10-Q")
    project.call("run", "sec_submissions_poll", "sec_filing_fetch")
    project.configure("other", provider="sec", companies=[OWNER.cik], start=date(2024, 1, 1))
    assert edgar.run() == []
    assert project.sql("select source from source_checkpoints where job = 'sec_xbrl_extract'") == [("sec",)]
