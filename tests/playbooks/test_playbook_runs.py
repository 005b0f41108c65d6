import os
import signal
import subprocess
from pathlib import Path

import pytest

from hardwon.playbooks.runs import launch
from tests.playbooks import stand_in
from tests.playbooks.stand_in import add_skill, has_ended, issues_file, seen_by, until, write_playbook
from tests.support import BIN, IN_AN_AGENT, TIMEOUT_LESSON


@pytest.fixture
def programs(repo, monkeypatch):
    folder = stand_in.install(repo, monkeypatch)
    write_playbook(repo)
    repo.commit()
    yield folder
    for run in repo.json("playbook", "runs")["runs"]:
        if run["state"] in ("queued", "running"):
            repo.run("playbook", "cancel", run["id"])


def run(repo, title="Fix it", *more, **options):
    return repo.json("playbook", "run", "fixes", "1", *issues_file(repo, title), *more, **options)


def refusal(repo, **options):
    error = run(repo, status=2, **options)["error"]
    assert repo.json("playbook", "runs")["runs"] == []
    return f"{error['problem']} {error['next_action']}"


def working(repo, id=""):
    runs = repo.json("playbook", "runs")["runs"]
    found = (it for it in runs if it["id"].startswith(id) and it["worktree"])
    return next((it for it in found if Path(it["worktree"], "seen.json").exists()), None)


def test_a_run_has_its_own_branch_the_recipe_the_lessons_and_only_the_users_arguments(repo, programs):
    lesson = repo.admit(TIMEOUT_LESSON)
    repo.run("profile", "recipe", "--file", "-", input="touch prepared\n")
    repo.write(".hardwon/config.toml", 'format = 1\n[arguments]\nclaude-code = ["--from-the-clone"]\n')
    repo.commit()
    assert "hardwon trust" in refusal(repo)
    repo.run("trust", "--yes")
    Path(repo.env["HOME"], ".local/share/hardwon/config.toml").write_text(
        '[arguments]\nclaude-code = ["--mine"]'
    )

    command = ("playbook", "run", "fixes", "#1", *issues_file(repo, "--help; $(touch pwned) {steering}"))
    shown = repo.run(*command, "--", "--model", "small")

    [listed] = repo.json("playbook", "runs")["runs"]
    result, seen = repo.json("playbook", "runs", listed["id"]), seen_by(listed)
    assert seen["argv"] == [
        "--print",
        "--output-format",
        "stream-json",
        "--verbose",
        "--mine",
        "--model",
        "small",
    ]
    assert "<hardwon-issue>\n--help; $(touch pwned) {steering}\n" in seen["prompt"]
    assert TIMEOUT_LESSON in seen["told"]
    assert (result["state"], result["changed"]) == ("done", ["prepared", "seen.json"])
    assert [(it["kind"], it["lesson"]) for it in result["receipts"]] == [("delivered", lesson)]
    assert "$ touch prepared\n" in shown.stderr and "working\n" in shown.stderr
    assert result["branch"] in shown.stdout and result["attempt"] in shown.stdout
    assert result["branch"] in repo.git("branch") and repo.git("status", "--porcelain") == ""
    assert repo.json("playbook", "list")["playbooks"][0]["runs"] == 1


def test_no_override_switches_off_a_required_skill_or_delivers_a_draft(repo, programs):
    add_skill(repo, "plain")
    add_skill(repo, "vital", "--required")
    add_skill(repo, "unread", admit=False)
    write_playbook(repo, "skills: {plain: off, vital: off, unread: on}\n")
    repo.commit()

    told = seen_by(run(repo))["told"]

    assert "of vital" in told and "of plain" not in told and "of unread" not in told


def test_a_run_is_refused_while_its_worktree_would_lack_hooks_or_lessons(repo, programs):
    assert "Only a person" in refusal(repo, env=IN_AN_AGENT)
    repo.admit(TIMEOUT_LESSON)
    repo.write("AGENTS.md", "## Style\nUse tabs.\n")
    assert "lacks your changes to .hardwon, AGENTS.md. Commit them." in refusal(repo)
    repo.git("rm", "--cached", ".claude/settings.json")
    repo.git("add", ".hardwon", "AGENTS.md")
    repo.git("commit", "-m", "Lessons only")
    assert "lacks your changes to .claude/settings.json" in refusal(repo)
    repo.run("uninstall")
    repo.commit()
    (programs / "claude").unlink()
    assert "`claude` is not on PATH" in (both := refusal(repo)) and "hardwon init --agent claude-code" in both


def test_settings_and_lessons_that_git_ignores_are_copied_and_a_proposal_holds_nothing_up(repo, programs):
    repo.git("rm", "-r", "--cached", ".claude", ".hardwon")
    repo.write(".gitignore", ".claude/\n.hardwon/reviews/\n.hardwon/config.toml\n")
    repo.admit(TIMEOUT_LESSON)
    repo.commit()
    repo.run("add", "Nobody has read this.")

    result = run(repo)

    assert TIMEOUT_LESSON in seen_by(result)["told"] and result["changed"] == ["seen.json"]
    assert Path(result["worktree"], ".claude/settings.json").exists()


def test_a_failed_run_keeps_its_worktree_and_the_reason(repo, programs, monkeypatch):
    failed = run(repo, "FAIL", status=1)
    assert "exited with status 1: no credit left" in failed["reason"] and seen_by(failed)
    assert "never called hardwon's hooks" in run(repo, "NO HOOKS", status=1)["reason"]
    monkeypatch.setattr(launch, "HOOK_TIMEOUT_SECONDS", 0.2)
    assert "and was stopped" in run(repo, "NO HOOKS, WAIT", status=1)["reason"]

    repo.run("profile", "recipe", "--file", "-", input="touch began\nexit 3\n")
    repo.run("trust", "--yes")
    failed = run(repo, status=1)
    assert "Line 2 of the recipe failed" in failed["reason"] and failed["changed"] == ["began"]
    assert repo.json("playbook", "list")["playbooks"][0]["runs_by_state"]["failed"] == 4


def test_no_agent_starts_where_the_committed_settings_switch_hooks_off(repo, programs):
    settings = repo.root / ".claude/settings.json"
    settings.write_text(settings.read_text().replace("{", '{"disableAllHooks": true,', 1))
    repo.commit()

    failed = run(repo, status=1)

    assert "Hooks are disabled" in failed["reason"] and failed["changed"] == []


def test_the_repo_map_is_ready_for_a_run_unless_the_playbook_has_it_off(repo, programs):
    repo.write("src/pay.py", "a = 1\n")
    repo.run("profile", "map")
    repo.commit()
    assert "[repo-map]" in seen_by(run(repo))["told"]

    write_playbook(repo, "skills: {repo-map: off}\n")
    assert "[repo-map]" not in seen_by(run(repo))["told"]


def test_queued_runs_take_turns_and_cancelling_ends_only_that_run(repo, programs):
    file = issues_file(repo, "WAIT", "Never starts", "WAIT too")
    first, second, third = (repo.json("playbook", "run", "fixes", n, *file, "--queue")["id"] for n in "123")
    agent = seen_by(until(lambda: working(repo, first)))["pid"]
    assert [it["state"] for it in repo.json("playbook", "runs")["runs"]] == ["queued", "queued", "running"]
    assert (
        f"Run {third} is already queued" in repo.run("playbook", "run", "fixes", "3", *file, status=2).stderr
    )

    waiting = repo.json("playbook", "cancel", second)
    assert (waiting["state"], waiting["worktree"], has_ended(agent)) == ("cancelled", None, False)
    running = repo.json("playbook", "cancel", first)
    assert running["state"] == "cancelled" and running["attempt"] and has_ended(agent)

    Path(until(lambda: working(repo, third))["worktree"], "go").touch()
    assert repo.json("playbook", "runs", third, "--follow")["state"] == "done"
    assert "already ended" in repo.run("playbook", "cancel", third, status=2).stderr


@pytest.mark.parametrize(
    ("ending", "state", "reason"),
    [(signal.SIGKILL, "failed", "Its process ended"), (signal.SIGTERM, "cancelled", "interrupted")],
)
def test_the_agent_ends_with_the_runs_process_and_the_record_says_so(repo, programs, ending, state, reason):
    command = [BIN / "hardwon", "playbook", "run", "fixes", "1", *issues_file(repo, "WAIT")]
    with subprocess.Popen(command, env=repo.env, stderr=subprocess.DEVNULL) as process:
        agent = seen_by(until(lambda: working(repo)))["pid"]
        os.kill(process.pid, ending)

    [ended] = repo.json("playbook", "runs")["runs"]
    assert ended["state"] == state and reason in ended["reason"]
    assert until(lambda: has_ended(agent))
    assert run(repo)["state"] == "done"
