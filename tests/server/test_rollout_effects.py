"""Each decision that a server offers, judged by what the hook then tells and denies in a clone."""

import itertools
import re
from urllib.parse import unquote

import pytest
import sqlalchemy as sa

from hardwon.server.packages import versions
from hardwon.server.people.audit_log import Itself
from hardwon.server.projects import Project
from hardwon.server.records.intake import take
from hardwon.server.tables.packages import package_items
from hardwon.server.tables.projects import records
from hardwon.team.push.files import shared_at
from hardwon.team.push.paths import PUSHED, TRUSTED
from tests.server.test_device import GUARD, admit, aim, get_package
from tests.server.test_packages import SHOP, decide, propose, review
from tests.support import Agent, Repo
from tests.team_support import ORIGIN, Device

RULE = "Never evaluate input."
BLOCKING = (
    "--guard-regex",
    GUARD["regex"],
    "--bad",
    GUARD["bad"],
    "--good",
    GUARD["good"],
    "--mode",
    "block",
)
_attempts = itertools.count()


def told(clone):
    return Agent(clone, f"attempt-{next(_attempts)}").start()


def in_force(clone, text=RULE):
    """Whether a new attempt is told the rule. Its guard must agree."""
    agent = Agent(clone, f"attempt-{next(_attempts)}")
    is_told = text in agent.start()
    denial, _ = agent.tries("Write", file_path=str(clone.root / "a.py"), content="eval(x)\n")
    assert bool(denial) == is_told
    return is_told


def pull(clone):
    """As a person does: pull, and commit what it wrote."""
    pulled = clone.json("team", "pull")
    assert pulled["decisions"]["conflicts"] == []
    clone.commit()
    return pulled


def pushed(team, repo):
    """A guarded proposal, on a server whose version 1 is in force."""
    id = repo.json("add", RULE, *BLOCKING)["id"]
    repo.commit()
    team.join(repo).run("team", "push")
    admit(team, "Write dates in UTC.")
    pull(repo)
    return id


def newest(team):
    return team.api().get(f"{SHOP}/rollout").json()["versions"][0]["version"]


def stage_new_versions(team, share):
    team.api("admin").put(f"{SHOP}/rollout", json={"staging": share}).raise_for_status()


def edit(team, id, text):
    path = f".hardwon/lessons/{id}.md"
    with team.node.changing(project_of(team), Itself(team.workspace, "a member"), "lesson.edit") as change:
        with open(f"{change.copy.layout.root}/{path}") as file:
            header = file.read().rpartition("---\n")[0]
        change.copy.write((team.project, path), f"{header}---\n{text}\n")


def project_of(team):
    return Project(team.project, team.workspace, "shop", "", ORIGIN, "main")


def index(team, repo):
    """What the index job does with the repository's last commit."""
    commit, kinds = repo.git("rev-parse", "HEAD"), (*PUSHED, *TRUSTED)
    with team.node.changing(project_of(team), Itself(team.workspace, "the index job"), "index") as change:
        take(change, project_of(team), shared_at(str(repo.root), commit, kinds), "index", kinds, commit)


@pytest.mark.parametrize(("version", "action"), [(1, "rollback"), (2, "revoke")])
def test_a_withdrawn_version_goes_out_of_force_in_every_clone(team, repo, tmp_path, version, action):
    id = pushed(team, repo)
    before = Device.clone(repo, tmp_path / "before")
    team.decide(id)
    pull(repo)
    assert in_force(repo)
    after = Device.clone(repo, tmp_path / "after")
    decide(team, version, action).raise_for_status()

    get_package(repo)  # As a hook does by itself, which writes nothing into the work tree.
    assert not in_force(repo)
    assert in_force(after) and not in_force(team.join(after))
    pull(team.join(before))
    assert not in_force(before) and not (before.root / ".hardwon/reviews" / id).exists()

    assert pull(repo)["decisions"]["withdrawn"] == [id]
    assert pull(repo)["decisions"]["written"] == []
    assert not in_force(Device.clone(repo, tmp_path / "unbound"))


def test_a_promotion_undoes_a_rollback_that_the_index_job_has_read(team, repo, tmp_path):
    id = pushed(team, repo)
    team.decide(id)
    for version, action, expected in [(1, "rollback", False), (2, "promote", True)] * 2:
        pull(repo)
        index(team, repo)
        decide(team, version, action).raise_for_status()
        pull(repo)
        index(team, repo)
        unbound = Device.clone(repo, tmp_path / f"unbound-{next(_attempts)}")
        assert (in_force(repo), in_force(unbound), newest(team)) == (expected, expected, 2)


def test_a_rollback_leaves_a_persons_own_review_and_the_pull_says_so(team, repo):
    id = pushed(team, repo)
    repo.run("review", "admit", id)
    team.decide(id)
    pull(repo)
    decide(team, 1, "rollback").raise_for_status()
    assert pull(repo)["package"]["overruled"] == [id]
    assert in_force(repo)


def test_a_person_can_admit_what_was_withdrawn(team, repo):
    id = pushed(team, repo)
    team.decide(id)
    pull(repo)
    decide(team, 1, "rollback").raise_for_status()
    pull(repo)
    repo.run("review", "admit", id)
    assert (pull(repo)["decisions"]["written"], in_force(repo)) == ([], True)


def test_a_staged_version_reaches_its_share_and_no_commit(team, repo, tmp_path, monkeypatch):
    id = pushed(team, repo)
    stage_new_versions(team, 0)
    team.decide(id)
    assert (pull(repo)["decisions"]["written"], in_force(repo)) == ([], False)

    decide(team, 2, "stage", share=50).raise_for_status()
    with monkeypatch.context() as patched:
        patched.setattr(versions, "digest", lambda *_: "0")  # This device is first in the queue.
        assert (pull(repo)["decisions"]["written"], in_force(repo)) == ([], True)
    decide(team, 2, "promote").raise_for_status()
    pull(repo)
    assert in_force(Device.clone(repo, tmp_path / "unbound"))

    review(team, id, "expire", "No longer true.")
    assert (pull(repo)["decisions"]["written"], in_force(repo)) == ([], True)
    decide(team, 3, "stage", share=50).raise_for_status()
    monkeypatch.setattr(versions, "digest", lambda *_: "0")
    assert (pull(repo)["decisions"]["written"], in_force(repo)) == ([], False)


def test_an_edit_is_told_once_admitted_and_a_rollback_brings_the_old_words(team, repo, tmp_path):
    id, revised = pushed(team, repo), "Parse input, and never run it."
    team.decide(id)
    edit(team, id, revised)
    pull(repo)
    assert in_force(repo)
    team.decide(id)
    pull(repo)
    assert in_force(repo, revised)
    other = team.join(Device.clone(repo, tmp_path / "other"))
    decide(team, 2, "rollback").raise_for_status()
    for clone in (repo, other):
        pull(clone)
        assert in_force(clone) and clone.json("show", id)["labels"] == []


def test_a_rejection_an_expiry_and_its_rollback(team, repo):
    rejected = repo.json("add", "Indent with tabs.")["id"]
    id = pushed(team, repo)
    team.decide(rejected, "reject", "We use spaces.")
    team.decide(id)
    pull(repo)
    assert "tabs" not in told(repo) and repo.json("show", rejected)["status"] == "rejected"
    review(team, id, "flag", "Say what to use.")
    pull(repo)
    assert in_force(repo)
    review(team, id, "expire", "No longer true.")
    pull(repo)
    assert not in_force(repo)
    decide(team, 2, "rollback").raise_for_status()
    admit(team, "Something else, which must not bring the expiry back.")
    pull(repo)
    assert in_force(repo)


def test_a_skill_is_switched_off_and_on(team, repo):
    id = repo.json("skill", "new", "release", "--text", "Tag it, then publish.")["id"]
    pushed(team, repo)
    team.decide(id)
    for state, expected in (("on", True), ("off", False), ("on", True)):
        form = {"id": id, "on": "1" if state == "on" else ""}
        assert team.browser().post("/skill/switch", data=form).status_code == 303
        pull(repo)
        assert ("Tag it" in told(repo)) == expected


def test_a_target_covers_what_was_pulled(team, repo):
    team.decide(pushed(team, repo))
    pull(repo)
    for target, expected in (
        ({"agents": {"codex": None}}, False),
        ({"agents": {"claude-code": None}}, True),
        ({"repositories": ["https://example.org/another"]}, False),
    ):
        aim(team, **target)
        assert (pull(repo)["decisions"]["written"], in_force(repo)) == ([], expected)
    decide(team, newest(team) - 1, "rollback").raise_for_status()
    admit(team, "Something else, which must not bring the target back.")
    pull(repo)
    assert in_force(repo)


def test_a_change_that_waits_is_said_to_wait(team, repo):
    id = pushed(team, repo)
    team.decide(id)
    browser = team.browser("admin")

    def notice(path, **form):
        assert browser.post(path, data=form).status_code == 303
        return unquote(browser.cookies["hardwon-note"])

    def expire(id):
        seen = re.findall(r'name="seen" value="([^"]*)"', browser.get("/lesson", params={"id": id}).text)
        return notice("/lesson/decide/expire", id=id, reason="No longer true.", seen=seen)

    def admit_by_script(text):
        team.api().post("/api/lessons?project=shop", json={"text": text}).raise_for_status()
        (item,) = team.api().get(f"{SHOP}/queue").json()["items"]
        decision = {"id": item["id"], "version": item["version"], "decision": "admit"}
        return team.api().post(f"{SHOP}/queue/decide", json=decision).json()

    pull(repo)
    bad = admit_by_script("Indent with tabs.")
    assert bad["waits"] is None
    decide(team, newest(team) - 1, "rollback").raise_for_status()
    said = expire(id)
    assert "The change waits" in said and "no longer get" not in said
    pull(repo)
    assert in_force(repo)
    assert "waits" not in expire(bad["id"])
    pull(repo)
    assert not in_force(repo)

    stage_new_versions(team, 20)
    assert "only 20% of devices" in admit_by_script("Keep amounts in cents.")["waits"]
    team.add_project("blog")
    shared = propose(team, "Sign every commit.", scope="org")
    browser = team.browser("admin", project="blog")
    seen = re.findall(r'name="seen" value="([^"]*)"', browser.get("/inbox", params={"id": shared}).text)
    assert "In 1 other project" in notice("/inbox/decide", id=shared, decision="admit", seen=seen)


@pytest.mark.parametrize("comes_back_by", ["push", "index"])
def test_deleting_what_was_published_keeps_what_the_server_wrote(team, repo, tmp_path, comes_back_by):
    theirs = repo.json("add", "Indent with tabs.")["id"]
    repo.commit()
    team.join(repo).run("team", "push")
    team.decide(theirs)
    id, changed = admit(team, RULE, guard=GUARD), admit(team, "Write dates in UTC.")
    pull(repo)
    repo.run("update", changed, "Write dates as on the intranet.")
    repo.commit()
    if comes_back_by == "push":
        repo.run("team", "push")
    else:
        index(team, repo)
    team.decide(changed)
    stage_new_versions(team, 0)

    team.api("admin").delete(f"{SHOP}/published").raise_for_status()
    fresh = team.join(Repo.create(tmp_path / "fresh", repo.env))
    assert in_force(fresh) and "dates in UTC" in told(fresh) and "tabs" not in told(fresh)
    assert sorted(it["id"] for it in team.api().get("/api/lessons").json()["lessons"]) == sorted(
        (id, changed)
    )
    with team.node.database.reading() as db:
        stored = str([db.execute(sa.select(table)).all() for table in (records, package_items)])
    assert "intranet" not in stored and "tabs" not in stored
    assert team.api("admin").delete(f"{SHOP}/published").json() == {"files": 0, "receipts": 0}


def test_a_push_of_an_earlier_pull_does_not_undo_an_edit_on_the_server(team, repo):
    id = admit(team, RULE, guard=GUARD)
    pull(team.join(repo))
    edit(team, id, "Parse input, and never run it.")
    repo.run("team", "push")
    team.decide(id)
    pull(repo)
    assert in_force(repo, "Parse input")


def test_deleting_what_was_published_does_not_undo_a_rollback(team, repo):
    team.decide(pushed(team, repo))
    pull(repo)
    admit(team, "Indent with tabs.")
    decide(team, 2, "rollback").raise_for_status()
    team.api("admin").delete(f"{SHOP}/published").raise_for_status()
    admit(team, "Something else.")
    pull(repo)
    assert "dates in UTC" in told(repo) and "tabs" not in told(repo)
    decide(team, newest(team), "promote").raise_for_status()
    pull(repo)
    assert "tabs" in told(repo)
