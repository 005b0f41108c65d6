"""Drafts that rest on items, whatever the source: their checks, `repeats`, and what stays private."""

import json
import random

import pytest

from hardwon.evidence.repeats import repeats_by_lesson
from hardwon.learn.brief import Part
from hardwon.learn.by_model import pages
from hardwon.learn.by_model.asking import hand_over
from hardwon.learn.by_model.handed_out import hand_out
from hardwon.learn.by_model.source import Item, Source, lines_of
from hardwon.mcp.calls import call
from hardwon.store.ledger.database import open_ledger
from hardwon.sync.run import open_workspace
from tests.learn.by_model_support import CLOCK_GUARD, lines, write_rules
from tests.learn.made_up_transcripts import user, write

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"
LESSON = "Tests run against a real database."
LONG = "when the nightly import breaks we always lose a whole morning hunting for the cause of it"


def said(key, attempt, day, words):
    at = f"2025-03-0{day}T10:00:00.000Z"
    return Item(key, "transcripts", {"said": words}, (attempt,), at, words, names=("Ada Quill", "aquill"))


class Messages(Source):
    name = "transcripts"
    noun = "message"
    items = (
        said("t1", "attempt-1", 1, "No, don't mock the database here, it hid a bug last week"),
        said("t2", "attempt-1", 2, "stop faking the database"),
        said("t3", "attempt-2", 3, "run make lint test docs check all first"),
        said("t4", "attempt-3", 4, LONG),
    )

    def found(self, workspace):
        return self.items

    def part(self, workspace, items):
        return Part("# Task", "## Messages", lines_of(items))


def brief(repo):
    return hand_over(open_workspace(str(repo.root)), Messages(), Messages.items, "shell")


def waiting(repo):
    return [item.key for item in Messages().waiting(open_workspace(str(repo.root)))]


def draft(**fields):
    return {"from": ["t1", "t2", "t3"], "text": LESSON} | fields


def imported(repo, *drafts, status=0):
    repo.write(repo.root.parent / "drafts.jsonl", lines(*drafts))
    return repo.json("import", str(repo.root.parent / "drafts.jsonl"), "--yes", status=status)


def repeats(repo):
    with open_ledger(open_workspace(str(repo.root)).layout) as ledger:
        found = repeats_by_lesson(ledger)
    return {id: [(it.attempt, it.at[:10], it.rule) for it in each] for id, each in found.items()}


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"text": "DON’T mock the database here: it hides bugs."}, "don't mock the database here it"),
        ({"rationale": "Stop faking the database!"}, "stop faking the database"),
        ({"text": f"Remember: `{LONG}`"}, "when the nightly import"),
        ({"guard": CLOCK_GUARD | {"good": f"# {LONG}"}}, "when the nightly import"),
        ({"text": "As ada quill wants, use a real database."}, "Ada Quill"),
        ({"paths": ["notes/aquill_*.md"]}, "aquill"),
        ({"text": "The data is in /Users/someone/db."}, "/Users/someone"),
        ({"text": r"The data is in `C:\Users\someone\db`."}, "home folder"),
        ({"text": f"Sign in with {TOKEN}."}, "secret"),
        ({"from": ["t9"]}, "t9"),
        ({"guard": CLOCK_GUARD | {"bad": "nothing"}}, "bad"),
        ({"repeats": "nowhere"}, "nowhere"),
    ],
)
def test_a_draft_that_fails_a_check_is_stored_by_no_door(repo, fields, told):
    brief(repo)
    (trial,) = repo.json("try", "-", input=lines(draft(**fields)), status=1)["trials"]
    assert told in trial["problem"] and TOKEN not in trial["problem"]
    assert told in imported(repo, draft(**fields), status=2)["error"]["problem"]
    assert told in call(str(repo.root), "propose_guards", {"drafts": lines(draft(**fields))}, {}).text
    assert repo.ids("list") == [] and len(waiting(repo)) == 4


def test_a_command_may_be_exact_and_code_may_name_what_the_tree_does(repo):
    repo.write("go.mod", "module example.org/aquill/app\n")
    repo.commit()
    brief(repo)
    texts = ("Run `make lint test docs check all`.", "Import `example.org/aquill/app`.", "See src/home/page.")
    assert len(imported(repo, *(draft(text=text) for text in texts))["ids"]) == 3


def test_any_six_words_in_a_row_are_refused_however_they_are_dressed(repo):
    brief(repo)
    chance, words = random.Random(1), LONG.split()
    drafts = []
    for start in range(len(words) - 5):
        run = [chance.choice([it, it.upper(), f"{it},", f"*{it}*"]) for it in words[start : start + 6]]
        drafts.append({"from": ["t4"], "text": "Note " + chance.choice([" ", "\n"]).join(run)})
    assert not any(it["ok"] for it in repo.json("try", "-", input=lines(*drafts), status=1)["trials"])


def test_a_guard_is_tried_and_only_warns_and_one_answer_covers_the_brief(repo):
    write_rules(repo)
    brief(repo)
    guarded = draft(guard=CLOCK_GUARD | {"mode": "block"}, pinned=True)
    (trial,) = repo.json("try", "-", input=lines(guarded))["trials"]
    assert [hit["path"] for hit in trial["hits"]] == ["src/app.py"]
    (id,) = imported(repo, guarded)["ids"]
    shown = repo.json("show", id)
    assert (shown["status"], shown["guard"]["mode"], shown["pinned"]) == ("proposed", "warn", False)
    assert waiting(repo) == []


def test_an_answer_to_a_batch_does_not_cover_an_older_brief_that_nobody_read(repo):
    brief(repo)
    hand_out(open_workspace(str(repo.root)).layout, Messages.items[:1])
    imported(repo, {"from": ["t1"], "declined": "Nothing lasts."})
    assert waiting(repo) == ["t2", "t3", "t4"]


def test_the_brief_lists_what_is_known_and_a_repeat_counts_once_an_attempt(repo):
    clock, _ = write_rules(repo)
    admitted = repo.admit(LESSON)
    rejected = repo.json("add", "Use tabs.")["id"]
    repo.run("review", "reject", rejected, "--reason", "no")
    text = brief(repo)
    assert (
        json.dumps({"id": rejected, "rejected": "Use tabs."}) in text and admitted in text and clock in text
    )

    answers = [{"from": ["t2", "t1", "t3"], "repeats": admitted}, {"from": ["t4"], "repeats": clock}]
    answers.append({"from": ["t4"], "repeats": rejected})
    assert imported(repo, *answers)["ids"] == imported(repo, *answers)["ids"] == []
    found = repeats(repo)
    assert found.pop(admitted) == [("attempt-1", "2025-03-01", None), ("attempt-2", "2025-03-03", None)]
    assert list(found.values()) == [[("attempt-3", "2025-03-04", clock)]]


def test_try_counts_repeats_declines_and_advice_apart(repo):
    admitted = repo.admit("Use UTC.")
    brief(repo)
    answers = [{"from": [key], "repeats": admitted} for key in ("t1", "t2")]
    answers += [{"from": ["t3"], "declined": "It was for one task."}, {"from": ["t4"], "text": LESSON}]
    assert repo.run("try", "-", input=lines(*answers)).stdout == (
        "4 lines: 1 ok with no guard to try, 2 written already, 1 declined. Nothing was stored.\n"
    )


def test_a_rule_that_was_said_again_can_get_its_guard_in_the_same_answer(repo):
    clock, _ = write_rules(repo)
    brief(repo)
    answer = {"from": ["t1", "t3"], "repeats": clock, "text": "Ask the clock.", "guard": CLOCK_GUARD}
    [id] = imported(repo, answer)["ids"]
    [lesson] = repo.json("list", "--status", "proposed")["lessons"]
    assert (lesson["id"], lesson["source_rule"]["key"], lesson["guard"]["mode"]) == (id, clock, "warn")
    assert [len(each) for each in repeats(repo).values()] == [2]


def test_a_guard_beside_repeats_of_a_lesson_is_a_problem_to_mend(repo):
    admitted = repo.admit("Use UTC.")
    brief(repo)
    answer = draft(repeats=admitted, guard=CLOCK_GUARD)
    (trial,) = repo.json("try", "-", input=lines(answer), status=1)["trials"]
    assert "names a lesson" in trial["problem"]
    assert "names a lesson" in imported(repo, answer, status=2)["error"]["problem"]
    assert repeats(repo) == {} and len(waiting(repo)) == 4


def test_no_tool_hands_out_past_conversations(repo):
    write(repo.root, "past", user("Stop faking the database."))
    assert "faking" not in call(str(repo.root), "brief", {"source": "transcripts"}, {}).text
    assert "faking" in repo.run("learn", "--transcripts", "--brief").stdout


def test_an_agent_at_work_answers_only_for_a_brief_that_it_read_to_the_end(repo, monkeypatch):
    write_rules(repo, more=30)
    monkeypatch.setattr(pages, "open_source", lambda workspace, name: Messages())

    def tool(name, **arguments):
        return call(str(repo.root), name, arguments, {}).text

    assert tool("brief", source="transcripts").startswith("This brief holds 4 messages: about")
    tool("propose_guards", drafts=lines({"from": ["t1"], "declined": "No."}))
    assert waiting(repo) == ["t2", "t3", "t4"]

    page = tool("brief", source="transcripts")
    while "There is more" in page:
        page = tool("brief", source="transcripts", offset=int(page.split()[-1].rstrip(".")))
    assert "Stored 1 of 1" in tool("propose_guards", drafts=lines({"from": ["t2"], "text": LESSON}))
    assert waiting(repo) == [] and len(repo.ids("list", "--status", "proposed")) == 1
