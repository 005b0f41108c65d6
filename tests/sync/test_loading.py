"""What a client does not load by itself is told to it. `tests/clients/test_loading.py` asks the real ones."""

import json
from pathlib import Path

import pytest

from tests.agents.captured import Captured

CLOCKS = "## Clocks\nNever store local time.\n"
LARGE = f"## Tabs\nNever indent with spaces.\n\n## Tour\n{'Some words. ' * 3000}\n\n{CLOCKS}"


def told(repo, agent):
    return repo.json("preview", "--agent", agent)["text"]


def write_in_home(repo, path, text):
    file = Path(repo.env["HOME"], path)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


@pytest.mark.parametrize(
    ("override", "ignored"), [("## Tabs\nNever indent with spaces.\n", ""), ("", "*.override.md")]
)
def test_an_override_hides_agents_md_from_codex(repo, override, ignored):
    repo.write("AGENTS.md", CLOCKS)
    repo.write(".gitignore", ignored)
    assert told(repo, "codex") == ""
    repo.write("AGENTS.override.md", override)
    text = told(repo, "codex")
    assert "local time" in text and "spaces" not in text


def test_codex_is_told_what_lies_past_its_budget(repo):
    repo.write("AGENTS.md", LARGE)
    text = told(repo, "codex")
    assert "local time" in text and "spaces" not in text
    assert told(repo, "opencode") == ""
    write_in_home(repo, ".codex/config.toml", "project_doc_max_bytes = 65536\n")
    assert told(repo, "codex") == ""
    repo.write(".codex/config.toml", "project_doc_max_bytes = 0\n")
    assert "spaces" in told(repo, "codex")


def test_a_block_past_codexs_budget_has_not_reached_it(repo):
    repo.write("AGENTS.md", LARGE)
    repo.admit("Store amounts in whole cents.")
    repo.run("export", "--block", "AGENTS.md")
    assert "whole cents" in told(repo, "codex")
    assert "whole cents" not in told(repo, "opencode")


@pytest.mark.parametrize(
    ("agent", "path", "settings"),
    [
        ("codex", ".codex/config.toml", 'project_doc_fallback_filenames = ["GEMINI.md"]'),
        ("gemini", ".gemini/settings.json", '{"context": {"fileName": ["AGENTS.md"]}}'),
    ],
)
def test_a_client_set_to_read_another_name_is_not_told_it(repo, agent, path, settings):
    repo.write("GEMINI.md" if agent == "codex" else "AGENTS.md", CLOCKS)
    assert "local time" in told(repo, agent)
    repo.write(path, settings)
    assert told(repo, agent) == ""


@pytest.mark.parametrize(
    ("release", "is_told"), [("2-1-358", False), ("2-1-278", True), ("2-0-400", True), ("", True)]
)
def test_an_old_or_unknown_claude_code_is_told_agents_md(repo, release, is_told):
    repo.write("AGENTS.md", CLOCKS)
    repo.write(".claude/rules/tabs.md", "Never indent with spaces.\n")
    repo.run("init", "--agent", "claude-code")
    repo.env["AI_AGENT"] = release and f"claude-code_{release}_harness"
    text = json.dumps(Captured(repo, "claude-code").start())
    assert ("local time" in text, "spaces" in text) == (is_told, False)


@pytest.mark.parametrize(
    "settings",
    [
        {"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md"}}}},
        {"enabledPlugins": {"cc-plugin-agents-md@builtin": False}},
        {"claudeMdExcludes": ["**/AGENTS.md"]},
    ],
)
def test_claude_codes_settings_can_keep_a_file_from_it(repo, settings):
    repo.write("AGENTS.md", CLOCKS)
    write_in_home(repo, ".claude/CLAUDE.md", "Be brief.\n")
    assert told(repo, "claude-code") == ""
    write_in_home(repo, ".claude/settings.json", json.dumps(settings))
    assert "local time" in told(repo, "claude-code")


@pytest.mark.parametrize("own", ["../CLAUDE.md", "CLAUDE.md", "CLAUDE.local.md"])
def test_a_claude_file_that_git_does_not_show_hides_agents_md(repo, own):
    repo.write("AGENTS.md", CLOCKS)
    repo.write(".gitignore", "CLAUDE*\n")
    assert told(repo, "claude-code") == ""
    (repo.root / own).write_text("Be brief.\n")
    assert "local time" in told(repo, "claude-code")


def test_cursor_is_told_a_rule_that_has_no_front_matter(repo):
    repo.write(".cursor/rules/time.mdc", CLOCKS)
    assert "local time" in told(repo, "cursor")
