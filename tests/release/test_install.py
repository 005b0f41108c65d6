"""The ways in which people install hardwon, each into an empty environment outside the checkout."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import Repo, clean_environment

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]
CHECKOUT = Path(__file__).parents[2]
MOST_BYTES = 130_000_000
SAMPLES = "tests/release/samples"  # A rule in AGENTS.md protects them.


def run(*argv, status=0, **options):
    done = subprocess.run(list(map(str, argv)), capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


class Install:
    """An environment, and a user of it who works in a clone of this repository."""

    def __init__(self, folder, model_folder):
        run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
        self.programs = folder / "venv/bin"
        [self.packages] = folder.glob("venv/lib/*/site-packages")
        env = clean_environment(folder / "home") | {"PATH": f"{self.programs}:/usr/bin:/bin"}
        del env["HARDWON_EMBEDDINGS"]
        run("git", "clone", "--quiet", "--shared", CHECKOUT, folder / "clone")
        self.repo = Repo(folder / "clone", env | {"HARDWON_MODEL_DIR": model_folder})
        self.repo.git("config", "user.name", "Test")
        self.repo.git("config", "user.email", "test@example.org")

    def add(self, requirement):
        pip = (sys.executable, "-m", "pip", "--python", self.programs / "python")
        run(*pip, "install", "--quiet", "--constraint", CHECKOUT / "constraints.txt", requirement)

    def run(self, program, *args, **options):
        return run(self.programs / program, *args, cwd=self.repo.root, env=self.repo.env, **options)

    def hardwon(self, *args, **options):
        return json.loads(self.run("hardwon", *args, "--json", **options).stdout)

    def hook(self, name, **fields):
        event = {"hook_event_name": name, "session_id": "s", "cwd": str(self.repo.root)} | fields
        return self.run("hardwon-hook", "claude-code", input=json.dumps(event))


def enforce_a_rule(install):
    """The README's path, from `init` to a guard in force."""
    install.hardwon("init", "--agent", "claude-code")
    rules = install.hardwon("learn", "--rules")["rules"]
    [lesson] = [rule["id"] for rule in rules if SAMPLES in rule["text"]]
    install.hardwon("update", lesson, "--mode", "block")
    install.hardwon("review", "admit", lesson)
    return lesson


def assert_is_enforced(install, lesson):
    told = install.hook("UserPromptSubmit", prompt="What may the hook import?")
    assert "[embeddings]" not in told.stdout + told.stderr
    written = {"file_path": str(install.repo.root / SAMPLES / "1/device.json"), "content": "{}"}
    answer = json.loads(install.hook("PreToolUse", tool_name="Write", tool_input=written).stdout)
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert lesson in install.run("hardwon", "receipt", "list").stdout
    assert "findings" in install.hardwon("audit")


def assert_the_readme_runs(install, *, without, with_the_extra):
    """One environment serves for both, as when a user adds the extra later."""
    install.add(without)
    assert sum(file.stat().st_size for file in install.packages.rglob("*") if file.is_file()) < MOST_BYTES
    lesson = enforce_a_rule(install)
    assert_is_enforced(install, lesson)
    by_words = install.run("hardwon", "search", "hot path")
    assert ("hot-path" in by_words.stdout, "[embeddings]" in by_words.stderr) == (True, True)
    assert "[server]" in install.hardwon("server", "init", status=2)["error"]["next_action"]
    assert "team login" in install.hardwon("team", "projects", status=2)["error"]["next_action"]
    assert any("hardwon refused this" in step["output"] for step in install.hardwon("demo")["steps"])

    install.add(with_the_extra)
    assert_is_enforced(install, lesson)
    by_meaning = install.hardwon("search", "hot path")
    assert (by_meaning["by_meaning"], by_meaning["notice"]) == (True, None)


def files_under(package):
    return {it.relative_to(package) for it in package.rglob("*") if it.is_file() and it.suffix != ".pyc"}


def test_a_wheel_has_every_file_and_runs_the_readme_and_a_server(tmp_path, model_folder):
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT)
    [wheel] = tmp_path.glob("hardwon-*.whl")
    install = Install(tmp_path, model_folder)
    assert_the_readme_runs(install, without=wheel, with_the_extra=f"{wheel}[server]")  # That includes it.
    assert files_under(install.packages / "hardwon") == files_under(CHECKOUT / "src/hardwon")
    assert install.hardwon("server", "init")["token"].startswith("hwt_")


def test_an_install_from_a_git_url_runs_the_readme(tmp_path, model_folder):
    url = "git+" + CHECKOUT.as_uri().replace(
        "://", "://localhost"
    )  # An older pip needs a host after `NAME @`.
    install = Install(tmp_path, model_folder)
    assert_the_readme_runs(install, without=url, with_the_extra=f"hardwon[embeddings] @ {url}")
