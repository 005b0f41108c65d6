"""Where redaction meets guards and instruction files. Secrets are put together, so that scanners pass this file."""

import json

import pytest

from hardwon.team.push.files import shared_at
from tests.support import Agent

TOKEN = "ghp_" + "q7Zk2Lm9Xw4Rt8Bv1" + "Nc6Hs3Jd5Fg0PyAe7Uo"
DEFAULT = "connect(password='admin123')"
PUBLISHED = "key = 'AKIA" + "IOSFODNN7EXAMPLE'"


@pytest.mark.parametrize(
    ("options", "bad"),
    [
        (["--guard-ast", DEFAULT, "--language", "python"], DEFAULT),
        (["--guard-regex", "password='admin123'"], DEFAULT),
        (["--guard-regex", "AKIA[A-Z0-9]{16}"], PUBLISHED),
        (["--guard-regex", "ghp_\\w{36}"], f"token = 'ghp_{'a' * 36}'"),
    ],
)
def test_a_guard_about_a_made_up_secret_fires_and_travels_as_written(repo, options, bad):
    repo.admit(f"Never write {bad}.", *options, "--bad", bad, "--good", "connect()", "--mode", "block")

    assert bad in Agent(repo).write("db.py", f"{bad}\n")
    assert json.loads(repo.run("export").stdout)["guard"]["bad"] == bad
    shared = shared_at(str(repo.root), repo.commit())
    assert shared.skipped == {}
    assert all(text == (repo.root / path).read_text() for path, text in shared.texts.items())


@pytest.mark.parametrize("part", ["--guard-regex", "--bad", "--good"])
def test_a_guard_with_a_real_looking_secret_is_refused(repo, part):
    given = {"--guard-regex": "foo", "--bad": "foo", "--good": "bar"}
    given[part] += f"|{TOKEN}"
    refused = repo.run("add", "No foo.", *(word for pair in given.items() for word in pair), status=2)

    assert "real secret" in refused.stderr
    assert not any(TOKEN.encode() in data for data in repo.snapshot().values())


def test_a_secret_typed_into_a_guards_file_stays_on_the_device_and_can_be_taken_out(repo):
    id = repo.admit("No foo.", "--guard-regex", "foo", "--bad", "foo1", "--good", "bar", "--mode", "block")
    file = repo.root / f".hardwon/lessons/{id}.md"
    file.write_text(file.read_text().replace("foo1", f"foo {TOKEN}"))

    assert "real secret" in repo.run("status").stderr
    assert Agent(repo).write("a.py", "foo\n")
    assert TOKEN not in json.dumps(shared_at(str(repo.root), repo.commit()).texts)
    repo.run("update", id, "--bad", "foo1")
    assert TOKEN not in file.read_text()


def test_an_instruction_file_reaches_the_agent_as_committed_and_leaves_redacted(repo):
    repo.write("db/LEARNINGS.md", f"## Seeds\nSeed with {TOKEN}.\n")
    repo.run("sync")
    assert "Seed with [REDACTED]" in Agent(repo, "before").read("db/seed.py")

    commit = repo.commit()
    assert TOKEN in Agent(repo, "after").read("db/seed.py")
    assert "Seed with [REDACTED]" in repo.run("export", "--status", "synced").stdout
    assert TOKEN not in json.dumps(shared_at(str(repo.root), commit).texts)


def test_a_guard_that_was_stored_redacted_is_named(repo):
    stored = "connect(password='[REDACTED]')"
    id = repo.admit(
        "No default.", "--guard-ast", stored, "--language", "python", "--bad", stored, "--good", "f()"
    )
    assert f"The guard of {id} was stored with its pattern redacted" in repo.run("status").stderr
