"""Rules in files that are brought in by `@path`, or listed in `sync.files`."""

import pytest

from tests.agents.captured import Captured

CLOCKS = "## Clocks\nNever store local time.\n"


def told(repo, *arguments, agent="codex"):
    return repo.json("preview", "--agent", agent, *arguments)["text"]


def read(repo):
    return repo.json("sync")["paths"]


def test_an_imported_file_is_told_to_those_that_do_not_load_it(repo):
    repo.write("CLAUDE.md", "See @docs/conventions.md\n")
    repo.write("docs/conventions.md", CLOCKS)
    assert [it["id"] for it in repo.json("search", "local time")["lessons"]] == ["docs/conventions.md#clocks"]
    assert "local time" in told(repo)
    assert "local time" not in told(repo, agent="claude-code")


def test_it_applies_where_its_importers_do_and_follows_them(repo):
    repo.write("docs/time.md", CLOCKS)
    repo.write("api/CLAUDE.md", "@../docs/time.md\n")
    repo.write(".claude/rules/web.md", "---\npaths: web/**\n---\n@../../docs/time.md\n")
    places = ["api/a.py", "web/a.ts", "docs/a.md"]
    assert ["local time" in told(repo, "--path", path) for path in places] == [True, True, False]
    assert "local time" not in told(repo)
    repo.write("CLAUDE.md", "@docs/time.md\n")
    assert "local time" in told(repo)
    for importer in ("CLAUDE.md", "api/CLAUDE.md", ".claude/rules/web.md"):
        repo.write(importer, "Nothing to bring in.\n")
    assert "docs/time.md" not in read(repo)
    assert [it["id"] for it in repo.json("list", "--status", "retracted")["lessons"]].count(
        "docs/time.md#clocks"
    )


def test_a_folders_file_that_the_root_imports_applies_everywhere(repo):
    repo.write("CLAUDE.md", "@./tasks/CLAUDE.md\n")
    repo.write("tasks/CLAUDE.md", CLOCKS)
    assert "local time" in told(repo)


def test_what_only_a_folder_imports_is_not_loaded_for_the_rest(repo):
    repo.write("CLAUDE.md", "Be brief.\n")
    repo.write("AGENTS.md", CLOCKS)
    repo.write("api/CLAUDE.md", "@../AGENTS.md\n")
    assert "local time" in told(repo, agent="claude-code")


def test_what_a_rule_on_request_imports_is_on_request(repo):
    repo.write(".cursor/rules/time.mdc", "---\nalwaysApply: false\n---\n@docs/time.md\n")
    repo.write("docs/time.md", CLOCKS)
    assert "docs/time.md" in read(repo)
    assert "local time" not in told(repo)


def test_a_chain_ends_at_a_cycle_and_at_the_deepest_clients_limit(repo):
    repo.write("CLAUDE.md", "@d/1.md\n")
    for hop in range(1, 8):
        repo.write(f"d/{hop}.md", f"Never use port {hop}.\n\n@{hop + 1}.md @1.md @../CLAUDE.md\n")
    assert read(repo) == ["CLAUDE.md", *(f"d/{hop}.md" for hop in range(1, 6))]
    to_claude = told(repo, agent="claude-code")
    assert "port 5" in to_claude and "port 4" not in to_claude


def test_nothing_comes_from_outside_from_code_or_from_what_is_ignored(repo):
    outside = repo.root.parent / "outside.md"
    outside.write_text("Secret plans.\n@repo/d/behind.md\n")
    for name in ("span", "fenced", "private", "excluded", "behind"):
        repo.write(f"d/{name}.md", "Secret plans.\n@behind.md\n")
    (repo.root / "d/link.md").symlink_to(outside)
    repo.write("package.json", "{}")
    repo.write(".gitignore", "private.md\n")
    repo.write(".hardwonignore", "excluded.md\n")
    named = f"@../outside.md @{outside} @d/link.md @d/private.md @d/excluded.md @package.json @alice"
    repo.write("CLAUDE.md", f"{named} `@d/span.md`\n\n```\n@d/fenced.md\n```\n")
    assert read(repo) == ["CLAUDE.md"]


@pytest.mark.parametrize("brought_by", ["import", "setting"])
def test_the_hook_sees_such_a_file_appear_and_change(repo, brought_by):
    if brought_by == "import":
        repo.write("GEMINI.md", "@docs/time.md\n")
    else:
        repo.write(".hardwon/config.toml", '[sync]\nfiles = ["docs/*.md"]\n')
    repo.run("init", "--agent", "codex")
    agent = Captured(repo, "codex")
    agent.start()
    repo.write("docs/time.md", CLOCKS)
    assert "local time" in agent.context(agent.start())
    repo.write("docs/time.md", "## Clocks\nNever trust the wall clock.\n")
    assert "wall clock" in agent.context(agent.start())
    built = (repo.root / ".git/hardwon").glob("**/index*")
    stamps = {path: path.stat().st_mtime_ns for path in built}
    agent.start()
    assert stamps and stamps == {path: path.stat().st_mtime_ns for path in stamps}


def test_a_file_that_agents_are_sent_to_is_suggested_once(repo):
    repo.write("AGENTS.md", "Follow [these](docs/time.md). See `docs/tour.md` for an overview.\n")
    repo.write("docs/time.md", CLOCKS)
    repo.write("docs/tour.md", "Welcome.\n")
    setting = repo.run("sync").stderr.rpartition("config.toml: ")[2]
    assert setting.strip() == 'files = ["docs/time.md"]'
    assert "time.md" not in repo.run("sync").stderr
    repo.write(".hardwon/config.toml", f"[sync]\n{setting}")
    assert "local time" in told(repo)
