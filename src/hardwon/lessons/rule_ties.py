"""Ties new lessons to their rules, and says which tie a decision covers. See `core/rule_tie.py`."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.core.entry import Entry
from hardwon.core.lesson import Lesson
from hardwon.core.rule_tie import noted_tie, with_tie
from hardwon.core.secrets.records import without_secrets
from hardwon.store.workspace import Workspace


def with_rules_noted(workspace: Workspace, lessons: Sequence[Lesson]) -> list[Lesson]:
    """A draft gives only its rule's key. This notes the rule's words too, while they can still be read."""
    ties = [noted_tie(lesson) for lesson in lessons]
    if not any(ties):
        return list(lessons)
    from hardwon.sync.rule_ties import WrittenRules  # It loads a Markdown parser.

    rules = WrittenRules.of(workspace.index, workspace.layout.root)
    noted = []
    for lesson, tie in zip(lessons, ties, strict=True):
        copies = rules.copies(tie) if tie else []
        noted.append(without_secrets(with_tie(lesson, rules.tie_to(copies[0]))) if copies else lesson)
    return noted


def with_tie_as_shown(entry: Entry, lesson: Lesson) -> Lesson:
    """The lesson with the tie that its card shows: a changed rule gives way to its new words, or to none.

    An edit of an admitted lesson's file is on no card, so a revision can drop the tie, but not make another.
    """
    tie = entry.rule
    is_dropped = entry.pending == "edited" and not lesson.note("rule")
    if tie is None or is_dropped:
        return with_tie(lesson, None)
    return without_secrets(with_tie(lesson, tie.successor if tie.changed else tie))


def withholds_other_words(lesson: Lesson) -> bool:
    """Whether its tie keeps words from agents that are not the rule's own."""
    key = lesson.note("rule")
    if key is None:
        return False
    from hardwon.sync.instructions.rules import rule_key

    return rule_key(lesson.text) != key
