import json

import click
import pytest

from hardwon.cli.main import cli
from hardwon.core.glossary import MEANINGS


def commands(command=cli, words=()):
    yield words, command
    context = click.Context(command)
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(context, name), (*words, name))


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("stauts", "Did you mean `hardwon status`?"),
        ("receipts", "receipt`?"),
        ("admit abc", "review admit`?"),
        ("help", "--help`?"),
        ("review admitt abc", "review admit`?"),
        ("review 0a1b2c", "It has admit, expire, flag"),
        ("zzz", "--help`."),
        ("add Never print here", "add TEXT`, with quotes"),
        ("near", "near PATH...`."),
        ("near a.py --limit 0", "a whole number from 1 to"),
        ("ui --port http", "a whole number from 0 to 65,535"),
        ("check --stagd", "--staged"),
        ("playbook runs --follow", "Name one"),
        ("add Mind. --mode block", "--guard-regex"),
        ("case compare a b --reason Mocked", "goes with --dismiss"),
    ],
)
def test_a_mistake_gets_one_line_with_the_next_action(repo, words, advice):
    refused = repo.run(*words.split(), "--json", status=2)
    error = json.loads(refused.stdout)["error"]
    assert refused.stderr == f"hardwon: {error['problem']} {error['next_action']}\n"
    assert advice in refused.stderr


@pytest.mark.parametrize(
    ("words", "status"), [("receipt show", 2), ("receipt list --help", 0), ("case sighting list", 0)]
)
def test_a_word_of_our_own_is_explained_once(repo, words, status):
    said = " ".join(repo.run(*words.split(), status=status).output.split())
    used = [meaning for word, meaning in MEANINGS.items() if word in said]
    assert used and all(said.count(meaning) == 1 for meaning in used)


def test_a_mistyped_command_cannot_drive_the_terminal(repo):
    assert "\x1b" not in repo.run("\x1b]0;title\x07", status=2).stderr


def test_a_group_alone_shows_its_commands_uncut(repo):
    shown = " ".join(repo.run("receipt", status=2).stderr.split())
    assert "installed, delivered, exposed, used." in shown


def test_every_command_takes_the_shared_options_and_explains_its_own():
    for words, command in commands():
        options = [each for each in command.params if isinstance(each, click.Option)]
        assert {"-C", "--json"} <= {spelling for each in options for spelling in each.opts}, words
        for option in options if words[:1] not in (("team",), ("server",)) else ():
            assert option.help or option.hidden, (words, option.opts)
            assert len(option.opts) == 1 or option.opts == ["--yes", "-y"], (words, option.opts)


def test_the_help_says_once_which_options_repeat(repo):
    repo.run("check", "--help")
    assert repo.run("check", "--help").stdout.count("Repeatable.") == 1


@pytest.mark.parametrize("command", [["export"], ["report", "--export"]], ids=" ".join)
@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_an_export_replaces_an_earlier_one_and_no_other_file(repo, command, name):
    repo.admit("Use UTC.")
    repo.run(*command, name)
    repo.run(*command, name)
    theirs = repo.write(name, "record,artist\n")
    assert "Name another file" in repo.run(*command, name, status=2).stderr
    assert theirs.read_text() == "record,artist\n"


def test_search_takes_a_flag_as_text_and_says_so_if_it_is_nearly_its_own(repo):
    id = repo.admit("Never commit with --no-verify.")
    found = repo.run("search", "--no-verify")
    assert id in found.stdout and "Did you mean" not in found.stderr
    assert "Did you mean --limit?" in repo.run("search", "commit", "--limt", "3").stderr


def test_a_path_that_matches_nothing_is_kept_with_a_warning(repo):
    repo.write("src/a.py", "")
    assert repo.run("add", "Use UTC.", "--path", "src", "--path", "*.py", "--path", "!old").stderr == ""
    added = repo.run("add", "Round once.", "--path", "scr", "--json")
    assert "`scr` matches no file" in added.stderr
    id = json.loads(added.stdout)["id"]
    repo.run("review", "admit", id)
    assert "`lbi/*.py` matches no file" in repo.run("update", id, "--path", "lbi/*.py").stderr
    assert repo.run("update", id, "--tag", "money").stderr == ""


def test_a_cases_id_given_to_show_is_pointed_to_the_case(repo):
    case = repo.json("case", "open", "It hangs")["id"]
    assert f"hardwon case show {case[:6]}" in repo.run("show", case[:6], status=2).stderr


def test_ctrl_c_while_a_command_loads_is_not_taken_for_findings(repo, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(type(cli), "get_command", interrupted)
    repo.run("check", status=130)


def test_a_long_id_keeps_the_columns_in_line(repo):
    repo.write("AGENTS.md", f"## Short\nOne.\n## Long{' word' * 9}\nTwo.\n")
    rows = repo.run("list").stdout.splitlines()
    assert len({max(row.find("Short"), row.find("Long")) for row in rows}) == 1 < len(rows)


def test_the_inbox_tells_a_skill_from_a_lesson(repo):
    repo.run("skill", "new", "release", "--text", "Tag it.")
    repo.run("add", "Use UTC.")
    listed = repo.run("review").stdout
    assert "proposal  skill: release" in listed and "proposal  Use UTC." in listed


def test_before_any_attempt_the_receipts_say_so(repo):
    repo.write("AGENTS.md", "".join(f"## Rule {number}\nMind {number}.\n" for number in range(5)))
    repo.run("init", "--agent", "claude-code", "--agent", "codex")
    listed = repo.run("receipt", "list", "--limit", "4").stdout
    assert "No agent has a receipt yet" in listed and "10 receipts" in listed
