"""The report's row for each rule: from receipts, replayed attempts, corrections and git."""

import pytest

from hardwon.evidence.repeats import record_repeat, record_taught
from hardwon.evidence.rules.signature import signature_of
from hardwon.store.spool.events import Spool
from hardwon.sync.instructions.rules import rule_key
from hardwon.sync.run import open_workspace
from tests.evidence.histories import BAD, GOOD, attempt, blocking_lesson, hook_in_this_process, regex
from tests.evidence.recounting import assert_rules_recount
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON

RULE = "Never leave a FIXME comment in committed source code."


@pytest.fixture(autouse=True)
def _quick_hook(repo):
    repo.hook = hook_in_this_process


def rows(repo):
    return {row["lesson"]: row for row in repo.json("report")["rules"]}


def numbers(counts):
    return tuple(counts[name] for name in ("applied", "broken", "mended", "shipped"))


def commit_on(repo, day, path, text):
    repo.write(path, text)
    repo.git("add", "-A")
    repo.git("commit", "-m", "Rules", "--date", f"{day}T12:00:00Z")


def replayed(repo, id, name, day, outcome, model="old-model"):
    workspace = open_workspace(str(repo.root))
    played = {outcome: [signature_of(workspace.find(id).lesson)]}
    with Spool(workspace.layout, name) as spool:
        spool.append("replayed", began=f"{day}T09:00:00.000Z", agent="claude-code", model=model, **played)


def test_a_warning_that_is_ignored_is_called_so(repo, tmp_path):
    repo.run("init", "--agent", "claude-code")
    id = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    repo.commit()
    for number in range(7):
        attempt(repo, f"attempt-{number}", (f"src/{number}.py", BAD))
        repo.commit()
    found = repo.json("report")
    [row] = found["rules"]
    assert (numbers(row["before"]), numbers(row["after"])) == ((0, 0, 0, 0), (7, 7, 0, 7))
    assert row["verdict"] == "warning-ignored"
    assert found["cells"][0]["rate"] == 1  # It has no paths, and has an origin all the same.
    printed = repo.run("report").stdout
    assert printed.index(f"hardwon update {id} --mode block") < printed.index("7 of 7 caught")

    repo.run("update", id, "--mode", "block")
    repo.run("review", "admit", id, "--yes")
    [row] = repo.json("report", "--export", tmp_path / "records.jsonl")["rules"]
    assert row["next_step"] == "Its guard blocks it from now on."  # No break has got past a block.
    assert_rules_recount(tmp_path / "records.jsonl", [row])


def test_a_rule_that_is_obeyed_and_never_cited_has_no_sign_against_it(repo):
    id = blocking_lesson(repo)
    for number in range(6):
        attempt(repo, f"attempt-{number}", (f"src/{number}.py", GOOD))
    found = repo.json("report")
    assert [(row["lesson"], row["verdict"]) for row in found["rules"]] == [(id, "never-broken")]
    assert not any(row["retire"] for row in found["lessons"])


def test_an_attempt_with_receipts_and_a_transcript_counts_once(repo):
    id = blocking_lesson(repo)
    attempt(repo, "both", ("src/a.py", BAD), ("src/a.py", GOOD))
    replayed(repo, id, "both", "2026-01-05", "broken")
    replayed(repo, id, "past", "2026-01-05", "kept")
    replayed(repo, id, "past", "2026-01-05", "shipped")  # It was resumed.
    replayed(repo, id, "elsewhere", "2026-01-05", "passed_by")
    replayed(repo, id, "unseen", "2026-01-05", "unknown")
    row = rows(repo)[id]
    assert (numbers(row["before"]), numbers(row["after"])) == ((1, 1, 0, 1), (1, 1, 1, 0))
    assert (row["before"]["unknown"], row["attempts"]) == (1, 4)


def test_counts_outlast_a_change_of_mode_but_not_of_pattern(repo):
    repo.run("init", "--agent", "claude-code")
    id = repo.admit(RULE, *regex("FIXME"))
    attempt(repo, "first", ("a.py", "FIXME\n"))
    for change, applied in ((("--mode", "block"), 1), (regex("TODO"), 0)):
        repo.run("update", id, *change)
        repo.run("review", "admit", id, "--yes")
        assert rows(repo)[id]["after"]["applied"] == applied


def test_attempts_divide_where_git_first_shows_the_rule(repo):
    commit_on(repo, "2026-01-01", "CLAUDE.md", "# Rules\n\n- Never commit secrets.\n")
    commit_on(repo, "2026-02-01", "CLAUDE.md", "# Rules\n\n- Never leave a FIXME comment in source code.\n")
    repo.git("mv", "CLAUDE.md", "AGENTS.md")
    repo.commit()
    commit_on(repo, "2026-03-01", "AGENTS.md", f"# Rules\n\n- {RULE}\n")
    id = repo.json("add", RULE, *regex("FIXME"))["id"]
    for number in range(8):
        replayed(repo, id, f"early-{number}", "2026-01-20", "shipped")
        replayed(repo, id, f"late-{number}", "2026-02-10", "kept", model="new-model")
    row = rows(repo)[id]
    assert (row["written_at"][:10], row["status"], row["verdict"]) == (
        "2026-02-01",
        "proposed",
        "broken-less",
    )
    assert (numbers(row["before"]), numbers(row["after"])) == ((8, 8, 0, 8), (8, 0, 0, 0))
    assert row["over_time"] == [
        {"day": "2026-01-20", "applied": 8, "broken": 8},
        {"day": "2026-02-10", "applied": 8, "broken": 0},
    ]
    assert row["worker_changes"] == [
        {"moment": "written", "before": "claude-code, old-model", "after": "claude-code, new-model"}
    ]


def test_a_rule_is_dated_once_it_is_committed_and_never_by_a_shallow_clones_end(repo):
    repo.commit()
    repo.write("AGENTS.md", f"- {RULE}\n")
    id = repo.json("add", RULE, *regex("FIXME"))["id"]
    assert rows(repo)[id]["written_at"] is None
    commit_on(repo, "2026-02-01", "AGENTS.md", f"- {RULE}\n")
    repo.write(".git/shallow", repo.git("rev-parse", "HEAD") + "\n")
    assert rows(repo)[id]["written_at"] is None
    (repo.root / ".git/shallow").unlink()
    repo.commit()
    assert rows(repo)[id]["written_at"] == "2026-02-01T12:00:00.000Z"


def test_advice_shows_its_corrections_against_the_attempts_that_were_told_it(repo):
    repo.run("init", "--agent", "claude-code")
    id = repo.admit("Do not mock the database.", "--kind", "constraint", "--severity", "must")
    workspace = open_workspace(str(repo.root))
    record_taught(workspace.layout, id, "long-ago", "2026-01-05T09:00:00.000Z")
    for number in range(6):
        attempt(repo, f"attempt-{number}")
    assert rows(repo)[id]["verdict"] == "not-corrected"
    for name in ("attempt-1", "attempt-1", "attempt-4"):
        record_repeat(workspace.layout, workspace.find(id).lesson, name)
    row = rows(repo)[id]
    assert (row["before"]["broken"], row["after"]["broken"], row["after"]["applied"]) == (1, 2, 6)
    assert (row["verdict"], row["change"]) == ("corrected-again", None)


def test_a_correction_from_before_a_rule_was_written_is_not_held_against_it(repo):
    commit_on(repo, "2026-01-01", "AGENTS.md", "# Rules\n\n- Never commit secrets.\n")
    commit_on(repo, "2026-02-01", "AGENTS.md", f"# Rules\n\n- Never commit secrets.\n- {RULE}\n")
    [id] = [lesson["id"] for lesson in repo.json("list", "--status", "synced")["lessons"]]
    workspace = open_workspace(str(repo.root))
    section = workspace.find(id).lesson
    record_repeat(workspace.layout, section, "cause", at="2026-01-20T09:00:00.000Z", rule=rule_key(RULE))
    row = rows(repo)[id]
    assert (row["corrected_before"], row["corrected_after"], row["verdict"]) == (1, 0, "too-few")
    record_repeat(workspace.layout, section, "later", at="2026-02-20T09:00:00.000Z", rule=rule_key(RULE))
    assert rows(repo)[id]["verdict"] == "corrected-again"


def test_a_rule_that_is_committed_after_its_admission_divides_at_the_admission(repo):
    id = repo.admit(RULE, *regex("FIXME"))
    commit_on(repo, "2090-01-01", "AGENTS.md", f"- {RULE}\n")
    row = rows(repo)[id]
    assert row["written_at"] == row["admitted_at"]


def test_advice_counts_a_subagent_as_its_parent(repo):
    id = repo.admit("Do not mock the database.")
    workspace = open_workspace(str(repo.root))
    lesson = workspace.find(id).lesson
    for name, parent in (("main", None), ("child@main", "main")):
        with Spool(workspace.layout, name) as spool:
            spool.append("attempt", agent="codex", parent=parent)
            spool.append("delivered", lesson=id, version=lesson.version, channel="hook")
        record_repeat(workspace.layout, lesson, name)
    assert numbers(rows(repo)[id]["after"]) == (1, 1, 0, 0)
