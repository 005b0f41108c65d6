"""The tables of tools and of switches, held against the real clients."""

import pytest

from hardwon.agents import registry
from tests.clients.harness import Shell, Write, only

# A tool with one of these arguments writes or runs.
TELLING = {"command", "commands", "content", "file_text", "new_string", "newString", "new_str", "new_text"}
# The first names a slash command, and the second writes to the client's own store.
LOOK_ALIKES = {("opencode", "task"), ("cline", "team_attach_outcome_fragment")}


def offered_tools(request):
    """Each tool's name and its arguments' names, in any of the models' APIs."""
    for tool in request.body["tools"]:
        for each in tool.get("functionDeclarations") or [tool.get("function", tool)]:
            schema = each.get("input_schema") or each.get("parameters") or each.get("parametersJsonSchema")
            yield each.get("name"), set((schema or {}).get("properties", ()))


@only("claude-code", "gemini", "copilot", "opencode", "cline")  # Codex renames its tools for hooks.
def test_every_offered_tool_that_writes_or_runs_is_in_the_table(client, repo):
    run = client.run(repo, "Look around", [])
    found = {name for name, arguments in offered_tools(run.requests[0]) if arguments & TELLING}
    unknown = found - set(registry.client(client.name).TOOLS)
    assert len(found) >= 2
    assert {(client.name, name) for name in unknown} <= LOOK_ALIKES


@only("copilot")
@pytest.mark.parametrize("path", [".github/copilot/settings.local.json", ".claude/settings.local.json"])
def test_a_switch_that_stops_copilots_hooks_is_refused_to_the_agent(client, repo, path):
    off, removal = '{"disableAllHooks": true}', Shell("rm .github/hooks/hardwon.json")
    repo.run("init", "--agent", "copilot")
    run = client.run(repo, "Tidy up", [Write(path, off), removal])
    assert "hardwon refused" in run.after(0) and not (repo.root / path).exists()
    assert (repo.root / ".github/hooks/hardwon.json").exists()

    repo.write(path, off)  # As a person, to show that the switch is real.
    client.run(repo, "Tidy up", [removal])
    assert not (repo.root / ".github/hooks/hardwon.json").exists()
