import subprocess
import sys

import pytest
from click.shell_completion import ShellComplete

from hardwon.cli.main import cli


def offered(line):
    *words, incomplete = line.split(" ")
    found = ShellComplete(cli, {}, "hardwon", "_HARDWON_COMPLETE").get_completions(words, incomplete)
    return [each.value if each.type == "plain" else f"<{each.type}>" for each in found]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("rev", ["review"]),
        ("review ad", ["admit"]),
        ("case sighting i", ["import"]),
        ("add x --sev", ["--severity"]),
        ("add x --mode ", ["warn", "block"]),
        ("near sr", ["<file>"]),
        ("add x --path ", ["<file>"]),
        ("-C ", ["<dir>"]),
        ("show ", []),
    ],
)
def test_commands_options_choices_and_paths_are_offered_and_nothing_is_written(repo, line, expected):
    repo.write("AGENTS.md", "## Tests\nRun them.\n")
    assert offered(line) == expected
    assert not (repo.root / ".git/hardwon").exists()


def test_ids_are_offered_with_what_waits_first(repo, monkeypatch, tmp_path):
    repo.write("AGENTS.md", "## Tests\nRun them.\n")
    repo.write("$(touch x)/AGENTS.md", "## Odd\nMind it.\n")
    admitted, proposed = repo.admit("Use UTC."), repo.json("add", "Round once.")["id"]
    case = repo.json("case", "open", "It hangs")["id"]

    assert offered("review admit ") == [proposed, admitted]
    assert sorted(offered("show ")) == sorted([proposed, admitted, "AGENTS.md#tests"])
    assert offered(f"check --lesson {admitted[:8]}") == [admitted]
    assert offered("case show ") == [case]
    repo.run("skill", "new", "release", "--description", "For a release.", "--text", "Tag it.")
    assert offered("skill off r") == ["release"]
    monkeypatch.chdir(tmp_path)
    assert offered("show AG") == []
    assert offered("-C project show AG") == ["AGENTS.md#tests"]


def test_the_line_in_the_help_switches_it_on_in_bash(repo):
    [line] = [each for each in repo.run("--help").stdout.splitlines() if each.startswith("  bash ")]
    press_tab = 'COMP_WORDS=(hardwon doc); COMP_CWORD=1; _hardwon_completion hardwon; echo "${COMPREPLY[@]}"'
    script = f"{line.split(maxsplit=1)[1]}; {press_tab}"
    assert subprocess.run(["bash", "-c", script], env=repo.env, capture_output=True).stdout == b"doctor\n"


def test_completing_a_command_loads_none(repo):
    script = "from tests.cli.test_completion import *; offered(''); print(*sys.modules)"
    root = __file__.rpartition("tests")[0]
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=root, capture_output=True, text=True, check=True
    )
    assert {name for name in done.stdout.split() if name.startswith("hardwon.cli.")} == {
        "hardwon.cli.main",
        "hardwon.cli.terminal",
        "hardwon.cli.terminal.completion",
    }
