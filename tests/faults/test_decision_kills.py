"""A decision that writes several files is made whole or not at all, wherever it is killed."""

import pytest

from tests.faults.killing import old_or_new
from tests.faults.test_kills import lessons, restorer
from tests.review.sweep_support import items, report

pytestmark = pytest.mark.fault


def test_admitting_one_part_of_a_sweeps_proposal(repo):
    report(repo, range(3))
    [item] = items(repo)

    def work():  # It admits the lesson, rejects the skill, and notes the commit in the lesson's file.
        repo.run("review", "admit", item["id"], "--only", "lesson")

    def look():
        return lessons(repo), len(repo.snapshot()), repo.snapshot()[f".hardwon/lessons/{item['id']}.md"]

    old_or_new(10, restorer(repo), work, look)
