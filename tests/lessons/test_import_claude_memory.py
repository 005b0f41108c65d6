import os

import pytest

INDEX = """\
# Memory index

What is known about this project.

## Feedback
- [Real database](feedback_testing.md) - tests do not mock it
- user_role.md: who asks
- [Gone](deleted_note.md)
"""
TESTING = """\
---
name: Real database
description: Tests: never against a mock
type: feedback
---
Integration tests use a real database.

**Why:** a mock hid a broken migration.
"""
ROLE = "---\nname: role\nmetadata:\n  node_type: memory\n  type: user\n---\nKnows Go, and is new to React.\n"
FREEZE = "---\nname: freeze\ndescription: Nothing merges on Fridays.\ntype: project\n---\n"
LOCAL = """\
# My notes

@~/.claude/more.md

<!-- - Old idea. -->
- Use port 5433 for the database.
  - The default one is taken.
- The sandbox is slow.

## Never
- push to main

## Release
Do these in order:

1. Tag.
2. Publish.
"""


@pytest.fixture
def memory(tmp_path):
    folder = tmp_path / "projects" / "-shop" / "memory"
    folder.mkdir(parents=True)
    notes = {"MEMORY.md": INDEX, "feedback_testing.md": TESTING, "user_role.md": ROLE, "freeze.md": FREEZE}
    for name, text in notes.items():
        (folder / name).write_text(text)
    return folder


def imported(repo, *paths):
    repo.run("import", *map(str, paths), "--yes")
    return {it["text"]: (it["kind"], it["scope"], it["status"]) for it in repo.json("list")["lessons"]}


@pytest.mark.parametrize("named", ["the folder", "its parent", "the index", "each file"])
def test_each_note_is_one_proposal_and_the_index_is_none(repo, memory, named):
    paths = {
        "the folder": [memory],
        "its parent": [memory.parent],
        "the index": [memory / "MEMORY.md"],
        "each file": sorted(memory.iterdir()),
    }
    assert imported(repo, *paths[named]) == {
        TESTING.partition("feedback\n---\n")[2].strip(): ("constraint", "repo", "proposed"),
        "Knows Go, and is new to React.": ("fact", "user", "proposed"),
        "Nothing merges on Fridays.": ("fact", "repo", "proposed"),
    }
    assert "React" not in str(repo.snapshot())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_personal_note_stays_personal_wherever_and_however_it_was_saved(repo, tmp_path, encoding):
    (tmp_path / "copy.md").write_bytes(ROLE.replace("\n", "\r\n").encode(encoding))
    assert imported(repo, tmp_path / "copy.md") == {
        "Knows Go, and is new to React.": ("fact", "user", "proposed")
    }


def test_loose_notes_of_an_older_client_are_kept(repo, tmp_path):
    folder = tmp_path / "memory"
    folder.mkdir()
    (folder / "MEMORY.md").write_text("# Shop\n\n## Build\n- Run make twice.\n- See [more](debug.md).\n")
    (folder / "debug.md").write_text(f"# Debugging\n\nLogs are in {os.path.expanduser('~')}/logs.\n")
    assert imported(repo, folder) == {
        "Build: Run make twice.": ("constraint", "repo", "proposed"),
        "Logs are in ~/logs.": ("fact", "repo", "proposed"),
    }


def test_a_changed_note_revises_its_lesson_but_another_projects_does_not(repo, memory, tmp_path):
    imported(repo, memory)
    (memory / "user_role.md").write_text(ROLE.replace("React", "Rust"))
    result = repo.json("import", str(memory), "--yes")
    assert (result["new"], result["revised"], result["unchanged"]) == (0, 1, 2)

    other = tmp_path / "memory"
    other.mkdir()
    (other / "user_role.md").write_text(ROLE.replace("React", "Vue"))
    assert {"Knows Go, and is new to Rust.", "Knows Go, and is new to Vue."} <= imported(repo, other).keys()


@pytest.mark.parametrize("name", ["CLAUDE.local.md", "claude.local.MD"])
def test_every_note_of_the_local_file_is_personal_and_keeps_its_meaning(repo, name):
    repo.write(name, LOCAL)
    assert imported(repo, name) == {
        "Use port 5433 for the database.\n- The default one is taken.": ("constraint", "user", "proposed"),
        "The sandbox is slow.": ("fact", "user", "proposed"),
        "Never: push to main": ("fact", "user", "proposed"),
        "Release:\nDo these in order:\n1. Tag.\n2. Publish.": ("fact", "user", "proposed"),
    }
    assert list(repo.snapshot()) == [name]


def test_another_folder_imports_nothing(repo):
    repo.write("docs/guide.md", "- Use tabs.\n")
    assert "auto-memory folder" in repo.run("import", "docs", "--yes", status=2).stderr
    assert list(repo.snapshot()) == ["docs/guide.md"]
