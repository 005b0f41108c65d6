"""The team's row for each rule is that of all its devices' attempts together."""

import json
import random

import pytest

from hardwon.evidence.repeats import record_repeat, record_taught
from hardwon.evidence.rules.signature import signature_of
from hardwon.store.layout import find_layout
from hardwon.sync.run import open_workspace
from hardwon.system import files
from hardwon.team.binding import bound
from hardwon.team.receipts.send import send_receipts
from tests.evidence.histories import attempt, hook_in_this_process
from tests.evidence.recounting import assert_rules_recount
from tests.evidence.rule_histories import Rules
from tests.evidence.test_replay_transcripts import create, past
from tests.server.pooling import assessed, publish, send
from tests.server.test_pooled_report import ODD
from tests.server.test_receipt_limits import arrived_long_ago, counted_rightly, post, run_expiry
from tests.server.test_receipts_up import stored


@pytest.fixture
def rules(team, repo):
    made = Rules(repo)
    publish(team, team.join(repo))
    return made


def leaving(repo):
    layout = find_layout(str(repo.root))
    return send_receipts(layout, bound(layout), dry_run=True)


def on_a_device(rules, events):
    """Its own rows, and what it would send."""
    rules.become(events)
    return rules.repo.json("report")["rules"], leaving(rules.repo)


def test_two_devices_give_the_rows_of_their_union_however_events_arrive(team, rules, tmp_path):
    chance, member = random.Random(1), team.api()
    histories = {clone: rules.history(chance, clone) for clone in "ab"}
    union, _ = on_a_device(rules, histories["a"] + histories["b"])
    batches = []
    for clone, history in histories.items():
        _, sent = on_a_device(rules, history)
        assert not sent["withheld"]
        events = sent["events"] + chance.sample(sent["events"], 30)
        chance.shuffle(events)
        batches += [(clone, events[start::3], sent["texts"]) for start in range(3)]
    chance.shuffle(batches)
    for clone, events, texts in batches:
        assert not post(team, events, clone, texts=texts).json()["refused"]
        pooled = assessed(member)["rules"]
    assert pooled == union and all(row["attempts"] for row in pooled)
    for format in ("jsonl", "csv"):
        export = tmp_path / f"records.{format}"
        export.write_bytes(team.browser("viewer").get(f"/evidence/export?format={format}").content)
        assert_rules_recount(export, pooled)
    counted_rightly(team.node, team.project)


def test_a_new_clone_that_finds_the_old_transcripts_counts_none_again(team, rules):
    own, sent = on_a_device(rules, rules.history(random.Random(2)))
    post(team, sent["events"], "a", texts=sent["texts"])
    from_transcripts = [it for it in sent["events"] if it["kind"] in ("replayed", "taught", "repeated")]
    for clone in "bc":
        post(team, [it | {"id": it["id"] + clone} for it in from_transcripts], clone)
    assert assessed(team.api())["rules"] == own


def test_a_rule_keeps_its_date_when_old_receipts_expire(team, rules, monkeypatch):
    def dated():
        return next(row for row in assessed(team.api())["rules"] if row["lesson"] == rules.dated)

    past(rules.repo, old=[create("a.py", "FIXME\n")])
    with monkeypatch.context() as long_ago:
        long_ago.setattr(files, "now", lambda: "2001-01-01T00:00:00.000Z")
        rules.repo.run("report")
    send(rules.repo)
    written_at = dated()["written_at"]
    arrived_long_ago(team)
    past(rules.repo, new=[create("a.py", "fine\n")])
    rules.repo.run("report")
    send(rules.repo)
    assert run_expiry(team)
    row = dated()
    assert written_at and (row["written_at"], row["attempts"], row["before"]["broken"]) == (written_at, 1, 0)
    counted_rightly(team.node, team.project)


def test_nothing_of_a_transcript_or_of_the_users_own_lessons_leaves(team, repo):
    def guarded(word, scope):
        guard = {"regex": word, "occasion": "animal", "bad": f"animal {word}", "good": "animal"}
        line = json.dumps({"text": f"Never say {word}.", "guard": guard})
        [id] = repo.json("import", "-", "--scope", scope, input=line)["ids"]
        repo.run("review", "admit", id, "--yes")
        return open_workspace(str(repo.root)).find(id).lesson

    repo.hook = hook_in_this_process
    repo.run("init", "--agent", "claude-code")
    repo.write("AGENTS.md", "- Never say zebra.\n")
    repo.commit()
    shared, own, forgotten = guarded("yak", "repo"), guarded("zebra", "user"), guarded("okapi", "user")
    layout = find_layout(str(team.join(repo, share=False).root))
    past(repo, earlier=[create("giraffe.py", "animal zebra yak giraffe\n")])
    attempt(repo, "now", ("a.py", "animal\n"))
    record_taught(layout, own.id, "earlier", "2026-01-05T09:00:00.000Z")
    record_repeat(layout, own, "now")
    assert [row["before"]["broken"] for row in repo.json("report")["rules"]] == [1, 1, 0]
    repo.run("forget", forgotten.id, "--yes")
    assert not send(repo)["sent"] and not stored(team)

    repo.run("team", "share", "on")
    events = leaving(repo)["events"]
    private = [it for lesson in (own, forgotten) for it in (lesson.id, signature_of(lesson))]
    kept_back = (*private, "giraffe", "stamp", ".jsonl", repo.env["HOME"])
    assert not [each for each in kept_back if each in json.dumps(events)]
    assert [it["shipped"] for it in events if it["kind"] == "replayed"] == [[signature_of(shared)]]
    assert [it["occasions"] for it in events if "occasions" in it] == [[shared.id]]


def test_no_event_about_rules_stops_the_pass_or_a_page(team, rules):
    chance = random.Random(3)
    _, sent = on_a_device(rules, rules.history(chance))
    events = sent["events"] + [it for it in sent["events"] if it["kind"] == "rule-dated"] * 30
    odd = []
    for number in range(2000):
        event, other = chance.choice(events) | {"id": f"odd{number}"}, chance.choice(events)
        name = chance.choice(sorted(event.keys() - {"id"}))
        value = chance.choice([*ODD, "2999-12-31T23:59:59.999Z", *[other.get(name)] * 9])
        odd.append({name: it for name, it in (event | {name: value}).items() if it is not None})
    start = {"kind": "attempt", "at": events[0]["at"]}
    ring = [start | {"id": f"r{it}", "attempt": f"r{it}", "parent": f"r{(it + 1) % 50}"} for it in range(50)]
    answer = post(team, odd + ring, texts=sent["texts"]).json()
    assert answer["stored"] > 500 and answer["refused"] > 500
    assert any(row["after"]["broken"] for row in assessed(team.api())["rules"])
    browser = team.browser("viewer")
    for path in ("/evidence", f"/evidence?lesson={rules.dated}", "/evidence/export?format=csv", "/"):
        assert browser.get(path, follow_redirects=True).status_code == 200
