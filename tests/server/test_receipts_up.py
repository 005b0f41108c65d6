"""What leaves a device, and that it is stored once."""

import json
from dataclasses import replace

import pytest
import sqlalchemy as sa

from hardwon.server.tables.receipts import attempts, kept_texts, receipts
from hardwon.store.layout import find_layout
from hardwon.store.spool.events import record
from hardwon.team.binding import bound
from hardwon.team.connection import Connection, UnreachableError
from hardwon.team.receipts import send as sending
from hardwon.team.receipts.send import count_unsent, send_receipts
from tests.evidence.histories import BAD, GOOD, blocking_lesson, hook_in_this_process, regex, started

AT = "2026-01-01T10:00:00.000Z"


def stored(team, table=receipts):
    with team.node.database.reading() as db:
        return db.execute(sa.select(table)).all()


def test_only_what_is_shared_leaves_and_it_is_stored_once(team, repo, monkeypatch):
    repo.hook = hook_in_this_process
    lesson = blocking_lesson(repo)
    private = repo.admit("Never say zebra.", *regex("zebra"), "--scope", "user", "--path", "docs")
    layout = find_layout(str(team.join(repo).root))
    agent = started(repo, "first")
    agent.send(
        "UserPromptSubmit", prompt="a giraffe of a prompt", transcript_path=f"{repo.env['HOME']}/t.jsonl"
    )
    assert agent.write("src/a.py", BAD) and not agent.write("src/a.py", GOOD)
    agent.write("docs/a.md", "zebra\n")
    agent.send("Stop")
    said = f"No '/home/a name/x', C:\\Users\\me\\y or {repo.root}/src with ghp_{'a1' * 15} in src/a.py"
    record(layout, "first", "hook-error", cause="bug", message=said)
    record(layout, None, "sighting", source="hand", message=said, path="/etc/passwd")
    binding = bound(layout)

    assert send_receipts(layout, replace(binding, sharing=False))["sent"] == 0
    shown = send_receipts(layout, binding, dry_run=True)
    assert not stored(team) and count_unsent(layout, binding) == shown["sent"] + shown["withheld"]
    leaving = json.dumps(shown)
    kept_back = (
        private,
        str(repo.root.parent),
        "zebra",
        "giraffe",
        "t.jsonl",
        "ghp_",
        "name/x",
        "Users",
        "/etc",
    )
    assert not [each for each in kept_back if each in leaving]
    assert {it["path"] for it in shown["events"] if it["kind"] == "guard-ran"} == {"src/a.py"}
    assert "with [REDACTED] in src/a.py" in leaving
    assert [hit["lesson"] for it in shown["events"] for hit in it.get("fired", ())] == [lesson]
    assert any("Give every request a timeout" in text for text in shown["texts"].values())

    def answer_is_lost(*args, call=Connection.call):
        call(*args)
        raise UnreachableError("Lost.", "Try again.")

    monkeypatch.setattr(sending, "MOST_EVENTS", 7)
    with monkeypatch.context() as patch, pytest.raises(UnreachableError):
        patch.setattr(Connection, "call", answer_is_lost)
        send_receipts(layout, binding)
    before = len(stored(team))
    team.join(repo)  # With a new token.
    sent = send_receipts(layout, binding)
    assert (sent["sent"], sent["repeated"], sent["refused"]) == (shown["sent"], before, 0)
    rows = stored(team)
    assert sorted(row.id.partition("~")[0] for row in rows) == sorted(it["id"] for it in shown["events"])
    assert len({row.device for row in rows}) == 2 and len({row.clone for row in rows}) == 1
    assert {row.digest: row.body for row in stored(team, kept_texts)} == shown["texts"]
    assert count_unsent(layout, binding) == send_receipts(layout, binding)["sent"] == 0


def test_clones_stay_apart_and_a_bad_event_holds_up_no_other(team, outsiders):
    device, as_json = team.api(kind="device"), {"Content-Type": "application/json"}

    def post(clone, *events, client=device, **more):
        body = json.dumps({"clone": clone * 16, "events": [{"at": AT} | each for each in events], **more})
        return client.post(f"/api/team/projects/{team.project}/receipts", content=body, headers=as_json)

    installed = {"id": "same", "kind": "installed", "lesson": "a", "version": "1"}
    post("a", installed, {"id": "1", "kind": "attempt", "attempt": "run", "agent": "codex"})
    stop = {"id": "2", "kind": "stop", "attempt": "run"}
    bad = [
        stop | wrong
        for wrong in (
            *(
                {"at": "2026-02-30T10:00:00.000Z"},
                {"at": "9999-12-31T23:59:59.000Z"},
                {"id": 1},
                {"kind": []},
            ),
            *({"attempt": "a\0"}, {"attempt": "\ud800"}, {"attempt": "run~0"}, {"model": ["a"]}),
            *({"kind": "retracted"}, {"kind": "guard-ran"}, installed | {"tokens": 2**70}),
        )
    ]
    child = {"id": "3", "kind": "attempt", "attempt": "child", "parent": "run", "transcript": "/t"}
    answer = post("b", installed, *bad, stop, stop, child, texts={"0" * 12: "[]"}).json()

    assert (answer["stored"], answer["repeated"], answer["refused"]) == (3, 1, len(bad))
    rows = stored(team)
    assert sum(row.kind == "installed" for row in rows) == 2 and not stored(team, kept_texts)
    [apart] = [row.attempt for row in rows if row.kind == "stop"]
    [described] = [row for row in stored(team, attempts) if row.id == "child"]
    assert apart.startswith("run~") and json.loads(described.data) == {"parent": apart}
    assert post("c", client=team.api("viewer")).status_code == 403
    assert post("c", client=outsiders.api()).status_code == 404
