"""A run is queued on the server, and carried out on its member's own device."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from hardwon.server.tables.playbooks import runs
from hardwon.store.layout import find_layout
from hardwon.team import runs as team_runs
from hardwon.team.binding import bound
from hardwon.team.connection import UnreachableError
from hardwon.team.receipts.send import send_receipts
from tests.playbooks import stand_in
from tests.server.shop import ISSUES
from tests.support import IN_AN_AGENT
from tests.web.reading import form_of
from tests.web.shown_forms import form_on, words


@pytest.fixture
def member(team):
    """Signed in, with a playbook that an admin made and issues to aim it at."""
    admin, member = team.browser("admin"), team.browser()
    form = form_of(admin.get("/playbooks/new"), "/playbooks/new")
    made = form | {"name": "Fixes", "template": "Mend #{number}.", "note": "Keep it small."}
    assert admin.post("/playbooks/new", data=made | {"agent": "sh"}).status_code == 400
    assert admin.post("/playbooks/new", data=made).status_code == 303
    assert member.post("/playbook/issues", data={"name": "fixes", "json": ISSUES}).status_code == 303
    return member


@pytest.fixture
def device(team, repo, monkeypatch):
    stand_in.install(repo, monkeypatch)
    repo.commit()
    return team.join(repo)


def queue(browser, number):
    form = form_on(browser, f"/playbook/issue?name=fixes&number={number}", "/playbook/queue")
    answer = browser.post("/playbook/queue", data=form)
    return answer.headers["Location"].partition("id=")[2] if answer.status_code == 303 else words(answer)


def shown(browser, id):
    return words(browser.get("/playbook/run", params={"id": id}).raise_for_status())


def test_only_a_person_who_says_so_starts_it_and_the_page_shows_the_result(team, member, device):
    device.run("profile", "recipe", "--file", "-", input="touch prepared\n")
    device.commit()
    id = queue(member, 7)
    assert "already queued" in queue(member, 7)
    assert team.browser("admin").post("/playbooks/delete", data={"name": "fixes"}).status_code == 303

    assert "Only a person" in device.run("team", "run", id, "--yes", status=2, env=IN_AN_AGENT).stderr
    assert "hardwon trust" in device.run("team", "run", id, "--yes", status=2).stderr
    device.run("trust", "--yes")
    assert "Totals are off" in device.run("team", "run", id, status=2).stderr
    [waiting] = device.json("team", "run")["runs"]
    assert waiting["id"] == id and "State queued" in shown(member, id)

    ended = device.json("team", "run", id[:6], "--yes")
    assert stand_in.seen_by(ended)["prompt"] == waiting["prompt"]
    assert waiting["prompt"].startswith("Mend #7.") and "Keep it small." in waiting["prompt"]
    page = shown(team.browser("viewer"), id)
    assert "State done" in page and "Changed 2 files" in page and ended["branch"] in page
    assert device.json("team", "run")["runs"] == []
    draft = form_of(
        team.browser("admin").get("/playbooks/new", params={"attempt": ended["attempt"]}), "/playbooks/new"
    )
    assert draft["template"] == "Mend #{number}."


def test_a_playbook_starts_from_a_shared_attempt_without_its_transcript(team, device):
    stand_in.finish_attempt(device, "Fix it.", "Typed in private.")
    send_receipts(layout := find_layout(str(device.root)), bound(layout))
    [attempt] = device.json("playbook", "new")["attempts"]
    admin = team.browser("admin")
    page = admin.get("/playbooks/new", params={"attempt": attempt["id"]})
    assert "transcripts stay on devices" in words(page) and "in private" not in page.text
    form = form_of(page, "/playbooks/new") | {"name": "Again"}
    assert f"From {attempt['id']}" in words(admin.post("/playbooks/new", data=form, follow_redirects=True))


def test_a_cancel_stops_the_agent_and_a_lost_result_is_sent_later(team, member, device, monkeypatch):
    device.run("team", "share", "off")
    id, report = queue(member, 8), team_runs._report

    def cancel_then_go_away(binding, id, said):
        if said["state"] != "running":
            raise UnreachableError("The server is down.", "")
        if list(device.root.parent.rglob(f"issue-8-{id}/seen.json")):
            member.post("/playbook/cancel", data={"id": id})
        return report(binding, id, said)

    with monkeypatch.context() as patch:
        patch.setattr(team_runs, "REPORT_SECONDS", 0.05)
        patch.setattr(team_runs, "_report", cancel_then_go_away)
        ended = device.json("team", "run", id, "--yes", status=1)
    assert ended["state"] == "cancelled" and stand_in.has_ended(stand_in.seen_by(ended)["pid"])
    assert "State running" in shown(member, id)
    device.run("team", "run")
    page = shown(member, id)
    assert "State cancelled" in page and "sharing is off" in page and ended["branch"] not in page


def test_one_device_of_its_own_member_claims_it_once(team, member, outsiders):
    id, listing = queue(member, 7), f"/api/team/projects/{team.project}/runs"
    others = (
        team.api("admin", kind="device"),
        team.api(),
        team.api("viewer", kind="device"),
        outsiders.api(),
    )
    assert [it.post(f"{listing}/{id}/claim").status_code for it in others] == [403, 403, 403, 404]
    assert others[0].get(listing).json() == {"runs": []}

    devices = [team.api(kind="device") for _ in range(4)]
    with ThreadPoolExecutor() as pool:
        claims = list(pool.map(lambda it: it.post(f"{listing}/{id}/claim").status_code, devices))
    assert sorted(claims) == [200, 409, 409, 409]
    assert [
        it.post(f"{listing}/{id}/report", json={"state": "running"}).status_code for it in devices
    ] == claims

    with team.node.database.writing() as db:
        db.execute(runs.update().values(heard="2020-01-01T00:00:00.000Z"))
    assert "State unknown" in shown(member, id)
    assert team.browser(projects=[team.project]).post("/playbook/cancel", data={"id": id}).status_code == 403
    assert team.browser("admin").post("/playbook/cancel", data={"id": id}).status_code == 303
    assert "has stopped it is unknown" in shown(member, id)

    late = {"state": "failed", "reason": "a\0b"}
    assert devices[claims.index(200)].post(f"{listing}/{id}/report", json=late).json() == {"cancel": True}
    assert "State failed" in shown(member, id)
    assert member.get("/playbooks/new?attempt=none").status_code == 404

    again = queue(member, 7)
    member.post("/playbook/cancel", data={"id": again})
    assert devices[0].post(f"{listing}/{again}/claim").status_code == 409
