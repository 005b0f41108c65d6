"""Which rules say the same, and which statements are rules at all."""

import random

import pytest

from hardwon.core.item import ASKS, FORBIDS, INSISTS
from hardwon.sync.instructions.directives import directives_in
from hardwon.sync.instructions.meaning import Said, meaning_of


def meanings(section):
    heading, _, text = section.rpartition("\n\n")
    return [meaning_of(each) for each in directives_in(heading or "Rules", text)]


def gives(own, other):
    said = Said(meanings(own))
    return all(map(said.gives, meanings(other)))


@pytest.mark.parametrize(
    ("own", "other"),
    [
        ("Never commit secrets.", "**DO NOT** commit any secrets to the repository!"),
        ("Don't commit secrets.", "Secrets must not be committed."),
        ("Never commit secrets or API keys.", "Do not commit secrets."),
        ("Never commit keys. Never commit tokens.", "Don't commit tokens; don't commit keys."),
        ("Use `pnpm`, not `npm`.", "Always use pnpm instead of npm."),
        ("Use pnpm rather than npm.", "Never use npm."),
        ("Run `make lint` before you commit.", "Before committing, always run `make lint`."),
        ("Indent with tabs.", "Use tabs for indentation."),
        ("Store timestamps in UTC.", "All timestamps must be stored in UTC."),
        ("Never edit generated files by hand.", "Do not manually modify generated files."),
        ("Don'ts\n\n- Push to main", "Never push directly to `main`."),
        ("Never force-push.", "Do not force-push -- it loses work (see `docs/git.md`)."),
        ("In tests, never sleep.", "Do not sleep in tests."),
        ("Edit `a.sql`, not `a.go`.", "Never edit `a.go`."),
        ("Never force-push.", "Do not force-push, because it loses work."),
    ],
)
def test_a_rule_in_other_words_is_given(own, other):
    assert gives(own, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always use mocks.", "Never use mocks."),
        ("Use pnpm, not npm.", "Use npm, not pnpm."),
        ("Prefer tabs over spaces.", "Prefer spaces to tabs."),
        ("Run lint before tests.", "Run tests before lint."),
        ("Run lint before a commit.", "Run lint after a commit."),
        ("`core` must not import `cli`.", "`cli` must not import `core`."),
        ("core must not import cli.", "core must not be imported by cli."),
        ("Never edit `a.lock`.", "Never edit `b.lock`."),
        ("Never use `--force`.", "Never use `--force-with-lease`."),
        ("Indent with 2 spaces.", "Indent with 4 spaces."),
        ("Use Go 1.21.", "Use Go 1.26."),
        ("Never use mocks in integration tests.", "Never use mocks."),
        ("Never use mocks or stubs in integration tests.", "Never use mocks."),
        ("Never edit old or merged migrations.", "Never edit migrations."),
        ("Never commit without tests.", "Never commit tests."),
        ("Never push unless asked.", "Push if not asked."),
        ("If tests fail, do not merge.", "If tests do not fail, merge."),
        ("You need not run the tests.", "Never run the tests."),
        ("Do\n\n- Push to main", "Don't\n\n- Push to main"),
        ("Python\n\nIndent with 4 spaces.", "YAML\n\nIndent with 4 spaces."),
        ("Lock files\n\nNever edit them.", "Migrations\n\nNever edit them."),
        ("In tests, never use sleep.", "In handlers, never use sleep."),
        ("Use tabs for Go and spaces for Python.", "Use spaces in Go and tabs in Python."),
        ("Use `logging` in libraries, not `print`.", "Never use `print`."),
        ("Edit `a.sql`, not `a.go`.", "Never use `a.go`."),
        ("For logs use `a`, not `b`.", "For logs never use `a` and `b`."),
        ("Never use `a == b`.", "Never use `a != b`."),
        ("不要提交密钥。", "不要提交日志。"),
    ],
)
def test_opposites_and_other_subjects_differ(one, other):
    assert not gives(one, other)
    assert meanings(one)[0].twin != meanings(other)[0].twin


def test_any_jumble_of_words_has_a_meaning_that_gives_itself():
    chance = random.Random(1)
    words = "never not or and , ; . : in if it use keys `a` ` `` `code` - -- | * ❌ Unless these (see )"
    for _ in range(400):
        text = " ".join(chance.choices([*words.split(), "\n", "\n- ", "\n### "], k=chance.randint(1, 12)))
        found = [meaning_of(each) for each in directives_in("Rules", text)]
        assert all(map(Said(found).gives, found)), text


def rules(text, heading="Notes"):
    return {each.text: each.firmness for each in directives_in(heading, text) if each.firmness}


def test_overviews_trees_and_command_lists_hold_no_rule():
    assert not rules(
        "The shop is written in Go. Tests that don't need a database are quick.\n\n"
        "```\nsrc/\n├── api/  # The handlers\n```\n\n"
        "- Run tests: `make test`\n- `make build` builds it\n\n| Command | Does |\n|---|---|\n| `make` | all |\n"
    )


def test_a_rule_is_as_firm_as_it_or_what_introduces_it_says():
    found = rules(
        "Keep it short. A handler must log.\n\nNever do these:\n- Push to main\n\n### Do not use npm\nIt is slow."
    )
    assert found.pop("Keep it short.") == ASKS
    assert found.pop("A handler must log.") == INSISTS
    assert found.keys() == {"Push to main", "Do not use npm"}
    assert min(found.values()) >= FORBIDS


@pytest.mark.parametrize(
    "order", ["Tag from main only.", "Indent with tabs.", "Squash commits before a merge."]
)
def test_an_order_is_a_rule_whatever_its_verb(order):
    assert rules(order) == {order: ASKS}


def test_a_heading_that_points_to_its_list_is_told_with_the_items_and_never_alone():
    found = [each for each in directives_in("Do NOT edit these", "- `api.go`") if each.firmness >= FORBIDS]
    assert [(each.context, each.text) for each in found] == [("Do NOT edit these", "`api.go`")]


def test_a_rule_keeps_what_it_cannot_be_understood_without():
    text = (
        "We like Go. `api.go` is generated. Do not edit it. Run the generator instead.\n\n"
        "Always run:\n```\nmake lint\n```"
    )
    assert list(rules(text)) == [
        "`api.go` is generated. Do not edit it. Run the generator instead.",
        "Always run: `make lint`",
    ]
