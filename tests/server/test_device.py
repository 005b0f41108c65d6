"""A package on a device: what it puts in force, when, and what is refused."""

import json
import os
import shutil
import time
from pathlib import Path

from starlette.testclient import TestClient

from hardwon.core.actor import Actor
from hardwon.server.packages import issuing
from hardwon.store.layout import find_layout, user_folder
from hardwon.team import background
from hardwon.team.binding import bound
from hardwon.team.connection import Connection
from hardwon.team.packages.fetching import fetch
from hardwon.web.access import LocalAccess
from hardwon.web.app import create_app
from hardwon.web.place import LocalPlace
from tests.server.test_push import payload
from tests.support import IN_AN_AGENT, Agent

GUARD = {"regex": r"eval\(", "bad": "eval(x)", "good": "int(x)", "mode": "block"}


def admit(team, text, **more):
    id = (
        team.api()
        .post("/api/lessons?project=shop", json={"text": text, **more})
        .raise_for_status()
        .json()["id"]
    )
    team.decide(id)
    return id


def require(team, text):
    form = {"text": text, "scope": "org", "required": "1"}
    id = team.browser("admin").post("/lessons/new", data=form).headers["location"].partition("id=")[2][:12]
    team.decide(id)
    return id


def get_package(repo, *, install=True):
    layout = find_layout(str(repo.root))
    return fetch(layout, bound(layout), install=install)


def versions(repo):
    status = repo.json("team", "status")
    return tuple(status[name] and status[name]["version"] for name in ("staged", "installed", "loaded"))


def aim(team, **target):
    team.api("admin").put("/api/team/projects/shop/rollout", json={"target": target}).raise_for_status()


def test_a_package_is_in_force_outside_the_work_tree_until_the_clone_is_unbound(team, repo):
    guarded = admit(team, "Never evaluate input.", guard=GUARD)
    shared = admit(team, "Write dates in UTC.", scope="org")
    team.join(repo)
    agent = Agent(repo)
    assert f"[{shared}]" in agent.start()
    assert guarded in agent.write("a.py", "eval(x)\n")
    assert repo.ids("search", "dates") == [shared]
    shown = repo.json("show", guarded)
    assert (shown["status"], shown["labels"], shown["package"]) == (
        "admitted",
        ["team"],
        f"`shop` at {team.url}",
    )
    assert ([it["by"] for it in shown["reviews"]], shown["reached"]) == (["member"], 1)
    assert (repo.json("status")["waiting"], repo.json("audit", "--all")["findings"]) == (0, [])
    for command in (("update", guarded, "Mine."), ("forget", guarded), ("review", "flag", shared)):
        assert team.url in repo.run(*command, status=2).stderr
    for kept in (repo.root / ".git/hardwon/team/installed", Path(user_folder(), "team/logins.json")):
        assert "for a person" in agent.tries("Write", file_path=str(kept), content="")[0]
    for command in ("pull", "unbind"):
        assert "Only a person" in repo.run("team", command, env=IN_AN_AGENT, status=2).stderr
    assert repo.snapshot() == {}

    repo.run("team", "unbind")
    assert agent.write("a.py", "eval(x)\n") is None
    assert (repo.ids("list"), repo.json("team", "status")) == ([], {"bound": False})


def test_a_repositorys_decision_beats_a_package_but_neither_a_proposal_nor_anything_required(team, repo):
    ids = {
        "proposed": admit(team, "Theirs, proposed here."),
        "rejected": admit(team, "Theirs, rejected here."),
        "required": require(team, "Theirs, required."),
    }
    admit(team, "Theirs, by name.", name="style", guard=GUARD)
    for id in ids.values():
        repo.write(f".hardwon/lessons/{id}.md", "A copy here.\n")
    repo.run("review", "reject", ids["rejected"], ids["required"], "--reason", "Not here.")
    team.join(repo)
    repo.admit("Ours, by name.", "--name", "style")
    told = Agent(repo).start()
    texts = (
        "proposed here",
        "rejected here",
        "Theirs, required",
        "Ours, by name",
        "Theirs, by name",
        "A copy",
    )
    assert [text for text in texts if text in told] == ["proposed here", "Theirs, required", "Ours, by name"]
    assert repo.json("status")["guards"] == 0

    shutil.rmtree(repo.root / ".hardwon/reviews" / ids["rejected"])
    assert repo.json("show", ids["rejected"])["status"] == "admitted"


def test_a_packages_test_guard_waits_for_trust(team, repo):
    repo.write("check.sh", "touch ran\n")
    repo.write(".hardwon/config.toml", '[test]\ncommand = "sh {test}"\n')
    repo.commit()
    admit(team, "Keep the check green.", guard={"test": "check.sh", "mode": "block"})
    team.join(repo).write("a.py", "x = 1\n")
    assert "not trusted" in repo.run("check", "--fail-on", "warn", status=1).output
    assert not (repo.root / "ran").exists()
    repo.run("trust", "--yes")
    repo.run("check")
    assert (repo.root / "ran").exists()


def test_the_target_decides_for_each_attempt(team, repo):
    id = admit(team, "Never evaluate input.", guard=GUARD)
    aim(team, agents={"claude-code": None}, workflows=["release"], channels=["hook"])
    team.join(repo)

    def gets(session, **env):
        agent = Agent(repo, session)
        told = id in agent.start(env=env)
        given = {"file_path": str(repo.root / "a.py"), "content": "eval(x)"}
        assert bool(agent.send("PreToolUse", env=env, tool_name="Write", tool_input=given)) == told
        return told

    assert (gets("one"), gets("two", HARDWON_WORKFLOW="release")) == (False, True)
    assert repo.json("export", "--block")["ids"] == []
    for number, target in enumerate(
        ({"agents": {"claude-code": "99"}}, {"repositories": ["https://example.org/b"]})
    ):
        aim(team, **target)
        get_package(repo)
        assert not gets(f"later-{number}")
    assert "not in force here" in repo.run("team", "status").stdout

    for channel, expected in {"hook": (True, []), "block": (False, [id])}.items():
        aim(team, channels=[channel])
        get_package(repo)
        assert (gets(channel), repo.json("export", "--block")["ids"]) == expected


def test_a_lesson_that_only_the_server_admitted_goes_stale_from_the_pushed_commit(team, repo):
    repo.write("pay.py", "def charge(cents):\n    return cents\n")
    repo.write("requirements.txt", "stripe==7.1.0\n")
    id = repo.json("add", "Pass cents.", "--watch", "pay.py::charge", "--watch", "dep:stripe")["id"]
    repo.commit()
    assert "7.1.0" not in team.join(repo).run("team", "push", "--dry-run", "--json").stdout
    repo.run("team", "push")
    team.decide(id)
    get_package(repo)
    assert repo.json("show", id)["labels"] == ["team"]

    repo.write("pay.py", "def charge(dollars):\n    return dollars\n")
    repo.write("requirements.txt", "stripe==8.0.0\n")
    repo.commit()
    said = repo.json("show", id)["stale"]
    assert "pay.py::charge changed in" in said and "dep:stripe changed to ==8.0.0 in" in said
    assert id not in Agent(repo).start()
    assert "team pull" in repo.run("review", "reconfirm", id, status=2).stderr
    repo.run("team", "pull")
    repo.run("review", "reconfirm", id)
    assert repo.json("show", id)["labels"] == []

    words = payload({"AGENTS.md": "Text."}, readings={"pay.py": "Words that no reviewer sees."})
    assert team.api().post("/api/team/projects/shop/push", json=words).status_code == 422


def test_a_hook_has_the_package_staged_and_the_next_attempt_gets_it(team, repo):
    admit(team, "First.")
    team.join(repo)
    early = Agent(repo, "early")
    early.start()
    admit(team, "Second.")
    early.send("UserPromptSubmit", prompt="Go on.", env={"HARDWON_TEAM_SYNC_HOURS": "0.0000001"})
    for _ in range(600):
        if versions(repo)[0] and not repo.json("team", "status")["unsent"]:
            break
        time.sleep(0.1)
    assert (versions(repo), repo.snapshot()) == ((2, 1, 1), {})
    assert "Second." not in early.start("compact") + Agent(repo, "early", "child").start()

    assert "Second." in Agent(repo, "late").start()
    assert versions(repo) == (None, 2, 2)
    answer = early.send("UserPromptSubmit", prompt="And on.")
    assert "version 2" in answer["systemMessage"]
    assert "Second." in answer["hookSpecificOutput"]["additionalContext"]


def test_a_bad_package_is_refused_and_seen_and_the_last_good_one_stays(team, outsiders, repo, monkeypatch):
    def answer_of(whose):
        return whose.api().post("/api/team/projects/shop/package", json={}).json()

    first = admit(team, "First.")
    older = answer_of(team)
    team.join(repo)
    admit(team, "Second.")
    good = answer_of(team)
    with monkeypatch.context() as patched:
        patched.setattr(issuing, "LIFETIME", -issuing.LIFETIME)
        expired = answer_of(team)
    altered = good | {
        "items": {name: text.replace("Second", "Third") for name, text in good["items"].items()}
    }
    bad = {"tampered": altered, "expired": expired, "older": older, "foreign": answer_of(outsiders)}
    for cause, answer in bad.items():
        with monkeypatch.context() as patched:
            patched.setattr(issuing, "issue", lambda *_, answer=answer: answer)
            assert repo.json("team", "pull", status=2)["error"]["code"] == f"package_{cause}"
        assert repo.json("team", "status")["last_refusal"]["code"] == f"package_{cause}"
        assert (repo.ids("list"), repo.snapshot()) == ([first], {})
    assert "refused" in repo.json("status")["team"]

    rotated = team.api("admin").post("/api/team/keys").json()["id"]
    planned = repo.json("team", "pull", "--dry-run")
    assert (versions(repo), repo.snapshot(), planned["package"]["downloaded"]) == ((None, 1, None), {}, 1)
    assert repo.json("team", "pull") == planned | {"dry_run": False}
    status = repo.json("team", "status")
    assert (status["key"], status["last_refusal"]["stands"], versions(repo)[1]) == (rotated, False, 2)

    stranger = outsiders.api().get("/api/team/keys").json()
    monkeypatch.setattr(issuing.keys, "published", lambda _: stranger)
    assert stranger["id"] in repo.run("team", "bind", status=2).stderr
    assert repo.json("team", "status")["key"] == rotated


def test_a_fetch_that_is_cut_short_at_any_write_leaves_a_whole_package(team, repo, monkeypatch):
    class Killed(BaseException):
        pass

    old = {admit(team, "First.")}
    team.join(repo, share=False)
    new = old | {admit(team, "Second."), admit(team, "Third.")}
    folder, saved = repo.root / ".git/hardwon/team", repo.root.parent / "saved"
    shutil.copytree(folder, saved)
    seen = []
    for allowed in range(100):
        shutil.rmtree(folder)
        shutil.copytree(saved, folder)
        steps = iter(range(allowed))

        def counted(real, steps=steps):
            def write(*args):
                if str(folder) in str(args[0]) and next(steps, None) is None:
                    raise Killed
                return real(*args)

            return write

        with monkeypatch.context() as patched:
            patched.setattr(os, "replace", counted(os.replace))
            patched.setattr(Path, "write_bytes", counted(Path.write_bytes))
            try:
                get_package(repo)
                break
            except Killed:
                pass
        seen.append(set(repo.ids("list", "--status", "admitted")))
    assert len(seen) > 10
    assert all(each in (old, new) for each in seen)

    for file in folder.glob("packages/*/repo/reviews/*/*.json"):
        file.write_text("")
    (repo.root / ".git/hardwon/index.db").unlink()
    assert repo.ids("list", "--status", "admitted") == []
    get_package(repo)
    assert set(repo.ids("list", "--status", "admitted")) == new


def test_with_sharing_off_only_the_fate_of_packages_is_reported(team, repo, monkeypatch):
    admit(team, "First.")
    team.join(repo, share=False).run("init", "--agent", "claude-code")
    Agent(repo).start()
    sent, call = {}, Connection.call

    def watched(self, method, path, body=None, query=None):
        answer = call(self, method, path, body, query)
        sent[path.rpartition("/")[2]] = body
        return answer

    monkeypatch.setattr(Connection, "call", watched)
    background.exchange(find_layout(str(repo.root)))
    assert {name: set(body) for name, body in sent.items()} == {
        "package": {"have"},
        "manifest": {"clone", "hardwon", "staged", "installed", "expires", "key", "refusal"},
    }
    repo.run("team", "share", "on")
    background.exchange(find_layout(str(repo.root)))
    (agent,) = sent["manifest"]["agents"]
    assert (sent["manifest"]["loaded"], agent["name"], agent["channels"]) == (1, "claude-code", ["hook"])
    assert sent["receipts"]["events"]
    del sent["manifest"]
    repo.run("team", "push", status=2)  # It has no commit.
    assert sent["manifest"]["loaded"] == 1

    token = json.loads(Path(user_folder(), "team/logins.json").read_text())["logins"][0]["token"]
    assert repo.json("team", "logout")["revoked"]
    assert team.client(Authorization=f"Bearer {token}").get("/api/team/me").status_code == 401
    assert "has not logged in" in repo.run("team", "pull", status=2).stderr


def test_the_local_page_shows_the_standing(team, repo):
    layout, access = find_layout(str(repo.root)), LocalAccess(8123)
    site = TestClient(
        create_app(lambda _: LocalPlace(layout, Actor("member")), access), base_url=access.origin
    )
    site.get(access.link, follow_redirects=False)
    assert "Not bound" in site.get("/delivery/team").text
    id = admit(team, "First.")
    team.join(repo)
    assert 'href="/delivery/team"' in site.get("/delivery/channels").text
    assert "version 1, 1 item" in site.get("/delivery/team").text
    assert "Change or decide it on that server." in site.get("/lesson", params={"id": id}).text
