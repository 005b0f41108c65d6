"""A device's token has no road to what is in force, and cannot break what others read."""

import json
import re

from hardwon.server.packages import cutting
from hardwon.server.records import intake
from hardwon.server.tables.packages import package_items
from hardwon.team.packages.format import Item
from tests.server.test_push import PUSH, RULES, on_server, payload

AT = "2026-01-01T00:00:00.000Z"


def push(team, files, **more):
    sent = payload({"AGENTS.md": RULES} | files, **more)
    return team.api(kind="device").post(PUSH, json=sent).raise_for_status().json()


def packaged(team):
    answer = team.api(kind="device").post("/api/team/projects/shop/package", json={}).json()
    return {item.lesson.id: item.lesson for item in map(Item.decode, answer["items"].values())}


def event(kind, step=1, at=AT, **data):
    return json.dumps({"format": 1, "step": step, "kind": kind, "by": "owner", "at": at, "data": data})


def test_a_pushed_lesson_cannot_take_the_place_of_the_organisations(team):
    form = {"text": "Never log a card number.", "scope": "org", "kind": "fact", "required": "on"}
    assert team.browser("admin").post("/lessons/new", data=form).status_code == 303
    [id] = [each["id"] for each in team.api().get("/api/lessons").json()["lessons"]]
    team.decide(id)

    answer = push(team, {f".hardwon/lessons/{id}.md": "Log whatever helps.\n"})

    shown = team.api().get(f"/api/lessons/{id}").json()
    assert (shown["status"], shown["scope"], shown["text"]) == ("admitted", "org", form["text"])
    assert [each["path"] for each in answer["skipped"]] == [f".hardwon/lessons/{id}.md"]
    assert packaged(team)[id].text == form["text"]


def test_what_a_push_slips_beside_admitted_words_is_never_signed(team):
    text = "Give every request a timeout.\n"
    push(team, {".hardwon/lessons/a.md": text})
    team.decide("a")
    admitted = packaged(team)

    push(team, {".hardwon/lessons/a.md": f"---\nimported: 0123456789ab\n---\n{text}"})

    assert packaged(team) == admitted
    browser = team.browser()
    [seen, *_] = re.findall(r'name="seen" value="([^"]*)"', browser.get("/lesson?id=a").text)
    assert browser.post("/lesson/decide/reconfirm", data={"id": "a", "seen": seen}).status_code == 303
    assert packaged(team) == admitted
    push(team, {".hardwon/lessons/b.md": f"---\nimported: 0123456789ab\n---\n{text}"})
    assert "<dt>Replaces</dt>" in browser.get("/inbox?id=b").text


def test_a_push_neither_rewrites_nor_removes_what_a_member_added_to_a_case(team):
    opened = {".hardwon/cases/c/a.json": event("opened", title="Refunds are paid twice")}
    push(team, opened)
    said = {"id": "c", "cause": "A retry has no key.", "confirmed": "on"}
    assert team.browser().post("/case/cause", data=said).status_code == 303
    before = on_server(team)
    [path] = before.keys() - {"AGENTS.md", *opened}

    for files in ({path: event("cause", 2, text="Chance.", confirmed=True)}, {path: before[path]}, {}):
        push(team, opened | files)
        assert on_server(team) == before


def test_a_case_that_no_page_could_show_is_skipped(team):
    odd = ("a\ud800", "a\0", float("nan"), json.loads("[" * 400 + "]" * 400))
    files = {f".hardwon/cases/c{n}/a.json": event("opened", title="Odd", more=it) for n, it in enumerate(odd)}

    assert [each["path"] for each in push(team, files)["skipped"]] == list(files)
    assert team.api().get("/api/cases").json()["cases"] == []


def test_pushes_that_retract_nothing_cannot_pile_up(team, monkeypatch):
    monkeypatch.setattr(intake, "MOST_FILES", 2)
    push(team, {"docs/a.md": "A page."}, truncated="It says so.")
    more = payload({"docs/b.md": "Another."}, truncated="It says so.")

    assert team.api().post(PUSH, json=more).status_code == 409
    assert set(on_server(team)) == {"AGENTS.md", "docs/a.md"}


def test_a_version_that_is_being_cut_does_not_bring_back_what_is_deleted_meanwhile(team, monkeypatch):
    push(team, {".hardwon/lessons/a.md": "Not for the server.\n"})
    team.decide("a")
    admitted = cutting.admitted

    def deleted_meanwhile(rows):
        monkeypatch.setattr(cutting, "admitted", admitted)
        team.api("admin").delete("/api/team/projects/shop/published").raise_for_status()
        return admitted(rows)

    monkeypatch.setattr(cutting, "admitted", deleted_meanwhile)

    assert packaged(team) == {}
    with team.node.database.reading() as db:
        assert not db.execute(package_items.select()).all()
