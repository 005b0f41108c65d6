"""Each tool's rule files are read, and come when that tool would load them."""

import pytest

from hardwon.sync.instructions.file_names import source_rank
from hardwon.sync.instructions.reader import read_instructions


def when(lesson):
    if lesson.on_request:
        return "by name" if lesson.by_name else f"about {lesson.description}"
    return " ".join(lesson.paths) or "always"


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    ("path", "header", "expected"),
    [
        (".cursor/rules/x.mdc", "description: releases\nalwaysApply: false", "about releases"),
        (".cursor/rules/x.mdc", "description:\nglobs:\nalwaysApply: false", "by name"),
        (".cursor/rules/x.mdc", "globs: *.py", "**/*.py"),
        (".claude/rules/x.md", "paths: '*.py'", "/*.py"),
        ("a/.claude/rules/x.md", "paths: ['*.py', '!x.py']", "a/*.py !a/x.py"),
        (".github/instructions/x.instructions.md", "applyTo: '*.py, src/*.py'", "/*.py src/*.py"),
        (".github/instructions/x.instructions.md", "applyTo: '*'", "always"),
        (".github/instructions/x.instructions.md", "description: releases", "about releases"),
        (".github/instructions/x.instructions.md", None, "by name"),
        (".github/instructions/x.instructions.md", "applyTo: '**'\nexcludeAgent: coding-agent", "by name"),
        (".github/instructions/x.instructions.md", "description: d\nexcludeAgent: [cloud-agent]", "by name"),
        (".github/instructions/x.instructions.md", "applyTo: '**'\nexcludeAgent: code-review", "always"),
        (".cline/rules/x.md", "paths:\n  - src/**", "src/**"),
        (".clinerules/workflows/release.md", None, "by name"),
        (".windsurf/rules/x.md", "trigger: always_on\nglobs: *.py", "always"),
        (".windsurf/rules/x.md", "trigger: glob\nglobs: *.py", "**/*.py"),
        (".windsurf/rules/x.md", "trigger: glob\nglobs:", "by name"),
        (".windsurf/rules/x.md", "trigger: model_decision\ndescription: releases", "about releases"),
        (".windsurf/rules/x.md", "trigger: manual # for now\ndescription: releases", "by name"),
        ("a/.windsurf/rules/x.md", None, "a"),
        (".agent/rules/x.md", "trigger: manual", "by name"),
        (".kiro/steering/x.md", None, "always"),
        (".kiro/steering/x.md", "inclusion: fileMatch\nfileMatchPattern: ['a/**', 'b/**']", "a/** b/**"),
        (".kiro/steering/x.md", "inclusion: auto\nname: r\ndescription: releases", "about releases"),
        (".kiro/steering/x.md", "inclusion: 'manual'", "by name"),
        (".roo/rules/x.txt", None, "always"),
        (".roo/rules-code/x.md", None, "always"),
        (".roo/rules-translate/x.md", None, "by name"),
        (".junie/guidelines.md", None, "always"),
        (".amazonq/rules/x.md", "type: manual", "always"),
        (".augment/rules/x.md", "type: agent_requested\ndescription: releases", "about releases"),
        (".aiassistant/rules/x.md", "apply: by model decision\ninstructions: releases", "about releases"),
        (".aiassistant/rules/x.md", "apply: by file patterns\npatterns: a/**, *.go", "a/** **/*.go"),
        (".aiassistant/rules/x.md", "apply: off", "by name"),
        (".continue/rules/x.md", "description: releases", "always"),
        (".trae/rules/x.md", "alwaysApply: false\ndescription: releases", "about releases"),
    ],
)
def test_a_rule_comes_when_its_tool_would_load_it(path, header, expected, saved):
    text = "Rule.\n" if header is None else f"---\n{header}\n---\nRule.\n"
    (lesson,) = read_instructions(path, saved(text))
    assert source_rank(path)
    assert (lesson.text, when(lesson)) == ("Rule.", expected)


@pytest.mark.parametrize("path", [".kiro/specs/a/tasks.md", ".roo/commands/x.md", ".roo/rules-notes.md"])
def test_a_tools_other_files_are_no_rules(path):
    assert source_rank(path) is None


def test_a_rule_for_reviews_alone_is_found_but_not_told(repo):
    header = "---\napplyTo: '**'\nexcludeAgent: coding-agent\n---\n"
    repo.write(".github/instructions/review.instructions.md", f"{header}Flag every missing docstring.\n")
    repo.write(".kiro/steering/tech.md", "Never log card numbers.\n")
    told = repo.run("preview", "--agent", "claude-code").stdout
    assert "card numbers" in told and "docstring" not in told
    assert repo.json("search", "docstring")["lessons"]
