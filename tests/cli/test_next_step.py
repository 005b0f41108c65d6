"""`hardwon` alone and `status` name one next step."""

from click.testing import CliRunner

from hardwon.cli.main import cli
from tests.support import Agent


def next_command(repo):
    step = repo.json("status")["next_step"]
    assert step["command"] in repo.run().stdout
    return step["command"]


def test_each_step_leads_to_the_next(repo):
    repo.write("AGENTS.md", "- Never run `git push --force`.\n")
    assert next_command(repo) == "hardwon init"
    repo.run("init")
    assert next_command(repo) == "hardwon learn --rules"
    [id] = repo.json("learn", "--rules")["ids"]
    assert next_command(repo) == "hardwon review"
    repo.run("review", "admit", id)
    assert "add .hardwon .claude/settings.json .mcp.json" in next_command(repo)
    repo.commit()
    assert next_command(repo) == "hardwon doctor"
    Agent(repo).start()
    assert next_command(repo) == "hardwon report"


def test_it_names_no_command_that_would_draft_nothing(repo):
    repo.write("AGENTS.md", "- Always keep it simple.\n")
    repo.run("init")
    assert next_command(repo) == "hardwon learn --rules --brief"


def test_outside_a_repository_it_says_where_to_start(tmp_path):
    alone, status = (CliRunner().invoke(cli, ["-C", str(tmp_path), *words]) for words in ([], ["status"]))
    assert (alone.exit_code, status.exit_code) == (0, 2)
    assert alone.stdout.splitlines()[0] in status.stderr and "hardwon init" in status.stderr


def test_sections_skills_and_lessons_are_counted_apart(repo):
    repo.write("AGENTS.md", "# One\n\n- Never run `pip`.\n\n# Two\n\n- Never run `conda`.\n")
    skill = "---\nname: ship\ndescription: Ship it.\n---\n# Tag\n\nTag it.\n\n# Push\n\nPush it.\n"
    repo.write(".claude/skills/ship/SKILL.md", skill)
    repo.admit("Use UTC.")
    for command in ("sync", "status"):
        assert "2 sections and 1 skill in 2 files" in repo.run(command).stdout
