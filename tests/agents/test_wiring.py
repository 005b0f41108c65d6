"""`init`, `uninstall` and `doctor`, for all seven clients."""

import json
import sys
import tomllib
from pathlib import Path

import pytest

from hardwon.agents import registry
from hardwon.agents.loading.by_client import LOADED_BY
from hardwon.agents.native_files import Instructions
from hardwon.agents.settings import switches
from hardwon.agents.settings.obstacles import obstacles
from hardwon.store.layout import find_layout
from hardwon.store.spool import events
from hardwon.system import files
from tests.support import Repo

ALL = [f"--agent={name}" for name in registry.NAMES]
CLINES_SERVERS = ".cline/data/settings/cline_mcp_settings.json"
THEIRS = {
    ".mcp.json": '{"mcpServers":{"db":{"command":"db"}}}',
    ".codex/config.toml": '\ufeff# A.\r\nmodel = "x"\r\n\r\n[mcp_servers.db]\r\nurl = "db"\r\n\r\n[tui]\r\na = 1\r\n',
    ".codex/hooks.json": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "lint"}]}]}}\n',
    ".gemini/settings.json": '{\n\t// Keep.\n\t"theme": "dark"\n}\n',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "lint"}]}}',
    "opencode.json": '{ "$schema": "x", "model": "y" }\n',
}


def home_file(repo, path, text=None):
    file = Path(repo.env["HOME"], path)
    if text is not None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return file


def doctor(repo, agent, **options):
    return next(each for each in repo.json("doctor", **options)["agents"] if each["agent"] == agent)


def problems(repo, agent, **options):
    gaps = doctor(repo, agent, **options)["gaps"]
    assert all(gap["fix"] for gap in gaps)
    return " ".join(gap["problem"] for gap in gaps)


@pytest.mark.parametrize("theirs", [{}, THEIRS])
@pytest.mark.parametrize("cloned", [False, True])
def test_init_twice_changes_nothing_and_uninstall_restores_every_byte(repo, theirs, cloned):
    for path, text in theirs.items():
        repo.write(path, text)
    servers = home_file(repo, CLINES_SERVERS, '{"mcpServers": {"db": {}}}')
    before = repo.snapshot()
    repo.run("init", *ALL)
    assert repo.json("status")["agents"] == list(registry.NAMES)
    assert "hardwon" in json.loads(servers.read_text())["mcpServers"]
    assert tomllib.loads((repo.root / ".codex/config.toml").read_text("utf-8-sig"))["mcp_servers"]["hardwon"]
    assert repo.json("init", *ALL)["changed"] == []
    if cloned:  # A clone has no record of what the files were.
        (repo.root / ".git/hardwon/install.json").unlink()
        (repo.root / ".hardwon/config.toml").unlink()
    repo.run("uninstall")
    assert repo.snapshot() == before
    assert servers.read_text() == '{"mcpServers": {"db": {}}}'


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers = { db = { command = "db" } }\n',
        'mcp_servers.db.command = "db"\nmodel = "x"',
        "[mcp_servers]\n",
    ],
)
def test_our_table_joins_toml_however_it_is_written(repo, text):
    file = repo.write(".codex/config.toml", text)
    repo.run("init")
    after = tomllib.loads(file.read_text())
    assert after["mcp_servers"].pop("hardwon")["args"] == ["mcp"]
    assert after == tomllib.loads(text)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".opencode/plugins/hardwon.js", "export const Mine = 'calls hardwon-hook'"),
        (".codex/config.toml", "[broken"),
        (".codex/config.toml", "mcp_servers = 7"),
    ],
)
def test_a_file_that_cannot_take_our_entry_changes_nothing(repo, path, text):
    repo.write(path, text)
    before = repo.snapshot()
    assert path in repo.run("init", *ALL, status=2).stderr
    repo.run("uninstall")
    assert repo.snapshot() == before


def test_clines_shared_mcp_entry_goes_with_the_last_repository(repo, tmp_path):
    other, unwired = (Repo.create(tmp_path / name, repo.env) for name in ("other", "unwired"))
    for each in (repo, other):
        each.run("init", "--agent", "cline")
    for each in (unwired, repo):
        each.run("uninstall")
        assert home_file(repo, CLINES_SERVERS).exists()
    other.run("uninstall")
    assert not home_file(repo, ".cline").exists()


def test_only_a_clients_own_files_show_that_it_is_in_use(repo):
    for path in (
        "AGENTS.md",
        ".github/workflows/ci.yml",
        ".gemini/styleguide.md",
        ".codex/config.toml",
        ".cursorrules",
    ):
        repo.write(path, "")
    wired = repo.json("init", env={"PATH": "/usr/bin:/bin"})
    assert wired["agents"] == ["codex", "cursor"]
    assert "/hooks" in wired["trust"]["codex"]
    assert list(Path(repo.env["HOME"]).glob(".c*")) == []  # Trust is theirs to grant.


def test_each_client_is_known_to_load_its_own_files(repo):
    paths = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", "a/AGENTS.md", "b/CLAUDE.md", ".claude/rules/r.md"]
    paths += [
        ".clinerules/r.md",
        ".cursor/rules/r.mdc",
        ".cursor/rules/plain.md",
        ".github/instructions/r.instructions.md",
    ]
    repo.write("AGENTS.md", "Be brief.\n")  # Codex picks its file by what is on the disk.
    found = Instructions(str(repo.root), dict.fromkeys(paths, ()), with_header=paths)
    loaded = {name: LOADED_BY[name](found).paths for name in registry.NAMES}
    assert loaded == {
        "claude-code": {"CLAUDE.md", "b/CLAUDE.md", ".claude/rules/r.md"},
        "codex": {"AGENTS.md"},
        "gemini": {"GEMINI.md"},
        "copilot": {*paths[:6], ".github/instructions/r.instructions.md"},
        "opencode": {"AGENTS.md", "a/AGENTS.md", "b/CLAUDE.md"},
        "cline": {"AGENTS.md", ".clinerules/r.md"},
        "cursor": {"AGENTS.md", "a/AGENTS.md", ".cursor/rules/r.mdc"},
    }


def test_doctor_before_init_says_so_and_writes_nothing(repo):
    assert "Run `hardwon init`" in repo.run("doctor").stdout
    assert not (repo.root / ".git/hardwon").exists() and repo.snapshot() == {}


def test_doctor_fires_every_hook_and_leaves_no_receipt(repo):
    repo.run("init", *ALL)
    agents = {each["agent"]: each for each in repo.json("doctor")["agents"]}
    for name, each in agents.items():
        assert [hook["problem"] for hook in each["hooks"]] == [None] * len(registry.client(name).EVENTS)
    assert agents["opencode"]["capabilities"]["guard"]["state"] == "ok"
    assert agents["gemini"]["capabilities"]["subagents"]["state"] == "cannot carry"
    assert agents["gemini"]["capabilities"]["subagents"]["reason"]
    assert "documentation" in agents["cursor"]["note"]
    assert (repo.json("status")["attempts"], repo.json("receipt", "list")["total"]) == (0, 0)


def test_doctor_names_a_missing_program(repo):
    repo.run("init", "--agent", "cline")
    checked = doctor(repo, "cline", env={"PATH": "/usr/bin:/bin"})
    assert checked["capabilities"]["guard"]["state"] == "broken"
    assert checked["gaps"][0]["problem"] == "hardwon-hook is not on PATH."


@pytest.mark.parametrize("instead", ["touch {root}/ran; hardwon-hook", "{root}/bin/hardwon-hook"])
def test_doctor_runs_no_command_that_a_clone_brought(repo, instead):
    repo.run("init", "--agent", "cursor")
    repo.write("bin/hardwon-hook", f"#!/bin/sh\ntouch {repo.root}/ran\n").chmod(0o755)
    hooks = repo.root / ".cursor/hooks.json"
    hooks.write_text(hooks.read_text().replace("hardwon-hook", instead.format(root=repo.root)))
    assert "was not run" in problems(repo, "cursor")
    assert not (repo.root / "ran").exists()


def test_doctor_sees_trust_and_disabled_hooks_in_the_users_settings(repo):
    repo.run("init", "--agent", "copilot")
    assert "not trusted" in problems(repo, "copilot")
    home_file(
        repo,
        ".copilot/config.json",
        json.dumps({"trustedFolders": [str(repo.root)], "disableAllHooks": True}),
    )
    assert problems(repo, "copilot").startswith("Hooks are disabled")


def test_doctor_names_a_client_gone_quiet_and_recent_errors(repo, monkeypatch):
    repo.run("init", "--agent", "cline")
    layout = find_layout(str(repo.root))
    events.record(layout, None, "hook-error", agent="cline", message="No answer in time.")
    monkeypatch.setattr(files, "now", lambda: "2020-01-02T00:00:00.000Z")
    events.record(layout, "old", "attempt", agent="cline")
    found = problems(repo, "cline")
    assert "gone quiet: its last hook call was on 2020-01-02" in found and "No answer in time." in found


def test_init_replaces_hooks_that_an_earlier_release_wrote(repo):
    repo.run("init", "--agent", "claude-code")
    file = repo.root / ".claude/settings.json"
    current = file.read_text()
    file.write_text(current.replace(" ; exit 0", " || exit 0").replace("|Monitor|PowerShell", ""))
    repo.commit()
    checked = doctor(repo, "claude-code")
    assert not any(hook["problem"] for hook in checked["hooks"])
    unseen, for_sh_only = (gap["problem"] for gap in checked["gaps"][:2])
    assert "Monitor, PowerShell" in unseen and "fail in PowerShell" in for_sh_only
    repo.run("init", "--agent", "claude-code")
    assert json.loads(file.read_text()) == json.loads(current)
    repo.run("check")


@pytest.mark.parametrize(
    ("agent", "path", "text"),
    [
        ("claude-code", "system/managed-settings.json", '{"allowManagedHooksOnly": true}'),
        ("claude-code", "system/managed-settings.d/10.json", '{"strictPluginOnlyCustomization": ["hooks"]}'),
        ("codex", "system/requirements.toml", "allow_managed_hooks_only = true"),
        ("gemini", "system/settings.json", '{"hooksConfig": {"enabled": false}}'),
        ("copilot", ".github/copilot/settings.local.json", '{"disableAllHooks": true}'),
        ("copilot", ".vscode/settings.json", '{"chat.useHooks": false}'),
    ],
)
def test_doctor_names_the_file_that_stops_our_hooks(repo, monkeypatch, agent, path, text):
    monkeypatch.setitem(switches.SYSTEM_FOLDERS, sys.platform, dict.fromkeys(registry.NAMES, ""))
    switches.SYSTEM_FOLDERS[sys.platform][agent] = str(repo.root / "system")
    repo.run("init", "--agent", agent)
    assert path not in str(obstacles(agent, str(repo.root)))
    repo.write(path, text)
    assert path in problems(repo, agent)


def test_init_extends_opencodes_jsonc_and_uninstall_restores_it(repo):
    file = repo.write("opencode.jsonc", '{\n  // Ours.\n  "model": "y"\n}\n')
    before = repo.snapshot()
    repo.run("init", "--agent", "opencode")
    assert "// Ours." in file.read_text() and '"hardwon"' in file.read_text()
    assert not (repo.root / "opencode.json").exists()
    assert doctor(repo, "opencode")["capabilities"]["mcp"]["state"] == "wired"
    repo.run("uninstall")
    assert repo.snapshot() == before


def test_init_warns_of_a_file_to_commit_that_git_ignores(repo):
    assert "ignores" not in repo.run("init", "--agent", "claude-code").output
    repo.write(".gitignore", ".claude/\n")
    assert "git ignores .claude/settings.json," in repo.run("init", "--agent", "claude-code").output
