"""SQL on S3, over tables that the cache cannot hold."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from sandbox import everything
from support.bucket import flipped, overwrite
from support.finra import ROWS_A_DAY, TABLE, WEEK, import_day
from support.server import Server

YEAR = ("--from", "2024-01-01", "--to", "2024-12-31")


def cache_size(project):
    """A look that meets a change is repeated, or it could count a file with the one that takes its place."""
    folder = project.data / "cache"
    while True:
        with contextlib.suppress(FileNotFoundError):
            sizes = {path: path.stat().st_size for path in folder.iterdir()}
            if set(folder.iterdir()) == set(sizes):
                return sum(sizes.values())
        assert folder.is_dir()


def drop_cache(project):
    for path in (project.data / "cache").iterdir():
        path.unlink()


@pytest.mark.parametrize("share", [0.3, 1.05])
def test_the_cache_never_outgrows_its_size_however_many_commands_share_it(project, seaweed, proxy, share):
    project.use_s3(seaweed, proxy.route(seaweed.new_storage())).configure("finra").call("run", *YEAR)
    import_day(project, {"A": 1})
    queries = [
        f"select count(*), sum(total_volume) from {TABLE}",
        f"select count(*) from {TABLE} a join {TABLE} b on a.symbol = b.symbol and a.date = b.date + 1",
        f"from {TABLE}_history where date = '2024-03-05' order by all",
    ]
    expected = [project.sql(query) for query in queries]
    limit = int(share * project.value("select sum(size)::int from table_files where retired_at is null"))
    drop_cache(project.set(cache_size=f"{limit // 1000}KB"))

    sizes = []
    proxy.on_request = lambda _: sizes.append(cache_size(project))
    with ThreadPoolExecutor(4) as pool:
        verifying = pool.submit(project.verify)  # which also brings the packs in
        assert list(pool.map(project.sql, queries * 2)) == expected * 2
        verifying.result()
    assert limit / 2 < max([*sizes, cache_size(project)]) <= limit


def test_every_table_streams_as_duckdb_reads_it(project, seaweed, sandbox):
    project.sources, project.env = everything.prepare(sandbox), dict(everything.KEYS)
    project.use_s3(seaweed).call("run", *everything.DAYS)
    import_day(project, {"A": 1}, day="2024-05-01")
    names = [name for (name,) in project.sql("select distinct table_name from table_files order by 1")]
    rows = " union all ".join(f"select '{name}', t::text from {name}_history t" for name in names) + " order by all"
    columns = "select table_name, column_name, data_type from duckdb_columns() where not internal order by all"

    def answers():
        return [project.sql(rows), project.sql(rows, "--available-by", "2024-05-03"), project.sql(columns)]

    expected = answers()
    drop_cache(project.set(cache_size="1KB"))
    assert answers() == expected
    assert cache_size(project) <= 1000


def test_the_web_reads_a_stream_and_a_damaged_file_is_named(project, seaweed):
    project.use_s3(seaweed).configure("finra").set(cache_size="1KB").call("run", *WEEK)
    count = f"select count(*) as n from {TABLE}"
    with Server(project, "--no-schedule") as server:
        assert server.call("POST", "/sql", {"query": count})["results"] == [{"n": 5 * ROWS_A_DAY}]
    path = project.value("select min(path) from table_files where retired_at is null")
    overwrite(project, path, flipped)
    for query in (count, f"from {TABLE}"):
        told = project.call("sql", query, status=1).stderr
        assert (path in told, "verify --repair" in told) == (True, True)
