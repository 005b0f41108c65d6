import json
import re
import subprocess

import pytest

from tests.support import BIN, TIMEOUT_GUARD, TIMEOUT_LESSON, Repo

READS = (["status"], ["sync"], ["list"], ["near", "x"], ["search", "x"], ["check"], ["preview"], ["review"])


@pytest.mark.parametrize("command", [*READS, ["init"], ["add", "x"], ["receipt", "list"]], ids=" ".join)
def test_outside_a_repository_there_is_one_message_with_the_next_action(repo, tmp_path, command):
    result = Repo(tmp_path / "home", repo.env).run(*command, "--json", status=2)
    assert result.stderr.count("\n") == 1
    assert "git init" in result.stderr
    assert json.loads(result.stdout)["error"]["code"] == "not_a_repository"


def test_an_empty_repository_is_no_error(repo):
    for command in (*READS, ["check", "--staged"], ["check", "--all"], ["receipt", "list"]):
        assert repo.run(*command).stdout
        assert isinstance(repo.json(*command), dict)
    assert repo.snapshot() == {}


@pytest.mark.parametrize(
    "command",
    [
        ["show"],
        ["forget"],
        ["update", "--pin"],
        ["review", "admit"],
        ["check", "--lesson"],
        ["receipt", "trace"],
    ],
)
@pytest.mark.parametrize("id", ["nope", "", "%", "\udc80"])
def test_an_unknown_id_is_refused(repo, command, id):
    repo.admit("One.")
    assert "hardwon list" in repo.run(*command, id, status=2).stderr


def test_an_ambiguous_id_names_the_candidates(repo):
    repo.write("AGENTS.md", "## Tests\nOne.\n## Tests\nTwo.\n")
    assert "AGENTS.md#tests-2" in repo.run("show", "AGENTS.md#t", status=2).stderr
    assert repo.json("show", "AGENTS.md#tests")["text"] == "One."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("---\nkind: fact\n---\n<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n", "conflict markers at line 4"),
        ("---\nkind: [fact\n---\nA\n", "not valid"),
        ("---\nkind: fact\nA\n", "not closed"),
        ("---\nkind: law\n---\nA\n", "no kind"),
        ("---\na: &a [x]\nb: [*a, *a]\n---\nA\n", "alias"),
        ("---\na: " + "[" * 10_000 + "\n---\nA\n", "nest"),
        ("", "no text"),
    ],
    ids=range(7),
)
def test_a_broken_lesson_file_is_named_and_what_was_admitted_stays_in_force(repo, content, cause):
    broken, other = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD), repo.admit("Use UTC.")
    file = repo.write(f".hardwon/lessons/{broken}.md", content)
    repo.write("a.py", "requests.get(url)\n")

    listed = repo.run("list", "--json")

    assert listed.stderr.count("\n") == 1
    assert file.name in listed.stderr and cause in listed.stderr
    assert {lesson["id"] for lesson in json.loads(listed.stdout)["lessons"]} == {broken, other}
    assert repo.json("check", "--fail-on", "warn", status=1)["hits"][0]["lesson"] == broken
    repo.run("update", broken, "New.", status=2)
    assert file.read_text() == content


def test_a_broken_config_is_named_and_lessons_are_still_served(repo):
    id = repo.admit("Use UTC.")
    repo.write(".hardwon/config.toml", "[deliver]\nmax_chars = 'lots'\n")
    result = repo.run("near", "x.py")
    assert "deliver.max_chars" in result.stderr
    assert id in result.stdout


def test_a_newer_format_is_refused(repo):
    repo.write(".hardwon/config.toml", "format = 99\n")
    assert "Upgrade hardwon" in repo.run("list", status=2).stderr


def test_a_damaged_ledger_is_said_and_is_kept_as_it_is(repo):
    ledger = repo.write(".git/hardwon/ledger.db", "not a database " * 100)
    assert "The ledger was damaged" in repo.run("receipt", "list").stderr
    [aside] = ledger.parent.glob("ledger.damaged-*")
    assert aside.read_text() == "not a database " * 100


def without_progress(stderr):
    """On a busy machine, even a short command gives a sign of life."""
    return re.sub(rb"(?m)^(Indexing|Working)\S*\n", b"", stderr)


def test_the_real_program_prints_any_script_in_a_c_locale(repo):
    repo.write("AGENTS.md", "## 部署\n周一发布。\n")
    env = repo.env | {"LANG": "C", "LC_ALL": "C"}
    done = subprocess.run([BIN / "hardwon", "list"], cwd=repo.root, env=env, capture_output=True)
    assert (done.returncode, without_progress(done.stderr)) == (0, b"")
    assert "AGENTS.md#部署" in done.stdout.decode()


@pytest.mark.parametrize(
    "command", [["nope"], ["show"], ["list", "--status", "x"], ["review", "admit"], ["--nope"]]
)
def test_wrong_arguments_still_give_a_json_object(repo, command):
    assert repo.json(*command, status=2)["error"]["code"] == "usage"


def test_text_that_could_not_be_read_back_is_not_written(repo):
    assert "indent" in repo.run("add", "Remove:\n<<<<<<< a\n=======\n>>>>>>> b", status=2).stderr
    assert repo.snapshot() == {}


def test_a_reader_that_stops_early_is_not_taken_for_findings(repo):
    repo.write("AGENTS.md", "## Rule\nText.\n")
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [BIN / "hardwon", "list"], cwd=repo.root, env=repo.env, stdout=pipe, stderr=pipe
    ) as process:
        process.stdout.close()
        assert (without_progress(process.stderr.read()), process.wait()) == (b"", 141)
