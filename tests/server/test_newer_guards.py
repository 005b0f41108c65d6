"""Guards of format 2 reach a device whole, and cost a device that reads only format 1 nothing else."""

import json

import pytest

from hardwon.team import decisions
from hardwon.team.packages import format as package_format
from tests.newer_guards import NEWER_GUARDS
from tests.server.test_device import GUARD, admit
from tests.server.test_rollout_effects import RULE, in_force, pull, told


@pytest.fixture
def ids(team, repo):
    repo.commit()
    team.join(repo)
    admit(team, RULE, guard=GUARD)
    return {name: admit(team, f"Mind the {name}.", guard=guard) for name, guard in NEWER_GUARDS.items()}


def read_only_format_1(monkeypatch):
    monkeypatch.setattr(package_format, "GUARD_FORMAT", 1)
    monkeypatch.setattr(decisions, "GUARD_FORMAT", 1)


def lessons(repo):
    return {lesson["id"]: lesson for lesson in repo.json("list")["lessons"]}


def test_an_older_device_gets_flagged_advice_until_it_is_upgraded(repo, ids, monkeypatch):
    with monkeypatch.context() as older:
        read_only_format_1(older)
        written = pull(repo)["decisions"]["written"]
        found = lessons(repo)
        shown = repo.run("show", ids["run"]).stdout
    assert in_force(repo) and "Mind the run." in told(repo)
    assert written and not any(id in path for path in written for id in ids.values())
    for id in ids.values():
        assert found[id]["guard"] is None
    assert package_format.GUARD_NEEDS_UPGRADE in shown

    pull(repo)
    found = lessons(repo)
    for name, id in ids.items():
        assert found[id]["guard"] == NEWER_GUARDS[name]
        assert "needs revision" not in repo.run("show", id).stdout
        assert (repo.root / f".hardwon/lessons/{id}.md").exists()


def test_only_the_review_of_a_newer_guard_has_the_newer_format(repo, ids):
    pull(repo)
    reviews = [json.loads(path.read_text()) for path in repo.root.glob(".hardwon/reviews/*/*.json")]
    assert len(reviews) == len(ids) + 1
    assert {review["lesson"] for review in reviews if review["format"] == 2} == set(ids.values())


def test_a_push_carries_every_option(team, repo):
    lines = [
        json.dumps({"text": f"Mind the {name}.", "guard": guard}) for name, guard in NEWER_GUARDS.items()
    ]
    ids = repo.json("import", "-", input="\n".join(lines))["ids"]
    repo.run("review", "admit", *ids)
    repo.commit()
    team.join(repo).run("team", "push")

    listed = team.api().get("/api/lessons?project=shop").json()["lessons"]
    assert {it["id"]: it["guard"] for it in listed} == dict(zip(ids, NEWER_GUARDS.values(), strict=True))
