"""Huge, deep and explosive input at every door, in a real process under a cap on memory and processor time."""

import json
from itertools import pairwise

import pytest

from tests.faults.capped import capped
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON

pytestmark = pytest.mark.fault

MB, DEPTH = 1024**2, 10_000
LINE = "requests.get(u);" * (5 * MB // 16)
ARRAYS = "[" * DEPTH + "]" * DEPTH
BRACES = "{a," * DEPTH + "}" * DEPTH
DOTTED = "a." * 10 * DEPTH + "a = 1"
BOMB = "a: &a [x]\n" + "".join(f"{b}: &{b} [{f'*{a}, ' * 9}]\n" for a, b in pairwise("abcdefghijklmn"))
BRACKETS = "requests.get(url)\nx = " + "(" * DEPTH + "1" + ")" * DEPTH + "\n"
CALLS = "requests.get(" * DEPTH + "url" + ")" * DEPTH + "\n"
ENTITIES = "".join(f'<!ENTITY {b} "{f"&{a};" * 10}">' for a, b in pairwise("abcdefghijk"))
FAILED = '<testcase name="a"><failure>{}</failure></testcase>'
EXAMPLES = ("--bad", "aa", "--good", "b")
RULE, LESSON, CONFIG = ".claude/rules/a.md", ".hardwon/lessons/abc.md", ".hardwon/config.toml"
AUDIT, SIGHT = ("audit", "--all"), ("case", "sighting", "import", "report")


def headed(header):
    return f"---\n{header}\n---\nKeep it short.\n"


def guarded(repo):
    repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD, "--mode", "block")
    repo.admit("End in no a.", "--guard-regex", "(a+)+$", *EXAMPLES, "--path", "*.txt")
    repo.admit("No runs.", "--guard-regex", "a*c|a", *EXAMPLES, "--path", "*.log", "--mode", "block")
    repo.admit(
        "No push.", "--guard-command", "git push", "--bad", "git push", "--good", "ls", "--mode", "block"
    )


def before(tool, **given):
    return {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given}


def write(path, content):
    return before("Write", file_path=path, content=content)


def prompt(text):
    return {"hook_event_name": "UserPromptSubmit", "prompt": text}


# The event, and what is said of it. None is silence.
EVENTS = {
    "50 MB": (lambda: write("a.py", LINE * 10), "larger than 16 MB"),
    "one line": (lambda: write("a.py", LINE), None),
    "deep JSON": (lambda: f'{{"a": {ARRAYS}}}', "not a JSON object"),
    "deep brackets": (lambda: write("a.py", BRACKETS), '"deny"'),
    "deep matches": (lambda: write("a.py", CALLS.replace("url", "u" * 800_000)), None),
    "catastrophic regex": (lambda: write("a.txt", "a" * 900_000 + "!"), None),
    "quadratic regex": (lambda: write("a.log", "a" * 1_000_000), None),
    "deep shell": (lambda: before("Bash", command="git push; " + "$(" * DEPTH + ")" * DEPTH), '"deny"'),
    "long shell": (lambda: before("Bash", command=f"git push; {LINE}"), '"deny"'),
    "shell braces": (lambda: before("Bash", command="rm .hardwon/" + "{a,b}" * 3000), None),
    "deep path": (lambda: write("a/" * 100 * DEPTH + "a.py", "x"), None),
    "long prompt": (lambda: prompt("a/b " * MB), None),
    "long remember": (lambda: prompt(f"remember: {LINE}"), "more than 100,000 characters"),
}

UNJUDGED = {
    "50 MB": "larger than 16 MB",
    "one line": "larger than 1 MB",
    "deep matches": "nest too deeply",
    "quadratic regex": "more than 2 seconds",
}


@pytest.mark.parametrize("name", EVENTS)
def test_the_hook(repo, name):
    guarded(repo)
    event, said = EVENTS[name][0](), EVENTS[name][1]
    text = event if isinstance(event, str) else json.dumps(event | {"session_id": "s", "cwd": str(repo.root)})
    done = capped(repo, "hardwon-hook", "claude-code", input=text)
    assert done.returncode == 0
    assert said in done.stdout + done.stderr if said else done.stdout + done.stderr == ""
    if cause := UNJUDGED.get(name):
        assert cause in repo.run("receipt", "list", "--json").stdout


# A file, its text, the command, its exit status, and what it says.
COMMANDS = {
    "rule: one line": (RULE, LINE, AUDIT, 0, "larger than 512 KB"),
    "rule: deep quotes": (RULE, ">" * DEPTH + " a", ("sync",), 0, "1 section in 1 file"),
    "rule: deep list": (RULE, "- " * DEPTH + "a", ("sync",), 0, "1 section in 1 file"),
    "rule: deep links": (RULE, "[" * DEPTH + "a" + "](a" * DEPTH + ")" * DEPTH, AUDIT, 0, "1 lesson"),
    "rule: bomb": (RULE, headed(BOMB), ("list",), 0, "a.md"),
    "rule: deep YAML": (RULE, headed(f"description: {ARRAYS}"), ("list",), 0, "a.md"),
    "rule: deep braces": (RULE, headed(f"paths: {BRACES}"), AUDIT, 0, "more than 256 globs"),
    "rule: range": (RULE, headed("paths: a{1..999999999}"), AUDIT, 0, "more than 256 globs"),
    "rule: deep glob": (RULE, headed("paths: " + "**/" * DEPTH + "a"), ("near", "b/a"), 0, "Keep it short"),
    "lesson: one line": (LESSON, LINE, ("list",), 0, "larger than 1,024 KB"),
    "lesson: bomb": (LESSON, headed(BOMB), ("list",), 0, "has an alias"),
    "lesson: deep": (LESSON, headed(f"a: {ARRAYS}"), ("list",), 0, "nest"),
    "review: deep": (".hardwon/reviews/abc/def.json", ARRAYS, ("list",), 0, "is damaged"),
    "playbook: bomb": (".hardwon/playbooks/a.yaml", BOMB, ("playbook", "show", "a"), 2, "has an alias"),
    "playbook: deep": (".hardwon/playbooks/a.yaml", f"a: {ARRAYS}", ("playbook", "show", "a"), 2, "nest"),
    "playbook: one line": (".hardwon/playbooks/a.yaml", LINE, ("playbook", "show", "a"), 2, "larger than"),
    "config: deep": (CONFIG, f"a = {ARRAYS}", ("list",), 0, "nests too deeply"),
    "config: deep key": (CONFIG, DOTTED, ("list",), 0, "more than 100 parts"),
    "config: long number": (CONFIG, "a = " + "9" * DEPTH, ("list",), 0, "cannot be read"),
    "config: deep to edit": (
        CONFIG,
        "a = " + "[" * 150 + "]" * 150,
        ("profile", "protect", "x"),
        2,
        "nested",
    ),
    "config: deep braces": (CONFIG, f'protect.paths = ["{BRACES}"]', ("list",), 0, "more than 256 globs"),
    "settings: deep TOML": (".codex/config.toml", f"a = {ARRAYS}", ("init",), 2, "100 levels"),
    "settings: deep key": (".codex/config.toml", DOTTED, ("init",), 2, "100 levels"),
    "settings: deep JSON": (".claude/settings.json", f'{{"a": {ARRAYS}}}', ("init",), 2, "100 levels"),
    "settings: one line": (".claude/settings.json", LINE, ("init",), 2, "larger than 4,096 KB"),
    "manifest: watched": (
        "pyproject.toml",
        DOTTED,
        ("add", "A.", "--watch", "dep:a"),
        2,
        "cannot be watched",
    ),
    "manifest: scanned": ("pyproject.toml", DOTTED, ("profile", "scan", "--json"), 0, "languages"),
    "manifest: deep JSON": (
        "package.json",
        ARRAYS,
        ("add", "A.", "--watch", "dep:a"),
        2,
        "cannot be watched",
    ),
    "import: one line": ("a.md", LINE, ("import", "a.md"), 2, "larger than 2,048 KB"),
    "import: deep JSON": ("a.jsonl", f'{{"a": {ARRAYS}}}', ("import", "a.jsonl"), 2, "not a JSON object"),
    "import: long text": ("a.jsonl", json.dumps({"text": LINE}), ("import", "a.jsonl"), 2, "100,000"),
    "import: deep Turtle": (
        "repo.ttl",
        "<a:a> <a:b> " + "[ <a:b> " * DEPTH,
        ("import", "repo.ttl"),
        2,
        "Turtle",
    ),
    "report: deep JSON": ("report", f'{{"runs": {ARRAYS}}}', SIGHT, 2, "not valid JSON"),
    "report: deep XML": (
        "report",
        "<testsuite>" * DEPTH + FAILED.format("") + "</testsuite>" * DEPTH,
        SIGHT,
        0,
        "added 1 sighting",
    ),
    "report: one line": ("report", f"<testsuite>{FAILED.format(LINE)}</testsuite>", SIGHT, 0, "added 1"),
    "report: entities": (
        "report",
        f'<!DOCTYPE x [<!ENTITY a "a">{ENTITIES}]><x>&k;</x>',
        SIGHT,
        2,
        "entities",
    ),
    "code: one line": ("a.py", LINE, ("check",), 1, "larger than 1 MB"),
    "code: many matches": ("a.py", LINE[: MB // 2], ("check",), 1, "more than 10,000 times"),
    "code: deep brackets": ("a.py", BRACKETS, ("check",), 1, "1 hit"),
    "code: deep matches": ("a.py", CALLS, ("check",), 1, "nest too deeply"),
    "code: quadratic regex": ("a.log", "a" * 1_000_000, ("check",), 1, "more than 2 seconds"),
    "code: watched": ("a.py", f"def f():\n  {CALLS}", ("add", "A.", "--watch", "a.py::f"), 0, "Proposed"),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_file(repo, name):
    path, text, command, status, said = COMMANDS[name]
    if command == ("check",):
        guarded(repo)
        command += ("--fail-on", "warn")
    file = repo.write(path, text)
    done = capped(repo, "hardwon", *command)
    assert (done.returncode, said in done.stdout + done.stderr) == (status, True), done.stderr
    assert file.read_text() == text


ARGUMENTS = {
    "repeats": (("add", "A.", "--guard-regex", "((a{1000}){1000}){1000}", *EXAMPLES), "RE2 cannot read"),
    "deep regex": (("add", "A.", "--guard-regex", "(" * DEPTH + "a" + ")" * DEPTH, *EXAMPLES), "4,000"),
    "bomb": (("add", "A.", "--guard-ast", f"rule: a\n{BOMB}", "--language", "go", *EXAMPLES), "has an alias"),
    "deep braces": (("add", "A.", "--path", BRACES), "more than 4,096 characters"),
    "deep path": (("near", "a/" * DEPTH), "more than 4,096 characters"),
}


@pytest.mark.parametrize("name", ARGUMENTS)
def test_an_argument(repo, name):
    command, said = ARGUMENTS[name]
    done = capped(repo, "hardwon", *command)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr
    assert repo.snapshot() == {}


@pytest.mark.parametrize("command", [("import", "-"), ("case", "sighting", "import", "-")], ids=" ".join)
def test_fifty_megabytes_on_standard_input(repo, command):
    done = capped(repo, "hardwon", *command, input=LINE * 10)
    assert (done.returncode, "larger than" in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize("code", [BRACKETS, CALLS, LINE], ids=["brackets", "calls", "one line"])
def test_learning_from_a_fix(repo, code):
    for text in (code, code.replace("(url)", "(url, timeout=5)").replace("(u)", "(v)")):
        repo.write("a.py", text)
        repo.commit("Fix a hang")
    learned = json.loads(capped(repo, "hardwon", "learn", "HEAD", "--dry-run", "--json").stdout)
    assert learned["candidates"] or learned["declined"]


def test_mcp_refuses_and_goes_on(repo):
    def message(method, params, **id):
        return json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | id) + "\n"

    def call(id, tool, **arguments):
        return message("tools/call", {"name": tool, "arguments": arguments}, id=id)

    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    lines = [
        message("initialize", hello, id=0),
        message("notifications/initialized", {}),
        call(1, "add", text=LINE * 10),
        call(2, "add", text="DEEP").replace('"DEEP"', ARRAYS),
        call(3, "add", text="A.", paths=["{a,b}" * 100]),
        call(4, "near", paths=["a/" * DEPTH]),
        call(5, "add", text="Use UTC."),
    ]
    printed = capped(repo, "hardwon", "mcp", input="".join(lines)).stdout.splitlines()
    answers = {json.loads(line)["id"]: line for line in printed}
    for id, said in {1: "100,000 characters", None: "Parse error", 3: "256 globs", 4: "4,096"}.items():
        assert said in answers[id]
    assert [lesson["text"] for lesson in repo.json("list")["lessons"]] == ["Use UTC."]
