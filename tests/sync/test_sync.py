import os
import shutil

import pytest

from tests.support import Repo

RULE = "## Money\nStore amounts in cents.\n"


def counts(repo):
    found = repo.json("sync")
    return found["upserted"], found["unchanged"], found["retracted"]


def limit(repo, line):
    repo.write(".hardwon/config.toml", f"[sync]\n{line}\n")


def test_every_kind_of_source_is_read_at_any_depth_and_from_any_folder(repo):
    names = [
        *("CLAUDE.md", "AGENTS.md", "GEMINI.md", "LEARNINGS.md", "learnings/a.md", "CORRAL.md"),
        *("docs/corral/a.md", ".claude/rules/deep/a.md", ".cursorrules", ".cursor/rules/a.mdc"),
        *(".windsurfrules", ".github/copilot-instructions.md", ".github/instructions/a.instructions.md"),
        ".agents/skills/ship/SKILL.md",
    ]
    paths = [*names, *(f"pkg/sub/{name}" for name in names), ".clinerules", "pkg/.clinerules/a.md"]
    others = ["docs/agents.md", "Claude.md", "README.md", "learnings/old/a.md", "skills/a/SKILL.md"]
    for number, path in enumerate(paths + others):
        repo.write(path, f"## Rule\nNumber {number}.\n")
    before = repo.snapshot()

    found = repo.json("sync", "-C", "pkg/sub")

    assert found["paths"] == sorted(paths)
    assert (found["files"], found["entries"], found["truncated"]) == (len(paths), len(paths), False)
    assert repo.snapshot() == before


def test_ignored_and_vendored_files_are_left_out(repo):
    for folder in ("node_modules/x", "web/dist", "secret", "drafts", "pkg/old", "vendor/ours", "pkg/build"):
        repo.write(f"{folder}/AGENTS.md", f"## Rule\nIn {folder}.\n")
    repo.write(".gitignore", "secret/\n")
    repo.write(".hardwonignore", "\ufeffdrafts/\r\n!vendor/\r\n")
    repo.write("pkg/.hardwonignore", "/old\n")
    repo.commit()
    assert repo.json("sync")["paths"] == ["pkg/build/AGENTS.md", "vendor/ours/AGENTS.md"]


def test_a_section_is_replaced_retracted_and_revived(repo):
    repo.write("AGENTS.md", RULE + "## Logs\nNo card numbers.\n")
    assert counts(repo) == (2, 0, 0)
    assert counts(repo) == (0, 2, 0)

    repo.write("AGENTS.md", RULE + "## Logs\nNo passwords.\n")
    assert counts(repo) == (1, 1, 0)
    assert repo.json("show", "AGENTS.md#logs")["text"] == "No passwords."

    repo.write("AGENTS.md", RULE)
    assert counts(repo) == (0, 1, 1)
    assert repo.ids("search", "passwords") == []
    os.remove(repo.root / ".git/hardwon/index.db")
    assert repo.ids("list", "--status", "retracted") == ["AGENTS.md#logs"]
    assert repo.json("show", "AGENTS.md#logs")["status"] == "retracted"

    repo.write("AGENTS.md", RULE + "## Logs\nNo passwords.\n")
    assert repo.ids("search", "passwords") == ["AGENTS.md#logs"]
    assert repo.ids("list", "--status", "retracted") == []


def test_a_rename_adds_and_retracts(repo):
    repo.write("a/AGENTS.md", RULE)
    repo.commit()
    repo.run("sync")
    os.rename(repo.root / "a", repo.root / "b")
    assert counts(repo) == (1, 0, 1)
    assert repo.ids("list") == ["b/AGENTS.md#money"]


def test_a_dry_run_lists_files_and_writes_nothing(repo):
    repo.write("AGENTS.md", RULE)
    assert repo.run("sync", "--dry-run").stdout.startswith("AGENTS.md\n")
    assert not (repo.root / ".git/hardwon").exists()
    assert counts(repo) == (1, 0, 0)


def test_the_index_follows_a_checkout_and_each_worktree_has_its_own(repo):
    repo.write("AGENTS.md", RULE)
    repo.commit()
    repo.git("worktree", "add", "-b", "other", "../other")
    other = Repo(repo.root.parent / "other", repo.env)
    other.write("AGENTS.md", "## Time\nUse UTC.\n")
    commit = other.commit()
    assert (repo.ids("list"), other.ids("list")) == (["AGENTS.md#money"], ["AGENTS.md#time"])

    repo.git("checkout", "--detach", commit)

    assert repo.ids("list") == ["AGENTS.md#time"]
    assert other.ids("list", "--status", "retracted") == []


def test_past_a_limit_it_keeps_the_most_important_and_retracts_nothing(repo):
    paths = ["z/AGENTS.md", "LEARNINGS.md", "learnings/2026-03-01-a.md", "learnings/2025-01-01-z.md"]
    repo.write("gone/AGENTS.md", RULE)
    repo.run("sync")
    shutil.rmtree(repo.root / "gone")
    for path in paths:
        repo.write(path, f"## Rule\nFrom {path}.\n")

    for kept in (1, 2, 3):
        limit(repo, f"max_files = {kept}")
        found = repo.json("sync")
        assert found["paths"] == sorted(paths[:kept])
        assert "sync.max_files" in found["truncated"]
        assert "gone/AGENTS.md#money" in repo.ids("list")

    limit(repo, "max_files = 4")
    assert counts(repo) == (1, 3, 1)


@pytest.mark.parametrize(
    ("setting", "size"), [("", 513 * 1024), ("max_file_kb = 1", 2000), ("max_total_mb = 0.001", 2000)]
)
def test_a_file_that_outgrows_a_limit_keeps_its_lessons(repo, setting, size):
    limit(repo, setting)
    repo.write("AGENTS.md", RULE)
    repo.run("sync")
    repo.write("AGENTS.md", "## Big\n" + "x" * size)
    assert "truncated" in repo.run("sync").stderr
    assert repo.ids("list") == ["AGENTS.md#money"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(repo, encoding):
    text = "---\npaths: src/*.py\n---\n## Café\nIt\u2019s served in cents.\n"
    repo.write(".claude/rules/a.md", text)
    clean = repo.json("list")
    repo.write(".claude/rules/a.md", text.replace("\n", "\r\n").encode(encoding))
    found = repo.json("sync")
    assert (found["upserted"], found["skipped"]) == (0, [])
    assert repo.json("list") == clean


@pytest.mark.parametrize(
    "junk", [b"\x89PNG\r\n\x1a\n\0\0\0", "## 部署\n周一发布。\n".encode("gbk"), b"\xff\xfe\x00"]
)
def test_an_undecodable_file_is_named_and_its_lessons_stay(repo, junk):
    repo.write("AGENTS.md", RULE)
    repo.run("sync")
    repo.write("AGENTS.md", junk)
    assert "AGENTS.md" in repo.run("sync").stderr
    assert repo.ids("list") == ["AGENTS.md#money"]


def test_links_inside_are_followed_once_and_links_out_never(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/a.md").write_text("## Private\nNot ours.\n")
    repo.write("AGENTS.md", RULE)
    repo.write("shared/rules/a.md", "## Shared\nFrom a linked folder.\n")
    repo.write(".gitignore", ".env\n")
    repo.write(".env", "## Hidden\nIgnored.\n")
    for folder in (".claude", ".cursor", "loop"):
        (repo.root / folder).mkdir()
    links = {
        "CLAUDE.md": "AGENTS.md",
        "GEMINI.md": tmp_path / "outside/a.md",
        "CORRAL.md": "missing.md",
        "LEARNINGS.md": ".env",
        ".claude/rules": "../shared/rules",
        ".cursor/rules": tmp_path / "outside",
        "loop/learnings": "..",
        "loop/AGENTS.md": "AGENTS.md",
    }
    for link, target in links.items():
        (repo.root / link).symlink_to(target)

    skipped = {each["path"] for each in repo.json("sync")["skipped"]}

    assert repo.ids("list") == [".claude/rules/a.md#shared", "AGENTS.md#money"]
    assert skipped == {"GEMINI.md", "CORRAL.md", "LEARNINGS.md", "loop/AGENTS.md"}


def test_identical_text_is_served_once_and_still_applies_in_each_place(repo):
    repo.write("a/AGENTS.md", RULE)
    repo.write("b/AGENTS.md", RULE)
    repo.write("b/.cursor/rules/all.mdc", "---\nalwaysApply: true\n---\n" + RULE)
    assert len(repo.ids("search", "cents")) == 1
    assert repo.ids("near", "a/x.py") == ["a/AGENTS.md#money"]
    assert len(repo.ids("near", "b/x.py")) == 1


def test_a_secret_in_a_source_is_not_stored(repo):
    token = "ghp_" + "a1B2" * 9
    repo.write("AGENTS.md", f"## Deploy\nUse {token} to push.\n")
    assert repo.json("show", "AGENTS.md#deploy")["text"] == "Use [REDACTED] to push."
    assert token.encode() not in (repo.root / ".git/hardwon/index.db").read_bytes()


@pytest.mark.parametrize("damage", [lambda data: b"junk", lambda data: data[:8192] + bytes(len(data) - 8192)])
def test_a_damaged_index_is_rebuilt(repo, damage):
    repo.write("AGENTS.md", RULE)
    repo.run("sync")
    index = repo.root / ".git/hardwon/index.db"
    index.write_bytes(damage(index.read_bytes()))
    assert repo.ids("search", "cents") == ["AGENTS.md#money"]


def test_reads_work_where_the_stores_cannot_be_written(repo):
    repo.write("AGENTS.md", RULE)
    repo.write(".git/hardwon", "A file in the way stops root too, which no mode does.")
    assert repo.ids("near", "x.py") == ["AGENTS.md#money"]
    assert repo.json("status")["lessons"]["synced"] == 1


def test_a_moved_repository_with_an_odd_name_still_works(repo):
    lesson = repo.admit("Use UTC.")
    moved = Repo(repo.root.rename(repo.root.with_name("größe #1 50%?")), repo.env)
    moved.run("forget", lesson)
    assert moved.ids("list", "--status", "expired") == [lesson]


@pytest.mark.parametrize("folder", ["!first", "a{b,c}", "[id]"])
def test_a_folders_name_is_never_read_as_a_glob(repo, folder):
    repo.write(f"{folder}/AGENTS.md", RULE)
    assert (len(repo.ids("near", f"{folder}/a.py")), repo.ids("near", "i/a.py")) == (1, [])
