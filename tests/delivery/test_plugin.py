"""An exported plugin and the hook tell each lesson once between them."""

import json
import subprocess

import pytest

from tests.support import BIN, Agent, Repo

CENTS = "Store amounts in whole cents."
WITHOUT_HARDWON = {"PATH": "/usr/local/bin:/usr/bin:/bin"}


@pytest.fixture
def plugin(repo):
    repo.admit(CENTS)
    folder = repo.root.parent / "shop lessons"
    repo.run("export", "--plugin", folder)
    return folder


def told_by(plugin, repo, **env):
    hooks = json.loads((plugin / "hooks/hooks.json").read_text())
    command = hooks["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    env = repo.env | {"CLAUDE_PLUGIN_ROOT": str(plugin), "CLAUDE_PROJECT_DIR": str(repo.root)} | env
    return subprocess.run(["sh", "-c", command], env=env, capture_output=True, text=True, check=True).stdout


def test_the_plugin_gives_way_to_a_hook_that_works_and_only_to_that(repo, plugin):
    assert CENTS in told_by(plugin, repo)
    repo.run("init", "--agent", "claude-code")
    assert told_by(plugin, repo) == "" and CENTS in Agent(repo).start()
    below = repo.write("pay/a.py", "").parent
    assert CENTS in told_by(plugin, repo, CLAUDE_PROJECT_DIR=str(below))
    assert CENTS in told_by(plugin, repo, **WITHOUT_HARDWON)
    settings = repo.root / ".claude/settings.json"
    settings.write_text(settings.read_text().replace('"hardwon-hook', f'"{BIN}/hardwon-hook'))
    assert told_by(plugin, repo, **WITHOUT_HARDWON) == ""


def test_in_another_repository_the_plugin_tells_what_the_hook_there_does_not(repo, plugin):
    other = Repo.create(repo.root.parent / "other", repo.env)
    assert CENTS in told_by(plugin, other)
    assert not (other.root / ".git/hardwon").exists()
    other.run("init", "--agent", "claude-code")
    assert CENTS in told_by(plugin, other)


def test_of_a_newer_plugin_only_the_new_lessons_are_told(repo, plugin):
    repo.run("init", "--agent", "claude-code")
    repo.commit()
    repo.admit("Tag from main only.")
    repo.run("export", "--plugin", plugin)
    repo.commit()
    repo.git("checkout", "HEAD~")
    text = told_by(plugin, repo)
    assert "Tag from main only." in text and CENTS not in text
