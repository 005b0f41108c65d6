"""One pass over the edits and commands of past attempts, for all the guards on trial."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from hardwon.agents import transcripts
from hardwon.agents.event import Edit
from hardwon.agents.transcripts.calls import Call, calls
from hardwon.agents.transcripts.finding import transcripts_of
from hardwon.agents.transcripts.passage import Source, UnreadableError
from hardwon.core.shell import commands as shell
from hardwon.core.text import well_formed
from hardwon.guards import commands
from hardwon.guards.duties import Step, standing
from hardwon.guards.judge import judge
from hardwon.guards.shell_steps import does, spellings_in, steps_of_line
from hardwon.learn.trial.excerpts import excerpt, shown
from hardwon.learn.trial.records import Budget, Limits, Past, Place
from hardwon.learn.trial.subject import Subject
from hardwon.store.layout import Layout, could_be_path
from hardwon.store.ledger.database import ledger_path, open_ledger
from hardwon.store.spool.events import spool_folders

_MOST_COMMAND_CHARS = 20_000  # As for the hook.


def search_transcripts(layout: Layout, subjects: Sequence[Subject], limits: Limits) -> None:
    if not limits.transcripts or not layout.parts.has_transcripts:
        return
    pasts = {subject: Past() for subject in subjects}
    for subject, past in pasts.items():
        subject.trial.transcripts = past
    sessions = _newest_sessions(layout)[: limits.transcripts]
    budget = Budget(limits.transcript_seconds)
    for sources in sessions:
        if budget.is_spent:
            for past in pasts.values():
                past.ran_out_of_time = True
            return
        made = _calls_of(layout, sources)
        if made is None:
            continue
        attempt = _Attempt(layout, sources[0].session, subjects)
        for call in made:
            attempt.follow(call)
        attempt.come_due("stop")
        for subject, past in pasts.items():
            past.read += 1
            past.applied += subject in attempt.applied
            past.fired += subject in attempt.first_hits
            if subject in attempt.first_hits and len(past.hits) < limits.examples:
                past.hits.append(attempt.first_hits[subject])


def _newest_sessions(layout: Layout) -> list[list[Source]]:
    """Each with its subagents' transcripts, since a parent answers for them."""
    sessions: dict[tuple[str, str], dict[str | None, Source]] = {}
    for source in (*transcripts_of(layout.root), *_in_ledger(layout)):
        sessions.setdefault((source.agent, source.session), {}).setdefault(source.child, source)
    grouped = [list(by_child.values()) for by_child in sessions.values()]
    return sorted(grouped, key=lambda sources: _modified(sources[0].path), reverse=True)


def _in_ledger(layout: Layout) -> Iterator[Source]:
    if not any(map(os.path.exists, (ledger_path(layout), *spool_folders(layout)))):
        return  # Opening it would create it.
    with open_ledger(layout) as ledger:
        attempts = ledger.attempts()
    for id, attempt in attempts.items():
        with suppress(UnreadableError):
            yield transcripts.locate({**attempt, "id": id})


def _modified(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0


def _calls_of(layout: Layout, sources: list[Source]) -> list[Call] | None:
    try:
        made = [call for source in sources for call in calls(source, layout.root)]
    except UnreadableError:
        return None
    return sorted(made, key=lambda call: call.at or "") if sources[1:] else made


@dataclass(slots=True)
class _Attempt:
    """Follows one session's calls. It knows only what they say, and not the files as they were then."""

    layout: Layout
    id: str
    subjects: Sequence[Subject]
    applied: set[Subject] = field(default_factory=set)
    first_hits: dict[Subject, Place] = field(default_factory=dict)
    _steps: list[Step] = field(default_factory=list)
    _at: str | None = None
    _cwd: str = ""

    def follow(self, call: Call) -> None:
        self._at, self._cwd = call.at, call.event.cwd
        for edit in call.event.edits:
            if path := self._relative(edit.target):
                self._judge_edit(path, edit)
        if all(subject.judges_code for subject in self.subjects):
            return
        for line in call.event.commands:
            self._judge_command(well_formed(line[:_MOST_COMMAND_CHARS]))

    def come_due(self, due: str) -> None:
        for subject in self.subjects:
            if not subject.guard.is_duty or subject.guard.due != due or subject in self.first_hits:
                continue
            stands = standing(subject.active, self._steps)
            if stands.changed:
                self.applied.add(subject)
            if stands.owed_for:
                self._hit(subject, Place(shown(stands.owed_for[0]), text=f"The duty was open at the {due}."))

    def _inside(self, paths: list[str]) -> list[str]:
        return list(filter(None, map(self._relative, paths)))

    def _relative(self, path: str) -> str | None:
        path, cwd = well_formed(path), well_formed(self._cwd)
        return self.layout.relative(path, cwd) if could_be_path(path) and could_be_path(cwd) else None

    def _hit(self, subject: Subject, place: Place) -> None:
        self.first_hits.setdefault(subject, replace(place, attempt=shown(self.id), at=self._at))

    def _judge_edit(self, path: str, edit: Edit) -> None:
        is_whole = edit.content is not None or bool(edit.patch and edit.patch.action == "add")
        self._steps.append(Step("edited", [path]))
        self._judge_path(path, may_be_new=is_whole)
        covering = [each for each in self.subjects if each.judges_code and each.active.covers(path)]
        self.applied.update(covering)
        silent = {each.active: each for each in covering if each not in self.first_hits}
        for hit in judge(list(silent), path, *edit.sides("")).standing if silent else ():
            if silent[hit.active] not in self.first_hits:
                place = excerpt(path, hit.file_lines, *hit.matches[0])
                self._hit(silent[hit.active], place if is_whole else replace(place, line=None))

    def _judge_path(self, path: str, *, may_be_new: bool) -> None:
        for subject in self.subjects:
            guard = subject.guard
            if guard.type == "path" and (may_be_new or not guard.new_files):
                self.applied.add(subject)
                if subject.protects(path):
                    self._hit(subject, Place(shown(path)))

    def _judge_command(self, line: str) -> None:
        for path in self._inside(shell.written_paths(line)):
            self._judge_path(path, may_be_new=False)
        self._judge_by_command_guards(line)
        self._follow_duties(line)

    def _judge_by_command_guards(self, line: str) -> None:
        on_commands = {each.active: each for each in self.subjects if each.guard.type == "command"}
        if not on_commands:
            return
        folders = [self._relative(command.folder or ".") for command in shell.commands(line)]
        if all(folder is None for folder in folders):  # It ran in another repository.
            return
        named = map(self._relative, shell.named_paths(line)) if any(it.globs for it in on_commands) else ()
        places = ["", *filter(None, (*folders, *named))]
        verdict = commands.judge_command(list(on_commands), line, places, self._runs_here)
        fired = {hit.active: hit.text for hit in verdict.standing} if verdict else {}
        spelled = commands.spelled(line)
        for active, subject in on_commands.items():
            alike = [text for text in spelled if subject.is_call_of_program(text)]
            if alike or active in fired:
                self.applied.add(subject)
            if active not in fired:
                self._offer(subject, alike)
            elif subject not in self.first_hits:
                lines = line.split("\n")
                place = excerpt("", lines, 0, len(lines) - 1, fired[active])
                self._hit(subject, Place(text=place.match, match=place.match, context=place.context))

    def _follow_duties(self, line: str) -> None:
        if not any(subject.guard.is_duty for subject in self.subjects):
            return
        to_run = {each.active: each for each in self.subjects if each.guard.type == "run"}
        for step in steps_of_line(line, lambda _: to_run, self._inside, self._runs_here):
            if step.kind in ("commit", "push"):
                self.come_due(step.kind)
            self._steps.append(step)
        spelled = spellings_in(line)
        for subject in to_run.values():
            alike = [text for text in spelled if subject.is_call_of_program(text)]
            if alike and not does(subject.guard.pattern, line):
                self._offer(subject, alike)

    def _runs_here(self, command: shell.Command) -> bool:
        return self._relative(command.folder or ".") is not None

    def _offer(self, subject: Subject, texts: list[str]) -> None:
        for text in texts:
            subject.offer_near_miss(text, partial(_said, text, self.id, self._at))


def _said(text: str, attempt: str, at: str | None) -> Place:
    return Place(text=shown(text), attempt=shown(attempt), at=at)
