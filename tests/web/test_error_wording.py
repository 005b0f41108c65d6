"""An error that can reach a page names no option of a command."""

import ast
import re
from pathlib import Path

import hardwon
from tests.web.shown_forms import words

PACKAGE = Path(hardwon.__file__).parent
# Only a command gets as far as these.
TERMINAL_ONLY = (
    "cli/",
    "hook/",
    "team/",
    "agents/confined",
    "agents/settings/git_hook",
    "learn/by_model",
    "server/serve",
    "server/people/workspaces",
    "web/serve",
)
OPTION = re.compile(r"(?<![\w-])--[a-z]")
WHOLE_COMMAND = re.compile(r"`(git|hardwon) [^`]*`")  # For what only a terminal can do.


def advice_for_pages(path):
    for call in ast.walk(ast.parse(path.read_text())):
        if not isinstance(call, ast.Call):
            continue
        name = ast.unparse(call.func)
        if name == "NextAction":
            yield from (each.value for each in call.keywords if each.arg == "page")
        elif name.endswith("Error") and call.args[1:] and "NextAction" not in ast.unparse(call.args[1]):
            yield call.args[1]


def test_advice_that_names_an_option_has_other_words_for_a_page():
    modules = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    advice = [
        f"{name}:{node.lineno}: {ast.unparse(node)}"
        for name, path in modules.items()
        if not name.startswith(TERMINAL_ONLY)
        for node in advice_for_pages(path)
    ]
    assert len(advice) > 100
    assert [each for each in advice if OPTION.search(WHOLE_COMMAND.sub("", each))] == []


def test_one_error_names_fields_on_a_page_and_options_in_a_terminal(repo, site):
    form = {"text": "No eval.", "guard": "regex", "pattern": "eval", "mode": "warn"}
    assert "Must fire on" in words(site.post("/lessons/new", data=form))
    assert "--bad and --good" in repo.run("add", "No eval.", "--guard-regex", "eval", status=2).stderr
