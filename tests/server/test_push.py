"""A repository's lessons go up, at one commit, and nothing else does."""

import json

import sqlalchemy as sa

from hardwon.server.tables.projects import records
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON
from tests.team_support import ORIGIN, Device

PUSH = "/api/team/projects/shop/push"
TOKEN = "ghp_" + "a1B2" * 9
COUNTS = ("files", "entries", "upserted", "unchanged", "retracted", "truncated")
RULES = "# Money\n\nKeep amounts in cents.\n\n# Time\n\nStore times in UTC.\n"


def on_server(team):
    with team.node.database.reading() as db:
        query = sa.select(records.c.path, records.c.body).where(records.c.body.is_not(None))
        return dict(db.execute(query).all())


def counts(answer):
    return tuple(answer[name] for name in COUNTS)


def payload(files, **more):
    return {"repository": ORIGIN, "branch": "main", "commit": "a" * 40, "files": files} | more


def test_exactly_what_a_dry_run_shows_goes_up_and_arrives_unreviewed(team, repo):
    repo.write("pay/AGENTS.md", f"\ufeff{RULES}Use {TOKEN} to deploy.\n".replace("\n", "\r\n"))
    (repo.root / "pay/CLAUDE.md").symlink_to("AGENTS.md")
    for path in ("docs/deploy.md", "README.md", "pay/app.py", "private/AGENTS.md", "vendor/AGENTS.md"):
        repo.write(path, f"# Of {path}\n\nSome words.\n")
    repo.write(".hardwonignore", "private/\n!vendor/\n")
    admitted = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    repo.run("review", "reject", repo.json("add", "Rejected.")["id"], "--reason", "No.")
    repo.json("add", "My own.", "--scope", "user")
    repo.write(".hardwon/lessons/byhand.md", f"---\napi_key: 9f8e7d6c5b4a3210\n---\nCall it with {TOKEN}.\n")
    repo.commit()
    team.join(repo, share=False)
    assert "team share on" in repo.run("team", "push", status=2).stderr
    shown = repo.json("team", "push", "--dry-run")["payload"]["files"]
    assert on_server(team) == {}
    lessons = {f".hardwon/lessons/{id}.md" for id in (admitted, "byhand")}
    assert set(shown) == {".hardwonignore", "docs/deploy.md", "pay/AGENTS.md", "vendor/AGENTS.md", *lessons}
    assert not any(secret in json.dumps(shown) for secret in (TOKEN, "9f8e7d6c", "private"))

    repo.run("team", "share", "on")
    assert counts(repo.json("team", "push")) == (2, 3, 3, 0, 0, False)
    assert on_server(team) == shown
    listed = {each["id"]: each for each in team.api().get("/api/lessons").json()["lessons"]}
    assert listed["pay/AGENTS.md#money"]["paths"] == ["pay"]
    assert (listed[admitted]["status"], listed[admitted]["version"]) == (
        "proposed",
        repo.json("show", admitted)["version"],
    )
    assert counts(repo.json("team", "push")) == (2, 3, 0, 3, 0, False)


def test_only_a_whole_push_retracts_and_an_unreadable_file_keeps_its_lessons(team, repo):
    def pushed():
        repo.commit()
        return repo.json("team", "push")

    for folder in "abc":
        repo.write(f"{folder}/AGENTS.md", RULES)
    team.join(repo)
    assert counts(pushed()) == (3, 6, 6, 0, 0, False)
    repo.git("rm", "a/AGENTS.md")
    repo.write(".hardwon/config.toml", "[sync]\nmax_files = 1\n")
    truncated = pushed()
    assert (truncated["entries"], truncated["retracted"]) == (6, 0)
    assert "sync.max_files" in truncated["truncated"]
    repo.write(".hardwon/config.toml", "")
    repo.write("b/AGENTS.md", b"\0\0\0\xff\0\0")
    whole = pushed()
    assert counts(whole) == (2, 4, 0, 4, 2, False)
    assert [each["path"] for each in whole["skipped"]] == ["b/AGENTS.md"]


def test_each_refusal_names_its_remedy_and_retracts_nothing(team, repo):
    def refused(*options):
        answer = repo.json("team", "push", *options, status=2)
        assert "sent" in answer["receipts"]
        assert on_server(team) == {"AGENTS.md": RULES}
        return " ".join(answer["error"].values())

    repo.write("AGENTS.md", RULES)
    repo.commit()
    repo.write("app.py", "Source code need not be committed.")
    team.join(repo).run("team", "push")
    team.add_project("blog")
    assert "no attached repository" in refused("--project", "blog")
    repo.git("switch", "-c", "feature")
    repo.git("rm", "AGENTS.md")
    repo.commit()
    assert "takes the branch `main`" in refused()
    assert repo.json("team", "push", "--branch", "main")["unchanged"] == 2
    repo.git("switch", "--detach")
    assert "--branch" in refused()
    assert "There is no instruction file" in refused("--branch", "main")
    repo.git("switch", "main")
    repo.git("remote", "set-url", "origin", "https://git.example.org/team/fork.git")
    assert "not https://git.example.org/team/fork.git" in refused()
    repo.git("remote", "remove", "origin")
    assert "git remote add" in refused()
    repo.git("remote", "add", "origin", ORIGIN)
    repo.write("AGENTS.md", "# Money\n\nKeep amounts in cents.\n")
    assert "--allow-dirty" in refused()
    assert repo.json("team", "push", "--allow-dirty")["retracted"] == 1


def test_an_older_commit_is_refused_and_a_rewritten_branch_has_a_way_out(team, repo, tmp_path):
    repo.write("AGENTS.md", RULES)
    repo.commit()
    behind = team.join(Device.clone(repo, tmp_path / "behind"))
    repo.commit("Newer")
    team.join(repo).run("team", "push")
    assert "not in the history" in behind.run("team", "push", status=2).stderr
    behind.git("fetch", str(repo.root), "main")
    assert "which is newer" in behind.run("team", "push", status=2).stderr
    repo.commit("Not sent yet")
    shallow = Device(tmp_path / "shallow", behind.env)
    repo.git("clone", "--depth=1", repo.root.as_uri(), str(shallow.root))
    shallow.git("remote", "set-url", "origin", ORIGIN)
    assert "--unshallow" in team.join(shallow).run("team", "push", status=2).stderr
    repo.git("reset", "--hard", "HEAD~")
    repo.git("commit", "--amend", "--allow-empty", "-m", "Reworded")
    repo.run("team", "push")
    assert "attach it again" in behind.run("team", "push", status=2).stderr
    team.api("admin").put("/api/team/projects/shop/repository", json={"repository": ORIGIN, "branch": "main"})
    behind.run("team", "push")


def test_the_server_trusts_nothing_that_a_client_says(team):
    member, rules = team.api(), {"AGENTS.md": f"# Deploy\n\nUse {TOKEN}.\n"}
    sent = rules | {".hardwon/lessons/a.md": "---\nnot closed", "notes/a.md": "Outside the library."}
    answer = member.post(PUSH, json=payload(sent)).json()
    assert [each["path"] for each in answer["skipped"]] == [".hardwon/lessons/a.md", "notes/a.md"]
    never = (".hardwon/reviews/a/b.json", ".hardwon/config.toml", ".hardwon/playbooks/a.yaml", "app.py")
    for refused in (
        *(payload({path: "{}"}) for path in (*never, "../AGENTS.md", ".HARDWON/lessons/a.md")),
        payload({"docs/a.md": "A file.", "docs/a.md/b.md": "And a folder."}),
        payload({}),
        payload({"docs/a.md": "A page."}, branch="feature"),
        payload({"docs/a.md": "A page."}, repository="https://git.example.org/other.git"),
        payload({"docs/a.md": "A page."}, commit="b" * 40, follows="c" * 40),
    ):
        assert member.post(PUSH, json=refused).status_code in (400, 409), refused
    assert on_server(team) == {"AGENTS.md": "# Deploy\n\nUse [REDACTED].\n"}
    assert team.api("viewer").post(PUSH, json=payload(rules)).status_code == 403
