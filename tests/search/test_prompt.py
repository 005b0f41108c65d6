import subprocess
import sys

import pytest

from hardwon.search.prompt import rank_prompt
from hardwon.store.index.entries import entries_at

LESSONS = {
    "refunds": "Refunds must carry an idempotency key, or the gateway pays twice.",
    "logs": "Never log card numbers.",
    "migrations": "Add a migration for every change of the schema, and continue its numbering.",
    "clock": "Read the time from `monotonic_clock`, so that tests can freeze it.",
    "styles": "Colours come from the theme's tokens.",
}
TRACE = "\n".join(f'  File "lib/module{n}.py", line {n}, in handler{n}' for n in range(150))


def told(workspace, prompt):
    return [entry.lesson.id for entry in entries_at(workspace.index, rank_prompt(workspace.index, prompt))]


@pytest.mark.parametrize("size", [1, 2, 5, 500])
def test_a_store_of_any_size_answers_its_subject_and_is_silent_on_the_rest(holding, size):
    filler = {f"f{n}": f"Service{n} needs flag{n} when it starts." for n in range(size - len(LESSONS))}
    workspace = holding(**dict(list(LESSONS.items())[:size]), **filler)
    assert told(workspace, "add a refund endpoint") == ["refunds"]
    if size <= 5:  # Too small to know that billing is another subject.
        assert told(workspace, "add a refund endpoint to the billing service") == ["refunds"]
    for prompt in ("hello, thanks, continue", "add it", "", "draw a piano key chart for my music teacher"):
        assert told(workspace, prompt) == []


def test_a_word_that_every_lesson_of_a_tiny_store_holds_still_counts(holding):
    workspace = holding(a="Never refund twice.", b="Refunds are in cents.", c="Audit each refund.")
    assert sorted(told(workspace, "add a refund endpoint")) == ["a", "b", "c"]


def test_one_word_in_passing_is_not_enough_but_an_identifier_is(synced):
    padding = " ".join(f"step{n}" for n in range(80))
    workspace = synced({"AGENTS.md": f"## Deploys\n{padding} on a holiday call `drainQueue` {padding}\n"})
    assert told(workspace, "is it a holiday?") == []
    assert told(workspace, "what is drainQueue?") == ["AGENTS.md#deploys"]


RULES = """
## Database migrations
Never edit a migration that was applied. Generate another with `alembic revision`, and review its SQL.

## Drain response bodies before closing
An undrained body keeps the socket from being reused, and the proxy then exhausts its descriptors under load.

## Overview
The gateway parses webhooks, the worker settles invoices and refunds, and the dashboard shows each merchant's
payouts, disputes and fees. Secrets live in the vault. Reports are exported nightly to the warehouse.
"""


@pytest.mark.parametrize("others", [0, 2000])
@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("add a migration for coupons", ["database-migrations"]),
        (
            "Write a database migration. " + "It should be as careful as the last. " * 10,
            ["database-migrations"],
        ),
        ("we never drain the response", ["drain-response-bodies-before-closing"]),
        ("the proxy exhausts its descriptors under load", ["drain-response-bodies-before-closing"]),
        ("show fees on the dashboard", []),
        ("Closes #12", []),
        (
            "Rename a helper\n\n"
            + "Nothing else changes. " * 15
            + "It is called by the\ndatabase migrations.",
            [],
        ),
    ],
)
def test_a_section_comes_if_it_is_named_or_quoted_and_not_for_shared_words(holding, others, prompt, expected):
    sections = (each.partition("\n") for each in RULES.split("## ")[1:])
    lessons = {
        title.lower().replace(" ", "-"): {"heading": title, "text": text} for title, _, text in sections
    }
    filler = {f"f{n}": f"Service{n} needs flag{n} when it starts." for n in range(others)}
    assert told(holding(**lessons, **filler), prompt) == expected


def test_a_rule_on_request_comes_by_its_description_alone(synced):
    body = "## Signing keys\nRotate the signing keys, then publish the tarball.\n"
    workspace = synced({".cursor/rules/ship.mdc": f"---\ndescription: Cutting a hotfix release\n---\n{body}"})
    assert told(workspace, "cut a hotfix") == [".cursor/rules/ship.mdc#signing-keys"]
    assert told(workspace, "rotate the signing keys") == []


def test_a_rule_for_those_who_ask_by_name_never_comes(synced):
    body = "## Signing keys\nRotate the signing keys.\n"
    workspace = synced({".cursor/rules/keys.mdc": f"---\nalwaysApply: false\n---\n{body}"})
    assert told(workspace, "rotate the signing keys") == []


@pytest.mark.parametrize("shape", ["{ask}\n\n{paste}", "{paste}\n\n{ask}"])
@pytest.mark.parametrize("copies", [1, 300])
def test_the_request_is_found_beside_a_long_paste(holding, shape, copies):
    prompt = shape.format(ask="why does this refund fail?", paste=TRACE * copies)
    assert told(holding(**LESSONS), prompt) == ["refunds"]


def test_a_skill_page_is_never_offered(synced):
    page = "---\nname: refunds\ndescription: Refunds\n---\n## Refunds\nRefund by hand.\n"
    workspace = synced(
        {".claude/skills/refunds/SKILL.md": page, "AGENTS.md": "## Pay\nNever refund twice.\n"}
    )
    assert told(workspace, "refund this order") == ["AGENTS.md#pay"]


def test_chinese_and_japanese_prompts_are_ranked(holding):
    workspace = holding(
        zh="退款必须使用幂等键，避免重复付款。", ja="返金には必ず冪等キーを付けること。", **LESSONS
    )
    assert told(workspace, "帮我添加一个退款接口") == ["zh"]
    assert told(workspace, "返金の処理を追加してください") == ["ja"]
    assert told(workspace, "好的，谢谢，继续") == []


def test_an_edit_takes_the_old_words_away(synced):
    assert told(synced({"AGENTS.md": "## Pay\nNever refund twice.\n"}), "refund it")
    workspace = synced({"AGENTS.md": "## Pay\nRound invoices down, always.\n"})
    assert told(workspace, "refund it") == []
    assert told(workspace, "the invoice") == ["AGENTS.md#pay"]


def test_it_imports_nothing_slow():
    code = "import sys; had = set(sys.modules); import hardwon.search.prompt; print(*set(sys.modules) - had)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert "hardwon.store.index.word_tables" in loaded
    assert not {"typing", "dataclasses", "pathlib", "hashlib", "contextlib", "numpy"} & set(loaded)
