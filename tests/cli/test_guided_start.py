"""`init` in a real terminal."""

import re
import subprocess

import pytest

from tests.learn.by_model_support import CLOCK_GUARD, lines, write_rules
from tests.learn.conftest import endpoint  # noqa: F401
from tests.learn.made_up_transcripts import said, shell, user, write
from tests.support import Agent

pytest.importorskip("pty")
from tests.cli.terminal import CTRL_C, CTRL_D, converse

YES, NO, ENTER = "y\n", "n\n", "\n"
WIRE, DRAFT, COUNT, REVIEW, SEND = (
    "Wire Claude Code?",
    "Draft them?",
    "Count the breaks?",
    "now?",
    "Send them?",
)


@pytest.fixture
def ruled(repo):
    repo.write("CLAUDE.md", "# Git\n\n- Never run `git push --force`.\n- Always keep it simple.\n")
    repo.commit()
    return repo


def standing(repo):
    status = repo.json("status")
    return status["agents"], status["waiting"], status["guards"]


def test_it_leads_from_a_rule_to_a_refusal_and_a_commit(ruled):
    for name, line in {"one": "git push --force", "two": "git push", "three": "ls"}.items():
        write(ruled.root, name, user("Go."), *shell(line), said("Done."))

    screen = converse(ruled, (WIRE, ENTER), (DRAFT, ENTER), (COUNT, ENTER), (REVIEW, ENTER), ("[q]uit", "b"))

    assert "1 instruction file, with 2 rules in 1 section" in screen
    assert re.search(r"1 of 3 +Never run `git push --force`", screen), screen
    assert Agent(ruled).tries("Bash", command="git push --force")[0]
    [add] = re.findall(r"(git add .*) && git commit", screen)
    subprocess.run(add, shell=True, cwd=ruled.root, env=ruled.env, check=True)
    assert {line[:2] for line in ruled.git("status", "--porcelain").splitlines()} == {"A "}
    ruled.commit()
    again = converse(ruled)
    assert "?" not in again and "git add" not in again


def test_it_says_what_is_left_to_a_model_and_ends_with_trusting_the_folder(ruled):
    screen = converse(ruled, (WIRE, YES), (DRAFT, NO))
    assert "That leaves 1 rule to judgement, or to a model" in screen
    assert "only once you trust the folder" in screen.partition("git commit")[2]


@pytest.mark.parametrize(("answer", "drafted"), [(YES, [(DRAFT, NO)]), (NO, [])])
def test_it_offers_once_to_read_the_rules_that_a_file_points_to(repo, answer, drafted):
    repo.write("CLAUDE.md", "Follow the rules in docs/style.md.\n")
    repo.write("docs/style.md", "Never run `git stash`.\n")
    repo.commit()
    converse(repo, (WIRE, YES), ("config.toml?", CTRL_C), status=130)
    converse(repo, ("config.toml?", answer), *drafted)
    assert ("docs/style.md" in repo.run("sync", "--dry-run").stdout) == (answer == YES)
    converse(repo, *drafted)


def test_a_noisy_guard_shows_its_pattern_once_and_names_the_key(repo):
    repo.write("CLAUDE.md", "Never call `time.sleep()`.\n")
    repo.write("app.py", "".join(f"time.sleep({number})\n" for number in range(30)))
    repo.commit()
    screen = converse(repo, (WIRE, YES), (DRAFT, YES), (REVIEW, YES), ("[q]uit", "r"))
    assert screen.count(r"time\.sleep") == 1 and "press r" in screen


def test_declining_each_step_writes_nothing(ruled):
    before = ruled.snapshot()
    converse(ruled, (WIRE, NO), (DRAFT, NO))
    assert ruled.snapshot() == before


@pytest.mark.parametrize("key", [CTRL_C, CTRL_D])
def test_a_second_run_goes_on_where_the_first_was_stopped(ruled, key):
    converse(ruled, (WIRE, YES), (DRAFT, YES), (REVIEW, key), status=130)
    assert standing(ruled) == (["claude-code"], 1, 0)
    converse(ruled, (REVIEW, YES), ("[q]uit", "w"))
    assert standing(ruled) == (["claude-code"], 0, 1)


def test_with_no_rule_and_no_agent_enter_changes_nothing(repo):
    assert "--agent NAME" in converse(repo, ("anyway?", ENTER))
    assert repo.snapshot() == {}


def test_rules_go_to_a_model_only_after_a_yes(repo, endpoint):  # noqa: F811
    clock, names = write_rules(repo)
    repo.run("init")
    converse(repo, args=("init", "--yes"))
    screen = converse(repo, (SEND, ENTER))
    assert "This sends 2 rules" in screen and not endpoint.asked

    endpoint.replies = [lines({"rule": clock, "guard": CLOCK_GUARD}, {"rule": names, "declined": "Taste."})]
    converse(repo, (SEND, YES), (REVIEW, NO))
    assert standing(repo) == (["claude-code"], 1, 0)


def test_a_model_that_fails_does_not_end_the_walk(ruled, endpoint):  # noqa: F811
    endpoint.replies = [401]
    screen = converse(ruled, (WIRE, YES), (DRAFT, YES), (SEND, YES), (REVIEW, YES), ("[q]uit", "w"))
    assert "401" in screen and standing(ruled) == (["claude-code"], 0, 1)


def test_only_installed_clients_are_offered(ruled, tmp_path):
    ran = tmp_path / "ran"
    for program in ("codex", "gemini", "cline"):  # hardwon cannot confine the last.
        ruled.write(tmp_path / "bin" / program, f"#!/bin/sh\ntouch {ran}\n").chmod(0o755)
    ruled.env = ruled.env | {"PATH": f"{tmp_path / 'bin'}:{ruled.env['PATH']}"}
    converse(ruled, ("[Y/n]", NO), (DRAFT, NO), ("(codex, gemini, none)", "codex\n"), (SEND, NO))
    assert not ran.exists()
