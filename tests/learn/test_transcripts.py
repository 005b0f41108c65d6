"""`hardwon learn --transcripts`."""

import json
import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest

from hardwon.agents.transcripts.calls import calls
from hardwon.agents.transcripts.finding import transcripts_of
from hardwon.learn.transcripts import reading
from hardwon.store.layout import find_layout
from tests.learn.made_up_transcripts import REJECTED, call, nested, queued, rejected, said, shell, user, write
from tests.support import BIN

LEARN = ("learn", "--transcripts")
TOKEN = "ghp_" + "q7Zr2LmX9vKd4TbW8nHs3JfY6cPa1GeU5oRi"


def typed(repo):
    return [message.text for message in reading.read_past(find_layout(repo.root), keep=False).messages]


def items(repo):
    block = repo.json(*LEARN, "--brief")["brief"].rpartition("```jsonl\n")[2]
    return [line for line in map(json.loads, block.splitlines()[:-1]) if "key" in line]


def test_only_what_a_person_typed_is_taken_with_what_it_answered(repo):
    question = {"question": "Which?", "options": [{"label": "Red"}, {"label": "Blue"}]}
    write(
        repo.root,
        "one",
        user("Add a cache"),
        user("Base directory for this skill", isMeta=True),
        user("So far the user wanted a cache", isCompactSummary=True),
        user("Do the plan", planContent="# Plan"),
        user("The build ended", origin={"kind": "task-notification"}),
        user("<command-name>/clear</command-name>"),
        user('<teammate-message from="a">Hello</teammate-message>'),
        user("Search the tree", isSidechain=True),
        said("I mocked the database."),
        user("<system-reminder>Be brief</system-reminder>\nWhy is it mocked?"),
        *rejected("git push -f", "never force it"),
        *shell("cat log", "the user said:\nnothing", beside="and test it"),
        *queued("keep the old name", then="remove"),
        *queued("taken back", then="popAll"),
        *queued("/model", then="remove"),
        *queued("then commit", then="remove"),
        *shell("make", beside="then commit"),
        user([{"type": "text", "text": "[Request interrupted by user]"}]),
        *shell("make all"),
        user([{"type": "text", "text": "[Request interrupted by user]"}]),
        user("<my-widget> is the broken one"),
        *nested(user("Look around"), *rejected("find /", "stay in the repository")),
        *call("AskUserQuestion", {}, toolUseResult={"questions": [question], "answers": {"Which?": "Red"}}),
        *call("AskUserQuestion", {}, toolUseResult={"questions": [question], "answers": {"Which?": "Green"}}),
    )
    assert [{name: text for name, text in item.items() if name != "key"} for item in items(repo)] == [
        {"typed": "Add a cache"},
        {"after": "I mocked the database.", "typed": "Why is it mocked?"},
        {"rejected": "Bash git push -f", "typed": "never force it"},
        {"during": "Bash cat log", "typed": "and test it"},
        {"during": "its work", "typed": "keep the old name"},
        {"during": "Bash make", "typed": "then commit"},
        {"stopped": "Bash make all", "typed": "<my-widget> is the broken one"},
        {"rejected": "Bash find /", "typed": "stay in the repository"},
        {"after": "AskUserQuestion", "typed": "Green"},
    ]


def test_a_resumed_history_counts_once_for_the_attempt_that_had_it_first(repo):
    first, later = user("Use tabs"), user("Now the tests")
    write(repo.root, "a-resumed", first, {**first, "uuid": "replayed"}, later)
    write(repo.root, "b-original", first)
    listed = [(it["attempt"], it["uuid"]) for it in repo.json(*LEARN, "--dry-run")["messages"]]
    assert listed == [("b-original", first["uuid"]), ("a-resumed", later["uuid"])]


def test_worktrees_are_read_and_other_repositories_are_not(repo):
    repo.write("src/a.py", "")
    repo.commit()
    beside = repo.root.parent
    for name in ("linked", "deleted"):
        repo.git("worktree", "add", "-q", str(beside / name))
    shutil.rmtree(beside / "deleted")
    others = [beside / "project-old", beside / "project.src", repo.root / "vendor/inner"]
    for folder in others:
        repo.git("init", "-q", str(folder))
    own = [repo.root, repo.root / "src", repo.root / "gone", beside / "linked", beside / "deleted"]
    for number, folder in enumerate([*own, *others, repo.root / "vendor/inner/gone", beside]):
        write(folder, f"s{number}", user(str(folder)))
    assert typed(repo) == list(map(str, own))
    assert len(repo.json("-C", str(beside / "linked"), *LEARN, "--dry-run")["messages"]) == len(own)


def test_what_cannot_be_read_is_named_and_the_rest_is_read(repo, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 5000)
    torn = write(repo.root, "torn", user("Keep this", slug="\ud83d"))
    torn.write_bytes(b"\xef\xbb\xbf" + torn.read_bytes().replace(b"\n", b"\r\n\r\n") + b'{"type": "us')
    write(repo.root, "binary").write_bytes(b"\0\xff" * 99)
    write(repo.root, "unknown", {"type": "future"})
    write(repo.root, "huge", user("x" * 5000))
    write(repo.root, "odd", {"type": "user", "message": 7}, {"type": ["a"], "data": 1}, user([None, 3, {}]))
    found = repo.json(*LEARN)
    assert {Path(it["path"]).stem for it in found["passed_over"]} == {"binary", "unknown", "huge"}
    assert typed(repo) == ["Keep this"]
    assert all(f"{name}.jsonl" in repo.run(*LEARN).stderr for name in ("torn", "binary", "unknown", "huge"))


def test_calls_come_with_how_they_ended(repo):
    edit = {"file_path": "a.py", "old_string": "1", "new_string": "2"}
    write(
        repo.root,
        "one",
        *call("Edit", edit, toolUseResult={"originalFile": "x = 1\n"}),
        *shell("make", "Exit code 2", failed=True),
        *shell("rm a", REJECTED, failed=True),
        *shell("rm b", "PreToolUse:Bash hook error", failed=True),
        *nested(*shell("ls")),
        shell("sleep 9")[0],
    )
    (source,) = transcripts_of(str(repo.root))
    assert [(it.event.attempt, it.outcome, it.before) for it in calls(source, "/")] == [
        ("one", "ok", "x = 1\n"),
        ("one", "failed", None),
        ("one", "rejected", None),
        ("one", "denied", None),
        ("a1@one", "ok", None),
        ("one", "unknown", None),
    ]


@pytest.mark.parametrize(("got_round", "expected"), [(3, 1), (2, 0)])
def test_an_error_is_shown_if_three_attempts_got_round_it(repo, got_round, expected):
    for number in range(4):
        records = shell(
            "pytest tests", f"Using the usual settings\nt{number}.py: No module named 'app'", failed=True
        )
        if number < got_round:
            records += shell("uv run pytest tests", "Using the usual settings\nall passed")
        write(repo.root, f"s{number}", user("Test it"), *records, *shell("ls"))
        write(repo.root, f"resumed{number}", *records)
    errors = [item for item in items(repo) if "error" in item]
    example = {"command": "pytest tests", "worked": "uv run pytest tests"}
    shown = [(it["error"], it["attempts"], it["examples"][0]) for it in errors]
    assert shown == [("t2.py: No module named 'app'", 3, example)] * expected


def test_the_brief_holds_no_secret_home_folder_or_known_name(repo):
    author = "Odile Marchetti <1+omarch@users.noreply.github.com>"
    repo.git("commit", "-q", "--allow-empty", "-m", "Start", "--author", author)
    body = "MIIEowIBAAKCAQEAq7Zr2LmX9vKd4TbW8nHs3JfY6cPa1GeU5oRiq7Zr2LmX9vKd"
    key = "\n".join(["-----BEGIN RSA PRIVATE" + " KEY-----", *[body] * 9, "-----END RSA PRIVATE KEY-----"])
    write(
        repo.root,
        "one",
        said(key),
        user("ask Odile, or odile marchetti, omarch or o@example.org, about odile/fix"),
        said(f"Sent {TOKEN} {'and so on ' * 6}"),
        user(rf"see /Users/quill/notes, C:\Users\quill\x, {Path.home()}/y and {repo.root}/src/a.py"),
        *rejected(f"curl -H {TOKEN}", f"{'long ' * 70}{TOKEN} {'long ' * 200}"),
    )
    shown = items(repo)
    assert shown[0]["typed"] == "ask NAME, or NAME, NAME or ADDRESS, about NAME/fix"
    assert shown[1]["typed"] == r"see ~/notes, ~\x, ~/y and src/a.py"
    stored = "".join(path.read_text() for path in (repo.root / ".git/hardwon").glob("*.json"))
    assert not any(part in json.dumps(shown) + stored for part in (TOKEN[:8], TOKEN[-8:], body[-12:]))


def test_a_second_run_reads_and_shows_only_what_is_new(repo):
    first = user("do not go and mock the database here")
    write(repo.root, "one", first)
    write(repo.root, "two", user("Thanks"))
    assert repo.json(*LEARN, "--dry-run")["newly_read"] == repo.json(*LEARN, "--dry-run")["newly_read"] == 2
    draft = {"from": [items(repo)[0]["key"]], "text": "Tests use a real database."}
    repo.run("import", "-", "--yes", input=json.dumps(draft))
    assert repo.json(*LEARN)["messages"] == []

    later = user("Shorter names, please")
    write(repo.root, "one", first, later)
    found = repo.json(*LEARN)
    assert (found["newly_read"], [it["uuid"] for it in found["messages"]]) == (1, [later["uuid"]])


def test_with_no_model_a_person_picks_from_the_likeliest(repo):
    repeated = rejected("touch mocks.py", "no, don't mock the database here")
    once = rejected("git push", "wait for the review to end")
    write(repo.root, "one", user("Add a page that lists the orders"), *repeated, *once)
    write(repo.root, "two", said("Done."), user("please don't mock the database"))
    assert repo.json(*LEARN)["likeliest"] == [repeated[1]["uuid"], once[1]["uuid"]]
    assert "A model does better" in repo.run(*LEARN).stdout

    repo.run(*LEARN, "--pick", "1", status=2)
    repo.run(*LEARN, "--pick", "3", "--text", "Use a real one.", status=2)
    repo.run(*LEARN, "--pick", "1", "--text", "No, don't mock the database here.", status=2)
    (id,) = repo.json(*LEARN, "--pick", "1", "--text", "Tests use a real database.")["ids"]
    lesson = next((repo.root / ".hardwon").rglob(f"*{id}*.md")).read_text()
    assert "transcripts of 2 attempts" in lesson and "mock" not in lesson
    assert repo.json(*LEARN)["likeliest"] == [once[1]["uuid"]]


def test_a_model_gets_the_words_only_when_asked_and_only_once(repo, endpoint):
    write(repo.root, "one", user("is there a reason that the database is mocked?"))
    draft = {"from": [repo.json(*LEARN)["messages"][0]["key"]], "text": "Tests use a real database."}
    assert "1 typed message from 1 transcript" in repo.run(*LEARN, "--agent", "model", "--dry-run").stderr
    assert endpoint.asked == []

    endpoint.replies = [json.dumps(draft)]
    assert len(repo.json(*LEARN, "--agent", "model")["ids"]) == 1
    assert repo.json(*LEARN, "--agent", "model")["ids"] == []
    (asked,) = endpoint.asked
    assert "is there a reason" in str(asked)


def test_a_terminal_asks_which_to_keep_and_again_for_words_that_quote(repo):
    write(repo.root, "one", *rejected("touch mocks.py", "no, don't mock the database here"))
    ours, theirs = pty.openpty()
    os.write(ours, b"1\nNo, don't mock the database here\nTests use a real database.\n")
    options = {"cwd": repo.root, "env": repo.env, "capture_output": True, "timeout": 60}
    subprocess.run([BIN / "hardwon", *LEARN], stdin=theirs, check=True, **options)
    os.close(ours)
    os.close(theirs)
    (waiting,) = repo.json("review")["items"]
    assert repo.json("show", waiting["lesson"])["text"] == "Tests use a real database."
