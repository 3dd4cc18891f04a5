"""Polls whose keys are scattered must not leave a pile of files that each later poll has to read."""

import base64
import json
import random

import pytest

from support.disk import count_steps, disturb, snapshot
from support.news import item, take

ITEMS = 130  # of a poll, whose file is then just large enough that eight make a large one
LIVE = "from table_files where table_name = 'news_items' and versions = 'current' and retired_at is null"


def poll(project, number, edition=""):
    dice = random.Random(number)
    texts = (base64.b64encode(dice.randbytes(1050)).decode() for _ in range(ITEMS))
    take(
        project, "paper", [item(f"{edition}{number} {n}", f"{number} {n}", description=t) for n, t in enumerate(texts)]
    )


def files_over(project, article_id):
    boxes = ([box[1] for _, box in json.loads(blocks)] for (blocks,) in project.sql(f"select blocks {LIVE}"))
    return sum(any(low <= article_id <= high for low, high in file) for file in boxes)


@pytest.fixture
def project(new_project):
    """One poll short of a sorting."""
    project = new_project()
    for number in range(63):
        poll(project, number)
    return project


def test_large_files_over_the_same_keys_are_sorted_into_ones_that_are_not(project):
    assert files_over(project, "8") == 7 + 7
    poll(project, 63)
    assert project.value(f"select count(*) {LIVE} and sortings = 1") >= 5
    assert max(files_over(project, digit) for digit in "123456789abcdef") == 1
    counts = "select count(*), count(distinct title) from news_items"
    assert project.sql(counts) == [(64 * ITEMS, 64 * ITEMS)]

    poll(project, 5)
    poll(project, 6, "edited ")
    assert project.sql(counts) == [(64 * ITEMS, 64 * ITEMS)]
    assert project.value("select count(*) from news_items_history") == 65 * ITEMS
    project.verify()


def test_a_power_cut_during_a_sorting_loses_and_doubles_nothing(project):
    go_back = snapshot(project)
    poll(project, 63)
    last_poll = (project.folder / "saved.xml").rename(project.folder.with_suffix(".xml"))
    command = ("import", "paper", last_poll)
    go_back()
    steps = count_steps(project, *command)
    for step in random.Random(1).sample(range(steps // 2, steps), 4):
        go_back()
        assert disturb(project, command, "power", step).returncode == -9
        project.call(*command)
        assert project.sql("select count(*), count(distinct title) from news_items") == [(64 * ITEMS, 64 * ITEMS)]
        project.verify()
