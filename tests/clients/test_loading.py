"""Each rule reaches the model of the real client once: by the client's own loading, or else by the hook."""

from tests.clients.harness import only

OWN_FILE = {"claude-code": "CLAUDE.md", "gemini": "GEMINI.md"}


def rule(name):
    return f"## {name}\nNever call `{name}_marker()`.\n"


def counts(client, repo, names):
    repo.run("init", "--agent", client.name)
    first = client.run(repo, "Hello").first
    return {name: first.count(f"{name}_marker") for name in names}


@only("claude-code", "codex", "gemini", "copilot")
def test_imported_rules_arrive_once(client, repo):
    repo.write(OWN_FILE.get(client.name, "AGENTS.md"), "@d/hop1.md\n\nAlso see @d/dotted.md.\n")
    repo.write("d/dotted.md", rule("dotted"))
    hops = [f"hop{number}" for number in range(1, 6)]
    for number, name in enumerate(hops, 2):
        repo.write(f"d/{name}.md", f"{rule(name)}\n@hop{number}.md\n")
    assert counts(client, repo, hops) == dict.fromkeys(hops, 1)
    assert "dotted_marker" in client.run(repo, "Hello").first


@only("codex")
def test_codex_gets_what_it_cuts_off_and_what_an_override_hides(client, repo):
    repo.write("AGENTS.override.md", f"{rule('head')}\n## Tour\n{'Some words. ' * 3000}\n\n{rule('tail')}")
    repo.write("AGENTS.md", rule("hidden"))
    assert counts(client, repo, ["head", "tail", "hidden"]) == {"head": 1, "tail": 1, "hidden": 1}


@only("claude-code")
def test_claude_code_gets_agents_md_once_whether_or_not_it_reads_it(client, repo):
    repo.write("AGENTS.md", rule("shared"))
    assert counts(client, repo, ["shared"]) == {"shared": 1}
    (repo.root.parent / "CLAUDE.md").write_text("Be brief.\n")
    assert counts(client, repo, ["shared"]) == {"shared": 1}


@only("gemini")
def test_gemini_gets_each_file_once_when_set_to_read_agents_md(client, repo):
    repo.write("AGENTS.md", rule("shared"))
    repo.write("GEMINI.md", rule("own"))
    repo.write(".gemini/settings.json", '{"context": {"fileName": "AGENTS.md"}}')
    assert counts(client, repo, ["shared", "own"]) == {"shared": 1, "own": 1}
