"""Complete submissions, taken from disk."""

import hashlib
import io
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

import pytest

from sandbox.market_days import NEW_YORK
from sandbox.sec_filings import Document, Party, Submission, with_documents

ACCESSION = "0009000001-24-000007"
ZED = Party(9000001, "Zed & Sons")
ACCEPTED = datetime(2024, 3, 5, 16, 30, 1, tzinfo=NEW_YORK)
EIGHT_K = with_documents(Submission(ACCESSION, "8-K", date(2024, 3, 5), ACCEPTED, [ZED], ["2.02", "9.01"]), "ZZA")
TABLES = ["sec_filing_headers", "sec_filing_parties", "sec_documents", "sec_xbrl_facts"]


@pytest.fixture
def sec(project):
    return project.configure("sec")


def take(project, filing, *options, name="filing.txt", status=0):
    content = filing if isinstance(filing, bytes) else filing.render()
    return project.call("import", "sec", project.write(name, content), *options, "--format", "json", status=status)


def holding(*documents, **changes):
    return replace(EIGHT_K, documents=list(documents), **changes)


def cat(project, *arguments):
    return project.call("document", "cat", *arguments).stdout


def test_a_submission_gives_header_parties_documents_and_facts(sec):
    take(sec, EIGHT_K)
    assert sec.sql("select cik, form, filing_date, accepted_at, items, documents from sec_filing_headers") == [
        (9000001, "8-K", "2024-03-05", "2024-03-05T21:30:01Z", "2.02,9.01", 4)
    ]
    assert sec.sql("select cik, role, form, name from sec_filing_parties") == [(9000001, "filer", "8-K", "Zed & Sons")]
    assert sec.sql("select type, filename, size, sha256 from sec_documents order by position") == [
        (one.type, one.filename, len(one.content), hashlib.sha256(one.content).hexdigest()) for one in EIGHT_K.documents
    ]
    page, release, logo, extracted = (text for (text,) in sec.sql("select text from sec_documents order by position"))
    assert (page, logo, extracted) == ("8-K\nZed & Sons\nZZA", None, None)
    assert release.startswith("Zed & Sons reports results\nZed & Sons, a company")
    assert sec.sql("select text from sec_xbrl_facts where concept = 'TradingSymbol'") == [("ZZA",)]
    for table in TABLES:
        assert sec.sql(f"select distinct available_at from {table}") == [("2024-03-05T21:30:01Z",)]


@pytest.mark.parametrize(
    ("accepted", "available"),
    [(datetime(2024, 7, 5, 16, 30, tzinfo=NEW_YORK), "2024-07-05T20:30:00Z"), (None, "2024-07-06T03:59:59.999999Z")],
)
def test_time_is_new_yorks_and_else_the_end_of_the_day(sec, accepted, available):
    take(sec, replace(EIGHT_K, filed=date(2024, 7, 5), accepted=accepted))
    assert sec.value("select available_at from sec_filing_headers") == available
    assert sec.value("select count(*) from sec_xbrl_facts", "--available-by", "2024-07-05T20:29:59Z") == 0


def test_a_private_letter_is_available_only_once_it_is_made_public(sec):
    take(sec, EIGHT_K.render().replace(b": 20240305\n<ACC", b": 20240419\n<PRIVATE-TO-PUBLIC>\n<ACC"))
    assert sec.sql("select accepted_at, available_at from sec_filing_headers") == [
        ("2024-03-05T21:30:01Z", "2024-04-20T03:59:59.999999Z")
    ]
    listed = {"accessionNumber": [ACCESSION], "form": ["8-K"], "filingDate": ["2024-03-05"]}
    take(sec, json.dumps({"cik": "9000001", "filings": {"recent": listed}}).encode(), name="CIK0009000001.json")
    assert sec.sql("select available_at from sec_filings") == [("2024-04-20T03:59:59.999999Z",)]


def test_every_party_is_kept_and_odd_tags_do_no_harm(sec):
    parties = [Party(9000002, "Bidder", "FILED BY"), replace(ZED, role="SUBJECT COMPANY")]
    parties += [replace(parties[1], form="SC 13D/A"), parties[1], Party(9000003, "Heir", "NEW ROLE")]
    content = replace(EIGHT_K, form="SC TO-T/A", parties=parties).render()
    take(sec, content.replace(b"FILED AS OF", b"<GROUP-MEMBERS>>A B\nNEW KEY:\nFILED AS OF"))
    assert sec.sql("select cik, role, form from sec_filing_parties order by all") == [
        (9000001, "subject_company", "SC 13D/A"),
        (9000001, "subject_company", "SC TO-T/A"),
        (9000002, "filed_by", "SC TO-T/A"),
        (9000003, "new_role", "SC TO-T/A"),
    ]
    assert sec.value("select cik from sec_filing_headers") == ZED.cik


@pytest.mark.parametrize(
    ("filed", "titles", "numbers"),
    [
        (date(2024, 3, 5), ["Triggering Events That Increase a Direct Financial Obligation", "8.01"], "2.04,8.01"),
        (date(2003, 3, 5), ["Other events", "Financial statements and exhibits"], "5,7"),
        (date(2024, 3, 5), ["Something New", "9.01"], "9.01"),
    ],
)
def test_item_titles_become_the_numbers_of_their_time(sec, filed, titles, numbers):
    take(sec, replace(EIGHT_K, filed=filed, items=titles))
    assert sec.value("select items from sec_filing_headers") == numbers
    warnings = json.dumps(sec.sql("from data_quality_results"))
    assert ("Something New" in warnings) == ("Something New" in titles)


@pytest.mark.parametrize("filed", [date(2020, 3, 5), date(2025, 3, 5)], ids=["doubled", "plain"])
def test_dots_and_stripped_spaces_are_undone(sec, filed):
    # A last line of 14 bytes begins with a dot, and one whose first byte is 0x38 with two.
    binaries = [b"x" * 45 + b"fourteen bytes", b"8ourteen bytes", bytes(104), b"8" + bytes(13)]
    style = b"body\n.a { }\n...\n"
    parts = [Document("GRAPHIC", f"{n}.pdf", content, "PDF", True) for n, content in enumerate(binaries)]
    take(sec, holding(*parts, Document("XML", "report.css", style), filed=filed))
    assert [cat(sec, ACCESSION, n) for n in range(1, 6)] == [*binaries, style]
    assert sec.value("select count(text) from sec_documents") == 0


def test_a_signed_envelope_escapes_dashes(sec):
    binary = Document("GRAPHIC", "a.gif", b"thirteen byte", is_binary=True)  # its line begins with a dash
    text = Document("8-K", "a.txt", b"<PAGE>\n-----\n- one\n<TABLE>x</TABLE>\n")
    signed = holding(text, binary).render().replace(b"\n-", b"\n- -")
    take(sec, b"-----BEGIN PRIVACY-ENHANCED MESSAGE-----\nProc-Type: 2001,MIC-CLEAR\n\n" + signed + b"-----END\n")
    assert [cat(sec, ACCESSION, n) for n in (1, 2)] == [text.content, binary.content]
    assert cat(sec, ACCESSION, "--text").split() == [b"-----", b"-", b"one", b"x"]


def test_tags_inside_a_document_do_not_end_it(sec):
    content = b"<svg><TEXT>a\n</TEXT>\n<DOCUMENT>\n</svg>\n"
    take(sec, holding(Document("8-K", "a.htm", content)))
    assert cat(sec, ACCESSION) == content


def test_text_in_another_charset_is_decoded(sec):
    words = "Le résultat de la société a été publié à Genève, où les actionnaires étaient réunis.\n"
    take(sec, holding(Document("8-K", "a.txt", words.encode("latin-1") + b"\0")))
    assert sec.value("select text from sec_documents") == words


@pytest.mark.parametrize(
    "resave",
    [
        lambda file: b"\xef\xbb\xbf" + file,
        lambda file: file.replace(b"\n", b"\r\n"),
        lambda file: file.replace(b"\n", b"\r"),
        lambda file: b"\n\n" + file.rstrip(),
    ],
    ids=["bom", "crlf", "cr", "blank lines"],
)
def test_a_resaved_file_gives_the_same_rows(sec, resave):
    take(sec, EIGHT_K)
    runs = json.loads(take(sec, resave(EIGHT_K.render())).stdout)
    assert [(run["rows_added"], run["rows_changed"], run["rows_unchanged"]) for run in runs] == [(0, 0, 6), (0, 0, 3)]


@pytest.mark.parametrize(
    "end", [b"FILED AS OF", b"<DOCUMENT>", b"reports results", b"<DOCUMENT>\n<TYPE>XML", b"</SEC-D"]
)
def test_a_cut_submission_is_quarantined_alone(sec, end):
    whole = EIGHT_K.render()
    other = replace(EIGHT_K, accession="0009000001-24-000008")
    files = [sec.write("cut.txt", whole[: whole.index(end)]), sec.write("other.txt", other.render())]
    assert "cut off" in sec.call("import", "sec", *files, status=1).stderr
    assert len(sec.rows("quarantine", "list")) == 1
    for table in TABLES:
        assert sec.sql(f"select distinct accession from {table}") == [(other.accession,)]


@pytest.mark.parametrize(("sound", "spoiled"), [(b"\nend\n", b"\n"), (b"logo.jpg\nM", b"logo.jpg\nM\xff")])
def test_a_binary_that_cannot_be_decoded_is_quarantined_alone(sec, sound, spoiled):
    assert "document 3" in take(sec, EIGHT_K.render().replace(sound, spoiled), status=1).stderr
    assert sec.sql("select position from sec_documents order by 1") == [(1,), (2,), (4,)]


def test_a_file_with_no_header_needs_an_accession(sec):
    bare = Document("S-3", "a.txt", b"words\n").render(1)
    assert "--accession" in take(sec, bare, status=2).stderr
    take(sec, bare, "--accession", ACCESSION)
    take(sec, bare, name="0009000001-95-000001.txt")
    assert sec.sql("select accession, form, filing_date from sec_filing_headers order by 1") == [
        (ACCESSION, "S-3", None),
        ("0009000001-95-000001", "S-3", None),
    ]
    assert "names its own" in take(sec, EIGHT_K, "--accession", "0009000001-24-000009", status=2).stderr


def test_document_cat_says_what_it_cannot_do(sec):
    take(sec, EIGHT_K)
    assert cat(sec, ACCESSION, 2, "--text").startswith(b"Zed & Sons reports results\n")
    for arguments, said in [
        ((ACCESSION, 0), "has 4 documents"),
        ((ACCESSION, 5), "has 4 documents"),
        ((ACCESSION, 3, "--text"), "binary"),
        (("0009000001-24-000099",), "no filing"),
    ]:
        assert said in sec.call("document", "cat", *arguments, status=2).stderr


@pytest.mark.unsanitized
def test_a_filing_of_300_megabytes_takes_little_more_than_its_size(sec):
    picture = Document("GRAPHIC", "a.jpg", bytes(range(1, 226)) * 32_500, is_binary=True).render(9)
    head, tail = EIGHT_K.render().rsplit(b"</SEC-DOCUMENT>")
    with (sec.folder / "large.txt").open("wb") as file:
        file.writelines([head, *[picture] * 30, b"</SEC-DOCUMENT>", tail])
    measure = Path(__file__).parents[3] / "bench" / "measure.py"
    command = [sys.executable, measure, sec.binary, "import", "sec", "large.txt"]
    cost = json.loads(subprocess.run(command, cwd=sec.folder, capture_output=True, check=True).stdout)
    assert sec.sql("select count(*), max(size) from sec_documents") == [(34, 7_312_500)]
    assert cost["rss_mb"] < 450


def test_each_sample_gives_its_recorded_counts(sec, samples):
    notes = [line.split("\t") for line in (samples / "sec/ORIGIN.tsv").read_text().splitlines()]
    recorded = {note[0]: note[-1].split("Counts:")[1] for note in notes if note[0].startswith("filings/")}
    sec.call("import", "sec", *(samples / "sec" / name for name in recorded))
    found = sec.rows(
        "sql",
        """select accession, form, documents, stated_documents as header_count,
             (select count(distinct cik) from sec_filing_parties p where p.accession = h.accession) as distinct_ciks,
             (select count(*) from sec_xbrl_facts f where f.accession = h.accession) as xbrl_facts,
             accepted_at as accepted_eastern, replace(filing_date::text, '-', '') as filed
           from sec_filing_headers h""",
    )
    assert len(found) == len(recorded) > 0
    for name, counts in recorded.items():
        row = next(row for row in found if row["accession"] in name)
        if accepted := row["accepted_eastern"]:
            row["accepted_eastern"] = f"{datetime.fromisoformat(accepted).astimezone(NEW_YORK):%Y%m%d%H%M%S}"
        expected = {"xbrl_facts": "0"} | dict(re.findall(r"(\w+)=(.+?)(?= \w+=|$)", counts))
        assert {key: str(value).replace("None", "none") for key, value in row.items() if key != "accession"} == {
            key: expected[key] for key in row if key != "accession"
        }


def test_the_samples_binaries_are_sound_and_their_pages_are_as_filed(sec, samples):
    sec.call("import", "sec", *(samples / "sec/filings").iterdir())
    documents = sec.sql("select accession, position, filename from sec_documents where filename is not null")
    zips = [cat(sec, *place) for *place, name in documents if name.endswith((".zip", ".xlsx"))]
    assert [zipfile.ZipFile(io.BytesIO(one)).testzip() for one in zips] == [None] * 8
    assert {cat(sec, *place)[-2:] for *place, name in documents if name.endswith(".jpg")} == {b"\xff\xd9"}
    assert {cat(sec, *place)[:5] for *place, name in documents if name.endswith(".pdf")} == {b"%PDF-"}
    hashes = dict(sec.sql("select filename, sha256 from sec_documents"))
    alone = list(samples.glob("sec/xbrl/*-8k-*/*"))
    assert [hashes[path.name] for path in alone] == [hashlib.sha256(path.read_bytes()).hexdigest() for path in alone]
