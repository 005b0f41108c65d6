"""Health's Merge, judged by what the hook tells and denies afterwards."""

import pytest

from tests.support import TIMEOUT_GUARD, Agent
from tests.web.front_pages import BAD
from tests.web.shown_forms import form_on, words

SETTLE = "/health/finding"
RULE = "Always give every request a timeout."
BLOCK = (*TIMEOUT_GUARD, "--mode", "block")


@pytest.fixture(autouse=True)
def code(repo):
    for path in ("src/a.py", "src/made/a.py", "lib/a.py", "docs/a.py"):
        repo.write(path, "")
    repo.commit()


def flagged(repo, *options, text=RULE):
    """A lesson that has a finding, whichever of two duplicates counts as the later."""
    return repo.admit(text, "--tag", "Bad Tag", *options)


def preview(repo, site, gone, into):
    site.post("/health/audit")
    found = repo.json("audit", "--all")["findings"]
    id = next(it["id"] for it in found if (it["flag"], it["lesson"]) == ("bad-tag", gone))
    return f"{SETTLE}?id={id}&into={into.replace('#', '%23')}"


def merge(repo, site, gone, into, **typed):
    return site.post(
        SETTLE, data=form_on(site, preview(repo, site, gone, into), SETTLE, choice="merge") | typed
    )


def section(repo, path):
    repo.write(path, f"# Requests\n\n{RULE}\n")
    return next(it["id"] for it in repo.json("list")["lessons"] if it["status"] == "synced")


def told(repo, path):
    agent = Agent(repo, f"reads-{path.replace('/', '-')}")
    return agent.start() + agent.read(path)


def test_the_result_is_previewed_and_keeps_both_reaches_texts_and_reasons(repo, site):
    target = repo.admit(RULE, "--path", "src", "--path", "!src/made", "--rationale", "A worker hung.")
    gone = flagged(
        repo, "--path", "lib", "--path", "src/made", "--rationale", "The pool ran dry.", text="Retry twice."
    )
    shown = words(site.get(preview(repo, site, gone, target)))
    assert "Applies to: lib, src/made" in shown and "Applies to: src, !src/made" in shown
    assert "Applies to: src, lib, src/made" in shown.partition("After a merge")[2]

    merge(repo, site, gone, target)

    assert repo.ids("list", "--status", "admitted") == [target]
    for path in ("src/a.py", "src/made/a.py", "lib/a.py"):
        said = told(repo, path)
        assert all(part in said for part in (RULE, "Retry twice.", "A worker hung.", "The pool ran dry."))
    assert told(repo, "docs/a.py") == ""


def test_a_merge_into_a_workflows_lesson_takes_the_rule_from_nobody(repo, site):
    target = repo.admit(RULE, "--scope", "workflow", "--workflow", "release")
    merge(repo, site, flagged(repo), target)
    assert f"[{target}] {RULE}" in Agent(repo).start()


def test_a_guard_spreads_only_when_that_is_accepted(repo, site):
    target, gone = repo.admit(RULE, "--path", "src", *BLOCK), flagged(repo)
    assert "It would run on the whole repository" in words(site.get(preview(repo, site, gone, target)))
    before = repo.snapshot()

    assert merge(repo, site, gone, target).status_code == 409
    repo.run("audit", "--interactive", input=f"m\n{target}\n\nq\n")
    assert before.items() <= repo.snapshot().items()
    assert Agent(repo).tries("Write", file_path="lib/a.py", content=BAD)[0] is None

    merge(repo, site, gone, target, accept="1")
    assert target in Agent(repo).write("lib/a.py", BAD)


@pytest.mark.parametrize("target", ["narrower section", "unreviewed section", "user's lesson"])
def test_a_merge_that_would_take_the_rule_from_anyone_is_refused(repo, site, target):
    gone = flagged(repo, "--path", "lib")
    if target == "narrower section":
        into = section(repo, "src/AGENTS.md")
    elif target == "unreviewed section":
        into = section(repo, "AGENTS.md")
        config = repo.root / ".hardwon/config.toml"
        config.write_text(f"{config.read_text()}\n[deliver]\nadmitted_only = true\n")
    else:
        into = repo.admit(RULE, "--scope", "user")
    address = preview(repo, site, gone, into)
    assert 'name="seen_merge"' not in site.get(address).text
    forged = form_on(site, address, SETTLE, choice="keep") | {"choice": "merge", "into": into, "accept": "1"}

    assert site.post(SETTLE, data=forged).status_code == 409

    assert repo.json("show", gone)["status"] == "admitted"
    assert RULE in repo.json("preview", "--path", "lib/a.py")["text"] + repo.json("preview")["text"]


def test_a_section_that_reaches_as_far_stands_for_the_lesson_once_the_loss_is_accepted(repo, site):
    gone, into = (
        flagged(repo, "--path", "src/made", "--rationale", "It hung."),
        section(repo, "src/AGENTS.md"),
    )
    assert "its rationale" in words(merge(repo, site, gone, into))

    merge(repo, site, gone, into, accept="1")

    assert repo.ids("list", "--status", "admitted") == []
    assert RULE in repo.json("preview", "--path", "src/made/a.py")["text"]


def test_a_merge_puts_no_stale_words_back_in_force_unasked(repo, site):
    target, gone = repo.admit("Close every session."), flagged(repo, "--watch", "src/a.py")
    repo.write("src/a.py", "x = 1\n")
    repo.commit()
    assert "is stale" in words(merge(repo, site, gone, target))
    assert RULE not in Agent(repo).start()


def test_a_merge_is_refused_if_the_other_lesson_changed_after_the_preview(repo, site):
    target, gone = repo.admit("Close every session."), flagged(repo)
    form = form_on(site, preview(repo, site, gone, target), SETTLE, choice="merge")
    repo.run("update", target, "Close every session twice.")
    repo.run("review", "admit", target)
    assert site.post(SETTLE, data=form).status_code == 409
    assert "twice" in Agent(repo).start()
