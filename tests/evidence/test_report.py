"""Histories with a known truth, played through the real hook."""

import csv
import sys
import threading

import pytest

from hardwon.evidence.counting.assessment import assess_hourly
from hardwon.evidence.report import events_named, report
from hardwon.sync.run import open_workspace
from tests.evidence.histories import (
    BAD,
    GOOD,
    SLY,
    attempt,
    blocking_lesson,
    hook_in_this_process,
    opportunities,
    outcomes,
    regex,
    sight,
    started,
    summary,
)
from tests.evidence.recounting import SCRIPT, comparable, recounted
from tests.support import IN_AN_AGENT, TIMEOUT_GUARD, TIMEOUT_LESSON, Agent


@pytest.fixture(autouse=True)
def _quick_hook(repo):
    repo.hook = hook_in_this_process


@pytest.fixture
def lesson(repo):
    return blocking_lesson(repo)


def test_a_scripted_history_gives_exactly_the_expected_cells(repo, lesson, tmp_path):
    del repo.hook  # Here each event starts the real program.
    everywhere = repo.admit("It holds everywhere.", *regex("FIXME"))
    idle = repo.admit("Nobody works here.", *regex("DROP"), "--path", "sql")
    thin = repo.admit("No console.", *regex("console"), "--path", "web")
    repo.commit()

    attempt(repo, "denied", ("src/a.py", BAD), ("src/a.py", BAD), ("src/a.py", GOOD))
    shell = started(repo, "shell")
    shell.generates("src/b.py", BAD)
    assert shell.send("Stop")["decision"] == "block"
    shell.send("Stop", stop_hook_active=True)
    attempt(repo, "missed", ("src/c.py", BAD), ("src/c.py", SLY))
    attempt(repo, "unparsed", ("src/d.py", "def f(:\n    requests.get(url\n"))
    attempt(repo, "clean", ("src/e.py", GOOD), ("web/a.js", "console.log(1)\n"))
    attempt(repo, "elsewhere", ("README.md", "Words.\n"))
    broken, config = started(repo, "broken"), repo.root / ".hardwon/config.toml"
    (repo.root / ".git/hardwon/index.db").unlink()
    settings = config.read_bytes()
    config.write_text("format = 99\n")  # The hook cannot rebuild the index.
    broken.write("src/f.py", GOOD)
    config.write_bytes(settings)
    broken.send("Stop")
    other = Agent(repo, "died")
    other.fields["model"] = "other-model"
    other.start()
    other.write("src/g.py", GOOD)
    assert outcomes(repo, lesson)["missed"] == "ran-caught"
    sight(repo, lesson, "src/c.py")
    sight(repo, lesson, "src/d.py", 2)

    assert outcomes(repo, lesson) == {
        "denied": "ran-caught",
        "shell": "ran-caught",
        "missed": "ran-missed",
        "unparsed": "did-not-run",
        "broken": "execution-error",
        "died": "unavailable",
        "clean": "not-applicable",
    }
    expected = {
        (lesson, "test-model"): (2, 5, 0, None),
        (lesson, "other-model"): (0, 0, 1, "capture-gap"),
        (everywhere, "test-model"): (0, 1, 0, "inconclusive"),
        (everywhere, "other-model"): (0, 0, 1, "capture-gap"),
        (idle, None): (0, 0, 0, "zero-eligible"),
        (thin, "test-model"): (1, 1, 0, "inconclusive"),
    }
    found = repo.json("report", "--export", tmp_path / "records.jsonl")
    assert summary(found["cells"]) == expected
    assert recounted(tmp_path / "records.jsonl") == comparable(found["cells"])
    [rated] = [cell for cell in found["cells"] if cell["rate"] is not None]
    assert (rated["rate"], rated["interval"]) == (0.4, [0.1176, 0.7693])
    assert (rated["mended"], rated["left_standing"]) == (1, 1)
    behind = events_named(open_workspace(str(repo.root)), rated["events"])
    assert len(behind) == len(rated["events"])
    assert {event["kind"] for event in behind} == {"guard-ran", "write", "sighting", "hook-error"}
    rows = {row["lesson"]: row for row in found["lessons"]}
    assert [rows[lesson][name] for name in ("caught", "missed", "did_not_run")] == [2, 1, 1]
    assert list(rows[idle]["retire"]) == ["never eligible"]
    printed = repo.run("report").stdout
    assert "caught, of known defects" in printed and printed.count("%") == 4

    (repo.root / ".git/hardwon/assessment.db").unlink()
    assert repo.json("report")["cells"] == found["cells"]
    merged = repo.json("report", "--by", "agent")["cells"]
    assert summary(merged)[lesson, "*"] == (2, 5, 1, None) and "model" in merged[0]["merged"]
    assert "Merged across version, task, repository, model" in repo.run("report", "--by", "agent").stdout
    late = repo.admit("Came after the pass.", *regex("late"), "--path", "src")
    cells = report(open_workspace(str(repo.root))).to_json()["cells"]
    assert summary(cells) == expected | {(late, None): (0, 0, 0, "unassessed")}


def test_the_recount_script_is_short_and_needs_only_the_standard_library():
    assert len(SCRIPT.partition("import")[2].splitlines()) <= 30
    imported = {line.split()[1] for line in SCRIPT.splitlines() if line.startswith(("import", "from"))}
    assert imported <= sys.stdlib_module_names


def test_a_commit_that_no_checkpoint_saw_is_listed_once_and_is_in_no_rate(repo):
    repo.write("src/old.py", BAD)
    repo.commit()
    lesson = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--path", "src")
    attempt(repo, "warned", ("src/seen.py", BAD))
    repo.write("src/new.py", BAD)
    repo.commit()
    assert [each["path"] for each in repo.json("report")["unchecked"]] == ["src/new.py"]

    repo.git("commit", "--amend", "-m", "Reworded")
    (repo.root / ".git/hardwon/assessment.db").write_text("damaged" * 100)
    found = repo.json("report")
    assert [(each["path"], each["attempt"]) for each in found["unchecked"]] == [("src/new.py", None)]
    assert summary(found["cells"]) == {(lesson, "test-model"): (1, 1, 0, "inconclusive")}
    assert "Got through unchecked" in repo.run("report").stdout


@pytest.mark.parametrize(("checked", "outcome"), [(False, "did-not-run"), (True, "ran-caught")])
def test_a_write_where_the_guard_was_absent_is_traced_from_the_commit(repo, lesson, checked, outcome):
    repo.git("checkout", "-b", "older")
    repo.git("rm", "-r", ".hardwon/lessons", ".hardwon/reviews")
    attempt(repo, "unguarded", ("src/a.py", BAD))
    repo.git("checkout", "main", "--", ".hardwon")
    repo.git("add", "-A")
    if checked:
        repo.run("check", "--staged", "--fail-on", "warn", status=1)
    repo.commit()
    assert outcomes(repo, lesson) == {"unguarded": outcome}


def test_what_was_written_before_the_guard_is_no_opportunity(repo):
    repo.run("init", "--agent", "claude-code")
    attempt(repo, "early", ("src/a.py", BAD))
    lesson = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--path", "src")
    sight(repo, lesson, "src/a.py")
    assert outcomes(repo, lesson) == {}


def test_a_change_that_two_live_attempts_could_have_made_is_neithers(repo, lesson):
    one, two = started(repo, "one"), started(repo, "two")
    with one.shell(), two.shell():
        repo.write("src/a.py", BAD)
    one.send("Stop")
    assert outcomes(repo, lesson) == {"one": "unavailable"}
    two.send("Stop")
    assert outcomes(repo, lesson) == {"one": "unavailable", "two": "unavailable"}


def test_a_parent_is_not_credited_with_the_catch_of_its_child(repo):
    lesson = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--path", "src")
    parent, child = started(repo, "parent"), started(repo, "parent", child="child")
    child.write("src/a.py", BAD)
    child.send("SubagentStop")
    parent.send("Stop")
    [(name, only)] = opportunities(repo, lesson).items()
    assert name != "parent" and (only["outcome"], only["mended"]) == ("ran-caught", False)


def test_a_sighting_of_a_line_that_was_caught_is_no_miss_and_one_that_two_wrote_is_unknown(repo):
    lesson = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--path", "src")
    attempt(repo, "warned", ("src/a.py", BAD))
    attempt(repo, "one", ("src/b.py", SLY))
    attempt(repo, "two", ("src/b.py", "x = 1\n"), ("src/b.py", SLY))
    sight(repo, lesson, "src/a.py")
    sight(repo, lesson, "src/b.py")
    assert outcomes(repo, lesson) == {"warned": "ran-caught", "one": "unavailable", "two": "unavailable"}
    assert [each["path"] for each in repo.json("report")["untraced"]] == ["src/b.py"]


@pytest.mark.parametrize(("alone", "outcome"), [(True, "ran-missed"), (False, "not-applicable")])
def test_a_failed_test_is_a_miss_only_if_one_attempt_wrote_all_that_is_new(repo, tmp_path, alone, outcome):
    repo.run("init", "--agent", "claude-code")
    case = repo.json("case", "open", "It hung", "--signature", "test:api::hangs", "--path", "src")["id"]
    repo.run("case", "cause", case, "No timeout.", "--confirm")
    repo.run("case", "remedy", case, "Give one.", "--verify")
    lesson = repo.json("case", "draft", case, *TIMEOUT_GUARD)["id"]
    repo.run("review", "admit", lesson)
    repo.commit()
    repo.run("case", "resolve", case)
    attempt(repo, "writer", ("src/a.py", SLY))
    if not alone:
        repo.write("src/by_a_person.py", "x = 1\n")
    repo.commit()
    junit = tmp_path / "junit.xml"
    junit.write_text('<testsuite><testcase classname="api" name="hangs"><failure/></testcase></testsuite>')
    repo.run("case", "sighting", "import", junit)
    assert outcomes(repo, lesson) == {"writer": outcome}


def test_commands_and_tests_have_opportunities_too(repo):
    repo.run("init", "--agent", "claude-code")
    guard = ("--guard-command", "pip install", "--bad", "pip install x", "--good", "uv add x")
    command = repo.admit("Use uv.", *guard, "--mode", "block")
    repo.write("check.sh", "grep -q broken src/* && { echo AssertionError; exit 1; }; exit 0\n")
    config = repo.root / ".hardwon/config.toml"
    config.write_text(config.read_text() + '\n[test]\ncommand = "sh {path}"\n')
    test = repo.admit("Keep it working.", "--guard-test", "check.sh", "--path", "src")
    repo.run("trust", "--yes")
    repo.commit()
    for name, line, text in (("good", "ls", "fine\n"), ("bad", "pip install x", "broken\n")):
        agent = started(repo, name)
        agent.tries("Bash", command=line)
        agent.write("src/a.txt", text)
        agent.send("Stop")
    expected = {"good": "not-applicable", "bad": "ran-caught"}
    assert (outcomes(repo, command), outcomes(repo, test)) == (expected, expected)


def test_a_hit_that_a_person_waived_is_no_catch(repo, lesson):
    waived = f"requests.get(url)  # hardwon: allow {lesson} a local socket\n"
    agent = attempt(repo, "asks", ("src/a.py", BAD), ("src/a.py", waived))
    assert outcomes(repo, lesson) == {"asks": "ran-caught"}
    [request] = (repo.root / ".git/hardwon/requests").iterdir()
    repo.run("review", "admit", request.stem)
    assert outcomes(repo, lesson) == {"asks": "not-applicable"}
    assert agent.write("src/a.py", waived) is None
    agent.send("Stop")
    assert outcomes(repo, lesson) == {"asks": "not-applicable"}


def test_only_a_person_marks_a_hit_as_false_and_it_stands_beside_the_catches(repo, lesson):
    attempt(repo, "one", ("src/a.py", BAD))
    sighting = opportunities(repo, lesson)["one"]["sighting"]
    assert sighting in repo.run("report", "--lesson", lesson).stdout
    assert "Only a person" in repo.run("receipt", "false", sighting, env=IN_AN_AGENT, status=2).stderr

    repo.run("receipt", "false", sighting)
    [cell] = repo.json("report")["cells"]
    assert (cell["numerator"], cell["denominator"], cell["false_hits"]) == (0, 0, 1)
    repo.run("receipt", "false", sighting, "--undo")
    assert outcomes(repo, lesson) == {"one": "ran-caught"}


def test_an_outcome_by_hand_is_marked_counts_once_and_cannot_hide_a_miss(repo, lesson):
    attempt(repo, "one", ("src/a.py", BAD))
    sighting = opportunities(repo, lesson)["one"]["sighting"]
    add = ("receipt", "add", lesson)
    assert (
        "Only a person" in repo.run(*add, "ran-missed", "--attempt", "one", env=IN_AN_AGENT, status=2).stderr
    )
    assert "needs a sighting" in repo.run(*add, "ran-caught", "--attempt", "one", status=2).stderr
    assert "--agent" in repo.run(*add, "ran-missed", "--attempt", "typo", status=2).stderr
    unseen = ("--attempt", "unseen", "--agent", "cursor")
    assert "already counts" in repo.run(*add, "ran-caught", *unseen, "--sighting", sighting, status=2).stderr

    for _ in range(2):
        repo.run(*add, "did-not-run", *unseen)
        repo.run(*add, "ran-missed", "--attempt", "one")
    assert "still counts as ran-missed" in repo.run(*add, "ran-caught", "--sighting", sighting).stdout
    cells = repo.json("report")["cells"]
    assert [(it["agent"], it["numerator"], it["denominator"], it["by_hand"]) for it in cells] == [
        ("claude-code", 0, 1, 1),
        ("cursor", 0, 1, 1),
    ]
    assert "did-not-run, by hand" in repo.run("receipt", "list").stdout


def test_versions_are_counted_apart_and_the_attempt_that_taught_a_lesson_is_left_out(repo, lesson):
    attempt(repo, "first", ("src/a.py", BAD))
    repo.run("update", lesson, "--mode", "warn")
    repo.run("review", "admit", lesson)
    assert "only an old version seen" in repo.json("report")["lessons"][0]["retire"]
    attempt(repo, "second", ("src/a.py", BAD))
    assert [cell["numerator"] for cell in repo.json("report")["cells"]] == [1, 1]

    file = repo.root / f".hardwon/lessons/{lesson}.md"
    file.write_text(file.read_text().replace("---\n", "---\nattempt: second\n", 1))
    assert sorted(cell["state"] for cell in repo.json("report")["cells"]) == ["inconclusive", "zero-eligible"]


def test_trace_lists_what_was_changed_after_the_lesson_was_given(repo, lesson):
    attempt(repo, "given", ("before.txt", "x\n"), ("src/a.py", BAD), ("src/a.py", GOOD))
    attempt(repo, "not-given", ("other.txt", "x\n"))
    [given] = repo.json("receipt", "trace", lesson)["attempts"]
    assert (given["attempt"], given["files"]) == ("given", ["src/a.py"])
    assert "No agent" in repo.run("receipt", "trace", lesson, "--version", "zz").stdout


def test_csv_runs_no_formula(repo, lesson, tmp_path):
    agent = Agent(repo)
    agent.fields["model"] = "=HYPERLINK(1)"
    agent.write("src/a.py", BAD)
    repo.run("report", "--export", tmp_path / "records.csv")
    rule, _, row, *_ = csv.DictReader((tmp_path / "records.csv").read_text().splitlines())
    assert "Denominator" in rule["rule"] and row["model"] == "'=HYPERLINK(1)"


def test_a_ledger_that_is_damaged_is_said_and_its_successor_is_read_from_the_start(repo, lesson):
    attempt(repo, "one", ("src/a.py", BAD))
    before = repo.json("report")
    ledger = repo.root / ".git/hardwon/ledger.db"
    ledger.write_text("damaged" * 1000)
    after = repo.json("report")
    assert "The ledger was damaged" in after["warnings"][0]
    assert (after["cells"], after["lessons"]) == (before["cells"], before["lessons"])


@pytest.mark.parametrize(("setting", "passes"), [("1", 2), ("0", 0)])
def test_the_hourly_pass_outlives_a_failure_and_can_be_switched_off(
    repo, lesson, monkeypatch, setting, passes
):
    monkeypatch.setenv("HARDWON_ASSESS", setting)
    stop, folders = threading.Event(), [str(repo.root), str(repo.root / "missing")]
    assess_hourly(lambda: open_workspace(folders.pop()), stop, then=lambda _: stop.set(), seconds=0)
    assert 2 - len(folders) == passes
    assert bool(report(open_workspace(str(repo.root))).assessed_at) == bool(passes)
