"""What is decided on the server reaches a repository's files only when a person pulls it."""

import pytest

from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError, NeedsPersonError
from hardwon.server.people.audit_log import Itself
from hardwon.server.projects import Project
from hardwon.store.config import set_config
from hardwon.store.layout import find_layout
from hardwon.team import joining
from hardwon.team.connection import Connection
from tests.server.test_device import admit
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON


def pull(repo, actor=Actor("member"), **options):  # noqa: B008
    return joining.pull(find_layout(str(repo.root)), actor, **options)["decisions"]


def on_server(team):
    project = Project(team.project, team.workspace, "shop", "")
    return team.node.changing(project, Itself(team.workspace, "a job"), "edit")


def test_a_learned_lesson_is_admitted_on_the_server_and_merges_with_a_local_review(team, repo):
    repo.write("api.py", "import requests\n\n\ndef load(url):\n    return requests.get(url)\n")
    repo.commit()
    repo.write("api.py", "import requests\n\n\ndef load(url):\n    return requests.get(url, timeout=5)\n")
    learned = repo.json("learn", repo.commit("Fix the hang when the host is down\n\nIt had no timeout."))[
        "id"
    ]
    both = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--watch", "api.py")
    repo.commit()
    team.join(repo).run("team", "push")
    team.decide(learned)
    team.decide(both)

    before = repo.snapshot()
    with pytest.raises(NeedsPersonError):
        pull(repo, Actor("an agent", is_agent=True))
    planned = pull(repo, dry_run=True)
    assert repo.snapshot() == before
    assert pull(repo) == planned
    assert (set(repo.snapshot()) - set(before), planned["conflicts"]) == (set(planned["written"]), [])
    for id in (learned, both):
        shown = repo.json("show", id)
        assert (shown["status"], shown["labels"]) == ("admitted", [])
    assert pull(repo)["written"] == []
    repo.write("api.py", "")
    repo.commit()
    assert repo.json("show", both)["labels"] == ["stale"]


def test_a_pull_keeps_what_was_edited_or_deleted_here(team, repo):
    paths = {id: f".hardwon/lessons/{id}.md" for id in ("untouched", "edited", "deleted")}
    for id, path in paths.items():
        repo.write(path, f"As pushed: {id}.\n")
    repo.write(".hardwon/config.toml", '[protect]\npaths = ["ours"]\n')
    repo.commit()
    team.join(repo).run("team", "push")
    with on_server(team) as change:
        for id, path in paths.items():
            change.copy.write((team.project, path), f"From the server: {id}.\n")
        set_config(change.copy.layout, "protect.paths", ["theirs"])
    for id in paths:
        team.decide(id)
    repo.write(paths["edited"], "Mine.\n")
    (repo.root / paths["deleted"]).unlink()
    for _ in range(2):
        assert [each["path"] for each in pull(repo)["conflicts"]] == [paths["deleted"], paths["edited"]]
    found = [repo.snapshot().get(path) for path in paths.values()]
    assert found == [b"From the server: untouched.\n", b"Mine.\n", None]
    assert repo.snapshot()[".hardwon/config.toml"] == b'[protect]\npaths = ["ours", "theirs"]\n'


def test_a_pull_leaves_a_lesson_that_git_has_yet_to_bring(team, repo):
    repo.write("AGENTS.md", "Keep amounts in cents.\n")
    behind = repo.commit()
    id = repo.json("add", "Store times in UTC.")["id"]
    ahead = repo.commit()
    team.join(repo).run("team", "push")
    team.decide(id)
    repo.git("reset", "--hard", behind)
    pulled = pull(repo)
    assert (pulled["written"], [it["path"] for it in pulled["conflicts"]]) == (
        [],
        [f".hardwon/lessons/{id}.md"],
    )
    repo.git("merge", ahead)
    assert len(pull(repo)["written"]) == 1


def test_nothing_is_written_if_the_server_sends_what_is_no_record(team, repo, monkeypatch):
    team.join(repo)
    admit(team, "Not installed either.")
    good = {"path": ".hardwon/lessons/a.md", "text": "Sound.", "edited": True, "base": None}
    for path in ("AGENTS.md", ".hardwon/../a.md", ".hardwon/config.toml", ".hardwon/reviews/a/b.json", 7):
        answer = {"files": [good, good | {"path": path}], "settings": {}}
        monkeypatch.setattr(Connection, "get", lambda *_, answer=answer: answer)
        with pytest.raises(HardwonError, match="none was written"):
            pull(repo)
    assert (repo.snapshot(), repo.ids("list")) == ({}, [])
