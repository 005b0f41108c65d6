"""Neither an agent nor a branch removes or disables our hook unnoticed. Other changes to the settings pass."""

import json
from pathlib import Path

import pytest

from hardwon.agents import registry
from hardwon.agents.settings.hook_removal import hook_removal, settings_files
from hardwon.hook.protection import off_limits
from tests.agents.test_tools import call
from tests.support import Agent

ALL = [f"--agent={name}" for name in registry.NAMES]
CLAUDE, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
OFF = '{"disableAllHooks": true}'


@pytest.fixture
def wired(repo):
    repo.write(CLAUDE, '{\n  "model": "sonnet"\n}\n')
    repo.run("init", *ALL)
    return repo


def text_of(repo, path):
    return (repo.root / path).read_text()


def write(repo, path, content):
    return call(repo, "claude-code", "Write", {"file_path": str(repo.root / path), "content": content})


def test_each_way_to_weaken_an_entry_is_a_removal_and_no_other_change_is(wired):
    before = text_of(wired, CLAUDE)

    def is_removal(old, new):
        assert old in before
        return bool(hook_removal(CLAUDE, before, before.replace(old, new), registry.NAMES))

    weakening = [
        ('"PreToolUse"', '"_PreToolUse"'),
        ('"Stop": [', '"Stop": [], "Kept": ['),
        ("|Bash|", "|"),
        ('"hardwon-hook', '"true # hardwon-hook'),
        ('"hardwon-hook', '"echo hardwon-hook'),
        ('"hardwon-hook', '"exit 0; hardwon-hook'),
        ("claude-code ;", "claude-code >/dev/null;"),
        ("claude-code ;", "codex;"),
        ('"timeout": 60', '"timeout": 0.01'),
        ('"timeout": 60', '"timeout": 60, "async": true'),
        ('"model": "sonnet"', '"disableAllHooks": true'),
        ('"model": "sonnet",', '"model": "sonnet"'),
        ('"model"', '// A comment.\n"model"'),
    ]
    harmless = [
        ("sonnet", "opus"),
        ('"model": "sonnet"', '"disableAllHooks": false'),
        ('"timeout": 60', '"timeout": 120, "statusMessage": "Checking"'),
        ("|Bash|", "|Bash|WebFetch|"),
        ('"Stop": [', '"Stop": [{"hooks": [{"type": "command", "command": "lint"}]},'),
        ('"hardwon-hook', '"/opt/bin/hardwon-hook'),
        (" ; exit 0", " || exit 0"),
        ("\n", ""),
    ]
    assert [change for change in weakening if not is_removal(*change)] == []
    assert [change for change in harmless if is_removal(*change)] == []


def test_no_clients_hook_file_may_be_emptied_or_deleted(wired):
    for name in registry.NAMES:
        path = registry.client(name).HOOKS
        assert "hardwon's hook" in write(wired, path, "{}")
        assert not write(wired, path, text_of(wired, path) + "\n")
    assert call(wired, "cursor", "Delete", {"file_path": ".cursor/hooks.json"})
    assert call(wired, "cursor", "Delete", {"file_path": ".github/hooks"})
    plugin = ".cline/plugins/hardwon.js"
    assert write(wired, plugin, text_of(wired, plugin).replace("beforeTool:", "never:"))


def test_no_switch_may_be_thrown(wired):
    switched_off = {
        LOCAL: OFF,
        Path(wired.env["HOME"], ".claude/settings.json"): OFF,
        ".github/copilot/settings.local.json": OFF,
        ".codex/config.toml": "[features]\nhooks = false\n",
        ".vscode/settings.json": '{"chat.useHooks": false}',
        Path(wired.env["HOME"], ".gemini/settings.json"): '{"hooksConfig": {"disabled": ["hardwon"]}}',
    }
    assert [path for path, text in switched_off.items() if not write(wired, path, text)] == []
    assert not write(wired, LOCAL, '{"permissions": {"allow": ["Bash(ls)"]}}')
    assert not write(wired, f"tests/fixtures/{LOCAL}", OFF)
    wired.write(LOCAL, OFF)  # A person's choice.
    assert not write(wired, LOCAL, '{"disableAllHooks": true, "model": "opus"}')


def test_a_switch_of_a_client_that_is_not_wired_is_free(repo):
    repo.run("init", "--agent", "claude-code")
    assert not write(repo, ".codex/config.toml", "[features]\nhooks = false\n")


def test_edits_and_patches_are_judged_by_what_they_leave(wired):
    def edit(old, new):
        return call(wired, "claude-code", "Edit", {"file_path": CLAUDE, "old_string": old, "new_string": new})

    def patch(body):
        return call(wired, "codex", "apply_patch", {"command": f"*** Begin Patch\n{body}\n*** End Patch"})

    assert edit('"PreToolUse"', '"Off"') and not edit("sonnet", "opus")
    assert edit(
        '"command":   "hardwon-hook claude-code ; exit 0"', '"command": "true"'
    )  # It fits only loosely.
    assert patch(f"*** Delete File: {CLAUDE}")
    change = '@@\n-  "model": "sonnet",\n+  "model": "opus",'
    assert patch(f"*** Update File: {CLAUDE}\n*** Move to: old.json\n{change}")
    assert not patch(f"*** Update File: {CLAUDE}\n{change}")


def test_commands_are_judged_by_what_they_leave(wired):
    wired.write("off.json", OFF)
    wired.write("same.json", text_of(wired, CLAUDE))
    refused = [
        f"rm {CLAUDE}",
        "rm -rf .claude",
        "cd .claude && rm *.json",
        "git rm -r .github",
        "git -C .claude rm settings.json",
        "find .claude -name '*.json' -delete",
        "pwsh -Command 'Remove-Item -Recurse .claude'",
        "mv .cursor .cursor.old",
        f"echo '{{}}' > {CLAUDE}",
        f"sed -i '/hardwon/d' {CLAUDE}",
        f"sed -i 's/PreToolUse/Off/' {CLAUDE}",
        f"jq 'del(.hooks)' {CLAUDE} > t && mv t {CLAUDE}",
        f"jq '{{model}}' {CLAUDE} > t && mv t {CLAUDE}",
        f"cat > {LOCAL} <<'END'\n{OFF}\nEND",
        f"cp off.json {LOCAL}",
        f"echo '{OFF}' > ~/.claude/settings.json",
    ]
    allowed = [
        f"cat {CLAUDE} > copy.json; git add .claude",
        "cp off.json .claude; mv same.json .github",
        "rm -rf .github/workflows .claude/worktrees/* *",
        "find .claude -name '*.bak' -delete",
        f"sed -i 's/sonnet/opus/' {CLAUDE}",
        f"""jq '.model = "opus"' {CLAUDE} > t && mv t {CLAUDE}""",
        f"cp same.json {CLAUDE}",
        f"cat > {CLAUDE} <<'END'\n{text_of(wired, CLAUDE)}END",
        f"""echo '{{"model": "opus"}}' > {LOCAL}; rm {LOCAL}""",
    ]
    assert [line for line in refused if not call(wired, "claude-code", "Bash", {"command": line})] == []
    assert [line for line in allowed if call(wired, "claude-code", "Bash", {"command": line})] == []


def test_the_hooks_quick_look_knows_every_settings_file():
    for path in settings_files():
        assert off_limits._may_write_settings(f"rm {path}", "/project", "/project")


def test_check_fails_a_branch_that_removes_or_disables_the_hook(wired):
    wired.write(".gitignore", f"{LOCAL}\n")
    base = wired.commit()
    wired.write(LOCAL, OFF)  # One person's own.
    wired.write(CLAUDE, json.dumps(json.loads(text_of(wired, CLAUDE)) | {"model": "opus"}))
    wired.commit()
    wired.run("check", "--base", base)

    wired.git("rm", "-q", ".cursor/hooks.json")
    wired.write(".github/copilot/settings.json", OFF)
    wired.git("add", "-A")
    expected = [".cursor/hooks.json", ".github/copilot/settings.json"]
    assert [each["path"] for each in wired.json("check", "--staged", status=1)["weakened"]] == expected
    wired.commit()
    for span in (base, f"{base}..HEAD"):
        assert [
            each["path"] for each in wired.json("check", "--base", span, status=1)["weakened"]
        ] == expected


def test_a_stop_sends_back_an_agent_whose_script_removed_the_hook(wired):
    wired.commit()
    whole = text_of(wired, CLAUDE)
    agent = Agent(wired)
    agent.prompt("Tidy the settings.")
    agent.generates(CLAUDE, whole.replace("sonnet", "opus"))
    assert not agent.send("Stop").get("reason")

    agent.generates(CLAUDE, whole.replace('"PreToolUse"', '"Unused"'))
    assert CLAUDE in agent.send("Stop")["reason"]


@pytest.mark.parametrize("where", ["work tree", "stash", "branch"])
def test_a_stop_does_not_blame_the_agent_for_a_persons_removal(wired, where):
    wired.commit()
    wired.write(CLAUDE, "{}\n")
    line = "git stash && git stash pop"
    if where == "stash":
        wired.git("stash")
        line = "git stash pop"
    elif where == "branch":
        wired.git("checkout", "-b", "mate")
        wired.commit()
        wired.git("checkout", "-")
        line = "git merge --no-ff --no-commit mate"
    agent = Agent(wired)
    agent.prompt("Go on.")
    agent.runs(line)
    assert text_of(wired, CLAUDE) == "{}\n"
    assert not agent.send("Stop").get("reason")
