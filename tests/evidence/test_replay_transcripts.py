"""Guards played over past attempts."""

import json
import os
import random
from pathlib import Path

import pytest

from hardwon.evidence.replayed import attempts
from hardwon.evidence.replayed.changes import Change
from hardwon.guards.judge import judge
from hardwon.guards.proof import activate
from hardwon.sync.run import open_workspace
from tests.evidence.histories import BAD, GOOD, attempt, hook_in_this_process, started
from tests.learn.made_up_transcripts import call, nested, rejected, said, shell, user, write

TIMEOUT = {"ast": "requests.get($URL)", "language": "python", "bad": BAD, "good": GOOD}
PARALLEL = {
    "ast": {"kind": "function_declaration", "regex": "^func Test", "not": {"regex": r"t\.Parallel\(\)"}},
    "language": "go",
    "occasion": "^func Test",
    "bad": "func TestA(t *testing.T) {\n}",
    "good": "func TestA(t *testing.T) {\n\tt.Parallel()\n}",
}
TESTS = {"run": "make test", "bad": "make", "good": "make test"}
NPM = {"command": "npm install", "occasion": "p?npm ", "bad": "npm install", "good": "pnpm install"}
COMMIT = "git commit -m x"


def proposed(repo, guard, *paths):
    line = json.dumps({"text": "Keep the rule.", "guard": guard, "paths": paths})
    return repo.json("import", "-", input=line)["ids"][0]


def outcomes(repo, id):
    return {it["id"]: it["outcome"] for it in repo.json("replay", id, "--transcripts")["attempts"]}


def create(path, content, **options):
    return call("Write", {"file_path": path, "content": content}, toolUseResult={"type": "create"}, **options)


def edit(path, old, new, whole=None, **options):
    shown = {"toolUseResult": {"originalFile": whole}} if whole else {}
    return call("Edit", {"file_path": path, "old_string": old, "new_string": new}, **shown, **options)


def past(repo, **calls_by_attempt):
    for name, calls in calls_by_attempt.items():
        write(repo.root, name, user("Go."), *(record for each in calls for record in each), said("Done."))


def test_a_match_is_followed_until_it_is_mended_or_ships(repo):
    id = proposed(repo, TIMEOUT, "src")
    past(
        repo,
        clean=[create("src/a.py", GOOD)],
        left=[create("src/a.py", BAD), edit("src/a.py", "url", "other")],
        mended=[create("src/a.py", BAD), edit("src/a.py", "url", "url, timeout=1")],
        committed=[create("src/a.py", BAD), shell(COMMIT), edit("src/a.py", "url", "url, timeout=1")],
        stopped=[create("src/a.py", BAD, output="The user doesn't want to proceed.", failed=True)],
        misfit=[edit("src/a.py", "x", BAD, output="Not found.", failed=True)],
        old=[edit("src/a.py", "x = 1", "x = 2", whole=f"x = 1\n{BAD}")],
        moved=[create("src/b.py", BAD), edit("src/a.py", BAD, "", whole=f"x = 1\n{BAD}")],
        subagent=[nested(*create("src/a.py", BAD))],
        piece=[edit("src/a.py", "pass", BAD)],
        overwritten=[call("Write", {"file_path": "src/a.py", "content": BAD})],
        elsewhere=[create("docs/a.py", BAD), create("/tmp/a.py", BAD)],
    )
    assert outcomes(repo, id) == {
        "clean": "kept",
        "left": "shipped",
        "mended": "mended",
        "committed": "shipped",
        "stopped": "mended",
        "old": "kept",
        "moved": "kept",
        "subagent": "shipped",
        "piece": "broken",
        "overwritten": "unknown",
    }


def test_an_occasion_narrows_the_attempts_and_a_cut_function_is_unknown(repo):
    id = proposed(repo, PARALLEL, "*_test.go")
    old = f"package a\n\n{PARALLEL['bad']}\n\nfunc help() {{\n}}\n"
    past(
        repo,
        helper=[edit("a_test.go", "help", "assist", whole=old)],
        serial=[edit("a_test.go", "func help()", "func TestB(t *testing.T)", whole=old)],
        parallel=[create("b_test.go", f"package a\n\n{PARALLEL['good']}\n")],
        cut=[edit("a_test.go", "func help() {", "func TestB(t *testing.T) {")],
    )
    assert outcomes(repo, id) == {"serial": "shipped", "parallel": "kept", "cut": "unknown"}
    listed = repo.json("replay", id, "--transcripts")["attempts"]
    assert {it["id"]: it["broken"] for it in listed} == {"serial": True, "parallel": False, "cut": None}


def test_a_duty_applies_to_the_commits_that_were_made(repo):
    id = proposed(repo, TESTS | {"due": "commit"}, "*.py")
    change = create("a.py", "1\n")
    past(
        repo,
        kept=[change, shell("make test", failed=True), shell(COMMIT)],
        skipped=[change, shell(COMMIT)],
        outdated=[shell("make test"), shell(f"sed -i s/a/b/ a.py && {COMMIT}")],
        not_run=[change, rejected("make test", "No."), shell(COMMIT)],
        retried=[change, shell(COMMIT, failed=True), shell(f"make test && {COMMIT}")],
        denied=[
            change,
            shell(COMMIT, "PreToolUse:Bash hook: no", failed=True),
            shell(f"make test; {COMMIT}"),
        ],
        uncommitted=[change, rejected(COMMIT, "Later.")],
        docs=[create("a.md", "1\n"), shell(COMMIT)],
        other_repository=[change, shell(f"cd /tmp && {COMMIT}")],
    )
    assert outcomes(repo, id) == {
        "kept": "kept",
        "skipped": "shipped",
        "outdated": "shipped",
        "not_run": "shipped",
        "retried": "kept",
        "denied": "mended",
    }


def test_a_duty_at_the_stop_is_due_after_each_turn_that_the_agent_ended(repo):
    id = proposed(repo, TESTS, "*.py")
    change, next_turn = create("a.py", "1\n"), [said("Done."), user("Run the tests.")]
    interrupt = [user("[Request interrupted by user]"), user("Run the tests first.")]
    past(
        repo,
        never=[change],
        later=[change, next_turn, shell("make test")],
        interrupted=[change, interrupt, shell("make test")],
    )
    assert outcomes(repo, id) == {"never": "shipped", "later": "mended", "interrupted": "kept"}


def test_commands_and_paths_are_judged_and_nothing_is_executed(repo):
    npm = proposed(repo, NPM)
    lock = proposed(repo, {"path": "*.lock", "bad": "a.lock", "good": "a.py"})
    past(
        repo,
        npm=[shell("cd web && npm install; touch ran")],
        pnpm=[shell("pnpm install")],
        quoted=[shell("echo 'npm install' > a.lock")],
        refused=[rejected("npm install", "Use pnpm."), create("a.py", "1\n")],
    )
    assert outcomes(repo, npm) == {"npm": "shipped", "pnpm": "kept", "refused": "mended"}
    assert outcomes(repo, lock) == {"quoted": "shipped", "npm": "kept", "refused": "kept"}
    assert not (repo.root / "ran").exists()


def test_work_in_another_worktree_counts_under_that_worktrees_paths(repo):
    id = proposed(repo, TIMEOUT, "src")
    repo.commit()
    repo.git("worktree", "add", ".trees/side")
    write(repo.root / ".trees/side", "side", *create("src/a.py", BAD))
    assert outcomes(repo, id) == {"side": "shipped"}


def test_the_report_stores_no_words_and_reads_again_only_what_changed(repo, monkeypatch):
    read, reading = [], attempts.PastAttempt.read
    monkeypatch.setattr(attempts.PastAttempt, "read", lambda self: read.append(self.id) or reading(self))

    def reported():
        read.clear()
        rows = repo.json("report")["rules"]
        return sorted(read), sorted((row["before"]["applied"], row["before"]["broken"]) for row in rows)

    proposed(repo, TIMEOUT)
    past(repo, one=[create("private_name.py", GOOD)], two=[create("b.py", "requests.get(private_word)\n")])
    assert reported() == (["one", "two"], [(2, 1)])
    assert reported() == ([], [(2, 1)])
    past(repo, one=[create("private_name.py", GOOD), create("c.py", BAD)])
    assert reported() == (["one"], [(2, 2)])
    proposed(repo, NPM)
    assert reported() == (["one", "two"], [(0, 0), (2, 2)])
    (repo.root / ".git/hardwon/assessment.db").unlink()
    assert reported()[1] == [(0, 0), (2, 2)]
    stored = b"".join(
        Path(top, name).read_bytes() for top, _, names in os.walk(repo.root / ".git") for name in names
    )
    assert b"private_" not in stored


def test_a_history_that_was_resumed_under_a_new_id_counts_once(repo):
    proposed(repo, TIMEOUT)
    opening = json.loads(json.dumps(create("a.py", BAD)).replace('"call', '"toolu_01Qx7Lm2Vb9Kd4Rt'))
    write(repo.root, "original", *opening)
    write(repo.root, "resumed", *opening, *edit("a.py", "url", "url, timeout=1"))
    [row] = repo.json("report")["rules"]
    assert (row["before"]["applied"], row["before"]["mended"]) == (1, 1)


def test_the_hook_counts_the_same_occasions(repo):
    repo.hook = hook_in_this_process
    repo.run("init", "--agent", "claude-code")
    ids = proposed(repo, PARALLEL, "*_test.go"), proposed(repo, NPM)
    repo.run("review", "admit", *ids, "--yes")
    repo.commit()
    for name, body in {
        "helper": "func help() {\n}",
        "good": PARALLEL["good"],
        "bad": PARALLEL["bad"],
    }.items():
        attempt(repo, name, (f"{name}_test.go", f"package a\n\n{body}\n"))
        repo.commit()
    for number, line in enumerate(("ls", "pnpm install", "pnpm test", "npm install")):
        agent = started(repo, f"shell-{number}")
        agent.send("PreToolUse", tool_name="Bash", tool_input={"command": line})
        agent.send("Stop")
    rows = {row["lesson"]: row["after"] for row in repo.json("report")["rules"]}
    assert [(rows[id]["applied"], rows[id]["broken"]) for id in ids] == [(2, 1), (3, 1)]


def test_an_occasion_that_misses_an_example_is_refused(repo):
    line = json.dumps({"text": "Use pnpm.", "guard": NPM | {"occasion": "npm "}})
    assert "must match both examples" in repo.run("import", "-", input=line, status=2).stderr


@pytest.mark.parametrize("guard", [TIMEOUT, {"regex": r"get\(\w+\)", "bad": BAD, "good": GOOD}])
def test_trying_the_changed_blocks_first_loses_no_hit(repo, guard):
    id = proposed(repo, guard)
    active, draw = activate(open_workspace(str(repo.root)).find(id).lesson), random.Random(3)
    pieces = [BAD, GOOD, "\n", "\n", "x = 1\n", f"def f():\n    {BAD}", f"class A:\n\n    {GOOD}", f"# {BAD}"]
    for _ in range(300):
        old = draw.choices(pieces, k=12)
        at = draw.randrange(12)
        new = [*old[:at], *draw.choices(pieces, k=draw.randrange(3)), *old[at + draw.randrange(3) :]]
        change = Change("a.py", None, "".join(old), "".join(new), "file", False)
        whole = judge([active], "a.py", change.before, change.after)
        assert bool(change.comes_near(active) and change.judged_by(active).hits) == bool(whole.hits)


def test_an_unreadable_transcript_is_named_and_passed_over(repo):
    id = proposed(repo, TIMEOUT)
    past(repo, whole=[create("a.py", BAD)])
    damaged = write(repo.root, "damaged", {"type": "of tomorrow"})
    result = repo.json("replay", id, "--transcripts")
    assert [it["id"] for it in result["attempts"]] == ["whole"]
    assert str(damaged) in result["warnings"][0]
