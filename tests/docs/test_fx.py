"""The provider of docs/adding-a-provider.md, which shows this file and fx.cpp."""

import json
from datetime import date

import pytest

from sandbox.messages import Provider, Reply
from support.manual import ROOT, blocks_of
from support.project import BIN

KEY = "sandbox-fx-key"


class Fx(Provider):
    """Its own faults: late, correction and wrong_date."""

    def answer(self, request, fault):
        if request.path != "/v1/rates":
            return None
        if request.headers.get("x-api-key") != KEY:
            return Reply(b"", 401)
        if fault == "late":
            return Reply(b"", 404)
        rates = {"ZZK": "1371.25"} if fault == "correction" else {"ZZK": "1370.1", "ZZY": "155.03"}
        day = "1999-01-04" if fault == "wrong_date" else request.query["date"]
        listed = [{"quote": quote, "rate": rate} for quote, rate in rates.items()]
        return Reply(json.dumps({"date": day, "rates": listed}).encode())


@pytest.fixture
def fx(project, sandbox):
    sandbox.providers.fx = Fx()
    project.binary = BIN / "headwater-fx"
    project.travel_to("2024-05-07T18:00:00Z")
    return project.configure("fx", api_key=KEY, start=date(2024, 5, 3))


def test_a_late_day_is_explained_and_then_collected(fx, sandbox):
    sandbox.inject("late", "2024-05-07", times=1)
    assert fx.row("run", status=75)["rows_added"] == 4
    assert [fx.row("why", "fx", f"2024-05-0{day}")["state"] for day in (5, 6, 7)] == ["closed", "collected", "failed"]
    assert fx.row("run")["rows_added"] == 2
    fx.verify()


def test_a_day_is_read_again_until_it_is_final_and_a_correction_replaces_it(fx, sandbox):
    fx.call("run")
    sandbox.inject("correction")
    run = fx.row("run")
    assert (run["requests"], run["rows_changed"], run["rows_removed"]) == (2, 2, 2)
    assert len(fx.rows("lineage", "fx_rates", "date=2024-05-07", "quote=ZZK")) == 2
    assert fx.value("select count(*) from fx_rates", "--available-by", "2024-05-06T15:59:00Z") == 2


@pytest.mark.parametrize("fault", ["wrong_date", "cut", "html"])
def test_a_bad_reply_is_quarantined_and_replaces_nothing(fx, sandbox, fault):
    fx.call("run")
    sandbox.inject(fault, "2024-05-07")
    assert fx.row("run", status=1)["quarantined"] == 1
    assert fx.value("select count(*) from fx_rates") == 6


def test_the_key_is_not_stored_and_raw_gives_the_rows_again(fx):
    fx.call("run")
    history = fx.sql("from fx_rates_history order by all")
    assert KEY.encode() not in fx.stored_bytes()
    fx.configure("fx", api_key=None).call("rebuild")
    assert fx.sql("from fx_rates_history order by all") == history


def test_a_refused_key_pauses_the_source(fx):
    fx.configure("fx", api_key="a-revoked-key").call("run", status=1)
    assert fx.row("status")["health"] == "paused"


def test_the_guide_shows_the_whole_provider_as_it_is():
    blocks = blocks_of("docs/adding-a-provider.md")
    source = (ROOT / "tests/docs/fx.cpp").read_text().partition("namespace {\n")[2].partition("}  // namespace")[0]
    assert "\n".join(block.text for block in blocks if block.language == "cpp").strip() == source.strip()
    shown = [block.text for block in blocks if block.language == "python"]
    assert shown
    assert [text for text in shown if text not in (ROOT / "tests/docs/test_fx.py").read_text()] == []
