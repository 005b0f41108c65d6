"""Finds in git when a rule was first written, in these words or in much the same."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from hardwon.core.entry import Entry
from hardwon.core.rule_tie import RuleTie
from hardwon.core.text import digest
from hardwon.evidence.counting.assessment_store import AssessmentStore
from hardwon.evidence.counting.attempt_record import stamp
from hardwon.store.index.terms import terms
from hardwon.store.spool.events import Spool
from hardwon.store.workspace import Workspace
from hardwon.sync.instructions.rules import rule_key
from hardwon.sync.instructions.statements import statements
from hardwon.sync.rule_ties import WrittenRules
from hardwon.system.git.additions import additions_to
from hardwon.system.git.run import ask

_ALIKE = 0.7  # The share of terms that two wordings of one rule have in common, at least.


class _Wording(NamedTuple):
    terms: frozenset[str]
    time: int | None  # None where the history ends, so that it may be older.


def date_rules(workspace: Workspace, store: AssessmentStore, entries: Iterable[Entry]) -> None:
    """Records the dates in the ledger, from where they also reach a team server. Each is looked for once."""
    head = ask(workspace.layout.root, "rev-parse", "--verify", "--quiet", "HEAD")
    # By lesson: what was looked for and, if git did not have it yet, at which commit.
    looked_for: dict[str, list[str | None]] = store.get("dated", {})
    history = _History(workspace)
    for entry in entries if head else ():
        lesson = entry.lesson
        subject = digest(ascii([lesson.text, entry.rule and entry.rule.key]))
        if looked_for.get(lesson.id) in ([subject, None], [subject, head]):
            continue
        rule = history.rule_behind(entry)
        written = rule and history.first_written(rule)
        looked_for[lesson.id] = [subject, head if rule and not written else None]
        if rule and written:
            id = digest(ascii(["rule-dated", lesson.id, written]), 24)
            with Spool(workspace.layout, None) as spool:
                spool.append("rule-dated", id=id, lesson=lesson.id, written=written, path=rule.path)
    store.put("dated", looked_for)


class _History:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._wordings_in = functools.cache(self._read)

    @functools.cached_property
    def _rules(self) -> WrittenRules:
        return WrittenRules.of(self._workspace.index, self._workspace.layout.root)

    def rule_behind(self, entry: Entry) -> RuleTie | None:
        """The one that it was drafted from, or else one that says much the same as it does."""
        if entry.rule and entry.rule.text and entry.rule.path:
            return entry.rule
        own = RuleTie(rule_key(entry.lesson.text), entry.lesson.text)
        copies = self._rules.copies(own)
        return self._rules.tie_to(copies[0]) if copies else self._rules.successor(own)

    def first_written(self, rule: RuleTie) -> str | None:
        """Teams move rules between the files at the root, so those are searched too."""
        at_the_root = (path for path in self._workspace.index.meta("paths") if "/" not in path)
        own = _terms_of(rule.text)
        times = [
            wording.time
            for path in {rule.path, *at_the_root}
            for wording in self._wordings_in(path)
            if own and 2 * len(own & wording.terms) >= _ALIKE * (len(own) + len(wording.terms))
        ]
        if not times or None in times:
            return None
        return stamp(datetime.fromtimestamp(min(time for time in times if time is not None), UTC))

    def _read(self, path: str) -> list[_Wording]:
        added = additions_to(self._workspace.layout.root, path)
        return [_Wording(_terms_of(text), each.time) for each in added for text in _wordings(each.text)]


def _wordings(added: str) -> Iterator[str]:
    """A piece of a file may begin inside a code block or a list, so its lines count as well as its sentences."""
    yield from {*added.split("\n"), *(statement.text for statement in statements(added))}


def _terms_of(text: str) -> frozenset[str]:
    return frozenset(terms(text).split())
