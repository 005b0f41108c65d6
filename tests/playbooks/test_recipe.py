import os
import time

import pytest

from hardwon.playbooks.profile.recipe import run_setup
from hardwon.sync.run import open_workspace
from tests.support import IN_AN_AGENT


def save(repo, text, **options):
    return repo.json("profile", "recipe", "--file", "-", input=text, **options)


def test_no_recipe_runs_nothing(repo):
    assert repo.json("profile", "run-setup")["ran"] == []
    save(repo, "# Only a comment\n\n")
    assert repo.json("profile", "run-setup")["ran"] == []
    assert repo.json("trust", "--list")["commands"] == []


def test_an_empty_recipe_only_takes_the_place_of_another(repo):
    assert "empty" in save(repo, " \n", status=2)["error"]["problem"]
    save(repo, "true")
    save(repo, "")
    assert repo.json("profile", "run-setup")["ran"] == []


def test_commands_share_one_shell_at_the_root_and_a_quoted_hash_is_kept(repo):
    lines = ["# Set up", "", "mkdir out && cd out # it's new", "export A='x # y'", 'echo "$A" a#b > said']
    save(repo, ("\ufeff" + "\r\n".join(lines)).encode())
    repo.write("deep/file", "")
    result = repo.json("profile", "run-setup", "--trust", "-C", "deep")
    assert result["ran"] == lines[2:] and result["failed"] is None
    assert (repo.root / "out/said").read_text() == "x # y a#b\n"


@pytest.mark.parametrize(
    "bad", ["printf partial; false", "echo 'open", "exit 7", "no-such-program", "true &&"]
)
def test_it_stops_at_the_first_failure_and_names_the_line(repo, bad):
    save(repo, f"touch one\n\n{bad}\ntouch two # '\n")
    result = repo.json("profile", "run-setup", "--trust", status=1)
    assert (result["ran"], result["failed"], result["line"]) == (["touch one", bad], bad, 3)
    assert result["status"] and not (repo.root / "two").exists()


@pytest.mark.parametrize("first", ["set -e", "set -e; exec 9>lock"])
def test_the_recipes_own_shell_settings_hold(repo, first):
    save(repo, f"{first}\nfalse; touch one\ntouch two")
    assert repo.json("profile", "run-setup", "--trust", status=1)["line"] == 2
    assert not (repo.root / "one").exists()


@pytest.mark.parametrize("ending", ["exit 0", "exec true"])
def test_commands_that_an_early_end_skipped_are_told_of(repo, ending):
    save(repo, f"{ending}\ntouch one")
    assert "1 command did not run" in repo.run("profile", "run-setup", "--trust").output


def test_it_runs_only_as_a_person_trusted_it(repo):
    save(repo, "touch one")
    assert "hardwon trust" in repo.run("profile", "run-setup", status=2).stderr
    repo.run("profile", "run-setup", "--trust", status=2, env=IN_AN_AGENT)
    assert "touch one" in repo.run("trust").stdout
    save(repo, "# A comment changes no command.\ntouch one")
    repo.run("profile", "run-setup")
    assert save(repo, "touch two", env=IN_AN_AGENT)["recipe"]["by"] == "an agent"
    repo.run("profile", "run-setup", status=2)
    assert (repo.root / "one").exists() and not (repo.root / "two").exists()


def test_each_save_is_a_version_and_two_branches_merge(repo):
    save(repo, "echo 1")
    assert len(save(repo, "echo 1\n")["versions"]) == 1
    repo.commit()
    repo.git("switch", "-c", "other")
    save(repo, "echo 2")
    repo.commit()
    repo.git("switch", "main")
    save(repo, "echo 3")
    repo.commit()
    repo.git("merge", "other")
    shown = repo.json("profile", "recipe")
    assert [(it["number"], it["text"]) for it in shown["versions"]] == [(n, f"echo {n}") for n in (1, 2, 3)]
    assert shown["recipe"]["by"] == "Test <test@example.org>"
    assert repo.json("profile", "recipe", "--version", "1")["recipe"]["text"] == "echo 1"


def test_a_secret_is_not_saved_nor_printed(repo):
    token = "ghp_" + "a1B2" * 9
    refusal = save(repo, f"true\nexport GH={token}", status=2)["error"]["problem"]
    assert "Line 2" in refusal and token not in refusal and repo.snapshot() == {}
    save(repo, 'echo "$GH"')
    assert token not in repo.run("profile", "run-setup", "--trust", env={"GH": token}).output


def test_a_damaged_version_does_not_put_an_older_one_in_force(repo):
    save(repo, "touch one")
    repo.write(f".hardwon/recipe/{save(repo, 'true')['recipe']['id']}.json", "{")
    assert "damaged" in repo.run("profile", "run-setup", "--trust", status=2).stderr


def test_it_ends_at_the_time_limit(repo):
    repo.write(".hardwon/config.toml", "[setup]\ntimeout_seconds = 0.3\n")
    save(repo, "sleep 100")
    result = repo.json("profile", "run-setup", "--trust", status=1)
    assert (result["outcome"], result["status"], result["failed"]) == ("timed-out", None, "sleep 100")


def test_cancelling_ends_all_that_it_started_in_the_given_folder(repo, tmp_path):
    save(repo, "sleep 100 & echo $! > pid\necho ready; wait")
    lines = []
    result = run_setup(
        open_workspace(str(repo.root)),
        str(tmp_path),
        trusted=True,
        on_line=lines.append,
        cancelled=lambda: "ready" in lines,
    )
    assert (result.outcome, lines[1:]) == ("cancelled", ["$ echo ready; wait", "ready"])
    with pytest.raises(ProcessLookupError):
        for _ in range(1000):
            os.kill(int((tmp_path / "pid").read_text()), 0)
            time.sleep(0.01)
