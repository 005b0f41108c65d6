import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardwon.sync.instructions.imports import imports
from hardwon.sync.instructions.reader import read_instructions

BLOCK = "<!-- hardwon:begin v1 -->\n## Ours\nGenerated.\n<!-- hardwon:end -->\n"


def sections(text, path="AGENTS.md"):
    return [(each.id.partition("#")[2], each.text) for each in read_instructions(path, text)]


def only(path, text):
    (lesson,) = read_instructions(path, text)
    return lesson


def test_a_section_knows_its_place():
    text = "---\ndescription: Paying\n---\n# Shop\n\n# Back end\n\n## The `Money` *type*\nSee `a/b.py`.\n"
    lesson = only("pay/AGENTS.md", text)
    assert (lesson.id, lesson.heading) == ("pay/AGENTS.md#the-money-type", "The Money type")
    assert (lesson.source_path, lesson.line, lesson.paths) == ("pay/AGENTS.md", 8, ("pay",))
    assert (lesson.context, lesson.refs) == ("Paying\nShop\nBack end", ("a/b.py",))
    assert (lesson.kind, lesson.severity, lesson.name) == ("fact", None, None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# T\nIntro\n## A\na\n### B\nb\n# C\nc", [("t", "Intro"), ("a", "a\n### B\nb"), ("c", "c")]),
        ("# T\n\n## Empty\n\n## A\na\n\n---\n", [("a", "a")]),
        ("# T\n### A\na\n#### Deep\n### B\nb", [("a", "a\n#### Deep"), ("b", "b")]),
        ("first\n# A\na\n# B\nb", [("agents", "first"), ("a", "a"), ("b", "b")]),
        ("# T\nt\n### Once\no", [("t", "t\n### Once\no")]),
        ("T\n===\nt\n\nA\n---\na", [("t", "t"), ("a", "a")]),
        ("## A\nNever do this\n---\n## B\nb", [("a", "Never do this"), ("b", "b")]),
        ("## A\na\n## A\nb\n## A 2\nc\n## A\nd", [("a", "a"), ("a-3", "b"), ("a-2", "c"), ("a-4", "d")]),
        ("## 部署\na\n## 🚀 Don't ship\nb\n## हिन्दी\nc", [("部署", "a"), ("dont-ship", "b"), ("हिन्दी", "c")]),
    ],
)
def test_files_split_into_sections(text, expected):
    assert sections(text) == expected


@pytest.mark.parametrize(
    "inner", ["```\n## B\n```", "~~~md\n## B\n~~~", "> ## B", "<!--\n\n## B\n\n-->", "    ## B", "- ## B"]
)
def test_a_heading_in_code_a_quote_or_a_comment_starts_nothing(inner):
    assert sections(f"## A\na\n\n{inner}\n") == [("a", f"a\n\n{inner}")]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Title\n",
        "### Title\n",
        "# Title\n<!-- fill\nin -->\n",
        "@AGENTS.md\n@docs/more.md\n",
        '<rules kind="x">\n</rules>\n',
        "<claude-mem-context>\n# Recent\n\n## Today\nRead a file.\n</claude-mem-context>\n",
        BLOCK,
        "---\ngenerated-by: hardwon\n---\nText.\n",
        "---\nmetadata:\n  generated-by: hardwon\n---\nText.\n",
        "---\nglobs: *.py\nmetadata:\n  generated-by: 'hardwon'\n---\nText.\n",
    ],
)
def test_stubs_and_generated_text_give_no_lesson(text):
    assert sections(text) == []


def test_a_managed_block_changes_no_text_and_line_numbers_stay_right():
    text = f"## A\na\n\n{BLOCK}\nmore\n## B\nb\n"
    assert sections(text) == sections("## A\na\n\nmore\n## B\nb\n")
    assert [each.line for each in read_instructions("AGENTS.md", text)] == [1, 10]


def test_markers_in_a_fence_or_without_an_end_drop_nothing():
    assert "Generated." in only("AGENTS.md", f"## A\n```\n{BLOCK}```\n").text
    assert sections(f"<!-- hardwon:begin -->\n## Mine\nKeep.\n{BLOCK}") == [("mine", "Keep.")]


@pytest.mark.parametrize(
    "opening",
    ["Use tabs.", "Use tabs", "Note: use tabs", "## Style\nUse tabs.", "name: x\n\n## Style\nUse tabs."],
)
def test_a_leading_rule_swallows_no_text(opening):
    assert any("se tabs" in text for _, text in sections(f"---\n{opening}\n---\nMore.\n"))


@pytest.mark.parametrize(
    ("path", "header", "paths"),
    [
        ("CLAUDE.md", "", ()),
        ("app/[id]/CLAUDE.md", "", ("app/[[]id]",)),
        ("a/.claude/CLAUDE.md", "", ("a",)),
        ("a/.claude/rules/deep/x.md", "", ("a",)),
        ("a/learnings/x.md", "", ("a",)),
        ("docs/corral/x.md", "", ()),
        (".github/workflows/AGENTS.md", "", (".github/workflows",)),
        (".cursor/rules/x.mdc", "globs: *.vue", ("**/*.vue",)),
        ("a/.cursor/rules/x.mdc", "globs: *.{ts,js}, src/**", ("a/**/*.{ts,js}", "a/src/**")),
        ("a/.cursor/rules/x.mdc", "globs: *.ts\nalwaysApply: true", ("a",)),
        ("a/.cursor/rules/x.mdc", "globs: a/src/*.ts", ("a/src/*.ts",)),
        (".cursor/rules/x.mdc", "globs: !*.md", ("**", "!**/*.md")),
        (".cursor/rules/x.mdc", "globs: [*.c, './b/', /c.h] # why", ("**/*.c", "b", "c.h")),
        (".claude/rules/x.md", 'paths:\n  - "a/**"\n\n  # why\n  - !a/b/**', ("a/**", "!a/b/**")),
        (".claude/rules/x.md", 'paths: [\n  "package.json",\n]', ("package.json",)),
        (".github/instructions/x.instructions.md", 'applyTo: "**"', ()),
        ("a/.github/instructions/x.instructions.md", 'applyTo: "**/*,b/*"', ("a",)),
    ],
)
def test_a_lesson_applies_to_its_folder_narrowed_by_globs(path, header, paths):
    assert only(path, f"---\n{header}\n---\nRule.\n").paths == paths


@pytest.mark.parametrize(
    ("name", "header", "on_request"),
    [
        ("x.mdc", "---\ndescription: d\nglobs:\nalwaysApply: false\n---\n", True),
        ("x.mdc", "---\nalwaysApply: true\n---\n", False),
        ("x.mdc", "---\nglobs: **/*\n---\n", False),
        ("x.mdc", "", False),
        ("x.instructions.md", "", True),
        ("x.instructions.md", "---\napplyTo: '**'\n---\n", False),
    ],
)
def test_rules_that_their_tool_loads_on_request_are_marked(name, header, on_request):
    assert only(name, f"{header}Rule.\n").on_request is on_request


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize("body", ["## Tag\nSign the tag.\n", ""])
def test_a_skill_keeps_its_name_and_a_searchable_description(saved, body):
    skill = only(".claude/skills/s/SKILL.md", saved(f"---\nname: ship\ndescription: Steps: tag\n---\n{body}"))
    assert (skill.kind, skill.name, skill.description) == ("skill", "ship", "Steps: tag")
    assert "Steps: tag" in skill.context


def test_an_untitled_file_is_headed_by_its_description_and_named_after_itself():
    lesson = only("ui.mdc", "---\ndescription: >\n  Vue\n  style\nglobs: *.vue\n---\nRule.")
    assert (lesson.id, lesson.heading) == ("ui.mdc#ui", "Vue style")
    assert only(".cursorrules", "Rule.").heading == ".cursorrules"


def test_imports_are_found_outside_code_and_inside_the_repository():
    text = (
        "@../AGENTS.md and @docs/my\\ notes.md#top, or @./x.md.\nme@example.org `a @b.md` @~/own.md @/etc/x\n"
        "@../../out.md <!-- @c.md -->\n```\n@d.md\n```\n"
    )
    assert imports("a/CLAUDE.md", text) == ["AGENTS.md", "a/docs/my notes.md", "a/x.md"]


@given(st.permutations(["🐛", "🔒", "部署", "✅ Do", "❌ Do", "Do", "C", "C++", "C#", "???"]))
def test_ids_survive_reordering(headings):
    def ids(order):
        text = "".join(f"## {heading}\nOn {heading}\n" for heading in order)
        return dict(sections(text))

    assert len(ids(headings)) == len(headings)
    assert ids(headings) == ids(sorted(headings))


LINES = ["# A", "## A", "## A 2", "##", "### 🐛", "---", "```", "<!--", "-->", "", "word", "globs: {", BLOCK]


@given(st.lists(st.sampled_from(LINES) | st.text(max_size=8)).map("\n".join))
def test_any_text_gives_unique_ids_and_no_empty_lesson(text):
    lessons = read_instructions("a/AGENTS.md", text)
    assert len({each.id for each in lessons}) == len(lessons)
    assert all(each.text.strip() and each.heading for each in lessons)
