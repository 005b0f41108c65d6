"""A decision that writes several files is made whole or not at all, wherever it is killed."""

import pytest

from hardwon.audit import dispositions
from hardwon.audit.merging import plan_merge
from hardwon.core.actor import Actor
from hardwon.sync.run import open_workspace
from tests.faults.killing import old_or_new
from tests.faults.test_kills import lessons, restorer
from tests.learn.sweep_support import items, report
from tests.web.front_pages import come_back

pytestmark = pytest.mark.fault


def test_admitting_one_part_of_a_sweeps_proposal(repo):
    report(repo, range(3))
    [item] = items(repo)

    def work():  # It admits the lesson, rejects the skill, and notes the commit in the lesson's file.
        repo.run("review", "admit", item["id"], "--only", "lesson")

    def look():
        return lessons(repo), len(repo.snapshot()), repo.snapshot()[f".hardwon/lessons/{item['id']}.md"]

    old_or_new(10, restorer(repo), work, look)


def test_reopening_a_case(repo):
    case, _, sighting = come_back(repo)

    def look():
        return lessons(repo), repo.json("case", "show", case)["state"]

    old_or_new(8, restorer(repo), lambda: repo.run("case", "compare", case, sighting), look)


def test_merging_two_lessons(repo):
    gone, target = repo.admit("Retry twice."), repo.admit("Give every request a timeout.")

    def work():
        workspace = open_workspace(str(repo.root))
        dispositions.merge(workspace, Actor("Test", False), plan_merge(workspace, gone, target))

    old_or_new(8, restorer(repo), work, lambda: lessons(repo))
