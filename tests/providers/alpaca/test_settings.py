import pytest

RUN = ("run", "alpaca_daily_bars_backfill", "--from", "2024-03-04", "--to", "2024-03-04")
LISTS = {
    "bare": b"NA\nTRUE\nZZB.A\n",
    "one row": b"NA, TRUE, ZZB.A\n",
    "bare with empty cells": b"NA,,\r\n,,\r\nTRUE,,\r\nZZB.A,,",
    "heading, BOM and repeats": b"\xef\xbb\xbfSymbol\r\nna\r\n True \r\n\r\nZZB.A\r\nNA\r\n",
    "title and columns": b'Mine;;\n\nName;Ticker;Weight\n"Na; Inc.";NA;0,5\nTrue;TRUE;0,2\nB;"ZZB.A";0,3\nSum;;1\n',
    "a total": b"Symbol,Weight\nNA,1\nTRUE,2\nZZB.A,3\nTotal,6\n",
    "UTF-16 with tabs": "Société\tTicker Symbol\r\né\tNA\r\nè\tTRUE\r\nê\tZZB.A\r\n".encode("utf-16"),
}


@pytest.mark.parametrize("content", LISTS.values(), ids=LISTS)
def test_a_symbols_file_is_read_however_it_was_saved(project, asked, content):
    project.write("universe.csv", content)
    project.configure("alpaca", symbols=None, symbols_file="universe.csv").call(*RUN)
    assert [query["symbols"] for query in asked()] == ["NA,TRUE,ZZB.A"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "holds no symbol"),
        (b"Symbol\n", "holds no symbol"),
        (b"Apple,AAPL\nMicrosoft,MSFT\n", "none is headed Symbol"),
        (b"AAPL,MSFT\nTSLA\n", "none is headed Symbol"),
        (b'Symbol,Name\nAAPL,"Apple\nMSFT,Microsoft\n', "line 2: a quote"),
        (b"Symbol\nAAPL\nApple Inc.\n", "line 3"),
        (b"PK\x03\x04\x14\x00\x00\x00", "save it as CSV"),
    ],
)
def test_a_file_that_is_no_list_of_symbols_is_refused(project, content, words):
    project.write("universe.csv", content)
    project.configure("alpaca", symbols=None, symbols_file="universe.csv")
    assert words in project.call(*RUN, status=2).stderr


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"symbols": None}, "symbols_file"),
        ({"symbols": "AAPL,MSFT"}, "not a symbol"),
        ({"intraday": "1Day"}, "59Min"),
        ({"feed": ["sip", "iex"]}, "one value"),
        ({"secret": None}, "secret"),
        ({"rate": "201/m", "base_url": None}, "published limit"),
    ],
)
def test_wrong_settings_are_named(project, settings, words):
    assert words in project.configure("alpaca", **settings).call(*RUN, status=2).stderr


def test_all_in_capitals_is_a_symbol(project, asked):
    project.configure("alpaca", symbols=["ALL"]).call(*RUN)
    assert [query["symbols"] for query in asked()] == ["ALL"]
