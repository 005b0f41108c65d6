import json

import pytest

from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON, Repo

TOKEN = "ghp_" + "a1B2" * 9
KEY = (
    "-----BEGIN "
    + "PRIVATE KEY-----\n"
    + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n" * 3
    + "-----END PRIVATE KEY-----"
)


def test_an_added_lesson_is_proposed_with_its_fields_and_provenance(repo):
    repo.write("src/pay/x.py", "")
    options = (
        "--kind",
        "decision",
        "--rationale",
        "Floats round.",
        "--tag",
        "money",
        "--path",
        "pay",
        "--path",
        "*.py",
    )
    id = repo.json("add", "Store cents.", *options, "-C", "src")["id"]
    shown = repo.json("show", id[:5])
    assert shown["status"] == "proposed"
    assert shown["labels"] == ["unreviewed"]
    assert shown["paths"] == ["src/pay", "src/**/*.py"]
    assert (shown["kind"], shown["rationale"], shown["tags"]) == ("decision", "Floats round.", ["money"])
    assert (shown["author"], shown["branch"]) == ("Test <test@example.org>", "main")
    assert repo.ids("search", "cents") == [id]


def test_a_user_lesson_lives_outside_the_repository_and_follows_its_user(repo):
    id = repo.admit("Answer briefly.", "--scope", "user")
    other = Repo.create(repo.root.with_name("other"), repo.env)
    assert repo.snapshot() == {}
    assert other.ids("list", "--scope", "user", "--status", "admitted") == [id]


def test_a_lesson_moved_to_another_scope_is_proposed_there(repo):
    old = repo.admit("Answer briefly.")
    moved = repo.json("update", old, "--scope", "user")
    assert (moved["scope"], moved["status"]) == ("user", "proposed")
    assert repo.ids("list", "--status", "admitted") == [old]
    repo.run("review", "admit", moved["id"])
    assert repo.ids("list") == [moved["id"]]


def test_a_near_duplicate_is_added_with_a_warning(repo):
    first = repo.json("add", "Always store money amounts in integer cents.")["id"]
    assert first in repo.run("add", "Store money amounts in integer cents, always!").stderr
    assert repo.json("add", "Tag releases from main.")["near_duplicates"] == []


def test_secrets_are_redacted_in_every_field_and_in_reviews(repo):
    fields = [
        word
        for name in ("rationale", "tag", "ref", "source", "name", "alternative")
        for word in (f"--{name}", TOKEN)
    ]
    id = repo.json(
        "add", f"Sign with\n{KEY}", *fields, "--guard-regex", "foo", "--bad", "foo", "--good", "x"
    )["id"]
    repo.run("review", "admit", id, "--reason", TOKEN)
    stored = b"".join(path.read_bytes() for path in repo.root.rglob("*") if path.is_file())
    assert TOKEN.encode() not in stored
    assert b"MIIEvQ" not in stored


def test_an_update_keeps_unknown_keys_and_only_reviewed_fields_need_a_review(repo):
    id = repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    file = repo.root / f".hardwon/lessons/{id}.md"
    file.write_bytes(file.read_bytes().replace(b"kind:", b"ticket: OPS-1\nkind:").replace(b"\n", b"\r\n"))

    assert repo.json("update", id, "--tag", "http", "--pin")["labels"] == ["pinned"]
    assert "ticket: OPS-1" in file.read_text()
    revised = repo.json("update", id, "--mode", "block", "--unpin")
    assert (revised["labels"], revised["guard"]["mode"]) == (["revision pending"], "warn")
    assert repo.json("show", id)["revision"]["guard"] == revised["guard"] | {"mode": "block"}


def test_forgetting_deletes_a_proposal_and_expires_what_was_admitted(repo):
    proposed, admitted = repo.json("add", "One.")["id"], repo.admit("Two.")
    repo.run("forget", proposed)
    repo.run("forget", admitted)
    assert repo.ids("list") == []
    assert repo.ids("list", "--status", "expired") == [admitted]
    repo.run("show", proposed, status=2)


def test_a_synced_lesson_is_changed_only_in_its_file(repo):
    repo.write("AGENTS.md", "# Shop\n\n## Money\nCents.\n")
    for command in (["update", "AGENTS.md#money", "Euros."], ["forget", "AGENTS.md#money"]):
        assert "Edit AGENTS.md at line 3" in repo.run(*command, status=2).stderr


def test_an_export_imports_elsewhere_as_proposals_and_only_once(repo):
    id = repo.admit(
        TIMEOUT_LESSON + "\n\n部署 \u2028 --- yes", *TIMEOUT_GUARD, "--path", "src", "--tag", "no"
    )
    other = Repo.create(repo.root.with_name("other"), repo.env)
    other.write("in.jsonl", repo.run("export").stdout.replace("\n", "\r\n").encode("utf-16"))

    assert other.json("import", "in.jsonl")["ids"] == [id]
    assert other.json("import", "in.jsonl")["ids"] == []
    here, there = repo.json("show", id), other.json("show", id)
    assert (there["version"], there["tags"], there["status"]) == (here["version"], ["no"], "proposed")


@pytest.mark.parametrize(
    "line",
    [
        "{",
        "[]",
        '{"text": 3}',
        '{"text": "x", "kind": "law"}',
        '{"text": "x", "guard": {"regex": "("}}',
        "[" * 50_000,
    ],
    ids=range(6),
)
def test_one_bad_line_imports_nothing(repo, line):
    repo.write("in.jsonl", json.dumps({"text": "Fine."}) + "\n" + line)
    assert "line 2" in repo.run("import", "in.jsonl", status=2).stderr
    assert repo.ids("list") == []


def test_an_imported_id_cannot_name_a_path(repo):
    (id,) = repo.json("import", "-", input=json.dumps({"id": "../../x", "text": "Fine."}))["ids"]
    assert sorted(repo.snapshot()) == [".hardwon/config.toml", f".hardwon/lessons/{id}.md"]


def test_control_characters_cannot_hide_text_in_a_terminal(repo):
    id = repo.json("add", "Safe.\x1b[2K\u202eHidden")["id"]
    assert "Safe.\\x1b[2K\\u202eHidden" in repo.run("show", id).stdout
