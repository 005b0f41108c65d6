"""A project's receipts keep to a quota and a retention, and neither costs a device anything."""

import random
from dataclasses import replace

import pytest
import sqlalchemy as sa

from hardwon.server.jobs import expire
from hardwon.server.pooled import quota, retention
from hardwon.server.pooled.rows import delete_receipts
from hardwon.server.scheduler import run_job
from hardwon.server.settings import Settings
from hardwon.server.tables.receipts import attempts, kept_texts, receipt_marks, receipt_months, receipts
from hardwon.store.layout import find_layout
from hardwon.store.spool.events import record
from hardwon.system import files
from tests.release.freezing import SAMPLES, restore_database
from tests.server.pooling import assessed, project_of, send
from tests.server.test_pooled_report import Story, counts
from tests.team_support import running

AT = "2026-01-01T10:00:00.000Z"


def post(team, events, clone="a", **more):
    body = {"clone": clone * 16, "events": events, **more}
    return team.api(kind="device").post(f"/api/team/projects/{team.project}/receipts", json=body)


def stop(id, attempt):
    return {"kind": "stop", "id": id, "at": AT, "attempt": attempt}


def column(node, column):
    with node.database.reading() as db:
        return sorted(db.scalars(sa.select(column)))


def counted_rightly(node, project):
    """The running sum, checked against the rows."""
    with node.database.reading() as db:
        sizes = [
            quota.size_of(db, table, project) for table in (receipts, attempts, kept_texts, receipt_marks)
        ]
        assert quota.used(db, project) == sum(sizes)
    return sum(sizes)


def fill(team):
    team.node.settings = replace(team.node.settings, receipt_megabytes=1)
    post(team, [stop(f"filler{number}", "filler") for number in range(3300)]).raise_for_status()


def arrived_long_ago(team):
    with team.node.database.writing() as db:
        db.execute(receipt_months.update().filter_by(month=files.now()[:7]).values(month="2001-01"))


def run_expiry(team):
    return run_job(team.node, expire.JOB, project_of(team), timeout=0).result["deleted"]


def test_a_refused_device_keeps_its_receipts_and_sends_them_when_there_is_room(team, repo):
    team.join(repo)
    id = record(find_layout(str(repo.root)), "mine", "stop")
    fill(team)
    refusal = repo.json("team", "push", status=2)["receipts"]["error"]
    assert refusal["code"] == "over_quota" and "1 MB" in refusal["problem"]
    assert id not in column(team.node, receipts.c.id) and repo.json("team", "status")["unsent"]
    assert assessed(team.api())["over_quota"]
    assert "reached their quota" in team.browser().get("/evidence").text

    arrived_long_ago(team)
    assert run_expiry(team) == 3300
    send(repo)
    assert id in column(team.node, receipts.c.id) and not repo.json("team", "status")["unsent"]
    assert not assessed(team.api())["over_quota"]


def test_nothing_grows_in_a_full_project_and_another_still_takes_receipts(team, repo):
    _, leaving = Story(team, repo).play(random.Random(1))
    fill(team)
    used = counted_rightly(team.node, team.project)
    for events, more in (
        ([stop("new", "filler")], {}),
        ([stop("filler0", "another attempt")], {}),
        ([], {"texts": leaving["texts"]}),
        ([], {"clone": "b", "mark": "1:x"}),
    ):
        assert post(team, events, **more).status_code == 413
    assert post(team, [stop("filler0", "filler")]).json()["repeated"] == 1
    assert counted_rightly(team.node, team.project) == used
    full, team.project = team.project, team.add_project("other")
    assert post(team, [stop("new", "one")]).json()["stored"] == 1
    with team.node.database.writing() as db:
        delete_receipts(db, full)
    assert counted_rightly(team.node, full) == 0


def test_an_attempt_expires_whole_and_by_when_its_last_receipt_arrived(team, monkeypatch):
    monkeypatch.setattr(retention, "_POSITIONS_AT_ONCE", 2)
    nobodys = {"kind": "hook-error", "id": "nobodys", "at": "2999-01-01T00:00:00.000Z"}
    post(team, [stop("a1", "ended"), stop("b1", "resumed"), nobodys, stop("a2", "ended")], mark="4:x")
    assert run_expiry(team) == 0
    arrived_long_ago(team)
    post(team, [stop("b2", "resumed"), stop("b2", "only named")])
    assert run_expiry(team) == 3
    assert column(team.node, receipts.c.id) == ["b1", "b2"]
    assert column(team.node, attempts.c.id) == ["resumed"]
    assert post(team, []).json()["mark"] == "4:x"  # So the device does not send them again.
    counted_rightly(team.node, team.project)


def test_the_report_counts_only_what_is_kept_and_says_since_when(team, repo):
    story = Story(team, repo)
    _, old = story.play(random.Random(1), ["start", "edit", "hit", "stop"], prefix="old")
    story.post("a", old["events"], old["texts"])
    assert assessed(story.member)["receipts_since"] is None
    arrived_long_ago(team)
    own, new = story.play(random.Random(2), ["start", "edit", "hit", "stop"], prefix="new")
    story.post("b", new["events"], new["texts"])
    assert counts(assessed(story.member)) != counts(own)

    run_expiry(team)
    report = assessed(story.member)
    assert counts(report) == counts(own)
    assert report["receipts_since"] == retention.first_month_retained(files.now(), 13) + "-01"
    assert f"arrived from {report['receipts_since']} to" in team.browser().get("/evidence").text

    arrived_long_ago(team)
    run_expiry(team)
    assert not column(team.node, kept_texts.c.digest) and counted_rightly(team.node, team.project) == 0


@pytest.mark.parametrize(
    ("today", "months", "retained"),
    [("2027-01-31", 1, "2026-12"), ("2026-12-01", 13, "2025-11"), ("2026-12-01", 10**9, "0000-01")],
)
def test_whole_months_are_kept(today, months, retained):
    assert retention.first_month_retained(today, months) == retained


def test_released_receipts_are_counted_and_get_the_full_retention(repo, database_url, request):
    postgres = None if database_url.startswith("sqlite") else request.getfixturevalue("postgres")
    restore_database(min(SAMPLES.iterdir()), database_url, postgres)
    with running(Settings(database_url)) as (node, _):
        [project] = set(column(node, receipts.c.project))
        assert counted_rightly(node, project)
        assert retention.delete_older(node.database, project, files.now()[:7]) == 0
        assert retention.delete_older(node.database, project, "9999-01")
        counted_rightly(node, project)
