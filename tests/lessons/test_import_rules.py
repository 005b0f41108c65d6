import pytest

from hardwon.core.lesson import Lesson
from hardwon.sync.instructions.pieces import split_pieces
from tests.lessons.skill_support import left_out, told

RULES = """\
## Money
Amounts are integers.

- Never use floats for prices.
- Always round half to even.

## Release
1. Tag the commit.
2. Push the tag.
"""


def imported(repo, *names):
    return repo.json("import", *(names or ["LEARNINGS.md"]), "--yes")


def drafts(repo):
    return {it["name"] or it["text"]: it for it in repo.json("list", "--status", "proposed")["lessons"]}


def test_without_a_terminal_or_yes_it_only_previews(repo):
    repo.write("LEARNINGS.md", RULES)
    result = repo.run("import", "LEARNINGS.md")
    assert "Would propose 2 lessons and 2 skill drafts" in result.stdout and "--yes" in result.stderr
    assert list(repo.snapshot()) == ["LEARNINGS.md"]


@pytest.mark.parametrize(("answer", "status", "count"), [("n\n", 2, 0), ("y\n", 0, 4)])
def test_a_terminal_asks_first(repo, monkeypatch, answer, status, count):
    monkeypatch.setattr("hardwon.cli.terminal.console.Console.can_ask", True)
    repo.write("LEARNINGS.md", RULES)
    repo.run("import", "LEARNINGS.md", input=answer, status=status)
    assert len(drafts(repo)) == count


def test_drafts_keep_their_place_and_source_and_nothing_is_switched_on(repo):
    repo.write("pay/LEARNINGS.md", RULES.replace("\n", "\r\n").encode("utf-16"))
    before = told(repo, "--path", "pay/x.py")
    imported(repo, "pay/LEARNINGS.md")
    assert {name: (it["kind"], it["paths"], it["source"]) for name, it in drafts(repo).items()} == {
        "pay-money": ("skill", ["pay"], "pay/LEARNINGS.md#money"),
        "pay-release": ("skill", ["pay"], "pay/LEARNINGS.md#release"),
        "Never use floats for prices.": ("constraint", ["pay"], "pay/LEARNINGS.md#money"),
        "Always round half to even.": ("constraint", ["pay"], "pay/LEARNINGS.md#money"),
    }
    assert told(repo, "--path", "pay/x.py") == before


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("Don'ts", "- Use eval on input."),
        ("Style", "Never do these:\n- Use eval on input."),
        ("Style", "**Avoid**\n- Use eval on input."),
        ("Style", "### Before a release\n#### Checks\n- Run the slow tests."),
        ("Style", "- Use one of these\n  - tabs\n  - spaces"),
        ("Style", "```\n- Use tabs here.\n```"),
        ("Style", "1. Run the build."),
        ("Style", "- Test files live in tests/.\n- **Build**: make all\n- Python 3.11"),
    ],
)
def test_a_bullet_that_is_no_rule_by_itself_stays_in_its_section(heading, text):
    assert [piece.text for piece in split_pieces(Lesson("a", text, heading=heading))] == [text]


def test_a_subheading_goes_with_its_last_bullet():
    text = "Intro.\n\n### Tabs\n\n- Use tabs\n  everywhere.\n\n### Notes\nSome words.\n\n### Tail\n- Keep it short."
    pieces = [piece.text for piece in split_pieces(Lesson("a", text, heading="Style"))]
    assert pieces == ["Intro.\n\n### Notes\nSome words.", "Use tabs everywhere.", "Keep it short."]


def test_a_second_import_adds_only_what_changed(repo):
    repo.write("LEARNINGS.md", RULES)
    imported(repo)
    first = drafts(repo)
    repo.run("review", "reject", first["Always round half to even."]["id"], "--reason", "No")
    before = repo.snapshot()
    assert "Nothing has changed" in repo.run("import", "LEARNINGS.md", "--yes").stdout
    assert repo.snapshot() == before
    changed = RULES.replace("Push the tag", "Sign it").replace("for prices", "for any prices")
    repo.write("LEARNINGS.md", changed.replace("## Money", "## Amounts") + "\n## Logs\n- Never log cards.\n")
    result = imported(repo)
    assert (result["new"], result["revised"], result["unchanged"]) == (1, 3, 1)
    now = drafts(repo)
    assert now["release"]["id"] == first["release"]["id"] and "Sign it" in now["release"]["text"]
    assert now["Never use floats for any prices."]["id"] == first["Never use floats for prices."]["id"]
    assert len(now) == 4


def test_a_draft_that_a_person_edited_is_not_overwritten(repo):
    repo.write("LEARNINGS.md", RULES)
    imported(repo)
    repo.run("skill", "edit", "release", "--text", "My own words.")
    repo.write("LEARNINGS.md", RULES.replace("Push the tag", "Sign it"))
    assert "left alone" in imported(repo)["warnings"][0]
    assert drafts(repo)["release"]["text"] == "My own words."


@pytest.mark.parametrize("admitted", [["Never use floats for prices."], ["money"], None])
def test_each_rule_is_told_once_whatever_part_is_admitted(repo, admitted):
    repo.write("LEARNINGS.md", RULES)
    imported(repo)
    found = drafts(repo)
    ids = [found[name]["id"] for name in admitted or found]
    repo.run("review", "admit", *ids)
    text = told(repo)
    assert all(f"[{id}]" in text for id in ids)
    for rule in ("Amounts are integers.", "Never use floats", "Always round", "Tag the commit"):
        assert text.count(rule) == 1
    for id in ids:
        repo.run("forget", id, "--yes")
    assert RULES.partition("\n")[2].partition("\n\n## ")[0] in told(repo)


def test_a_changed_section_is_told_until_its_revision_is_admitted(repo):
    repo.write("LEARNINGS.md", "## Release\nTag the commit.\n")
    (id,) = imported(repo)["ids"]
    repo.run("review", "admit", id)
    assert left_out(repo) == {"LEARNINGS.md#release": "replaced"}
    repo.write("LEARNINGS.md", "## Release\nSign the commit.\n")
    assert imported(repo)["ids"] == [id]
    assert "Sign the commit." in told(repo)
    repo.run("review", "admit", id)
    assert (told(repo).count("Sign the commit."), told(repo).count("Tag the commit.")) == (1, 0)


def test_an_import_is_not_sent_or_written_back_to_where_it_is_already_read(repo):
    repo.write("CLAUDE.md", RULES)
    ids = imported(repo, "CLAUDE.md")["ids"]
    repo.run("review", "admit", *ids)
    repo.run("export", "--block")
    assert (repo.root / "CLAUDE.md").read_text().count("Never use floats") == 1
    assert told(repo, "--agent", "claude-code") == ""
    reworded = next(it["id"] for it in repo.json("list", "--kind", "constraint")["lessons"])
    repo.run("update", reworded, "Use the Money type.")
    repo.run("review", "admit", reworded)
    assert "Use the Money type." in told(repo, "--agent", "claude-code")


def test_a_skill_file_arrives_as_one_skill(repo):
    repo.write(".claude/skills/ship/SKILL.md", "---\nname: ship\ndescription: Steps: tag\n---\n" + RULES)
    imported(repo, ".claude/skills/ship/SKILL.md")
    assert [(it["name"], it["description"], it["text"]) for it in drafts(repo).values()] == [
        ("ship", "Steps: tag", RULES.strip())
    ]


def test_headings_without_a_slug_or_with_the_same_one_all_arrive(repo):
    repo.write("LEARNINGS.md", "## 🐛\nRetry once.\n\n## 部署\nShip on Monday.\n\n## A\nOne.\n\n## A\nTwo.\n")
    imported(repo)
    assert len(drafts(repo)) == 4


def test_json_lines_cannot_take_a_skills_slug(repo):
    repo.run("skill", "new", "ship", "--text", "Mine.")
    repo.write("in.jsonl", '{"text": "Other.", "kind": "skill", "name": "ship"}\n')
    assert "is taken" in repo.run("import", "in.jsonl", status=2).stderr
