"""The rollout and device pages say only what manifests and receipts show."""

import html
import re
from urllib.parse import unquote

from hardwon.server.tables.packages import device_manifests
from hardwon.store.layout import find_layout
from hardwon.store.spool import events
from hardwon.team.binding import bound
from hardwon.team.logins import login_for, save_logins
from hardwon.team.receipts.send import send_receipts
from tests.server.test_packages import SHOP, admit, decide, review


def rows(browser, path):
    body = browser.get(path).raise_for_status().text.partition("<tbody>")[2].partition("</tbody>")[0]
    return [" ".join(html.unescape(re.sub("<[^>]*>", " ", row)).split()) for row in body.split("</tr>")[:-1]]


def agent(name, version=None, channels=("hook",)):
    return {"name": name, "version": version, "channels": channels}


def test_each_agent_of_a_device_has_its_own_state_and_only_receipts_go_past_installed(team, repo):
    id, viewer = admit(team, "Give every request a timeout."), team.browser("viewer")
    version = team.api().get(f"/api/lessons/{id}").json()["version"]
    target = {"agents": {"claude-code": None, "codex": "0.46", "cline": None}, "channels": ["hook"]}
    team.api("admin").put(f"{SHOP}/rollout", json={"target": target}).raise_for_status()
    layout = find_layout(str(team.join(repo).root))
    agents = [agent("claude-code"), agent("codex", "0.9"), agent("cline", "3", ["block"]), agent("gemini")]

    def reported(**manifest):
        with bound(layout).connect() as server:
            server.call("PUT", "/projects/shop/manifest", {"clone": "one", "agents": agents, **manifest})
        return rows(viewer, "/rollout")[-4:]

    def receipt(attempt, name, kind, version):
        events.record(layout, attempt, "attempt", agent=name)
        events.record(layout, attempt, kind, lessons=[{"lesson": id, "version": version}])
        send_receipts(layout, bound(layout))
        return reported(installed=2)[0]

    waiting, *others = reported()
    assert "waiting It has no version" in waiting
    assert "cannot carry It needs codex 0.46 or later." in others[0]
    assert "cannot carry It is for the channel hook, and it has only block." in others[1]
    assert "not targeted It is for claude-code, cline, codex." in others[2]
    assert "staged Verified" in reported(staged=2, installed=1)[0]
    assert "installed Exposure and use are unknown" in reported(installed=2)[0]
    assert "exposed: unknown" in viewer.get("/rollout").text
    assert "installed No receipt" in receipt("a", "claude-code", "delivered", version)
    assert "installed No receipt" in receipt("b", "claude-code", "used", "0" * len(version))
    assert "installed No receipt" in receipt("c", "gemini", "used", version)
    assert "exposed In 1 attempt" in receipt("d", "claude-code", "exposed", version)
    assert "used In 1 attempt" in receipt("d", "claude-code", "used", version)

    repo.run("team", "share", "off")
    repo.run("team", "pull")
    assert any("installed Its agents, exposure and use are unknown" in it for it in rows(viewer, "/rollout"))


def test_drift_expiry_refusals_and_differences_are_shown_as_text(team):
    viewer, device = team.browser("viewer"), team.api(kind="device")
    assert all(viewer.get(f"/rollout{tab}").is_success for tab in ("", "/versions", "/compare", "/keys"))
    first = admit(team, "First.")
    assert "+First." in viewer.get("/rollout/compare").text
    review(team, first, "flag", "Too vague.")
    admit(team, "<b>Second.</b>")
    compared = viewer.get("/rollout/compare").text
    assert "+needs revision: Too vague." in compared and "+&lt;b&gt;Second." in compared
    decide(team, 2, "revoke").raise_for_status()
    refusal = {"code": "package_tampered", "problem": "<i>\0Damaged.", "at": "?"}
    troubled = {"installed": 2, "expires": "2020-01-01T00:00:00.000Z", "key": "old", "refusal": refusal}
    for manifest in ({"clone": "a", "installed": 1}, {"clone": "b", **troubled}):
        device.put(f"{SHOP}/manifest", json=manifest).raise_for_status()
    assert team.api().put(f"{SHOP}/manifest", json={"clone": "c"}).status_code == 409
    current, behind = rows(viewer, "/devices")
    assert "current" in current and rows(viewer, "/devices?trouble=expiry") == [behind]
    for said in ("2, which was revoked, and should have version 1", "current key", "2020-01-01", "<i>"):
        assert said in behind
    for path in ("decide", "settings", "keys"):
        assert team.browser().post(f"/rollout/{path}").status_code == 403


def notice(browser, path, **form):
    assert browser.post(path, data=form).status_code == 303
    return unquote(browser.cookies["hardwon-note"])


def test_a_rollouts_notice_says_who_gets_what_or_that_nothing_changed(team):
    admin = team.browser("admin")
    for text in ("First.", "Second."):
        admit(team, text)
        admin.get("/rollout")
    assert "Nothing changed" in notice(admin, "/rollout/settings")
    assert "10% of devices first" in notice(admin, "/rollout/settings", staging="10")
    admit(team, "Third.")
    assert notice(admin, "/rollout/decide", version=2, action="promote") == (
        "Nothing changed. Of the devices, 10% get version 3, 90% get version 2."
    )
    assert "Every device gets version 3" in notice(admin, "/rollout/decide", version=3, action="promote")
    assert "still holds 1 item" in notice(admin, "/rollout/decide", version=2, action="revoke")
    assert "waits" in notice(admin, "/rollout/settings", staging="10", channels="hook")


def test_a_lowest_version_is_never_dropped_unasked(team):
    admin, typed = team.browser("admin"), {"lowest-codex": "0.46"}

    def agents():
        return team.api().get(f"{SHOP}/rollout").json()["target"]["agents"]

    refused = admin.post("/rollout/settings", data=typed)
    assert (refused.status_code, "is not ticked" in refused.text, agents()) == (400, True, {})
    admin.post("/rollout/settings", data=typed | {"agents": "codex"})
    assert agents() == {"codex": "0.46"}
    admin.post(
        "/rollout/settings", data=typed
    )  # The tick is taken off, and the version left as it was shown.
    assert agents() == {}


def test_devices_lists_a_clone_once_and_only_while_it_is_bound(team, repo):
    viewer = team.browser("viewer")
    admit(team, "First.")
    team.join(repo)
    first = team.client(Authorization=f"Bearer {login_for().token}")

    def log_in():
        repo.run("team", "login", team.url, env={"HARDWON_TOKEN": team.token()})

    log_in()
    assert (first.get("/api/team/me").status_code, len(rows(viewer, "/devices"))) == (401, 1)
    save_logins([])  # The token is lost, so the next login cannot name it.
    log_in()
    repo.run("team", "pull")
    (row,) = rows(viewer, "/devices")
    assert "current" in row
    with team.node.database.writing() as db:
        db.execute(device_manifests.update().values(reported="2020-01-01T00:00:00.000Z"))
    assert "current" not in rows(viewer, "/devices")[0]
    repo.run("team", "unbind")
    assert rows(viewer, "/devices") == []


def test_the_audit_log_shows_a_target_in_words(team):
    admin = team.browser("admin")
    admin.post("/rollout/settings", data={"agents": ["codex", "cursor"], "lowest-codex": "0.46"})
    (entry,) = rows(admin, "/audit-log?action=rollout.configure")
    assert "target: agents (codex (0.46), cursor)" in entry and "{" not in entry
