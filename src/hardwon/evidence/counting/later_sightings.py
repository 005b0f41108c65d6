"""Traces what was seen later, by anyone, to the attempts that it is about.

A sighting's line is looked up among the hashes of what attempts wrote. A line that several wrote makes each of them
`unavailable`, and one that none wrote is untraced. A file that was renamed since is not followed. JUnit names no faulty
line, so a failed test is traced only if one attempt wrote every line that was added since its case was resolved.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hardwon.evidence.counting.assessment_store import AssessmentStore
from hardwon.evidence.counting.attempt_record import WrittenLines
from hardwon.evidence.counting.authorship import TracedDefect, writers
from hardwon.evidence.counting.outcomes import JUDGED_FALSE, WAIVER_GRANTED, Excuse, LaterEvidence, Line
from hardwon.store.event_types import Kind
from hardwon.store.ledger.events import Fact, hit_id
from hardwon.store.requests import request_id

# And the hits that belong to no attempt.
KINDS: tuple[Kind, ...] = ("sighting", "hit-judged", "request-decided")


class Suspects(NamedTuple):
    """The lessons whose defect a sighting shows."""

    lessons: Sequence[str]
    # For a failed test: by path, the hashes of all lines added since it is known to have passed.
    lines: Mapping[str, Sequence[str]]


@dataclass(slots=True)
class TracedFindings:
    by_attempt: defaultdict[str, LaterEvidence] = field(default_factory=lambda: defaultdict(LaterEvidence))
    unchecked: list[dict[str, Any]] = field(default_factory=list)  # Committed, and no checkpoint saw it.
    untraced: list[dict[str, Any]] = field(default_factory=list)  # Defects with no one known writer.
    false_hits: list[Line] = field(default_factory=list)


def trace_findings(
    store: AssessmentStore, findings: Sequence[Fact], suspects: Mapping[str, Suspects]
) -> TracedFindings:
    """`findings` are in the order of time; `suspects` are by sighting."""
    traced = TracedFindings()
    excused = _excuse_hits(store, traced, findings)
    checked = checked_lines(findings)
    for fact in findings:
        for defect in _defects_shown(fact, suspects):
            line = (defect.lesson, defect.path or "", defect.hash or "")
            by_commit = fact.data.get("source") == "guard"
            if line in excused.get(fact.data.get("clone"), excused[None]) or (
                not defect.checkpoint and line in checked
            ):
                continue
            if by_commit and was_seen(store, line):
                continue
            named = _credit(store, traced, fact, defect, suspects.get(fact.id))
            where = {name: fact.data.get(name) for name in ("source", "path", "line", "commit")}
            row = {"sighting": fact.id, "at": fact.at, "lesson": defect.lesson, **where, "attempt": named}
            if by_commit:
                traced.unchecked.append(row | {"version": fact.version})
            elif not named and not defect.checkpoint:
                traced.untraced.append(row)
    return traced


def checked_lines(findings: Sequence[Fact]) -> set[Line]:
    """Those that a guard fired on at a commit, in CI, or for a caller that cannot be told."""
    runs = (fact.data for fact in findings if fact.kind == "guard-ran" and not fact.data.get("denied"))
    return {(hit["lesson"], run.get("path", ""), hit["hash"]) for run in runs for hit in run["fired"]}


def was_seen(store: AssessmentStore, line: Line) -> bool:
    """A write that was denied is not the one that reached the file."""
    return any(hash == line[2] and not denied for _, hash, denied in store.hits_on(*line[:2]))


def _defects_shown(fact: Fact, suspects: Mapping[str, Suspects]) -> Iterator[TracedDefect]:
    data = fact.data
    if fact.kind == "guard-ran" and data.get("checkpoint") in ("commit", "ci"):
        for number, hit in enumerate(data["fired"]):
            if not hit.get("waived"):
                yield TracedDefect(
                    event=fact.id,
                    sighting=hit_id(fact.id, number),
                    lesson=hit["lesson"],
                    path=data.get("path"),
                    hash=hit["hash"],
                    written=None,
                    checkpoint=data["checkpoint"],
                    version=hit["version"],
                )
    elif fact.id in suspects:
        for lesson in suspects[fact.id].lessons:
            yield TracedDefect(
                event=fact.id,
                sighting=fact.id,
                lesson=lesson,
                path=data.get("path"),
                hash=data.get("hash"),
                written=None,
            )


def _credit(
    store: AssessmentStore,
    traced: TracedFindings,
    fact: Fact,
    defect: TracedDefect,
    suspects: Suspects | None,
) -> str | None:
    """Returns the attempt that wrote the defect, if exactly one did."""
    found: list[WrittenLines] = []
    doubt = None
    if defect.path and defect.hash:
        found, doubt = writers(defect.path, defect.hash, fact.at, store)
    elif suspects and suspects.lines:
        found = _only_writer(store, suspects.lines, fact.at)
    if fact.attempt and fact.data.get("source") == "hand":  # A person's word settles whose it is.
        own = next((each for each in found if each.attempt == fact.attempt), None)
        traced.by_attempt[fact.attempt].defects.append(defect._replace(written=own))
        return fact.attempt
    for each in found:
        traced.by_attempt[each.attempt].defects.append(
            defect._replace(path=each.path, written=each, doubt=doubt)
        )
    return found[0].attempt if found and not doubt else None


def _only_writer(
    store: AssessmentStore, lines: Mapping[str, Sequence[str]], until: str
) -> list[WrittenLines]:
    """A write for each path, if one attempt wrote every line."""
    by_path: dict[str, WrittenLines] = {}
    for path, hashes in lines.items():
        for hash in hashes:
            found, doubt = writers(path, hash, until, store)
            if doubt or not found or found[0].attempt != next(iter(by_path.values()), found[0]).attempt:
                return []
            by_path[path] = found[0]
    return list(by_path.values())


def _excuse_hits(
    store: AssessmentStore, traced: TracedFindings, findings: Sequence[Fact]
) -> dict[str | None, dict[Line, Excuse]]:
    """By clone. In a pool, a verdict from a device holds for that clone alone, and a member's overrules it."""
    verdicts: defaultdict[str | None, list[Fact]] = defaultdict(list, {None: []})
    for fact in findings:
        if fact.kind in ("hit-judged", "request-decided"):
            verdicts[fact.data.get("clone")].append(fact)
    excused = {
        clone: _excused(store, own + verdicts[None] if clone else own) for clone, own in verdicts.items()
    }
    false = {line for each in excused.values() for line, (why, _) in each.items() if why == JUDGED_FALSE}
    traced.false_hits = sorted(false)
    for line in sorted({line for each in excused.values() for line in each}):
        for attempt, fired_on, _ in store.hits_on(*line[:2]):
            if fired_on == line[2] and (
                excuse := excused.get(store.clone_of(attempt), excused[None]).get(line)
            ):
                traced.by_attempt[attempt].excused[line] = excuse
    return excused


def _excused(store: AssessmentStore, findings: Sequence[Fact]) -> dict[Line, Excuse]:
    excused: dict[Line, Excuse] = {}
    for fact in findings:
        data, request = fact.data, fact.data.get("request", {})
        if fact.kind == "hit-judged":
            line = (fact.lesson or "", data.get("path", ""), data.get("hash", ""))
            if data.get("false"):
                excused[line] = Excuse(JUDGED_FALSE, fact.id)
            elif line in excused and excused[line].reason == JUDGED_FALSE:
                del excused[line]
        elif (request.get("action"), request.get("state")) == ("waiver", "granted"):
            lesson, path = request["subject"], request["path"]
            for _, hash, _ in store.hits_on(lesson, path):
                if request_id("waiver", lesson, path, hash) == request["id"]:
                    excused.setdefault((lesson, path, hash), Excuse(WAIVER_GRANTED, fact.id))
    return excused
