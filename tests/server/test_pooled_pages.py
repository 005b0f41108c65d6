"""The evidence pages over two devices' receipts, on two nodes."""

import copy
import re

import pytest
import sqlalchemy as sa

from hardwon.cases.sightings import record_sighting
from hardwon.lessons.catalogue import find_lesson
from hardwon.server.errors import ForbiddenError
from hardwon.server.jobs.assess import JOB
from hardwon.server.people.audit_log import Itself
from hardwon.server.people.tokens import caller_with
from hardwon.server.scheduler import last_run, run_due
from hardwon.server.tables.people import audit_log
from hardwon.store.ledger.database import open_ledger
from tests.evidence.histories import BAD, GOOD, attempt, blocking_lesson, hook_in_this_process, summary
from tests.evidence.recounting import comparable, recounted
from tests.evidence.test_rule_rows import replayed
from tests.server.pooling import assessed, project_of, publish, send
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON
from tests.team_support import Device, running
from tests.web.front_pages import links
from tests.web.reading import form_of
from tests.web.shown_forms import words
from tests.web.test_rule_rows import decide, follow


def test_two_devices_make_one_report_on_every_node(team, repo, tmp_path, monkeypatch):
    lesson = blocking_lesson(repo)
    publish(team, repo, reviews=False)  # So it is only proposed there.
    other = Device.clone(repo, tmp_path / "other")
    for device in (repo, other):
        monkeypatch.setenv("HOME", device.env["HOME"])
        device.hook = hook_in_this_process
        team.join(device).run("init", "--agent", "claude-code")
        attempt(device, "same-name", ("src/a.py", BAD), ("src/a.py", GOOD))
        send(device)
    member, cell = team.browser(), (lesson, "test-model")

    monkeypatch.setenv("HARDWON_ASSESS", "0")
    run_due(team.node, JOB)
    with team.node.database.reading() as db:
        assert last_run(db, JOB.name, project_of(team)) is None
    with team.node.database.lock(f"change {team.workspace}", 0):
        report = assessed(team.api())
    assert summary(report["cells"])[cell][:2] == (2, 2)
    assert report["lessons"][0]["delivered"] == 2 * repo.json("report")["lessons"][0]["delivered"]

    with running(team.node.settings) as (_, url):
        elsewhere = copy.copy(team)
        elsewhere.url = url
        viewer = elsewhere.api("viewer")
        assert viewer.get("/api/report").json() == report
        (tmp_path / "records.jsonl").write_text(viewer.get("/evidence/export").text)
        assert recounted(tmp_path / "records.jsonl") == comparable(report["cells"])
        assert viewer.get("/api/report").json() == report

        hit = re.search(r'name="sighting" value="(\w+)"', member.get("/evidence/events").text)[1]
        verdict = {"sighting": hit, "false": "1"}
        assert team.api(kind="device").post("/evidence/judge", data=verdict).status_code == 403
        assert member.post("/evidence/judge", data=verdict).status_code == 303
        assert summary(viewer.get("/api/report").json()["cells"])[cell][:2] == (0, 0)
        by_hand = {"lesson": lesson, "outcome": "ran-missed", "attempt": "same-name"}
        assert elsewhere.browser().post("/case/receipt", data=by_hand).status_code == 303
    assert summary(member.get("/api/report").json()["cells"])[cell][:2] == (0, 1)
    with team.node.database.reading() as db:
        decided = sa.select(audit_log.c.actor, audit_log.c.action).where(audit_log.c.subject == lesson)
        assert set(db.execute(decided)) == {("member", "receipt.judge"), ("member", "receipt.add")}

    shown = {
        "/": "Memory",
        "/delivery": "Preview",
        "/delivery/attempts": "same-name~",
        "/delivery/attempt?id=same-name": "its transcript is on its device",
        "/delivery/channels": "is unknown here",
        "/evidence/receipts?kind=installed": lesson,
        "/api/manifests/same-name": "Give every request a timeout",
    }
    for path, text in shown.items():
        page = member.get(path).raise_for_status().text
        assert text in page and "/delivery/transcripts" not in page
    assert "never leave" in team.browser("admin").post("/delivery/transcripts").text


def test_what_a_change_records_stands_or_falls_with_it(team, repo):
    lesson = blocking_lesson(repo)
    case = repo.json("case", "open", "It hangs", "--signature", "sarif:S113")["id"]
    repo.commit()
    publish(team, repo)
    node, project, job = team.node, project_of(team), Itself(team.workspace, "test")

    def stored():
        with open_ledger(node.copy_of(project).layout) as ledger:
            return [each.kind for each in ledger.events()]

    with node.changing(project, job, "dry run") as change:
        record_sighting(change.open(), case=case, message="Tried.")
        change.take({}, "index", lambda _: True)
        change.open()
        change.abandoned = True
        assert not stored()
    device = caller_with(node.database, team.token(kind="device"), ("device",))
    with pytest.raises(ForbiddenError), node.changing(project, device, "refused") as change:
        record_sighting(change.open(), case=case, message="Refused.")
    member = team.browser()
    for path in ("src/a.py", "src/a.py", "src/b.py", "src/c.py"):
        assert member.post("/case/sighting", data={"id": case, "path": path}).status_code == 303
    assert stored() == ["sighting"] * 3
    page = member.get("/case", params={"id": case, "whole": True}).text
    assert "src/b.py" in page and "Compare with the history" not in page
    assert len(member.get(f"/api/cases/{case}").json()["sightings"]) == 3

    with node.changing(project, job, "index") as change:
        change.take({"AGENTS.md": "# Tests\n\nRun them first.\n"}, "index", lambda path: path == "AGENTS.md")
    [section] = [it["id"] for it in member.get("/api/lessons").json()["lessons"] if it["id"] != lesson]
    with node.changing(project, job, "index") as change:
        change.take({}, "index", lambda path: path == "AGENTS.md")
    node.copy_of(project).discard()
    assert find_lesson(node.copy_of(project).open(), section).status == "retracted"


def test_the_sweep_proposes_what_keeps_happening_across_devices(team):
    member, device = team.api(), team.api(kind="device")
    for number in range(5):
        seen = {
            "kind": "sighting",
            "source": "sarif",
            "type": "sarif",
            "target": "S113",
            "path": f"{number}.py",
        }
        event = seen | {"id": f"{number}", "at": f"2026-01-0{number + 1}T10:00:00.000Z"}
        body = {"clone": f"{number}" * 16, "events": [event]}
        assert device.post(f"/api/team/projects/{team.project}/receipts", json=body).json()["stored"] == 1
    proposed = []
    for _ in range(2):
        assessed(member)
        proposed.append(member.get("/api/lessons", params={"status": "proposed"}).json()["lessons"])
    assert proposed[0] == proposed[1] and "s113" in proposed[0][0]["title"]


def test_a_pooled_rule_is_made_to_block_from_its_row(team, repo):
    lesson = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    repo.commit()
    publish(team, repo)
    team.join(repo)
    for number in range(6):
        replayed(repo, lesson, f"past-{number}", "2026-01-05", "shipped")
    send(repo)
    assessed(team.api())
    member = team.browser()
    member.follow_redirects = True
    for address in ("/", "/evidence", f"/lesson?id={lesson}"):
        assert "broken in 6 of 6 6 shipped" in words(member.get(address)), address
    assert links(team.browser("viewer").get("/"), "step=block") == []

    card = member.post("/lesson/edit", data=form_of(follow(member, "Make it block"), "/lesson/edit"))
    decide(member, card, "admit")

    assert "Its guard blocks it from now on." in words(member.get("/"))
