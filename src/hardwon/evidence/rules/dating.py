"""Finds in git when a rule was first written, in these words or in much the same."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from hardwon.core.entry import Entry
from hardwon.core.rule_tie import RuleTie
from hardwon.core.text import digest
from hardwon.evidence.counting.assessment_store import AssessmentStore
from hardwon.evidence.counting.attempt_record import stamp
from hardwon.store.index.terms import terms
from hardwon.store.ledger.events import Fact
from hardwon.store.spool.events import Spool
from hardwon.store.workspace import Workspace
from hardwon.sync.instructions.rules import rule_key
from hardwon.sync.instructions.statements import statements
from hardwon.sync.rule_ties import WrittenRules
from hardwon.system import files
from hardwon.system.git.file_edits import edits_of
from hardwon.system.git.run import ask

# The share of terms that two texts have in common, at least: to be one wording, and for one to reword the other.
_SAME, _REWORDED = 0.9, 0.6

_Terms = frozenset[str]


class _Edit(NamedTuple):
    time: int  # Zero where the history ends, so that what it seems to add may be older.
    added: set[_Terms]
    removed: set[_Terms]


def date_rules(workspace: Workspace, store: AssessmentStore, entries: Iterable[Entry]) -> None:
    """For guards, and for advice that a person had to say. Call it once the pass has read the new events.

    The dates go into the ledger, from where they also reach a team server. Each is looked for and recorded
    once a month, because a server lets old events expire.
    """
    head = ask(workspace.layout.root, "rev-parse", "--verify", "--quiet", "HEAD")
    # By lesson: what was looked for and, if git did not have it yet, at which commit.
    looked_for: dict[str, list[str | None]] = store.get("dated", {})
    history, corrected, month = _History(workspace), _corrected_rules(store), files.now()[:7]
    for entry in entries if head else ():
        lesson = entry.lesson
        if not lesson.guard and lesson.id not in corrected:
            continue
        keys = sorted(corrected.get(lesson.id, ()))
        subject = digest(ascii([lesson.text, entry.rule and entry.rule.key, keys, month]))
        if looked_for.get(lesson.id) in ([subject, None], [subject, head]):
            continue
        dates = [(history.first_written(rule), rule.path) for rule in history.rules_behind(entry, keys)]
        looked_for[lesson.id] = [subject, None if all(written for written, _ in dates) else head]
        for written, path in dates:
            if written:
                _record(workspace, store, lesson.id, written, path)
    store.put("dated", looked_for)


def _corrected_rules(store: AssessmentStore) -> dict[str, set[str]]:
    """Each lesson that a person had to say. For a section, the keys of the rules in it that were meant."""
    found: dict[str, set[str]] = {}
    for fact in (*store.rule_facts("taught"), *store.rule_facts("repeated")):
        found.setdefault(fact.lesson or "", set()).update(filter(None, [fact.data.get("rule")]))
    return found


def _record(workspace: Workspace, store: AssessmentStore, lesson: str, written: str, path: str) -> None:
    at = files.now()
    id = digest(ascii(["rule-dated", lesson, written, at[:7]]), 24)
    with Spool(workspace.layout, None) as spool:
        spool.append("rule-dated", id=id, at=at, lesson=lesson, written=written, path=path)
    store.store_rule_facts(
        [Fact(id, at, "rule-dated", None, lesson, None, {"written": written, "path": path})]
    )


class _History:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._edits_of = functools.cache(self._read)

    @functools.cached_property
    def _rules(self) -> WrittenRules:
        return WrittenRules.of(self._workspace.index, self._workspace.layout.root)

    def rules_behind(self, entry: Entry, keys: Iterable[str]) -> list[RuleTie]:
        """A section has many rules, so only those with these keys."""
        if entry.status != "synced" or entry.lesson.guard:
            return list(filter(None, [self._rule_behind(entry)]))
        copies = (self._rules.copies(RuleTie(key, "", entry.lesson.source_path or "")) for key in keys)
        return [self._rules.tie_to(each[0]) for each in copies if each]

    def _rule_behind(self, entry: Entry) -> RuleTie | None:
        """The one that it was drafted from, or else one that says much the same as it does."""
        if entry.rule and entry.rule.text and entry.rule.path:
            return entry.rule
        own = RuleTie(rule_key(entry.lesson.text), entry.lesson.text)
        copies = self._rules.copies(own)
        return self._rules.tie_to(copies[0]) if copies else self._rules.successor(own)

    def first_written(self, rule: RuleTie) -> str | None:
        """Teams move rules between the files at the root, so those are searched too."""
        at_the_root = (path for path in self._workspace.index.meta("paths") if "/" not in path)
        edits = [edit for path in sorted({rule.path, *at_the_root}) for edit in self._edits_of(path)]
        time = _first_time(_terms_of(rule.text), sorted(edits, key=lambda edit: edit.time))
        return stamp(datetime.fromtimestamp(time, UTC)) if time else None

    def _read(self, path: str) -> list[_Edit]:
        edits = edits_of(self._workspace.layout.root, path)
        return [_Edit(each.time or 0, _wordings(each.added), _wordings(each.removed)) for each in edits]


def _first_time(wording: _Terms, edits: Sequence[_Edit]) -> int | None:
    """Where the commit that brought these words took out much the same, the rule is as old as those."""
    for position, edit in enumerate(edits):
        if any(_shared(wording, each) >= _SAME for each in edit.added):
            earlier = max(
                edit.removed - edit.added, key=lambda each: _shared(wording, each), default=frozenset()
            )
            is_rewording = _shared(wording, earlier) >= _REWORDED
            older = _first_time(earlier, edits[:position]) if is_rewording else None
            return edit.time if older is None else older
    return None


def _wordings(runs: Iterable[str]) -> set[_Terms]:
    """A piece of a file may begin inside a code block or a list, so its lines count as well as its sentences."""
    texts = {text for run in runs for text in (*run.split("\n"), *(each.text for each in statements(run)))}
    return set(map(_terms_of, texts))


def _terms_of(text: str) -> _Terms:
    return frozenset(terms(text).split())


def _shared(one: _Terms, other: _Terms) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
