import json
import subprocess

import pytest

SETTINGS = ".claude/settings.json"
THEIRS = {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}]}}


def init(repo):
    return repo.json("init", "--agent", "claude-code")


@pytest.mark.parametrize(
    "original",
    [
        None,
        b"",
        b"{}",
        json.dumps(THEIRS).encode(),
        b"\xef\xbb\xbf" + json.dumps(THEIRS, indent="\t").replace("\n", "\r\n").encode(),
    ],
    ids=["none", "empty", "braces", "compact", "windows"],
)
def test_init_twice_changes_nothing_and_uninstall_restores_every_byte(repo, original):
    repo.write("CLAUDE.md", "# Shop\n\n## Releases\nTag from main only.\n")
    if original is not None:
        repo.write(SETTINGS, original)
    before = repo.snapshot()

    assert init(repo)["sync"]["entries"] == 1
    wired = repo.snapshot()
    assert wired["CLAUDE.md"] == before["CLAUDE.md"]
    assert init(repo)["changed"] == []
    assert repo.snapshot() == wired

    repo.run("uninstall")
    assert repo.snapshot() == before
    assert (repo.root / ".claude").exists() == (original is not None)


def test_uninstall_keeps_later_edits_lessons_and_receipts(repo):
    repo.write(SETTINGS, json.dumps(THEIRS))
    init(repo)
    lesson = repo.admit("Use UTC.")
    settings = json.loads((repo.root / SETTINGS).read_text())
    assert settings["hooks"]["PreToolUse"][0] == THEIRS["hooks"]["PreToolUse"][0]
    settings["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "notify"})
    repo.write(SETTINGS, json.dumps(settings | {"model": "opus"}))

    repo.run("uninstall")

    stop = {"Stop": [{"hooks": [{"type": "command", "command": "notify"}]}]}
    assert json.loads((repo.root / SETTINGS).read_text()) == {
        "hooks": THEIRS["hooks"] | stop,
        "model": "opus",
    }
    assert repo.ids("list") == [lesson]
    assert [(it["kind"], it["lesson"]) for it in repo.json("receipt", "list")["receipts"]] == [
        ("installed", lesson)
    ]


@pytest.mark.parametrize("content", ['{"hooks": ', "[]", '{"hooks": "none"}'])
def test_settings_that_cannot_be_read_are_left_alone(repo, content):
    repo.write(SETTINGS, content)
    assert SETTINGS in repo.run("init", "--agent", "claude-code", status=2).stderr
    assert repo.snapshot() == {SETTINGS: content.encode()}


def test_a_teammate_without_hardwon_is_not_held_up(repo):
    init(repo)
    command = json.loads((repo.root / SETTINGS).read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    done = subprocess.run(
        ["/bin/sh", "-c", command], env={"PATH": "/nowhere"}, input=b"{}", capture_output=True
    )
    assert (done.returncode, done.stdout) == (0, b"")
