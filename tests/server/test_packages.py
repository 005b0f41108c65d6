"""What the server signs, for whom, and with which key."""

import re
from dataclasses import replace

import pytest
import sqlalchemy as sa

from hardwon.core.package_target import Target
from hardwon.server.packages import versions
from hardwon.server.tables.packages import package_items, signing_keys
from hardwon.server.tables.people import audit_log
from hardwon.server.tables.projects import records
from hardwon.system.files import now
from hardwon.team.packages.errors import ForeignError, OlderError
from hardwon.team.packages.format import Trusted, verify
from tests.team_support import ORIGIN

SHOP = "/api/team/projects/shop"


class Fetcher:
    """Keeps what a device keeps, in memory."""

    def __init__(self, team, project=None):
        self.client, self.stored = team.api(kind="device"), {}
        key = self.client.get("/api/team/keys").json()["key"]
        self.trusted = Trusted(team.workspace, project or team.project, key)

    def ask(self):
        return self.client.post(
            f"/api/team/projects/{self.trusted.project}/package", json={"have": [*self.stored]}
        )

    def pull(self):
        self.answer = self.ask().raise_for_status().json()
        self.package = verify(self.answer, self.trusted, self.stored, now())
        assert self.package.statement.sequence > self.trusted.sequence
        self.trusted = replace(self.trusted, key=self.package.key, sequence=self.package.statement.sequence)
        self.stored = self.package.texts
        return self.package.statement.version, sorted(item.lesson.text for item in self.package.items)


def propose(team, text, **more):
    made = team.browser("admin").post("/lessons/new", data={"text": text, **more})
    return made.headers["location"].partition("id=")[2]


def admit(team, text, **more):
    team.decide(id := propose(team, text, **more))
    return id


def review(team, id, decision, reason):
    """Of a lesson that is admitted, on its page."""
    browser = team.browser()
    seen = re.findall(r'name="seen" value="([^"]*)"', browser.get("/lesson", params={"id": id}).text)
    answer = browser.post(f"/lesson/decide/{decision}", data={"id": id, "reason": reason, "seen": seen})
    assert answer.status_code == 303


def decide(team, version, action, **more):
    return team.api("admin").post(f"{SHOP}/rollout/{version}", json={"action": action, **more})


def test_what_is_admitted_goes_to_every_device_as_a_delta(team):
    device = Fetcher(team)
    propose(team, "Unreviewed.")
    assert device.pull() == (None, [])
    first = admit(team, "First.")
    assert device.pull() == device.pull() == (1, ["First."])
    assert (device.answer["items"], device.package.items[0].admitted_by) == ({}, "member")
    admit(team, "For all.", scope="org")
    assert (device.pull(), len(device.answer["items"])) == ((2, ["First.", "For all."]), 1)
    review(team, first, "flag", "Too vague.")
    assert device.pull()[0] == 3
    assert {item.needs_revision for item in device.package.items} == {None, "Too vague."}
    review(team, first, "expire", "No longer true.")
    assert device.pull() == (4, ["For all."])
    assert Fetcher(team, team.add_project("blog")).pull() == (1, ["For all."])


def test_a_push_gets_nothing_signed_and_deleting_it_reaches_old_versions(team, repo):
    device, id = Fetcher(team), repo.admit("Pushed.")
    commit = "a" * 40
    paths = [*repo.root.glob(".hardwon/lessons/*"), *repo.root.glob(".hardwon/reviews/*/*")]
    files = {path.relative_to(repo.root).as_posix(): path.read_text() for path in paths}
    lesson = f".hardwon/lessons/{id}.md"

    def push(files):
        origin = {"repository": ORIGIN, "branch": "main", "commit": commit, "follows": commit}
        return device.client.post(f"{SHOP}/push", json={**origin, "files": files})

    assert len(files) == 2 and push(files).status_code < 500
    push({lesson: files[lesson]}).raise_for_status()
    assert device.pull() == (None, [])
    team.decide(id)
    admit(team, "Written here.")
    push({lesson: files[lesson].replace("Pushed.", "Swapped.")}).raise_for_status()
    assert device.pull() == (1, ["Pushed.", "Written here."])

    team.api("admin").delete(f"{SHOP}/published").raise_for_status()
    assert device.pull() == (2, ["Written here."])
    assert decide(team, 1, "rollback").status_code == 409
    with team.node.database.writing() as db:
        assert id not in db.scalars(sa.select(package_items.c.lesson)).all()
        db.execute(records.update().values(source="push"))  # As if the push route had let reviews in.
    admit(team, "Last.")
    assert device.pull() == (3, ["Last."])


def test_a_rollback_is_a_newer_statement_and_another_admission_does_not_undo_it(team):
    device = Fetcher(team)
    for text in ("Good.", "Bad."):
        bad = admit(team, text)
        device.pull()
    replayed = device.answer | {"items": device.stored}
    decide(team, 1, "rollback", reason="It blocks releases.").raise_for_status()
    assert device.pull() == (1, ["Good."])
    with pytest.raises(OlderError):
        verify(replayed, device.trusted, {}, now())
    admit(team, "Unrelated.")
    assert device.pull() == (1, ["Good."])
    review(team, bad, "expire", "It blocks releases.")
    assert device.pull() == (4, ["Good.", "Unrelated."])
    for version, left in ((4, (1, ["Good."])), (1, (None, []))):
        decide(team, version, "revoke").raise_for_status()
        assert device.pull() == left
    assert [decide(team, version, "promote").status_code for version in (4, 9)] == [409, 404]
    with team.node.database.reading() as db:
        action = audit_log.c.action
        decisions = db.scalars(sa.select(action).where(action.startswith("rollout."))).all()
    assert sorted(decisions) == ["rollout.revoke", "rollout.revoke", "rollout.rollback"]


def test_a_staged_version_waits_for_an_admin_and_carries_its_target(team):
    device, admin = Fetcher(team), team.api("admin")
    admit(team, "First.")
    target = {"agents": {"codex": "0.46"}, "repositories": ["git@git.example.org:team/shop.git"]}
    settings = admin.put(f"{SHOP}/rollout", json={"staging": 0, "target": target}).json()
    assert [(it["version"], it["state"]) for it in settings["versions"]] == [(2, "staged"), (1, "released")]
    assert admin.put(f"{SHOP}/rollout", json={"staging": 0, "target": settings["target"]}).json() == settings
    assert (device.pull()[0], device.package.statement.target) == (1, Target())
    assert team.api().post(f"{SHOP}/rollout/2", json={"action": "promote"}).status_code == 403
    decide(team, 2, "promote").raise_for_status()
    assert device.pull() == (2, ["First."])
    assert device.package.statement.target == Target({"codex": "0.46"}, [], ["git.example.org/team/shop"])
    for wrong in ({"agents": {"nobody": None}}, {"agents": {"codex": "new"}}, {"channels": ["post"]}):
        assert admin.put(f"{SHOP}/rollout", json={"target": wrong}).status_code == 400


def test_a_wider_share_keeps_the_devices_of_a_narrower_one():
    def reached(share):
        staged = versions.Version(1, "", Target(), 1, 1, 0, versions.STAGED, share, None)
        return {device for device in map(str, range(2000)) if versions.due_to(device, [staged])}

    assert set() == reached(0) < reached(10) < reached(50)
    assert len(reached(10)) == pytest.approx(200, abs=40)


def test_keys_rotate_are_encrypted_at_rest_and_belong_to_one_workspace(team, outsiders):
    def stored():
        query = sa.select(signing_keys.c.private).where(signing_keys.c.workspace == team.workspace)
        with team.node.database.reading() as db:
            return [it and "ENCRYPTED" in it for it in db.scalars(query.order_by("number"))]

    device, plain = Fetcher(team), team.node.settings
    assert stored() == [False]
    team.node.settings = replace(plain, key_secret="the operator's secret")
    assert (device.pull(), stored()) == ((None, []), [True])
    assert team.api("admin", projects=[team.project]).post("/api/team/keys").status_code == 403
    newest = [team.api("admin").post("/api/team/keys").json()["key"] for _ in range(2)][-1]
    device.pull()
    assert (device.trusted.key, stored()) == (newest, [None, None, True])
    with pytest.raises(ForeignError):
        verify(Fetcher(outsiders).ask().json(), device.trusted, {}, now())
    for secret in (None, "another"):
        team.node.settings = replace(plain, key_secret=secret)
        assert (device.ask().status_code, "HARDWON_KEY_SECRET" in device.ask().text) == (503, True)
    team.browser("admin").post("/rollout/keys", data={"lost": "1"})
    with pytest.raises(ForeignError):
        device.pull()
    assert Fetcher(team).pull() == (None, [])
