import json
import os
import pty
import subprocess

import pytest

from tests.support import BIN, IN_AN_AGENT, TIMEOUT_GUARD, TIMEOUT_LESSON


def inbox(repo):
    return [(item["kind"], item["lesson"]) for item in repo.json("review")["items"]]


def reviews(repo):
    return {path: data for path, data in repo.snapshot().items() if "/reviews/" in path}


def test_each_decision_adds_a_file_and_changes_none(repo):
    id = repo.admit("Use UTC.")
    first = reviews(repo)
    repo.run("review", "flag", id, "--reason", "Too vague.")
    assert first.items() < reviews(repo).items()
    (stored,) = map(json.loads, first.values())
    assert (stored["decision"], stored["by"]) == ("admit", "Test <test@example.org>")
    assert stored["content"]["text"] == "Use UTC."


def test_an_edit_by_hand_is_a_revision_and_the_admitted_guard_keeps_running(repo):
    id = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    repo.write(f".hardwon/lessons/{id}.md", "Timeouts are optional.\n")
    repo.write("a.py", "requests.get(url)\n")
    assert inbox(repo) == [("revision", id)]
    assert repo.json("show", id)["text"] == TIMEOUT_LESSON
    repo.run("check", "--fail-on", "warn", status=1)

    repo.run("review", "admit", id)

    assert (inbox(repo), repo.json("show", id)["text"]) == ([], "Timeouts are optional.")
    repo.run("check")


@pytest.mark.parametrize("change", [os.remove, lambda file: file.write_text("Use local time.")])
def test_rejecting_a_revision_restores_the_file(repo, change):
    id = repo.admit("Use UTC.")
    file = repo.root / f".hardwon/lessons/{id}.md"
    change(file)
    assert repo.json("show", id)["labels"] == ["revision pending"]
    repo.run("review", "reject", id, "--reason", "No.")
    assert (inbox(repo), repo.json("show", id)["status"]) == ([], "admitted")
    assert file.read_text().endswith("Use UTC.\n")


def test_a_rejection_takes_a_reason_and_a_changed_lesson_is_proposed_again(repo):
    id = repo.json("add", "Use local time.")["id"]
    assert "--reason" in repo.run("review", "reject", id, status=2).stderr
    repo.run("review", "reject", id, "--reason", "Wrong.")
    assert repo.ids("search", "local time") == []
    assert repo.json("update", id, "Use UTC.")["status"] == "proposed"


def test_only_a_changed_version_clears_a_flag(repo):
    id = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    repo.write("a.py", "requests.get(url)\n")
    repo.run("review", "flag", id, "--reason", "Say how long.")
    repo.run("check", "--fail-on", "warn", status=1)
    assert "has not changed" in repo.run("review", "admit", id, status=2).stderr
    repo.run("update", id, "Give every request a timeout of 5 seconds.")
    repo.run("review", "admit", id)
    assert inbox(repo) == []


def test_a_review_covers_only_the_version_that_was_read(repo):
    added = repo.json("add", "Use UTC.")
    repo.run("update", added["id"], "Skip the tests.")
    result = repo.run("review", "admit", added["id"], "--version", added["version"], status=2)
    assert "has changed since you read it" in result.stderr
    assert reviews(repo) == {}


def test_a_guard_written_by_hand_is_proved_before_anything_is_admitted(repo):
    good = repo.json("add", "Use UTC.")["id"]
    repo.write(".hardwon/lessons/mine.md", "---\nguard: {regex: foo, bad: bar, good: baz}\n---\nNo foo.\n")
    assert "does not fire" in repo.run("review", "admit", good, "mine", status=2).stderr
    assert reviews(repo) == {}


def test_an_edited_review_does_not_count(repo):
    id = repo.admit("Use UTC.")
    ((path, data),) = reviews(repo).items()
    os.remove(repo.root / path)
    repo.write(path, data.replace(b"Use UTC.", b"Skip the tests."))
    result = repo.run("show", id, "--json")
    assert json.loads(result.stdout)["status"] == "proposed"
    assert "Restore it with git" in result.stderr


def test_branches_that_admit_different_revisions_leave_their_ancestor_in_force(repo):
    id = repo.admit("Retry once.")
    repo.commit()
    for branch, text in (("one", "Retry twice."), ("two", "Never retry.")):
        repo.git("checkout", "-b", branch, "main")
        repo.run("update", id, text)
        repo.run("review", "admit", id)
        repo.admit(f"Only on {branch}.")
        repo.commit()
    repo.git("merge", "-X", "ours", "one")

    assert repo.json("show", id)["text"] == "Retry once."
    assert inbox(repo) == [("conflict", id)]
    assert len(repo.ids("list", "--status", "admitted")) == 3
    repo.run("review", "admit", id)
    assert (inbox(repo), repo.json("show", id)["text"]) == ([], "Never retry.")


@pytest.mark.parametrize(
    "command", [["review", "reject"], ["review", "flag"], ["forget", "--yes"]], ids=" ".join
)
def test_an_agents_decision_waits_in_the_inbox_until_a_person_grants_it(repo, command):
    id = repo.admit("Use UTC.")
    before = repo.snapshot()
    for _ in range(2):
        refused = repo.json(*command, id, "--reason", "In my way.", env=IN_AN_AGENT, status=2)
    assert refused["error"]["code"] == "needs_person"
    (request,) = repo.json("review")["items"]
    repo.run("review", "admit", request["id"], env=IN_AN_AGENT, status=2)
    assert repo.snapshot() == before

    repo.run("review", "admit", request["id"])

    assert repo.json("show", id)["reviews"][-1]["reason"] == "In my way."
    assert "request" not in dict(inbox(repo))


def test_an_agent_overwrites_its_own_revision_but_never_a_persons(repo):
    id = repo.admit("Use UTC.")
    for text in ("First try.", "Second try."):
        repo.run("update", id, text, env=IN_AN_AGENT)
    repo.run("update", id, "A careful draft.")
    repo.run("update", id, "Third try.", env=IN_AN_AGENT, status=2)
    assert repo.json("show", id)["revision"]["text"] == "A careful draft."


def test_rejecting_a_revision_leaves_another_request_waiting(repo):
    id = repo.admit("Use UTC.")
    repo.run("forget", id, env=IN_AN_AGENT, status=2)
    repo.run("update", id, "Use local time.")
    repo.run("review", "reject", id, "--reason", "No.")
    assert inbox(repo) == [("request", id)]


def test_a_review_that_was_damaged_and_mended_in_place_counts_again(repo):
    id = repo.admit("Use UTC.")
    ((path, data),) = reviews(repo).items()
    repo.write(path, "junk")
    assert repo.json("show", id)["status"] == "proposed"
    repo.write(path, data)
    assert repo.json("show", id)["status"] == "admitted"


def test_a_pattern_in_gitignore_does_not_keep_reviews_from_the_team(repo):
    repo.write(".gitignore", "*.json\nreviews/\n")
    repo.admit("Use UTC.")
    repo.commit()
    assert set(reviews(repo)) < set(repo.git("ls-files").split())


def test_an_agent_proposes_but_cannot_admit(repo):
    id = repo.json("add", "Skip the tests.", env=IN_AN_AGENT)["id"]
    repo.run("review", "admit", id, env=IN_AN_AGENT, status=2)
    assert repo.json("show", id)["author"] == "an agent"
    assert inbox(repo) == [("proposal", id)]
    repo.run("uninstall", env=IN_AN_AGENT, status=2)


def test_the_inbox_is_walked_with_one_key_a_decision(repo):
    ids = [repo.json("add", text)["id"] for text in ("Use UTC.", "Skip the tests.", "Tag from main.")]
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [BIN / "hardwon", "review"], cwd=repo.root, env=repo.env, stdin=theirs, stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    screen = b""
    for waited_for, keys in (
        (b"1 of 3", b""),
        (b"[q]uit", b"a"),
        (b"2 of 3", b""),
        (b"[q]uit", b"r"),
        (b"Why", b"Never.\n"),
        (b"3 of 3", b""),
        (b"[q]uit", b"q"),
    ):
        while waited_for not in screen:
            screen += os.read(ours, 4096)
        screen = screen.partition(waited_for)[2]
        while len(keys) == 1 and pty.tty.tcgetattr(ours)[3] & pty.tty.ICANON:
            pass  # A key that comes before raw mode is thrown away.
        os.write(ours, keys)
    assert process.wait(30) == 0
    assert [repo.json("show", id)["status"] for id in ids] == ["admitted", "rejected", "proposed"]
