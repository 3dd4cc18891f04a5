import csv
from datetime import date
from decimal import Decimal

import pytest

from sandbox.messages import Reply
from support.finra import DAY, ROWS_A_DAY, TABLE, WEEK, counts, file_of, import_day, totals, why

FACILITIES = ["CNMS", "FNSQ", "FNYX", "FNQC", "FNRA", "FORF"]
SUMS = f"""select facility, date, count(*), sum(short_volume), sum(short_exempt_volume), sum(total_volume)
           from {TABLE} group by all order by all"""


@pytest.fixture
def project(project):
    return project.configure("finra")


def sums_in(paths):
    """What a plain reading of the files gives."""
    found = []
    for path in sorted(paths, key=lambda path: path.name):
        if rows := [line.split("|") for line in path.read_text().splitlines()[1:-1]]:
            sums = [f"{sum(Decimal(row[column]) for row in rows):.6f}" for column in (2, 3, 4)]
            found.append((path.name[:4], str(date.fromisoformat(rows[0][0])), len(rows), *sums))
    return found


def test_real_days_through_run(project, sandbox, samples):
    paths = list((samples / "finra").glob("*.txt"))
    sandbox.pages = {f"/equity/regsho/daily/{path.name}": Reply(path.read_bytes()) for path in paths}
    for day in sorted({date.fromisoformat(path.stem[-8:]) for path in paths}):
        project.configure("finra", facilities=[path.name[:4] for path in paths if f"{day:%Y%m%d}" in path.name])
        project.call("run", "--from", day, "--to", day)
        assert counts(project.row("run", "--from", day, "--to", day)) == (0, 0, 0, 0)
    assert len(sandbox.requests) == len(paths)
    assert project.sql(SUMS) == sums_in(paths)
    project.verify()


def test_real_days_through_import(project, samples):
    paths = [*(samples / "finra").glob("*.txt"), *(samples / "finra/excerpts").glob("*2026*.txt")]
    project.call("import", "finra", *paths)
    assert project.sql(SUMS) == sums_in(paths)
    assert project.row("import", "finra", *paths)["rows_added"] == 0
    assert project.value(f"select count(distinct symbol) from {TABLE} where upper(symbol) = 'TPC'") == 2
    # Its trailer counts the rows of the whole file.
    assert (
        project.row("import", "finra", samples / "finra/excerpts/FNYXshvol20090803.txt", status=1)["quarantined"] == 1
    )


def test_calendar_agrees_with_the_exchanges(project, samples):
    project.configure("finra", facilities=["FNYX"])
    with (samples / "calendar/nyse_sessions_2000_2028.csv").open() as file:
        sessions = {row["date"] for row in csv.DictReader(file) if row["date"] >= "2009-08-03"}
    project.travel_to("2029-01-01T00:00Z")
    days = project.rows("coverage", "finra", "--from", "2000-01-01", "--to", "2028-12-31")
    assert {day["date"] for day in days if day["state"] == "never_attempted"} == sessions


def test_all_six_facilities(project):
    project.configure("finra", facilities=[name.lower() for name in FACILITIES])
    assert project.row("run", *DAY)["requests"] == 6
    by_facility = dict(project.sql(f"select facility, sum(total_volume)::bigint from {TABLE} group by 1"))
    assert by_facility["CNMS"] == by_facility["FNSQ"] + by_facility["FNYX"] + by_facility["FNQC"]
    assert "FORF" in by_facility
    assert why(project, "2024-03-05", "FNRA")["state"] == "empty"


def test_old_layout_has_null_exempt_volume(project):
    project.configure("finra", facilities=["FNYX"])
    project.call("run", "--from", "2011-02-25", "--to", "2011-02-28")
    exempt = project.sql(f"select date, count(short_exempt_volume) from {TABLE} group by 1 order by 1")
    assert exempt == [("2011-02-25", 0), ("2011-02-28", ROWS_A_DAY)]


def test_fractions_and_symbols_stay_exact(project):
    volumes = {"TpC": "0.000001", "TPC": "1250000000.100000", "NA": "3.000000", "BRK/B": "4.500000"}
    import_day(project, volumes, day="2026-03-02")
    assert dict(project.sql(f"select symbol, total_volume from {TABLE}")) == volumes


def test_volumes_out_of_order_are_kept_with_a_warning(project):
    path = project.write("CNMSshvol20240305.txt", file_of({"A": 5}).replace(b"|0|0|5", b"|9|0|5"))
    assert project.row("import", "finra", path)["rows_added"] == 1
    assert project.value("select result from data_quality_results where check_name = 'volume_order'") == "warning"


@pytest.mark.parametrize(
    ("day", "state", "reason"),
    [
        ("2024-11-28", "closed", "Thanksgiving"),
        ("2024-03-09", "closed", "Saturday"),
        ("2025-01-09", "closed", "Carter"),
        ("2018-07-31", "before_first_day", "2018-08-01"),
    ],
)
def test_days_with_no_file_are_not_asked_for(project, sandbox, day, state, reason):
    project.call("run", "--from", day, "--to", day)
    answer = why(project, day)
    assert (answer["state"], sandbox.requests) == (state, [])
    assert reason in answer["detail"]


def test_a_closure_can_be_added_without_a_new_build(project, sandbox):
    with (project.folder / "headwater.toml").open("a") as file:
        file.write('[market_closures]\n2024-03-05 = "a storm"\n')
    project.call("run", *DAY)
    assert "a storm" in why(project, "2024-03-05")["detail"]
    assert not sandbox.requests


@pytest.mark.parametrize("status", [403, 404])
def test_a_missing_file_is_pending_and_then_a_gap(project, sandbox, status):
    sandbox.inject("status", value=status)
    project.travel_to("2024-03-05T09:00-05:00")
    assert project.row("run", *DAY)["requests"] == 0
    project.travel_to("2024-03-05T17:30-05:00")
    assert project.row("run", *DAY)["requests"] == 1
    assert why(project, "2024-03-05")["state"] == "not_yet_published"
    project.travel_to("2024-03-05T18:01-05:00")
    assert project.row("run", *DAY, status=75)["status"] == "failed_retriable"
    assert (why(project, "2024-03-05")["state"], why(project, "2024-03-05")["attempts"]) == ("failed", 2)
    sandbox.faults.clear()
    assert project.row("run", *DAY)["rows_added"] == ROWS_A_DAY


def test_recent_days_are_read_again_until_they_are_final(project, sandbox):
    project.travel_to("2024-03-08T19:00-05:00")
    project.call("run", *WEEK)
    sandbox.inject("correction", "20240307")
    project.travel_to("2024-03-11T12:00-05:00")
    assert counts(project.row("run", *WEEK)) == (1, 1, 1, 5 * ROWS_A_DAY - 2)
    project.travel_to("2024-03-20T12:00-05:00")
    assert project.row("run", *WEEK)["requests"] == 3
    assert project.row("run", *WEEK)["requests"] == 0
    assert "corrected" in why(project, "2024-03-07")["detail"]


def test_why_finds_a_symbol_in_the_day(project):
    project.call("run", *DAY)
    assert why(project, "2024-03-05", "ZZpC")["state"] == "collected"
    assert why(project, "2024-03-05", "zzpc")["state"] == "absent_from_response"


CLEAN = file_of({"A": 1234, "B": 7}).decode()
AS_SAVED = {
    "lf_without_last_line_end": CLEAN.replace("\r\n", "\n").rstrip().encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf16_tabs": CLEAN.replace("|", "\t").encode("utf-16"),
    "csv_with_padded_trailer": CLEAN.replace("|", ",")
    .replace("\r\n2\r\n", "\r\n2,,,,,\r\n")
    .replace(",Q", ',"Q"')
    .encode(),
    "title_and_blank_rows": ("Short sales\r\n\r\n" + CLEAN.replace("\r\n", "\r\n\r\n")).encode(),
    "header_case": CLEAN.replace("ShortVolume", "short volume").replace("Symbol", "SYMBOL").encode(),
    "date_spelling": CLEAN.replace("20240305", "3/5/2024").replace("|", " ; ").encode(),
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_people_save_it(project, content):
    project.call("import", "finra", project.write("cnmsshvol20240305 (1).csv", content))
    assert totals(project) == {"A": 1234, "B": 7}


@pytest.mark.parametrize("figure", ["1.234", "1,234", "1.2E+03"])
def test_a_reformatted_figure_is_refused_and_not_misread(project, figure):
    path = project.write("CNMSshvol20240305.txt", CLEAN.replace("|", ";").replace("1234", figure))
    assert "ambiguous" in project.row("import", "finra", path, status=1)["error"]


def test_import_needs_the_facility_in_the_name(project):
    good, nameless = project.write("CNMS.txt", CLEAN), project.write("day.txt", CLEAN)
    assert "CNMSshvol20240102.txt" in project.call("import", "finra", good, nameless, status=2).stderr
    assert totals(project) == {}
    assert project.row("import", "finra", good)["rows_added"] == 2


def test_only_the_prefix_of_a_name_is_its_facility(project):
    project.call("import", "finra", project.write("FORFshvol20240305_not_in_CNMS.txt", CLEAN))
    assert project.sql(f"select distinct facility from {TABLE}") == [("FORF",)]
    project.call("import", "finra", project.write("CNMS or FORF.txt", CLEAN), status=2)


def test_the_old_layout_on_a_new_day_is_suspected_of_drift(project):
    path = project.write("CNMSshvol20240305.txt", CLEAN.replace("ShortExemptVolume|", "").replace("|0|0|", "|0|"))
    assert "format_drift" in project.row("import", "finra", path, status=1)["error"]


def test_a_sheet_may_move_its_columns_but_not_respell_a_symbol(project):
    sheet = "Market,Symbol,Date,ShortVolume,ShortExemptVolume,TotalVolume\nQ,{},20240305,1,0,2\n,,1,,,\n"
    path = project.configure("finra").write("CNMSshvol20240305.csv", sheet.format("True"))
    assert "TRUE was saved as" in project.row("import", "finra", path, status=1)["error"]
    path.write_text(sheet.format("true").replace(",", "|"))
    assert "TRUE was saved as" in project.row("import", "finra", path, status=1)["error"]
    path.write_text(sheet.format("TRUE"))
    project.call("import", "finra", path)
    assert project.sql("select symbol, market from finra_short_volume") == [("TRUE", "Q")]
