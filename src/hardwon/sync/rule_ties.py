"""Finds, for each lesson that was drafted from a rule, where that rule stands now.

Where no lesson is tied, this costs one look at an empty database index, and no section is parsed.
"""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from hardwon.core import globs
from hardwon.core.errors import HardwonError
from hardwon.core.lesson import Lesson
from hardwon.core.paths import applies
from hardwon.core.rule_tie import RuleTie
from hardwon.core.secrets.redact import redact
from hardwon.store.index.builder import IndexBuilder
from hardwon.store.index.entries import all_entries
from hardwon.store.index.reader import Index
from hardwon.store.index.terms import terms
from hardwon.sync.instructions.rules import Rule, rules_in, rules_of
from hardwon.system import files

# The share of terms that two wordings of one rule have in common, at least.
_ALIKE_IN_ITS_FILE, _ALIKE_ELSEWHERE = 0.3, 0.6
_MAX_BYTES = 16 * 1024 * 1024  # Sync has already passed over the files that are too large.


@dataclass(frozen=True)
class WrittenRule:
    key: str
    text: str
    path: str
    line: int
    section_row: int  # In the index that is being built.

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text).split())


class WrittenRules:
    """All the rules in a repository's instruction files."""

    def __init__(self, rules: Iterable[WrittenRule]) -> None:
        self._by_key: dict[str, list[WrittenRule]] = defaultdict(list)
        for rule in sorted(rules, key=lambda it: (it.path.count("/"), it.path, it.line)):
            self._by_key[rule.key].append(rule)

    @classmethod
    def of(cls, index: Index, root: str) -> WrittenRules:
        sections = [entry.lesson for entry in all_entries(index) if entry.status == "synced"]
        return cls(_parsed(root, dict(enumerate(sections))))

    def copies(self, tie: RuleTie) -> list[WrittenRule]:
        """Each place that has the rule. The file that it was tied in comes first."""
        return sorted(self._by_key.get(tie.key, ()), key=lambda it: it.path != tie.path)

    def tie_to(self, rule: WrittenRule) -> RuleTie:
        tie = RuleTie(rule.key, rule.text, rule.path, rule.line)
        return replace(tie, lookalikes=" ".join(sorted({other.key for other in self._like(tie)})))

    def successor(self, tie: RuleTie) -> RuleTie | None:
        older = tie.lookalikes.split()
        return next((self.tie_to(rule) for rule in self._like(tie) if rule.key not in older), None)

    def _like(self, tie: RuleTie) -> list[WrittenRule]:
        """Other rules that could be a rewording of this one, the likeliest first."""
        own = frozenset(terms(tie.text).split())
        scored = []
        for key, copies in self._by_key.items():
            if key == tie.key or not own:
                continue
            rule = next((each for each in copies if each.path == tie.path), copies[0])
            shared = 2 * len(own & rule.terms) / (len(own) + len(rule.terms))
            margin = shared - (_ALIKE_IN_ITS_FILE if rule.path == tie.path else _ALIKE_ELSEWHERE)
            if margin >= 0:
                scored.append((margin, rule))
        return [rule for _, rule in sorted(scored, key=lambda pair: -pair[0])]


def place_ties(builder: IndexBuilder, root: str, *, sees_all_files: bool) -> dict[int, list[int]]:
    """Brings each tie up to date. For each tied lesson, returns the sections that say its rule for all its paths."""
    tied = builder.tied()
    if not tied:
        return {}
    rules = WrittenRules(_indexed_rules(builder, root))
    said_by = {}
    for row, entry, said_in in tied:
        lesson, tie = entry.lesson, entry.rule
        assert tie
        copies = rules.copies(tie)
        noted = replace(tie, line=None, changed=False, successor=None)
        # Another shelf's lessons serve other repositories too, which need not have the rule.
        is_own = lesson.scope in ("repo", "workflow") and not lesson.package
        if copies:
            now = replace(noted, text=copies[0].text, path=copies[0].path, line=copies[0].line)
        elif sees_all_files and is_own and entry.status in ("proposed", "admitted"):
            now = replace(noted, changed=True, successor=rules.successor(tie))
        else:
            now = noted
        sections = [rule.section_row for rule in copies]
        twins = " ".join([tie.key, *map(builder.twin_at, sections)] if sections else [])
        if (now, twins) != (tie, said_in):
            builder.set_tie(row, replace(entry, rule=now), twins)
        said_by[row] = [section for section in sections if _covers(builder.lesson_at(section), lesson)]
    return said_by


def _indexed_rules(builder: IndexBuilder, root: str) -> list[WrittenRule]:
    """Parsing is slow, so a section keeps its rules until its file changes."""
    unparsed = {row: builder.lesson_at(row) for row, _, kept in builder.section_rules() if kept is None}
    found = defaultdict(list)
    for rule in _parsed(root, unparsed):
        found[rule.section_row].append((rule.key, rule.text, rule.line))
    for row in unparsed:
        builder.set_rules(row, json.dumps(found[row]))
    return [
        WrittenRule(key, text, path, line, row)
        for row, path, kept in builder.section_rules()
        for key, text, line in json.loads(kept or "[]")
    ]


def _parsed(root: str, sections: Mapping[int, Lesson]) -> Iterator[WrittenRule]:
    """`sections` are all those of some files, by row."""
    rows_by_path = defaultdict(list)
    for row, section in sorted(sections.items(), key=lambda pair: pair[1].line):
        rows_by_path[section.source_path or ""].append(row)
    for path, rows in rows_by_path.items():
        placed = set()
        for rule in _rules_in_file(root, path):
            row = next((each for each in reversed(rows) if sections[each].line <= rule.line), rows[0])
            placed.add((row, rule.key))
            yield WrittenRule(rule.key, redact(rule.text), path, rule.line, row)
        # Under another heading a rule may not look like one, and a file that cannot be read keeps its sections.
        for row in rows:
            for rule in rules_of(sections[row]):
                if (row, rule.key) not in placed:
                    yield WrittenRule(rule.key, rule.text, path, rule.line, row)


def _rules_in_file(root: str, path: str) -> list[Rule]:
    try:
        return rules_in(path, files.read_document(os.path.join(root, path), _MAX_BYTES))
    except (HardwonError, OSError):
        return []


def _covers(section: Lesson, lesson: Lesson) -> bool:
    """Whether an agent that loads the section's file has it wherever the lesson applies."""
    if section.on_request or section.kind == "skill":
        return False
    if not section.paths:
        return True
    served = globs.expand(section.paths)
    wanted = [glob for glob in globs.expand(lesson.paths) if glob[0] != "!"]
    return bool(wanted) and all(applies(served, glob) for glob in wanted)
