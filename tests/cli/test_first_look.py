"""What `make run` starts."""

import subprocess
import sys


def first_look(repo, folder, status=0):
    argv = [sys.executable, "-m", "hardwon.cli.first_look", "-C", folder]
    done = subprocess.run(argv, env=repo.env, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def everything_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_it_shows_rules_guards_and_their_trial_and_writes_nothing(repo, tmp_path):
    repo.write("AGENTS.md", "# Rules\n\n- Never run `npm install`.\n- Always keep functions short.\n")
    repo.write("setup.sh", "#!/bin/sh\nnpm install\n")
    repo.commit()
    before = everything_in(tmp_path)  # The home and .git too.
    shown = first_look(repo, repo.root)
    assert "Found 2 rules" in shown
    assert "AGENTS.md:3" in shown
    assert "setup.sh:2  npm install" in shown
    assert everything_in(tmp_path) == before


def test_without_rules_or_a_repository_it_says_what_to_do(repo, tmp_path):
    assert "No rule was found" in first_look(repo, repo.root)
    assert "not in a git repository" in first_look(repo, tmp_path / "home", status=2)
