from dataclasses import replace
from pathlib import Path

import pytest

from hardwon.server.projects import Project
from hardwon.team.logins import all_logins, login_for, save_logins
from hardwon.team.remotes import repository_key, without_credentials
from tests.postgres import free_port
from tests.support import IN_AN_AGENT


def test_a_device_keeps_only_a_token_of_its_own_which_cannot_review(team, repo):
    personal = team.token("owner")
    answer = repo.json("team", "login", team.url, env={"HARDWON_TOKEN": personal})
    assert answer["scopes"] == ["memory:read", "memory:ingest", "receipts:write"]
    [kept] = Path(repo.env["HOME"]).rglob("logins.json")
    assert personal not in kept.read_text()
    assert kept.stat().st_mode & 0o077 == 0
    refusal = team.client(Authorization=f"Bearer {login_for().token}").post("/inbox/decide")
    assert refusal.status_code == 403
    assert "never has" in refusal.text


def test_a_link_works_once(team, repo):
    link = f"{team.url}/signin?token={team.token('member', 'link')}"
    repo.run("team", "login", link)
    assert "was used" in repo.run("team", "login", link, status=2).stderr


def test_bind_finds_the_project_by_origin_and_shares_nothing_yet(team, repo):
    repo.git("remote", "add", "origin", "git@git.example.org:Team/shop")
    team.join(repo, share=False)
    repo.git("remote", "set-url", "origin", "https://user:secret@git.example.org/team/My_Blog.git")
    link = repo.json("team", "bind", status=2)["error"]["next_action"].rpartition(" ")[2]
    form = team.browser("admin").get(link).text
    assert 'value="my-blog"' in form and 'value="https://git.example.org/team/My_Blog.git"' in form
    repo.git("remote", "set-url", "origin", "git@git.example.org:Team/shop")
    binding = repo.json("team", "bind")
    assert (binding["project"], binding["sharing"]) == (team.project, False)
    assert repo.snapshot() == {}
    assert repo.json("team", "unbind") == {"unbound": team.project}
    assert "team bind" in repo.run("team", "share", "on", status=2).stderr


def test_an_agent_cannot_bind_or_share(team, repo):
    team.join(repo, share=False)
    for words in (["bind"], ["unbind"], ["share", "on"]):
        assert repo.json("team", *words, status=2, env=IN_AN_AGENT)["error"]["code"] == "needs_person"


def test_a_token_is_not_sent_in_the_clear_and_a_server_that_is_down_is_said_to_be(repo):
    token = {"HARDWON_TOKEN": "any"}
    assert "https://" in repo.run("team", "login", "http://memory.example.org", status=2, env=token).stderr
    down = repo.json("team", "login", f"http://127.0.0.1:{free_port()}", status=2, env=token)
    assert down["error"]["code"] == "unreachable"


@pytest.mark.parametrize(
    "remote",
    [
        "https://user:secret@git.example.org/team/shop.git",
        "https://secret@git.example.org/team/shop/",
        "ssh://git@git.example.org:2222/team/shop.git",
        "git@git.example.org:team/shop.git",
    ],
)
def test_each_address_of_a_repository_names_the_same_one(remote):
    assert repository_key(remote) == "git.example.org/team/shop"
    assert "secret" not in without_credentials(remote)


def test_an_answer_that_lacks_a_field_is_the_servers_fault(team, repo, monkeypatch):
    team.join(repo)
    monkeypatch.setattr(Project, "to_json", lambda project: {"id": project.id})
    repo.commit()
    for command in ("projects", "bind", "push"):
        assert "lacks" in repo.run("team", command, status=2).stderr


def test_a_command_that_changes_nothing_says_so(team, repo):
    repo.write("AGENTS.md", "Keep amounts in cents.\n")
    repo.commit()
    team.join(repo, share=False)
    assert "Already bound" in repo.run("team", "bind").stdout
    assert "Nothing changed" in repo.run("team", "pull").stdout
    for command in (("share", "on"), ("push",), ("unbind",)):
        said = [repo.run("team", *command).stdout for _ in range(2)]
        assert ["Nothing changed" in each for each in said] == [False, True]


def test_a_logout_that_reaches_no_server_says_that_the_token_still_works(team, repo):
    team.join(repo)
    login = login_for()
    save_logins([replace(login, server=f"http://127.0.0.1:{free_port()}")])

    assert "did not revoke the token" in repo.run("team", "logout").stderr

    assert all_logins() == []
    assert team.client(Authorization=f"Bearer {login.token}").get("/api/team/me").status_code == 200
