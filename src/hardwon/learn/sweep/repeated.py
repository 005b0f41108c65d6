"""Topics of a third kind: a lesson, a proposal or a written rule that a person had to say again."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.core.lesson import Lesson
from hardwon.core.text import digest
from hardwon.evidence.repeats import repeats_by_lesson
from hardwon.learn.live.known import statements_of
from hardwon.learn.sweep.thresholds import REPEATED, SOURCE, Seen
from hardwon.lessons.authoring import checked
from hardwon.lessons.rule_ties import with_rules_noted
from hardwon.store.index.entries import entries_starting, shelved_entries
from hardwon.store.ledger.database import open_ledger
from hardwon.store.workspace import Workspace

_RULE = f"{REPEATED}rule/"  # Then the rule's key, a slash and its section's id, until a lesson is tied to it.


def repeats_by_key(workspace: Workspace) -> dict[str, list[Seen]]:
    """Oldest first, and one an attempt. A rule's repeats count against the lesson that is tied to it, if any."""
    try:
        with open_ledger(workspace.layout) as ledger:
            repeats = repeats_by_lesson(ledger)
    except (HardwonError, OSError):  # The sweep warns of it as it reads the sightings.
        return {}
    tied = _tied_lessons(workspace) if repeats else {}
    found: dict[str, dict[str, Seen]] = defaultdict(dict)
    for id, repeat in ((id, repeat) for id, each in repeats.items() for repeat in each):
        key = REPEATED + id
        if repeat.rule:
            key = REPEATED + tied[repeat.rule] if repeat.rule in tied else f"{_RULE}{repeat.rule}/{id}"
        where = f"attempt {repeat.attempt[:12]}" if repeat.attempt else "an unnamed attempt"
        found[key].setdefault(repeat.attempt or repeat.id, Seen(repeat.id, repeat.at, where, ""))
    return {key: sorted(seen.values(), key=lambda it: it.at) for key, seen in found.items()}


def _tied_lessons(workspace: Workspace) -> dict[str, str]:
    live = (it for it in shelved_entries(workspace.index) if it.status in ("proposed", "admitted"))
    return {entry.rule.key: entry.lesson.id for entry in live if entry.rule}


def lesson_of(workspace: Workspace, key: str) -> Entry | None:
    """The lesson that the key names, if it is live and this repository's or this person's to revise."""
    id = key.removeprefix(REPEATED)
    named = (entry for entry in entries_starting(workspace.index, id) if entry.lesson.id == id)
    return next(
        (it for it in named if it.status in ("proposed", "admitted") and it.lesson.scope != "org"), None
    )


def lesson_for_rule(workspace: Workspace, key: str, earlier: int) -> Lesson | None:
    """A proposal in the rule's own words, to put a guard on. None if the key names no rule that still stands.

    `earlier` is how many such proposals the key has had.
    """
    if not key.startswith(_RULE):
        return None
    rule, _, section = key.removeprefix(_RULE).partition("/")
    sections = entries_starting(workspace.index, section)
    known = next((each for entry in sections for each in statements_of(entry) if each.rule == rule), None)
    if known is None:
        return None
    fields: dict[str, Any] = {
        "text": f"{known.under.rstrip(':')}: {known.text}" if known.under else known.text,
        "paths": known.entry.lesson.paths,
        "kind": "constraint",
        "rule": rule,
        "author": "the sweep",
        "source": SOURCE + key,
    }
    lesson, _ = checked(fields, digest(ascii([earlier, key])))
    return with_rules_noted(workspace, [lesson])[0]
