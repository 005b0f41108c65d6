import codecs
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.core import front_matter
from hardwon.core.documents import decode_document
from hardwon.core.entry import Entry
from hardwon.core.lesson import Lesson
from hardwon.delivery import channels
from hardwon.delivery.loaded import carried_by
from hardwon.store.index.builder import item_of
from hardwon.sync.instructions.managed_block import block_in, with_block
from hardwon.sync.instructions.reader import read_instructions
from hardwon.sync.run import open_workspace
from tests.lessons.skill_support import draft, left_out, publish, told
from tests.support import Agent

MONEY = "## Money\nStore amounts in cents.\n"
PAGE = ".claude/skills/ship/SKILL.md"
CLAUDE = ("--agent", "claude-code")


def receipts(repo, kind):
    found = repo.json("receipt", "list", "--kind", kind)["receipts"]
    return {(it["lesson"], it["channel"]) for it in found if it["agent"] == "claude-code"}


def carried(repo, path):
    workspace = open_workspace(str(repo.root))
    return {(it["lesson"], it["channel"]) for it in carried_by(workspace.layout, workspace.index, str(path))}


hostile = st.lists(
    st.sampled_from(
        [
            "```",
            "~~~",
            "## Title",
            "<!-- hardwon:end -->",
            "x <!-- hardwon:end",
            channels.BEGIN,
            "<!--",
            "é部",
            "",
        ]
    ),
    min_size=1,
).map(lambda lines: "\n".join([*lines, "last"]))
ENCODINGS = [
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"", "utf-16-le"),
    (b"", "cp1252"),
]


@given(hostile, st.sampled_from(ENCODINGS), st.sampled_from(["\n", "\r\n"]), st.integers(0, 3))
def test_a_block_holds_any_text_and_leaves_every_other_byte(text, encoding, newline, blank_lines):
    host = "## Café\nTag from main.\n```\n<!-- hardwon:begin\n```" + "\n" * blank_lines
    original = encoding[0] + host.replace("\n", newline).encode(encoding[1])
    block = channels.block([item_of(Entry(Lesson("a", text), "admitted"))])
    written = with_block(original, block)
    assert written.startswith(original)
    assert block_in(decode_document(written)).endswith("last\n\n<!-- hardwon:end -->")
    assert read_instructions("AGENTS.md", decode_document(written)) == read_instructions("AGENTS.md", host)
    assert with_block(written, block) == written
    assert with_block(written, None) == original


def test_writing_back_again_and_again_changes_no_byte_and_adds_no_lesson(repo):
    repo.write("AGENTS.md", MONEY)
    repo.admit("Use tabs.")
    publish(repo, "ship")
    snapshots = []
    for _ in range(3):
        repo.run("export", "--block", "--skills")
        snapshots.append(repo.snapshot())
        assert repo.ids("list", "--status", "synced") == ["AGENTS.md#money"]
    assert snapshots[0] == snapshots[1] == snapshots[2]
    assert "CLAUDE.md" not in snapshots[0]


def test_text_on_both_sides_of_a_block_survives_an_update(repo):
    file = repo.write("CLAUDE.md", "# Shop\r\n")
    repo.run("export", "--block")
    file.write_bytes(file.read_bytes() + b"\r\n## Releases\nTag from main only.")
    repo.admit("Use tabs.", "--path", "src")
    repo.run("export", "--block")
    assert b"Applies only to: `src`\r\n" in file.read_bytes()
    repo.run("export", "--remove")
    assert file.read_bytes() == b"# Shop\r\n\r\n## Releases\nTag from main only."


def test_only_what_is_admitted_for_everyone_is_written(repo):
    repo.admit("For everyone.", "--name", "style")
    repo.admit("Private words.", "--scope", "user", "--name", "style")
    repo.admit("Release words.", "--workflow", "release")
    repo.run("add", "Unread words.")
    draft(repo, "draft", "Draft words.")
    publish(repo, "off", "Off words.")
    repo.run("skill", "off", "off")
    repo.run("export", "--block", "--skills", "--plugin", "plugin")
    written = b"".join(data for path, data in repo.snapshot().items() if not path.startswith(".hardwon"))
    holding = {path: data.count(b"For everyone.") for path, data in repo.snapshot().items()}
    places = ("AGENTS.md", "plugin/lessons.txt", "plugin/lessons.json")
    assert ([holding[path] for path in places], written.count(b"For everyone.")) == ([1, 1, 1], 3)
    assert b"words." not in written


@pytest.mark.parametrize("target", ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"])
@pytest.mark.parametrize("hidden", ["AGENTS.md", "pay/AGENTS.md"])
def test_no_claude_file_is_created_where_it_would_hide_an_agents_file(repo, target, hidden):
    repo.write(hidden, MONEY)
    assert f"would hide {hidden}" in repo.run("export", "--block", target, status=2).stderr
    assert list(repo.snapshot()) == [hidden]


@pytest.mark.parametrize("text", ["<!-- hardwon:begin -->\nMine.\n", "<!-- hardwon:end -->\n", "```\nopen\n"])
def test_a_file_in_which_the_block_has_no_clear_place_is_refused(repo, text):
    repo.write("AGENTS.md", text)
    publish(repo, "ship")
    before = repo.snapshot()
    repo.run("export", "--skills", "--block", status=2)
    assert repo.snapshot() == before


def test_files_that_are_not_ours_are_never_replaced(repo):
    publish(repo, "ship")
    for path in (PAGE, ".claude/rules/billing.md", "plugin/notes.txt"):
        repo.write(path, "## Mine\nWritten by hand.\n")
    before = repo.snapshot()
    assert [it["path"] for it in repo.json("export", "--skills")["skipped"]] == [PAGE]
    repo.run("export", "--skills", "--remove")
    repo.run("export", ".claude/rules/billing.md", status=2)
    repo.run("export", "--plugin", "plugin", status=2)
    assert repo.snapshot() == before
    repo.run("export", "all.jsonl")
    repo.run("export", "all.jsonl")


def test_nothing_is_written_through_a_link_out_of_the_repository(repo):
    publish(repo, "ship")
    outside = repo.root.parent / "outside"
    outside.mkdir()
    (repo.root / ".claude").symlink_to(outside)
    (repo.root / "AGENTS.md").symlink_to(outside / "AGENTS.md")
    repo.run("export", "--skills", status=2)
    repo.run("export", "--block", status=2)
    assert not list(outside.iterdir())


@pytest.mark.parametrize("channel", [("--block",), ("--skills",), ("--plugin", "plugin")])
def test_check_finds_drift_and_remove_takes_a_channel_out(repo, channel):
    id = publish(repo, "ship")
    repo.run("export", *channel, "--check", status=1)
    repo.run("export", *channel)
    repo.run("export", *channel, "--check")
    repo.run("skill", "edit", "ship", "--text", "Sign, then push.")
    repo.run("export", *channel, "--check")
    repo.run("review", "admit", id)
    before = repo.snapshot()
    assert repo.json("export", *channel, "--check", status=1)["drift"]
    repo.run("export", "--check", status=0 if "--plugin" in channel else 1)
    assert repo.snapshot() == before
    repo.run("export", *channel, "--remove")
    assert {path.name for path in repo.root.iterdir()} == {".git", ".hardwon"}


def test_a_skill_folder_follows_its_skill(repo):
    publish(repo, "ship", "Tag, then push.", "--description", "Steps: tag, push")
    repo.run("export", "--skills")
    page = repo.root / PAGE
    header, body = front_matter.split(page.read_text())
    assert (front_matter.load(header)["description"], body) == ("Steps: tag, push", "Tag, then push.\n")
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))
    repo.run("export", "--check")
    repo.run("skill", "off", "ship")
    repo.run("export", "--skills")
    assert not page.parent.exists()


def test_the_hook_sends_only_what_the_files_do_not_hold_word_for_word(repo):
    repo.write("CLAUDE.md", "")
    tabs, cents = repo.admit("Use tabs."), repo.admit("Use cents.")
    repo.run("export", "--block")
    assert Agent(repo, "first").start() == ""
    assert "Use tabs." in told(repo, "--agent", "codex")
    repo.run("update", cents, "Use whole cents.")
    repo.run("review", "admit", cents)
    assert left_out(repo, *CLAUDE) == {tabs: "native"}
    assert "Use whole cents." in Agent(repo, "second").start()
    assert carried(repo, "CLAUDE.md") == {(tabs, "block")}


def test_a_block_that_is_loaded_only_for_one_folder_does_not_silence_the_hook(repo):
    repo.admit("Use tabs.")
    repo.run("export", "--block", "pay/CLAUDE.md")
    assert "Use tabs." in told(repo, *CLAUDE)


def test_a_required_skill_arrives_whole_although_it_has_a_folder(repo):
    ship = publish(repo, "ship")
    publish(repo, "safety", "Never force-push.", "--required")
    repo.run("export", "--skills")
    assert left_out(repo, *CLAUDE) == {ship: "native"}
    assert "Never force-push." in told(repo, *CLAUDE)


def test_each_channel_has_its_own_receipts(repo):
    repo.write("CLAUDE.md", "")
    repo.run("init", *CLAUDE)
    id = publish(repo, "ship")
    plugin = repo.root.parent / "Shop Rules"
    repo.run("export", "--block", "--skills", "--plugin", plugin)
    assert receipts(repo, "installed") == {(id, it) for it in ("hook", "block", "skill-folder", "plugin")}
    assert json.loads((plugin / ".claude-plugin/plugin.json").read_text())["name"] == "shop-rules"
    page = plugin / "skills/ship/SKILL.md"
    assert (carried(repo, PAGE), carried(repo, page)) == ({(id, "skill-folder")}, {(id, "plugin")})
    page.write_text("Edited.")
    assert carried(repo, page) == set()
    Agent(repo).send("InstructionsLoaded", file_path=str(repo.root / "CLAUDE.md"))
    assert receipts(repo, "exposed") == {(id, "block")}
