"""What becomes of a lesson that an agent offers, over MCP and in its shell."""

import pytest

from hardwon.evidence.repeats import repeats_by_lesson
from hardwon.mcp.calls import call
from hardwon.store.layout import find_layout
from hardwon.store.ledger.database import open_ledger
from hardwon.store.spool.events import Spool
from tests.support import IN_AN_AGENT, TIMEOUT_GUARD, TIMEOUT_LESSON

NO_MOCKS = "Do not mock the database in tests."


def add(repo, attempt, text, **more):
    with Spool(find_layout(str(repo.root)), attempt) as spool:
        spool.append("attempt", agent="claude-code")
    return call(str(repo.root), "add", {"text": text, "_attempt": attempt, **more}, {})


def repeats(repo):
    with open_ledger(find_layout(str(repo.root))) as ledger:
        return {id: [each.attempt for each in found] for id, found in repeats_by_lesson(ledger).items()}


def proposals(repo):
    return repo.json("list", "--status", "proposed")["lessons"]


@pytest.mark.parametrize(
    "said", [NO_MOCKS, "don’t mock the database in tests", "Please, do NOT mock database in tests!"]
)
def test_the_same_words_are_a_repeat_of_a_lesson(repo, said):
    lesson = repo.admit(NO_MOCKS)
    for attempt in ("a", "a", "b"):
        assert lesson in add(repo, attempt, said).text
    assert not proposals(repo)
    assert repeats(repo) == {lesson: ["a", "b"]}


def test_a_waiting_proposal_is_repeated_only_by_another_attempt(repo):
    for attempt in ("a", "a", "b"):
        add(repo, attempt, NO_MOCKS)
    (lesson,) = proposals(repo)
    assert repeats(repo) == {lesson["id"]: ["b"]}
    assert lesson["kind"] == "constraint"


def test_one_rule_of_a_section_can_be_repeated(repo):
    repo.write("AGENTS.md", f"## Tests\n- Keep them quick.\n- {NO_MOCKS}\n")
    add(repo, "a", NO_MOCKS)
    assert not proposals(repo)
    assert repeats(repo) == {"AGENTS.md#tests": ["a"]}


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (NO_MOCKS, "Do mock the database in tests."),
        ("Use pnpm, not npm.", "Use npm, not pnpm."),
        ("Compare tokens with `==`.", "Compare tokens with `!=`."),
        ("Delete branches with `git branch -d`.", "Delete branches with `git branch -D`."),
        ("Name it `Config`.", "Name it `config`."),
        ("Never:\n- Push to main", "Push to main"),
        ("### What to avoid\n- Push to main", "Push to main"),
    ],
)
def test_an_opposite_is_shown_but_never_merged(repo, written, said):
    repo.write("AGENTS.md", f"## Habits\n{written}\n")
    answer = add(repo, "a", said).text
    assert "[AGENTS.md#" in answer
    assert [each["text"] for each in proposals(repo)] == [said]
    assert not repeats(repo)


def test_the_same_words_with_a_guard_or_for_another_place_are_news(repo):
    repo.admit(TIMEOUT_LESSON, "--path", "pay")
    add(repo, "a", TIMEOUT_LESSON, paths=["pay/refund.py"])
    assert not proposals(repo)
    add(repo, "a", TIMEOUT_LESSON, paths=["mail"])
    repo.run("add", TIMEOUT_LESSON, *TIMEOUT_GUARD, env=IN_AN_AGENT)
    assert len(proposals(repo)) == 2


def test_the_agent_is_shown_what_is_near_and_may_call_its_proposal_a_repeat(repo):
    lesson = repo.admit(NO_MOCKS)
    repo.admit("Tag releases from main.")
    said = "Tests talk to a real database, never to a stand-in."

    answer = add(repo, "a", said).text
    assert f"[{lesson}] (admitted) {NO_MOCKS}" in answer and "Tag releases" not in answer
    add(repo, "a", said, repeats=lesson)

    assert not proposals(repo)
    assert repeats(repo) == {lesson: ["a"]}


def test_what_was_rejected_or_does_not_exist_cannot_be_repeated(repo):
    lesson = repo.json("add", NO_MOCKS)["id"]
    repo.run("review", "reject", lesson, "--reason", "We do mock it.")
    assert add(repo, "a", NO_MOCKS, repeats=lesson).is_error
    assert add(repo, "a", NO_MOCKS, repeats="nothing").is_error
    assert not repeats(repo)


def test_a_full_attempt_may_still_repeat_and_a_decision_makes_room(repo):
    repo.write(".hardwon/config.toml", "[learn]\nmax_proposals = 2\n")
    lesson = repo.admit(NO_MOCKS)
    refused = [add(repo, "a", text).is_error for text in ("One.", "Two.", "Three.", NO_MOCKS)]
    assert refused == [False, False, True, False]
    assert repeats(repo) == {lesson: ["a"]}

    repo.run("review", "admit", proposals(repo)[0]["id"])
    assert not add(repo, "a", "Three.").is_error
    assert not add(repo, "b", "Four.").is_error


def test_an_agent_that_no_hook_names_is_capped_too_and_a_person_is_not(repo):
    repo.write(".hardwon/config.toml", "[learn]\nmax_proposals = 1\n")
    repo.run("add", "One.", env=IN_AN_AGENT)
    assert call(str(repo.root), "add", {"text": "Two."}, {}).is_error
    repo.run("add", "Two.", env=IN_AN_AGENT, status=2)
    repo.run("add", "Three.")
    assert len(proposals(repo)) == 2
