"""A mistake in one setting costs only that setting, and a protection ends only by a person's decision."""

import pytest

from hardwon.store.config import DEFAULTS, settings_in
from tests.support import Agent

CONFIG = ".hardwon/config.toml"
PROTECT = '[protect]\npaths = [\n  "db/**",\n]\n'


def is_protected(repo):
    return bool(Agent(repo).tries("Write", file_path="db/1.sql", content="")[0])


@pytest.mark.parametrize(
    "mistake",
    [
        '[deliver]\nmax_chars = "4000"\n',
        "[deliver]\nmax_char = 4000\n",
        "[deliver]\nmax_chars = 4000\nmax_chars = 5000\n",
        "[test]\ncommand = pytest -q\n",
        '[library]\nfolders = ["notes"\n',
        "[deliver\nmax_chars = 4000\n",
        "deliver = 7\n",
        "<<<<<<< ours\n[sync]\nmax_files = 1\n=======\n[sync]\nmax_files = 2\n>>>>>>> theirs\n",
    ],
)
def test_the_other_settings_hold(repo, mistake):
    text = f"{mistake}{PROTECT}[setup]\ntimeout_seconds = 5\n"
    repo.write(CONFIG, text)
    assert "config.toml" in repo.run("list").stderr
    assert is_protected(repo) and settings_in(text)["setup.timeout_seconds"] == 5
    assert settings_in(text)["test.command"] == DEFAULTS["test.command"]


@pytest.mark.parametrize("line", ['paths = "db/**"', 'paths = ["db/**", 7]'])
def test_a_protection_that_is_plainly_meant_holds_and_is_not_overwritten(repo, line):
    file = repo.write(CONFIG, f"[protect]\n{line}\n")
    assert is_protected(repo)
    repo.run("profile", "protect", "other", status=2)
    assert line in file.read_text()


@pytest.mark.parametrize("text", ["[protect]\npaths = [db]\n", '[protected]\npaths = ["db/**"]\n'])
def test_a_setting_that_cannot_be_read_keeps_its_last_good_value(repo, text):
    repo.write(CONFIG, PROTECT)
    repo.run("sync")
    repo.write(CONFIG, text)
    assert is_protected(repo)


@pytest.mark.parametrize(
    ("paths", "status"),
    [
        ('["zz/**", "keys/*.pem"]', 1),
        ('["db/**"]', 1),  # No key exists yet.
        ('["db/*.txt", "keys/*.pem"]', 1),
        ('["db/**", "keys/*.pem", "!*.sql"]', 1),
        ('["db/**", "keys/*.pem", "!db/new"]', 1),
        ("[db]", 1),
        (None, 1),
        ('["keys", "db", "more"]', 0),
        ('["**"]', 0),
    ],
)
def test_check_fails_on_an_edit_that_ends_a_protection(repo, paths, status):
    repo.write("db/1.sql", "")
    repo.run("profile", "protect", "db/**", "keys/*.pem")
    base = repo.commit()
    file = repo.write(CONFIG, f"[protect]\npaths = {paths}\n")
    if paths is None:
        file.unlink()
    repo.git("add", "-A")
    repo.run("check", "--staged", status=status)
    repo.commit()
    repo.run("check", "--base", base, status=status)


def test_a_persons_decision_ends_a_protection_once(repo):
    repo.run("init", "--agent", "claude-code")
    repo.commit()
    repo.run("profile", "protect", "db/**", "keys")
    repo.run("check")
    repo.commit()
    repo.run("profile", "unprotect", "db/**")
    repo.run("profile", "protect", "!keys/public")
    repo.run("check")
    repo.run("profile", "protect", "db/**")
    repo.commit()
    file = repo.root / CONFIG
    file.write_text(file.read_text().replace(', "db/**"]', "]", 1))
    repo.run("check", status=1)
