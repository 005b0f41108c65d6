"""The trial on past attempts: the replay's outcomes, and the commands that were near misses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from hardwon.agents.transcripts.passage import UnreadableError
from hardwon.evidence.replayed.attempts import Work, past_attempts
from hardwon.evidence.replayed.places import shell_lines
from hardwon.evidence.replayed.playing import play
from hardwon.evidence.replayed.records import Break
from hardwon.guards import commands
from hardwon.guards.shell_steps import does
from hardwon.learn.trial.excerpts import excerpt, shown
from hardwon.learn.trial.records import Budget, Limits, Past, Place
from hardwon.learn.trial.subject import Subject
from hardwon.store.layout import Layout


def search_transcripts(layout: Layout, subjects: Sequence[Subject], limits: Limits) -> None:
    if not limits.transcripts or not layout.parts.has_transcripts:
        return
    pasts = {subject: Past() for subject in subjects}
    for subject, past in pasts.items():
        subject.trial.transcripts = past
    budget = Budget(limits.transcript_seconds)
    for attempt in past_attempts(layout)[: limits.transcripts]:
        if budget.is_spent:
            for past in pasts.values():
                past.ran_out_of_time = True
            return
        try:
            work = attempt.read()
        except UnreadableError:
            continue
        outcomes = play(attempt, work, [subject.active for subject in subjects])
        for subject, past in pasts.items():
            played = outcomes[subject.active]
            past.read += 1
            past.applied += played.outcome not in (None, "unknown")
            past.fired += bool(played.first_break)
            if played.first_break and len(past.hits) < limits.examples:
                place = _place_of(played.first_break)
                past.hits.append(replace(place, attempt=shown(attempt.id), at=played.first_break.at))
        _offer_near_misses(subjects, attempt.id, work)


def _place_of(shown_by: Break) -> Place:
    hit = shown_by.hit
    if hit.matches:
        place = excerpt(hit.path, hit.file_lines, *hit.matches[0])
        return place if shown_by.has_line_number else replace(place, line=None)
    if shown_by.command:
        lines = shown_by.command.split("\n")
        place = excerpt("", lines, 0, len(lines) - 1, hit.text)
        return Place(text=place.match, match=place.match, context=place.context)
    if hit.active.guard.is_duty:
        return Place(text=f"The duty was open at the {hit.active.guard.due}. {shown(hit.text)}.")
    return Place(shown(hit.path))


def _offer_near_misses(subjects: Sequence[Subject], attempt: str, work: Work) -> None:
    """Calls of the same program that neither set a `command` guard off nor do a duty."""
    on_commands = [each for each in subjects if each.guard.type in ("command", "run") and each.name]
    for call in work.calls if on_commands else ():
        for line in shell_lines(call):
            for subject in (each for each in on_commands if each.name in line.casefold()):
                if not _matches(subject, line):
                    for text in filter(subject.is_call_of_program, commands.spelled(line)):
                        subject.offer_near_miss(text, partial(_said, text, attempt, call.at))


def _matches(subject: Subject, line: str) -> bool:
    guard = subject.guard
    return does(guard.pattern, line) if guard.type == "run" else commands.fires(guard, line)


def _said(text: str, attempt: str, at: str | None) -> Place:
    return Place(text=shown(text), attempt=shown(attempt), at=at)
