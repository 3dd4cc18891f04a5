"""What polling leaves behind. How fast an old store is, bench/aged_store.py measures."""

from sandbox import everything
from tools import time_lapse
from tools.time_lapse import ROUNDS_A_DAY


def poll(project, sources, rounds):
    project.env |= everything.KEYS
    for name, keys in everything.prepare_every_provider(project.sandbox).items():
        if name in sources:
            project.configure(name, **keys)
    list(time_lapse.play(project.binary, project.folder, project.sandbox, rounds))
    project.travel_to(time_lapse.moment_of(rounds[-1] + 1).isoformat())
    return time_lapse.count_files(project.folder)


def test_files_follow_days_and_tables_and_not_polls(project):
    sources, days = (*time_lapse.PAPERS, "fred"), 4
    files = poll(project, sources, range(days * ROUNDS_A_DAY))
    assert project.value("select count(*) from job_runs where error is not null") == 0
    assert project.value("select count(*) from write_manifests where added_files <> '[]'") > days * ROUNDS_A_DAY

    assert files.pop("raw") == 2 * len(sources) * days
    assert files.pop("store") <= 40
    files.pop("delta")
    assert len(list(project.data.glob("store/news_items/_delta_log/*"))) <= 126
    assert set(files) == {"catalog"}
    project.verify()


def test_status_knows_the_size_of_raw(project):
    poll(project, ["daily", "naver"], range(0, 30 * ROUNDS_A_DAY, 3 * ROUNDS_A_DAY))
    assert (project.data / "raw" / "naver" / "_kept").exists()
    for row in project.rows("status"):
        files = (project.data / "raw" / row["source"]).rglob("*")
        assert row["raw_bytes"] == sum(file.stat().st_size for file in files if file.is_file())


def test_why_counts_every_attempt_at_a_day(project):
    poll(project, ["g2b"], range(6))
    asked = [one for one in project.rows("raw", "list") if "Scsbid" in one["url"] and "Dt=202401012359" in one["url"]]
    (awards,) = [row for row in project.rows("why", "g2b", "2024-01-01") if row["job"] == "g2b_awards_poll"]
    assert awards["attempts"] == len(asked) == 6


def test_days_that_are_read_again_stay_one_request(project):
    poll(project, ["alpaca"], range(5 * ROUNDS_A_DAY))
    last_day = "fetched_at >= '2024-01-05' and url like '%corporate-actions%'"
    assert project.value(f"select count(*) from fetches where {last_day}") <= 24 + 1
