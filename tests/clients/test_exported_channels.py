"""What `export` writes reaches the model of the real client, with no hook of ours."""

from tests.clients.harness import only
from tests.lessons.skill_support import publish


@only("claude-code")
def test_a_plugin_is_valid_and_carries_lessons_and_skills(client, repo, monkeypatch):
    repo.admit("Store amounts in whole cents.")
    publish(repo, "ship-it", "Tag, then push.", "--description", "Steps for a shop release")
    repo.run("export", "--plugin", "shop")
    usual = client.arguments
    monkeypatch.setattr(client, "arguments", lambda *given: ["--plugin-dir", "shop", *usual(*given)])
    first = client.run(repo, "Hello").first
    assert "Store amounts in whole cents." in first
    assert "Steps for a shop release" in first
    monkeypatch.setattr(client, "arguments", lambda *_: ["plugin", "validate", "shop"])
    assert "Validation passed" in client.run(repo, "").output


@only("claude-code")
def test_a_plugin_beside_the_hook_repeats_nothing(client, repo, monkeypatch):
    repo.admit("Store amounts in whole cents.")
    repo.run("export", "--plugin", "shop")
    repo.run("init", "--agent", "claude-code")
    usual = client.arguments
    monkeypatch.setattr(client, "arguments", lambda *given: ["--plugin-dir", "shop", *usual(*given)])
    assert client.run(repo, "Hello").first.count("Store amounts in whole cents.") == 1


@only("claude-code", "codex")
def test_a_block_and_a_skill_folder_are_loaded(client, repo):
    publish(repo, "ship-it", "Tag, then push.")
    repo.run("export", "--skills", ".claude/skills" if client.name == "claude-code" else ".agents/skills")
    assert "ship-it" in client.run(repo, "Hello").first
    repo.admit("Store amounts in whole cents.")
    repo.run("export", "--block")
    assert "Store amounts in whole cents." in client.run(repo, "Hello").first
