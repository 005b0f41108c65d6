"""Brings a repository's opportunities up to date."""

from __future__ import annotations

import functools
import logging
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from hardwon.cases.records import Case
from hardwon.cases.sighting import Sighting
from hardwon.cases.timeline import list_cases
from hardwon.core.changes import added_hashes
from hardwon.core.errors import GitError, HardwonError
from hardwon.core.lesson import Lesson
from hardwon.core.text import source_text
from hardwon.evidence.arrival import read_transcripts
from hardwon.evidence.counting.assessment_store import AssessmentStore, open_assessed
from hardwon.evidence.counting.commit_watch import Watched, committed_matches
from hardwon.evidence.counting.guard_coverage import GuardCoverage, reviewed_terms
from hardwon.evidence.counting.later_sightings import Suspects, checked_lines, was_seen
from hardwon.evidence.counting.tally import AssessmentPass
from hardwon.evidence.replayed.recording import replay_what_is_new
from hardwon.evidence.rules.advice import note_advice
from hardwon.evidence.rules.dating import date_rules
from hardwon.evidence.rules.signature import signature_of
from hardwon.guards.active import guards_in_force
from hardwon.guards.judge import MAX_FILE_BYTES
from hardwon.store.index.entries import all_entries
from hardwon.store.layout import FOLDER, Layout
from hardwon.store.ledger.database import Ledger, open_ledger
from hardwon.store.ledger.events import Fact
from hardwon.store.spool.events import Spool, stored_text
from hardwon.store.workspace import Workspace
from hardwon.system import files
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.changes import between

HOUR = 3600.0
_MOST_FILES = 50  # Changed since a test last passed. More than that is no single attempt's work.


def assess(workspace: Workspace) -> None:
    with open_assessed(workspace.layout) as store:
        assess_into(workspace, store)


def assess_into(workspace: Workspace, store: AssessmentStore) -> None:
    """Where .git is read-only a store lives in memory, so whoever wants the result must hold it open."""
    if workspace.layout.parts.assessment is None:  # A hosted one is only read.
        run_pass(workspace, store)


def run_pass(workspace: Workspace, store: AssessmentStore) -> None:
    layout = workspace.layout
    everything = list(all_entries(workspace.index))
    entries = [entry for entry in everything if entry.lesson.guard]
    lessons = {entry.lesson.id: entry.lesson for entry in entries}
    watched = reviewed_terms(workspace, entries)
    guards = GuardCoverage(functools.partial(stored_text, layout), [term for term, _ in watched])
    cases = {case.id: case for case in list_cases(workspace).cases}
    links = [(it.id, it.commit, it.case, cases.get(it.case or "")) for it in lessons.values()]
    origins = {id: lesson.attempt for id, lesson in lessons.items() if lesson.attempt}
    if layout.parts.source_tree:
        with store.writing():  # What it records is among the events that the pass then reads.
            replay_what_is_new(layout, store, entries)
    with _ledger_with_transcripts(workspace) as ledger, store.writing():
        current = AssessmentPass(ledger.feed, store, guards)
        current.read()
        if layout.parts.source_tree:  # These take the code and its history.
            current.add(_unchecked(layout, store, watched))
            date_rules(workspace, store, everything)
        current.conclude(origins, ascii(links), functools.partial(_suspects, layout, lessons, cases))
        store.put("since", {term.guard[0]: term.since for term in reversed(guards.terms)})
        store.put(
            "in_force", [(active.lesson, active.version) for active in guards_in_force(workspace.index)]
        )
        store.put("signatures", {" ".join(term.guard): signature_of(content) for term, content in watched})
        store.put("warned_until", _warned_until(watched))
        note_advice(workspace, store, ledger, everything)
        store.put("at", files.now())


def _warned_until(watched: Sequence[Watched]) -> dict[str, str]:
    """By lesson: when a version of its guard that only warned last gave way. FOREVER if it has not."""
    guards = [(term, content.guard) for term, content in watched]
    return {term.guard[0]: term.until for term, guard in guards if guard and guard.mode == "warn"}


def is_hourly() -> bool:
    return os.environ.get("HARDWON_ASSESS") != "0"


def assess_hourly(
    open_workspace: Callable[[], Workspace],
    stop: threading.Event,
    *,
    then: Callable[[Workspace], object] = lambda _: None,
    seconds: float = HOUR,
) -> None:
    """Assesses now and each hour until `stop` is set, calling `then` after each pass. Run it in a thread."""
    while is_hourly() and not stop.is_set():
        try:
            workspace = open_workspace()
            assess(workspace)
            then(workspace)
        except Exception as error:  # The next hour may fare better, and a report shows its own age.
            log = logging.getLogger("hardwon")
            log.warning("The assessment failed: %s", error, exc_info=not isinstance(error, HardwonError))
        stop.wait(seconds)


@contextmanager
def _ledger_with_transcripts(workspace: Workspace) -> Iterator[Ledger]:
    """Each opening looks at every spool, so it is opened again only if a transcript had news."""
    with open_ledger(workspace.layout) as ledger:
        caught_up = read_transcripts(workspace, ledger)
        if not (caught_up.read or caught_up.unreadable):
            yield ledger
            return
    with open_ledger(workspace.layout) as ledger:
        yield ledger


def _unchecked(layout: Layout, store: AssessmentStore, watched: Sequence[Watched]) -> list[Fact]:
    """They go into the ledger, so that they outlive a rebase and the derived store."""
    depth = files.stamp(os.path.join(os.path.dirname(layout.shared), "shallow"))
    looked_at = (
        store.get("commits", {}) if depth == store.get("depth") else {}
    )  # A fetch may have deepened it.
    found, looked_at = committed_matches(layout.root, watched, looked_at)
    store.put("commits", looked_at)
    store.put("depth", depth)
    findings = store.findings() if found else []
    known, checked = {fact.id for fact in findings}, checked_lines(findings)
    new = {
        fact.id: fact
        for fact in found
        for line in [(fact.lesson or "", fact.data["path"], fact.data["hash"])]
        if fact.id not in known and line not in checked and not was_seen(store, line)
    }
    if new:
        with Spool(layout, None) as spool:
            for fact in new.values():
                fields = Sighting.from_event(fact).to_event()
                fields["version"] = fact.version
                spool.append("sighting", **fields)
    return list(new.values())


def _suspects(
    layout: Layout, lessons: Mapping[str, Lesson], cases: Mapping[str, Case], findings: Sequence[Fact]
) -> dict[str, Suspects]:
    """A sighting is about a lesson that it names, and about the lessons of a case that it belongs to."""
    with_case = [(lesson, case) for lesson in lessons.values() if (case := cases.get(lesson.case or ""))]
    added = functools.cache(functools.partial(_added_between, layout.root))
    suspects = {}
    for fact in (fact for fact in findings if fact.kind == "sighting"):
        seen = Sighting.from_event(fact)
        named = [fact.lesson, seen.target if seen.type == "guard" else None]
        linked = [
            (lesson, case) for lesson, case in with_case if seen.source != "guard" and seen.belongs_to(case)
        ]
        about = sorted({*filter(None, named), *(lesson.id for lesson, _ in linked)})
        passed = next(filter(None, (_last_good(case) for _, case in linked)), None)
        if about:
            # It takes the history to trace a failed test.
            failed = seen.source == "junit" and passed and seen.commit and layout.parts.source_tree
            suspects[fact.id] = Suspects(about, added(passed, seen.commit) if failed else {})
    return suspects


def _last_good(case: Case) -> str | None:
    return (case.resolutions[-1].head if case.resolutions else None) or case.commit


def _added_between(root: str, old: str, new: str) -> dict[str, list[str]]:
    """Empty unless every changed file has added lines, since only those can be traced."""
    with suppress(GitError), Blobs(root) as blobs:

        def text(blob: str | None) -> str:
            return source_text(blobs.read(blob, MAX_FILE_BYTES) or b"") or "" if blob else ""

        changes = [it for it in between(root, old, new) if not it.path.startswith(f"{FOLDER}/")]
        if len(changes) <= _MOST_FILES:
            lines = {it.path: added_hashes(text(it.before), text(it.after)) for it in changes}
            return lines if all(lines.values()) else {}
    return {}
