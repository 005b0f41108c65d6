"""The server reads an attached branch by itself, from the remotes that its operator allows."""

import os
from dataclasses import replace

import pytest

from hardwon.core.errors import RefusedError
from hardwon.server import fetching
from hardwon.server.allowed_remotes import allowed_remote
from hardwon.server.jobs.index import JOB
from hardwon.server.projects import Project
from hardwon.server.scheduler import run_job
from tests.server.test_push import RULES, counts, held, payload

INDEX = "/api/team/projects/shop/index"


@pytest.fixture
def remote(team, repo, tmp_path):
    """A bare repository that is allowed, attached, and the repository's origin."""
    folder = str(tmp_path / "remotes" / "shop.git")
    repo.git("init", "--bare", folder)
    repo.git("remote", "add", "origin", folder)
    team.node.settings = replace(team.node.settings, git_remotes=(str(tmp_path / "remotes"),))
    attach(team, folder)
    repo.write("AGENTS.md", RULES)
    return folder


def attach(team, repository, branch="main"):
    attached = {"repository": repository, "branch": branch}
    team.api("admin").put("/api/team/projects/shop/repository", json=attached).raise_for_status()


def publish(repo):
    commit = repo.commit()
    repo.git("push", "--force", "origin", "main")
    return commit


def run(team):
    return run_job(team.node, JOB, Project(team.project, team.workspace, "shop", ""), patience=0)


def test_it_reads_reviews_and_harmless_settings_and_follows_the_branch(team, repo, remote, tmp_path):
    admitted = repo.admit("Give every request a timeout.")
    repo.write(".hardwon/reviews/forged/a.json", '{"format": 1, "decision": "admit"}')
    repo.write(".hardwon/config.toml", '[org]\nfolder = "../org"\n[library]\nfolders = ["notes"]\n')
    repo.write("notes/deploy.md", "# Deploy\n")
    (tmp_path / "outside.md").write_text("The operator's own file.")
    (repo.root / "CLAUDE.md").symlink_to(tmp_path / "outside.md")
    repo.write("tools/review/SKILL.md", "# Review\n\nRead the tests first.\n")
    (repo.root / ".claude").mkdir()
    (repo.root / ".claude/skills").symlink_to("../tools")
    commit = publish(repo)

    result = run(team).result
    assert (result["commit"], counts(result)) == (commit, (2, 3, 3, 0, 0, False))
    assert [each["path"] for each in result["skipped"]] == [".hardwon/reviews/forged/a.json", "CLAUDE.md"]
    assert team.api("viewer").get(INDEX).json()["result"] == result
    assert team.api().get(f"/api/lessons/{admitted}").json()["status"] == "admitted"
    assert "notes/deploy.md" in held(team)
    assert not any(word in str(held(team)) for word in ("../org", "operator", "forged"))

    ahead = payload(
        {"AGENTS.md": f"{RULES}\n# New\n\nNot on the remote yet.\n"}, repository=remote, follows=commit
    )
    team.api().post("/api/team/projects/shop/push", json=ahead).raise_for_status()
    assert run(team).failure is None
    assert "Not on the remote yet" in held(team)["AGENTS.md"]
    assert any("/reviews/" in path for path in held(team))
    publish(repo)
    assert run(team).result["retracted"] == 1


def test_a_failure_is_shown_and_leaves_the_lessons(team, repo, remote, tmp_path, monkeypatch):
    def failure():
        answer = team.api().post(INDEX).json()
        assert (team.api().get(INDEX).json(), held(team)) == (answer, {"AGENTS.md": RULES})
        return answer["failure"]

    publish(repo)
    assert failure() is None
    repo.git("rm", "AGENTS.md")
    repo.write("large.bin", os.urandom(2 * 1024**2))
    publish(repo)
    assert "There is no instruction file" in failure()
    monkeypatch.setattr(fetching, "MOST_MEGABYTES", 1)
    assert "larger than 1 MB" in failure()
    for repository, branch, said in (
        (remote, "gone", "has no branch"),
        (remote, "main:refs/heads/*", "cannot be a branch"),
        (str(tmp_path / "remotes" / "none.git"), "main", "could not be read"),
        (str(repo.root), "main", "HARDWON_GIT_REMOTES"),
    ):
        attach(team, repository, branch)
        assert said in failure()


ALLOWED = ("https://git.example.org/team", "ssh://git@git.example.org/team/shop", "/srv/git")


@pytest.mark.parametrize(
    "remote",
    [
        "https://GIT.example.org:443/team/shop.git",
        "git@git.example.org:team/shop.git",
        "file:///srv/git/shop",
    ],
)
def test_a_remote_under_a_listed_one_is_allowed_and_none_without_a_list(remote):
    assert allowed_remote(remote, ALLOWED).path[-1].startswith("shop")
    with pytest.raises(RefusedError):
        allowed_remote(remote, ())


@pytest.mark.parametrize(
    "remote",
    [
        "https://git.example.org/team-b/shop",
        "https://git.example.org.example.net/team/shop",
        "https://git.example.org@example.net/team/shop",
        "https://git.example.org:8443/team/shop",
        "https://git.example.org/team/../other",
        "https://git.example.org/team/%2e%2e/other",
        "https://git.example.org/team/shop\n",
        "http://git.example.org/team/shop",
        "ssh://root@git.example.org/team/shop",
        "git@git.example.org:team/shop-b",
        "ext::git.example.org/team/shop",
        "-oOption=1:team/shop",
        "/srv/git-b/shop",
        "/srv/git/../shop",
    ],
)
def test_a_remote_that_only_looks_like_a_listed_one_is_refused(remote):
    with pytest.raises(RefusedError):
        allowed_remote(remote, ALLOWED)
