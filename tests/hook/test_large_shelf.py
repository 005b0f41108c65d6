"""A shelf with too many files to stat at each call is still seen as it is."""

import json
import time
from pathlib import Path
from unittest.mock import patch

import pytest

from hardwon.core.lesson_fields import lesson_from
from hardwon.core.review import Review
from hardwon.store.index.reader import open_index
from hardwon.store.journal import together
from hardwon.store.layout import find_layout
from hardwon.store.shelf import Shelf
from hardwon.sync.large_shelf import MOST_RECORDS
from hardwon.system import files
from tests.support import TIMEOUT_GUARD, TIMEOUT_LESSON, Agent

RULE = "Round every amount down."


@pytest.fixture
def lesson(agent, repo):
    """An admitted lesson for the whole repository, among many. No detached check is due."""
    shelf = Shelf("repo", str(repo.root / ".hardwon"), ".hardwon")
    with patch("os.fsync"), together(find_layout(str(repo.root))) as batch:
        for number in range(MOST_RECORDS):
            other = shelf.write(
                lesson_from({"text": f"Other {number}.", "paths": ["far"]}, id=f"other-{number}"), batch
            )
            shelf.add_review(Review(f"review-{number}", "admit", "member", files.now(), other), batch)
    id = repo.admit(RULE)
    repo.commit()
    repo.run("sync")
    assert index_of(repo).summary["crowded"]
    last_checked(repo).write_text(json.dumps({"at": time.time()}))
    return id


def index_of(repo):
    return open_index(find_layout(str(repo.root)).index)


def last_checked(repo):
    return Path(find_layout(str(repo.root)).local, "checked.json")


def edit_in_place(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def review_of(repo, lesson):
    return next((repo.root / ".hardwon/reviews" / lesson).iterdir())


@pytest.mark.parametrize("command", [("near", "pay/refund.py"), ("search", "amount"), ("list",)])
def test_a_command_shows_an_edit_in_place_at_once(repo, lesson, command):
    edit_in_place(repo.root / f".hardwon/lessons/{lesson}.md", "down", "up")
    shown = next(each for each in repo.json(*command)["lessons"] if each["id"] == lesson)
    assert (shown["text"], shown["labels"]) == (RULE, ["revision pending"])


def test_a_proposal_is_found_by_words_that_were_written_in_place(repo, lesson):
    proposal = repo.json("add", "Log the invoice.")["id"]
    edit_in_place(repo.root / f".hardwon/lessons/{proposal}.md", "invoice", "zeppelin")
    assert repo.ids("search", "zeppelin") == [proposal]


def test_a_start_sees_a_new_file_and_a_review_that_git_brought(repo, lesson):
    repo.git("switch", "-c", "without")
    repo.run("review", "reject", lesson, "--reason", "No longer so.")
    repo.commit()
    assert RULE not in Agent(repo, "one").start()
    repo.git("switch", "main")
    assert RULE in Agent(repo, "two").start()
    repo.git("merge", "without")
    assert RULE not in Agent(repo, "three").start()
    repo.write(".hardwon/lessons/by-hand.md", "Written by hand.\n")
    assert "1 item to review" in Agent(repo, "four").send("SessionStart", source="startup")["systemMessage"]


@pytest.mark.parametrize("spoil", [Path.unlink, lambda file: edit_in_place(file, "down", "up")])
def test_a_review_spoiled_by_hand_stops_counting_at_the_next_command(repo, lesson, spoil):
    spoil(review_of(repo, lesson))
    repo.run("status")
    assert "Round every" not in Agent(repo, "next").start()


@pytest.mark.parametrize("occasion", ["start", "stop", "near"])
def test_without_a_command_a_detached_check_finds_it(agent, repo, lesson, occasion):
    review_of(repo, lesson).unlink()
    last_checked(repo).write_text(json.dumps({"at": time.time() - 61}))
    {"start": agent.start, "stop": lambda: agent.send("Stop"), "near": lambda: repo.run("near", "pay")}[
        occasion
    ]()
    give_up = time.monotonic() + 60
    while index_of(repo).item(lesson).status == "admitted" and time.monotonic() < give_up:
        time.sleep(0.05)
    assert RULE not in Agent(repo, "next").start()


def test_a_stop_still_finds_shell_writes_and_changes_to_a_protected_shelf(agent, repo, lesson):
    repo.admit(TIMEOUT_LESSON, *TIMEOUT_GUARD)
    agent.start()
    agent.generates("pay/new.py", "requests.get(url)\n")
    assert "pay/new.py" in agent.send("Stop")["reason"]

    repo.write(".hardwon/config.toml", '[protect]\npaths = ["*.md"]\n')
    edit_in_place(repo.root / ".hardwon/lessons/other-0.md", "Other", "Before the turn")
    second = Agent(repo, "second")
    second.start()
    with second.shell():
        edit_in_place(repo.root / f".hardwon/lessons/{lesson}.md", "down", "up")
    reason = second.send("Stop")["reason"]
    assert f"{lesson}.md" in reason and "other-0" not in reason
