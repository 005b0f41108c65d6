"""What an agent is told of the always-on files that it does not load."""

import itertools
import random

import pytest

from hardwon.core.text import tokens
from tests.lessons.skill_support import configure, told
from tests.support import IN_AN_AGENT, Agent

CLAUDE, GEMINI = ("--agent", "claude-code"), ("--agent", "gemini")
OTHER = """\
## Overview
The shop sells teapots.

## Secrets
Secrets must not be committed.

## Habits
- Use pnpm instead of npm.
- Never push to main.
- Keep functions short.
"""


@pytest.fixture
def shop(repo):
    repo.write("CLAUDE.md", "## Safety\nNever commit secrets.\n\nUse npm, not pnpm.\n")
    repo.write("AGENTS.md", OTHER)
    return repo


def test_an_agent_with_its_own_file_is_told_only_the_rules_that_it_lacks(shop):
    text = told(shop, *CLAUDE)
    assert "- Use pnpm instead of npm.\n- Never push to main.\n- Keep functions short.\n" in text
    assert "teapots" not in text and "Secrets" not in text
    shown = shop.json("preview", *CLAUDE)
    assert [(it["id"], it["form"]) for it in shown["selected"]] == [("AGENTS.md#habits", "rules")]
    assert shown["trimmed"] == []
    for id, reason in (("AGENTS.md#overview", "no rule"), ("AGENTS.md#secrets", "in its own file")):
        assert shop.json("preview", *CLAUDE, "--why", id)["reason"] == reason
    assert shop.ids("search", "teapots") == ["AGENTS.md#overview"]


def test_an_agent_with_no_file_gets_whole_sections_and_so_does_any_by_a_setting(shop):
    assert "teapots" in told(shop, *GEMINI)
    configure(shop, "[deliver]\nwhole_sections = true")
    assert "teapots" in told(shop, *CLAUDE)


def test_a_rule_is_told_again_once_the_agents_own_file_drops_it(shop):
    assert "Secrets" not in told(shop, *CLAUDE)
    shop.write("CLAUDE.md", "Be brief.\n")
    assert "Secrets must not be committed." in told(shop, *CLAUDE)


def test_a_rule_in_two_files_is_told_once(shop):
    shop.write(".cursorrules", "Don't push to `main`!\n")
    assert told(shop, *CLAUDE).count("push to") == 1


def test_the_hook_tells_what_the_preview_shows_once_and_records_the_form(shop):
    agent = Agent(shop)
    assert told(shop, *CLAUDE) in agent.start()
    assert "push" not in agent.prompt("What are the habits: pnpm or npm, push to main, short functions?")
    attempt = shop.json("receipt", "list", "--kind", "delivered")["receipts"][0]["attempt"]
    recorded = shop.json("preview", "--attempt", attempt)
    assert [(it["id"], it["form"]) for it in recorded["selected"]] == [("AGENTS.md#habits", "rules")]
    assert recorded["trimmed"] == []


def test_on_a_path_a_prohibition_outlasts_what_stands_before_it(repo):
    configure(repo, "[deliver]\nmax_chars = 1000")
    repo.write(
        "pay/LEARNINGS.md", f"## Tree\n{'a folder, ' * 40}\n\n## Last\nDO NOT use floats. {'Why. ' * 80}\n"
    )
    text = told(repo, "--path", "pay/a.py")
    assert "DO NOT use floats" in text and "a folder" not in text


def _random_file(chance, numbers):
    """Its text, and the mark of each statement by kind."""
    wordings = {
        "prohibition": ["Never call {}", "DO NOT touch {}", "A job must not read {}", "Don't use {}"],
        "other": ["Always call {}", "Keep {} small", "The module {} holds the handlers"],
    }
    lines, marks = [], {kind: [] for kind in wordings}
    for _ in range(chance.randint(1, 12)):
        lines.append(f"\n## {'Títle ' * chance.randint(1, 6)}{next(numbers)}\n")
        for _ in range(chance.randint(1, 8)):
            kind, mark = chance.choice(["prohibition", "other", "other"]), f"m{next(numbers)}x"
            marks[kind].append(mark)
            padding = chance.choice([" alpha", " 密钥"]) * chance.choice([0, 1, 4, 25])
            lines.append(f"- {chance.choice(wordings[kind]).format(mark)}{padding}.")
    return "\n".join(lines), marks


@pytest.mark.parametrize("seed", range(6))
def test_a_start_is_small_and_no_prohibition_gives_way_to_other_text(repo, seed):
    chance, numbers = random.Random(seed), itertools.count()
    repo.write("CLAUDE.md", "Be brief.\n")
    configure(repo, f"[deliver]\nmax_chars = {chance.choice([1000, 2500, 9000, 9000])}")
    prohibitions, others = [], []
    for path in chance.sample(["AGENTS.md", ".cursorrules", "LEARNINGS.md"], chance.randint(1, 3)):
        text, marks = _random_file(chance, numbers)
        repo.write(path, text)
        prohibitions += marks["prohibition"]
        others += marks["other"]
    repo.run("init", *CLAUDE)
    start = Agent(repo).whole_start()
    assert tokens(start) <= 600
    assert start.endswith(told(repo, *CLAUDE))
    for text in (start, told(repo, *GEMINI)):
        assert any(mark in text for mark in prohibitions) or not prohibitions
        assert all(mark in text for mark in prohibitions) or not any(mark in text for mark in others)


@pytest.mark.parametrize("agent", [CLAUDE, GEMINI])
def test_a_dead_reference_is_said_while_it_is_dead(shop, agent):
    shop.write("scripts/build.sh", "")
    shop.write("AGENTS.md", "## Checks\n- Always run `scripts/lint.sh`.\n- Always run `scripts/build.sh`.\n")
    assert told(shop, *agent).count("Out of date: `scripts/lint.sh` does not exist.") == 1
    script = shop.write("scripts/lint.sh", "")
    assert "Out of date" not in told(shop, *agent)
    script.unlink()
    assert "`scripts/lint.sh` does not exist." in Agent(shop).start()


@pytest.mark.parametrize("agent", [CLAUDE, GEMINI])
def test_a_wrong_version_is_said_while_the_manifest_contradicts_it(shop, agent):
    shop.write("go.mod", "module shop\n\ngo 1.26\n")
    shop.write("AGENTS.md", "## Tools\n- Always use Go 1.21.\n")
    assert "(Out of date: It says Go 1.21, but go.mod says 1.26.)" in told(shop, *agent)
    shop.write("go.mod", "module shop\n\ngo 1.21.0\n")
    assert "Out of date" not in told(shop, *agent)
    shop.write("go.mod", "module shop\n\ngo 1.25\n")
    assert "go.mod says 1.25." in Agent(shop).start()


def test_a_rule_is_not_repeated_before_the_sentence_that_points_back_to_it(shop):
    shop.write("AGENTS.md", "## Forms\nDo NOT leave fields empty. Always fill them in.\n")
    text = told(shop, *CLAUDE)
    assert text.count("Do NOT leave fields empty.") == text.count("Always fill them in.") == 1


def test_a_muted_section_is_not_told_nor_is_its_copy_until_it_is_unmuted(shop):
    shop.write(".cursorrules", OTHER)
    assert shop.json("mute", "AGENTS.md#habits")["muted"] == ["AGENTS.md#habits"]
    assert "push" not in told(shop, *CLAUDE) + told(shop, *GEMINI) + Agent(shop).start()
    assert shop.json("preview", *CLAUDE, "--why", "AGENTS.md#habits")["reason"] == "muted"
    assert (shop.root / "AGENTS.md").read_text() == OTHER
    assert shop.json("unmute", ".cursorrules#habits")["muted"] == []
    assert "push" in told(shop, *CLAUDE)


def test_a_muted_rule_leaves_the_others_of_its_section(shop):
    shop.write("pay/LEARNINGS.md", "## Money\nCount in cents. Never round\ntwice. Log refunds.\n")
    shop.run("mute", "AGENTS.md#habits", "--rule", "push to main")
    shop.run("mute", "pay/LEARNINGS.md#money", "--rule", "round twice")
    for agent in (CLAUDE, GEMINI):
        assert "- Use pnpm instead of npm.\n- Keep functions short." in told(shop, *agent)
    assert "Count in cents. Log refunds." in told(shop, "--path", "pay/a.py")
    shop.run("unmute", "AGENTS.md#habits")
    assert "push to main" in told(shop, *CLAUDE)


def test_only_a_person_mutes_and_unmutes_and_a_vague_request_changes_nothing(shop):
    shop.run("mute", "AGENTS.md#secrets")
    shop.run("mute", "AGENTS.md#habits", env=IN_AN_AGENT, status=2)
    shop.run("unmute", "AGENTS.md#secrets", env=IN_AN_AGENT, status=2)
    for words in ("p", "teapots", ""):
        shop.run("mute", "AGENTS.md#habits", "--rule", words, status=2)
    assert shop.json("mute")["muted"] == ["AGENTS.md#secrets"]


def test_an_example_of_a_name_is_told_as_no_dead_reference(shop):
    shop.write("web/app.ts", "\n")
    shop.write(
        "AGENTS.md", "## File names\nUse kebab-case.\n\n- ✅ `user-profile.ts`\n- ❌ `UserProfile.ts`\n"
    )
    for agent in (CLAUDE, GEMINI):
        text = told(shop, *agent)
        assert "UserProfile.ts" in text and "Out of date" not in text
