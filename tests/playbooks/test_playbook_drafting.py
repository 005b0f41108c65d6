import pytest

from tests.playbooks import stand_in
from tests.playbooks.stand_in import add_skill, finish_attempt, issues_file, seen_by
from tests.support import IN_AN_AGENT, Agent

NEW = ("playbook", "new", "Bug fixes", "--from", "session-1")


@pytest.fixture(autouse=True)
def wired(repo, monkeypatch):
    stand_in.install(repo, monkeypatch)


def test_with_no_finished_attempt_it_says_so(repo):
    Agent(repo).start()
    assert "No attempt has finished" in repo.run("playbook", "new", status=2).stderr
    finish_attempt(repo, "Task", session="other")
    assert "has not finished" in repo.run(*NEW, status=2).stderr


def test_it_shows_what_it_captured_and_saves_only_under_a_free_name_for_a_person(repo):
    finish_attempt(
        repo, "Fix 485", "No: yes\n- keep it", "Use password = 'hunter2!x9Q'", "No: yes\n- keep it"
    )
    before = repo.snapshot()

    shown = repo.json("playbook", "new", "--from", "sess")
    assert shown["steering"][0] == "No: yes\n- keep it" and len(shown["steering"]) == 2
    assert "hunter2" not in shown["steering"][1]
    assert (shown["workflow"]["name"], shown["workflow"]["agent"]) == ("", "claude-code")
    assert "Only a person" in repo.run(*NEW, env=IN_AN_AGENT, status=2).stderr
    assert repo.snapshot() == before

    repo.run(*NEW, "--description", "Small bugs", "--label", "bug")
    saved = repo.json("playbook", "show", "Bug fixes")
    assert (saved["steering"], saved["labels"], saved["runs"]) == (shown["steering"], ["bug"], 0)
    assert "already called `bug-fixes`" in repo.run(*NEW, status=2).stderr


def test_notes_can_be_edited_and_a_lost_transcript_is_no_silent_none(repo):
    finish_attempt(repo, "Task", "One", "Two")
    editor = repo.write("../editor", "#!/bin/sh\nprintf 'First\\n-----\\nSecond\\n' > \"$1\"\n")
    editor.chmod(0o755)
    assert repo.json(*NEW, "--edit", env={"EDITOR": str(editor)})["steering"] == ["First", "Second"]

    (repo.root.parent / "session-1.jsonl").unlink()
    assert "are unknown" in repo.json("playbook", "new", "--from", "session-1")["warnings"][0]


def test_overrides_are_what_differs_from_todays_manifest(repo):
    for name in ("same", "was-on", "was-off"):
        add_skill(repo, name)
    add_skill(repo, "elsewhere", "--path", "docs")
    repo.run("skill", "off", "was-off")
    finish_attempt(repo, "Task")
    repo.run("skill", "on", "was-off")
    repo.run("skill", "off", "was-on", "--scope", "user")
    add_skill(repo, "later")
    add_skill(repo, "vital", "--required")

    assert "is required" in repo.run(*NEW, "--skill-off", "vital", status=2).stderr
    saved = repo.json(*NEW)

    assert saved["skills"] == {"later": "off", "was-off": "off", "was-on": "on"}
    assert "admitted after the attempt" in saved["warnings"][0]


def test_the_generated_repo_map_is_switched_like_any_skill_but_not_for_having_been_unbuilt(repo):
    finish_attempt(repo, "Task")
    repo.run("profile", "map")
    finish_attempt(repo, "Task", session="mapped")
    draft = ("playbook", "new", "--from")

    assert repo.json(*draft, "session-1")["skills"] == {}
    assert repo.json(*draft, "session-1", "--skill-off", "repo-map")["skills"] == {"repo-map": "off"}
    repo.run("skill", "off", "repo-map", "--scope", "user")
    assert repo.json(*draft, "mapped")["skills"] == {"repo-map": "on"}


def test_a_playbook_runs_the_workflow_that_it_pinned_and_hands_it_on(repo):
    made = repo.json("playbook", "workflow", "new", "triage", "--file", "-", input="Look into {number}.")
    add_skill(repo, "reproduce", "--scope", "workflow", "--workflow", "triage")
    finish_attempt(repo, "Task", "Be brief", env={"HARDWON_WORKFLOW": "triage"})
    repo.run(*NEW)
    repo.write(made["path"], "\ufeff---\r\nagent: codex\r\n---\r\nOther words.\r\n")
    repo.commit()

    run = repo.json("playbook", "run", "bug-fixes", "1", *issues_file(repo, "Broken"))

    [today] = repo.json("playbook", "workflow", "list")["workflows"]
    assert (today["agent"], today["skills"]) == ("codex", ["reproduce"])
    assert run["workflow"]["version"] == made["version"] != today["version"]
    assert repo.json("playbook", "list")["playbooks"][0]["workflow_changed"]
    seen = seen_by(run)
    assert seen["prompt"].startswith("Look into 1.") and "- Be brief" in seen["prompt"]
    assert "Broken" in seen["prompt"] and "of reproduce" in seen["told"]
    again = repo.json("playbook", "new", "--from", run["attempt"])
    assert (again["workflow"]["version"], again["steering"]) == (made["version"], ["Be brief"])


@pytest.mark.parametrize(
    "text",
    ["", "[", "- a", "format: 2", "workflow: x", "workflow: {agent: codex}\nskills: [a]", "steering: [[a]]"],
)
def test_a_damaged_playbook_is_named_and_hides_no_other(repo, text):
    stand_in.write_playbook(repo)
    repo.write(".hardwon/playbooks/broken.yaml", text)

    listed = repo.json("playbook", "list")

    assert [it["name"] for it in listed["playbooks"]] == ["fixes"]
    assert listed["warnings"][0].startswith(".hardwon/playbooks/broken.yaml: ")
