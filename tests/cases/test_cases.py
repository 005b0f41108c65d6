import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.cases.records import Event, case_from
from hardwon.cases.timeline import record_cause
from hardwon.core.actor import Actor
from hardwon.sync.run import open_workspace
from hardwon.system import files
from tests.support import IN_AN_AGENT, TIMEOUT_GUARD, Agent

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def opened(repo, *options, title="A request hung the worker"):
    return repo.json("case", "open", title, *options)["id"]


def investigated(repo, *options):
    case = opened(repo, *options)
    repo.run("case", "cause", case, "It had no timeout.", "--confirm")
    repo.run("case", "remedy", case, "Pass timeout=.", "--verify", "--evidence", "tests/test_api.py")
    return case


def test_the_state_follows_the_timeline_and_no_file_is_rewritten(repo):
    case = opened(repo)
    assert repo.json("case", "show", case[:5])["state"] == "open"
    assert repo.json("case", "cause", case, "No timeout.")["state"] == "investigating"
    before = repo.snapshot()
    refusal = repo.run("case", "resolve", case, status=2).stderr
    assert "a confirmed cause and a verified remedy" in refusal
    resolved = repo.json("case", "resolve", case, "--reason", "The code is gone.")
    assert [event["kind"] for event in resolved["timeline"]] == ["opened", "cause", "resolved"]
    assert before.items() < repo.snapshot().items()


def test_order_survives_a_clock_that_jumps_back(repo, monkeypatch):
    case = opened(repo)
    repo.run("case", "cause", case, "A guess.")
    monkeypatch.setattr(files, "now", lambda: "2001-01-01T00:00:00.000Z")
    repo.run("case", "cause", case, "The real one.")
    assert repo.json("case", "show", case)["cause"]["text"] == "The real one."


@given(st.permutations(range(1, 6)), st.lists(st.sampled_from("abc"), min_size=6, max_size=6))
def test_neither_clocks_nor_the_order_of_files_change_a_case(order, clocks):
    events = [Event(f"e{n}", n, "cause", "T", clocks[n], {"text": str(n), "confirmed": False}) for n in order]
    assert case_from("c", events).cause.text == "5"


def test_branches_merge_cleanly_and_each_new_signature_is_a_version(repo):
    case = opened(repo, "--signature", "ruff:S113")
    repo.commit()
    repo.git("switch", "-c", "other")
    repo.run("case", "update", case, "--signature", "ruff:B006")
    repo.commit()
    repo.git("switch", "main")
    assert repo.json("case", "update", case, "--signature", "ruff:S113")["signature"]["version"] == 1
    assert repo.json("case", "update", case, "--signature", "ruff:F401")["signature"]["version"] == 2
    repo.commit()
    repo.git("merge", "other", "-m", "Merge")
    assert repo.json("case", "show", case)["signature"] == {"type": "ruff", "target": "F401", "version": 3}


def test_the_list_is_overdue_first_then_by_severity_and_says_how_many(repo):
    done = opened(repo, "--severity", "critical", "--due", "2001-01-01")
    repo.run("case", "resolve", done, "--reason", "Gone.")
    medium = opened(repo, "--due", "2999-01-01")
    high = opened(repo, "--severity", "high")
    overdue = opened(repo, "--severity", "low", "--due", "2001-01-01")
    assert [case["id"] for case in repo.json("case", "list")["cases"]] == [overdue, high, medium, done]
    assert "2 of 4 cases" in repo.run("case", "list", "--limit", "2").stdout
    assert "1 of 4 cases" in repo.run("case", "list", "--state", "resolved").stdout


@pytest.mark.parametrize(
    "damage", ["{", "[]", {"format": 99}, {"step": "1"}, {"data": {"title": "x", "severity": "odd"}}]
)
def test_a_damaged_file_is_named_and_the_others_are_served(repo, damage):
    sound, broken = opened(repo), opened(repo)
    [file] = (repo.root / ".hardwon/cases" / broken).iterdir()
    file.write_text(damage if isinstance(damage, str) else json.dumps(json.loads(file.read_text()) | damage))
    result = repo.run("case", "list")
    assert sound in result.stdout and file.name in result.stderr
    assert file.name in repo.run("case", "show", broken, status=2).stderr


@pytest.mark.parametrize(
    "arguments", [[" "], ["x", "--due", "soon"], ["x", "--signature", "ruff"], ["x", "--commit=--all"]]
)
def test_bad_input_writes_nothing(repo, arguments):
    repo.run("case", "open", *arguments, status=2)
    assert repo.snapshot() == {}


def test_no_secret_is_stored(repo):
    case = opened(repo, "--signature", f"log:{SECRET}", title=f"Leaked {SECRET}")
    repo.run("case", "cause", case, SECRET)
    repo.run("case", "remedy", case, SECRET, "--evidence", SECRET)
    repo.run("case", "sighting", "add", case, "--message", SECRET)
    repo.run("case", "resolve", case, "--reason", SECRET)
    assert not [
        file for file in repo.root.rglob("*") if file.is_file() and SECRET.encode() in file.read_bytes()
    ]


def test_an_agent_investigates_but_only_a_person_confirms_verifies_and_resolves(repo):
    case = repo.json("case", "open", "Hung", env=IN_AN_AGENT)["id"]
    repo.run("case", "cause", case, "No timeout.", env=IN_AN_AGENT)
    before = repo.snapshot()
    for action in (["cause", "--confirm"], ["remedy", "Fix.", "--verify"], ["resolve", "--reason", "Done."]):
        refusal = repo.json("case", action[0], case, *action[1:], env=IN_AN_AGENT, status=2)
        assert refusal["error"]["code"] == "needs_person"
    assert repo.snapshot() == before
    by_agent = record_cause(open_workspace(str(repo.root)), Actor("a", True), case, "Sure.", confirmed=True)
    assert not by_agent.cause.confirmed


def test_admitting_names_all_that_is_missing_and_writes_nothing(repo):
    repo.write(".hardwon/config.toml", "format = 1\n")
    case = opened(repo)
    assert "no cause and no remedy" in repo.run("case", "draft", case, status=2).stderr
    repo.run("case", "cause", case, "No timeout.")
    repo.run("case", "remedy", case, "Pass one.")
    lesson = repo.json("case", "draft", case)["id"]
    before = repo.snapshot()
    refusal = repo.run("review", "admit", lesson, status=2).stderr
    assert "a confirmed cause, a verified remedy and a repository" in refusal
    assert repo.snapshot() == before
    for command in refusal.split("`")[1::2]:
        repo.run(*command.split()[1:])
    assert repo.json("review", "admit", lesson)["decided"][0]["status"] == "admitted"


def test_a_draft_holds_the_case_and_drafting_again_revises_it(repo):
    fix = repo.commit()
    case = investigated(repo, "--path", "src", "--commit", "HEAD")
    seen = repo.json("case", "sighting", "add", case)["id"]
    first = repo.json("case", "draft", case, "--trigger", "adding a call", *TIMEOUT_GUARD)
    assert "When: adding a call\nWhat went wrong: It had no timeout.\nFix: Pass timeout=." in first["text"]
    assert (first["case"], first["commit"], first["paths"], first["status"]) == (
        case,
        fix,
        ["src"],
        "proposed",
    )
    assert first["author"].startswith("Test") and seen in first["source"] and "test_api.py" in first["source"]
    repo.run("case", "remedy", case, "Use the shared session.")
    second = repo.json("case", "draft", case)
    assert (second["id"], second["guard"]) == (first["id"], first["guard"])
    assert "When: adding a call" in second["text"] and "shared session" in second["text"]


def test_prevention_shows_review_replay_receipts_and_outcomes(repo):
    repo.write("api.py", "requests.get(url)\n")
    repo.commit()
    case = investigated(repo)
    lesson = repo.json("case", "draft", case)["id"]
    assert "advice only, no guard" in repo.run("case", "show", case).stdout
    repo.run("case", "draft", case, *TIMEOUT_GUARD, "--mode", "block")
    repo.run("review", "admit", lesson)
    repo.run("replay", lesson)
    agent = Agent(repo)
    agent.start()
    assert agent.write("new.py", "requests.get(other)\n")
    [prevention] = repo.json("case", "show", case)["prevention"]
    assert prevention["review"]["decision"] == "admit"
    assert prevention["receipts"]["delivered"] >= 1
    assert {name: count for name, count in prevention["outcomes"].items() if count} == {"ran-caught": 1}
    assert prevention["replay"]["version"] == prevention["lesson"]["version"]
    assert "still standing" in repo.run("case", "show", case).stdout
