"""The check at each commit, beside the user's own hook and the tools that manage hooks."""

import os
import shutil
import subprocess

import pytest
import yaml

from tests.support import TIMEOUT_GUARD

BAD = "requests.get(url)\n"
INIT = ("init", "--agent", "claude-code")
# What the first release wrote.
OLD_BLOCK = """\
# hardwon:begin
if command -v hardwon >/dev/null 2>&1; then
  hardwon_status=0; hardwon_found=$(hardwon check --staged --fail-on block --quiet) || hardwon_status=$?
  if [ -n "$hardwon_found" ]; then
    printf '%s\\n' "$hardwon_found"
    if [ "$hardwon_status" -eq 1 ]; then exit 1; fi
  fi
fi
# hardwon:end
"""
OLD_WRAPPER = (
    f"#!/bin/sh\n# Written by `hardwon init --git-hook`.\n{OLD_BLOCK}"
    'if [ -x "$0.before-hardwon" ]; then exec "$0.before-hardwon" "$@"; fi\n'
)
READS_ITS_NAME = """\
#!/usr/bin/env python
import os, sys
folder, name = os.path.split(sys.argv[0])
open(open(f"{folder}/{name}.target").read(), "w")
"""


@pytest.fixture
def lesson(repo):
    id = repo.admit("Give it a timeout.", *TIMEOUT_GUARD, "--mode", "block")
    repo.write("a.py", "")
    repo.commit()
    return id


def commit(repo, **env):
    argv = ["git", "commit", "-am", "Change"]
    return subprocess.run(argv, cwd=repo.root, env=repo.env | env, capture_output=True, text=True)


def script(repo, path, text):
    repo.write(path, text).chmod(0o755)


def checks_commits(repo):
    repo.write("a.py", BAD)
    refused = commit(repo)
    repo.write("a.py", f"mended = {repo.git('rev-parse', 'HEAD')!r}\n")
    assert commit(repo).returncode == 0
    return refused.returncode != 0 and refused.stderr.count("a.py:1") == 1


def state(repo):
    return repo.json("doctor")["git_hook"]["state"]


def husky_install(repo, block=""):
    repo.write(".husky/_/.gitignore", "*")
    script(repo, ".husky/_/pre-commit", f'#!/bin/sh\n{block}sh -e "$(dirname "$0")/../pre-commit"\n')
    repo.git("config", "core.hooksPath", ".husky/_")


@pytest.mark.parametrize(
    "theirs",
    [None, "#!/bin/sh -e\ntouch .git/theirs-ran\n", "#!/usr/bin/env python\nopen('.git/theirs-ran', 'w')\n"],
)
def test_the_git_hook_stops_a_commit_and_keeps_the_users_own(repo, lesson, theirs):
    hook = repo.root / ".git/hooks/pre-commit"
    repo.write("a.py", "")
    repo.commit()
    if theirs:
        repo.write(hook, theirs).chmod(0o755)
    repo.run("init", "--agent", "claude-code", "--git-hook")
    assert repo.json("init", "--agent", "claude-code", "--git-hook")["changed"] == []

    repo.write("a.py", BAD)
    refused = commit(repo)
    assert (refused.returncode, "a.py:1" in refused.stderr) == (1, True)
    repo.write("a.py", "mended = True\n")
    assert commit(repo).returncode == 0
    assert (repo.root / ".git/theirs-ran").exists() == bool(theirs)

    repo.run("uninstall")
    assert (hook.read_text() if hook.exists() else None) == theirs


def test_the_git_hook_lets_a_warning_and_a_missing_hardwon_through(repo, lesson):
    repo.admit("No prints.", "--guard-regex", "print", "--bad", "print(x)", "--good", "log(x)")
    repo.write("a.py", "")
    repo.commit()
    repo.run("init", "--agent", "claude-code", "--git-hook")
    repo.write("a.py", "print(x)\n")
    warned = commit(repo)
    assert (warned.returncode, "No prints." in warned.stderr) == (0, True)
    repo.write("a.py", BAD)
    assert commit(repo, PATH=os.path.dirname(shutil.which("git"))).returncode == 0


def test_the_git_hook_lets_a_hardwon_that_cannot_start_through(repo, lesson, tmp_path):
    repo.run("init", "--agent", "claude-code", "--git-hook")
    repo.write("a.py", BAD)
    (tmp_path / "click.py").write_text("raise ImportError('half installed')\n")
    done = commit(repo, PYTHONPATH=str(tmp_path))
    assert (done.returncode, "half installed" in done.stderr) == (0, True)


@pytest.mark.parametrize("how", ["a file", "a link", "renamed by the first release"])
def test_the_users_hook_keeps_its_name_and_its_neighbours(repo, lesson, how):
    hooks = repo.root / ".git/hooks"
    repo.write(hooks / "pre-commit.target", ".git/theirs-ran")
    if how == "a file":
        script(repo, hooks / "pre-commit", READS_ITS_NAME)
    elif how == "a link":
        script(repo, "tools/hook.py", READS_ITS_NAME)
        (hooks / "pre-commit").symlink_to("../../tools/hook.py")
    else:
        script(repo, hooks / "pre-commit.before-hardwon", READS_ITS_NAME)
        script(repo, hooks / "pre-commit", OLD_WRAPPER)
    repo.run(*INIT, *(["--git-hook"] if how.startswith("a ") else []))
    assert checks_commits(repo) and (repo.root / ".git/theirs-ran").exists()
    repo.run("uninstall")
    assert (hooks / "pre-commit").read_text() == READS_ITS_NAME
    assert (hooks / "pre-commit").is_symlink() == (how == "a link")
    assert not list(repo.root.rglob("*before-hardwon"))


@pytest.mark.parametrize("by_the_first_release", [False, True])
def test_the_check_outlasts_huskys_next_install(repo, lesson, by_the_first_release):
    theirs = repo.write(".husky/pre-commit", "touch .git/theirs-ran\nexit 0\n")
    husky_install(repo, OLD_BLOCK if by_the_first_release else "")
    assert state(repo) == ("broken" if by_the_first_release else "not installed")
    repo.run(*INIT, *([] if by_the_first_release else ["--git-hook"]))
    assert checks_commits(repo)
    husky_install(repo)
    assert checks_commits(repo) and (repo.root / ".git/theirs-ran").exists()
    repo.run("uninstall")
    assert theirs.read_text() == "touch .git/theirs-ran\nexit 0\n"


def test_the_pre_commit_frameworks_own_hook_is_left_alone(repo, lesson):
    generated = '#!/bin/sh\n# File generated by pre-commit: https://pre-commit.com\nexec "$0.legacy"\n'
    script(repo, ".git/hooks/pre-commit", generated)
    repo.run(*INIT, "--git-hook")
    assert (repo.root / ".git/hooks/pre-commit").read_text() == generated
    assert checks_commits(repo)


def test_lefthook_gets_the_check_in_its_local_settings(repo, lesson):
    script(repo, ".git/hooks/pre-commit", '#!/bin/sh\ncall_lefthook run "pre-commit"\n')
    repo.write("lefthook.yml", "pre-commit:\n  commands: {}\n")
    repo.run(*INIT, "--git-hook")
    local = yaml.safe_load((repo.root / "lefthook-local.yml").read_text())
    script(repo, ".git/hooks/pre-commit", "#!/bin/sh\n" + local["pre-commit"]["commands"]["hardwon"]["run"])
    assert checks_commits(repo)
    repo.run("uninstall")
    assert not (repo.root / "lefthook-local.yml").exists()


def test_a_manager_that_leaves_no_room_is_named_until_its_settings_have_the_check(repo, lesson):
    generated = '#!/bin/sh\n[ "$SKIP_SIMPLE_GIT_HOOKS" = 1 ] && exit 0\ntrue\n'
    script(repo, ".git/hooks/pre-commit", generated)
    assert "simple-git-hooks" in repo.run(*INIT, "--git-hook").stderr
    assert checks_commits(repo) and state(repo) == "broken"
    repo.write("package.json", '{"simple-git-hooks": {"pre-commit": "hardwon check --staged"}}')
    repo.run(*INIT)
    assert (repo.root / ".git/hooks/pre-commit").read_text() == generated
    assert state(repo) == "ok"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda repo: os.remove(repo.root / ".git/hooks/pre-commit"),
        lambda repo: os.chmod(repo.root / ".git/hooks/pre-commit", 0o644),
        lambda repo: repo.git("config", "core.hooksPath", "hooks"),
    ],
    ids=["erased", "not executable", "passed by"],
)
def test_doctor_sees_a_check_that_no_longer_runs_and_init_mends_it(repo, lesson, spoil):
    repo.run(*INIT, "--git-hook")
    spoil(repo)
    assert state(repo) == "broken"
    assert repo.json(*INIT, "--git-hook")["changed"]
    assert checks_commits(repo) and state(repo) == "ok"


def test_init_and_uninstall_say_only_what_happened(repo, lesson, tmp_path):
    repo.git("config", "core.hooksPath", str(tmp_path))
    before = repo.snapshot()
    repo.run(*INIT, "--git-hook", status=2)
    assert repo.snapshot() == before
    repo.git("config", "--unset", "core.hooksPath")
    assert "Nothing changed" in repo.run("uninstall").stdout
    assert "Commit the" in repo.run(*INIT).stdout
    assert "Nothing changed" in repo.run(*INIT).stdout
    assert "Commit the" not in repo.run(*INIT, "--git-hook").stdout
