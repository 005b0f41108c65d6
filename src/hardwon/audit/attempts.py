"""How many attempts went looking for a dead path, by the transcripts on this machine."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from hardwon.agents import transcripts
from hardwon.agents.event import Event
from hardwon.agents.transcripts.calls import event_of
from hardwon.agents.transcripts.finding import Search
from hardwon.agents.transcripts.passage import Source, UnreadableError
from hardwon.agents.transcripts.steps import ToolResult, ToolUse
from hardwon.audit.flags import Flagged

_NOT_THERE = re.compile(r"does not exist|no such file|not found|ENOENT", re.IGNORECASE)
_READ_CHARS = 4000  # Of a call's output.


def with_attempts(root: str, findings: Sequence[Flagged]) -> list[Flagged]:
    """A subagent is an attempt of its own. Transcripts are read only if some path is dead."""
    folders = Search(root).folders if any(each.missing_path for each in findings) else {}
    if not folders:
        return list(findings)
    misses: dict[object, tuple[str, str]] = {}
    for source, cwd in folders.items():
        with suppress(UnreadableError):
            for event, sought in _misses(source, cwd):
                # A resumed history repeats its calls under the same ids.
                misses.setdefault((event.call_id or event.attempt, sought), (event.attempt, sought))
    return [
        replace(each, attempts=_count(each, list(misses.values()))) if each.missing_path else each
        for each in findings
    ]


def _misses(source: Source, cwd: str) -> Iterator[tuple[Event, str]]:
    """Each call that was told that something is not there, with the words that say what."""
    uses: dict[str, ToolUse] = {}
    for step in transcripts.steps_of(source):
        if isinstance(step, ToolUse):
            uses[step.id] = step
        elif isinstance(step, ToolResult) and (use := uses.pop(step.id, None)):
            complaints = [line for line in step.output[:_READ_CHARS].split("\n") if _NOT_THERE.search(line)]
            if not complaints:
                continue
            event = event_of(use, source, cwd)
            if event.commands:  # It may name many paths, and go on after an error.
                words = {word for line in complaints for word in re.findall(r"[\w./@+-]+", line)}
                yield from ((event, word) for word in words if any(word in it for it in event.commands))
            elif step.outcome == "failed":
                yield from ((event, path) for path in event.reads)


def _count(finding: Flagged, misses: list[tuple[str, str]]) -> int:
    """For a folder, what lies below it counts too."""
    paths = (each.missing_path or "" for each in (finding, *finding.also))
    tails = {"/".join(part for part in path.split("/") if part not in ("", ".", "..")) for path in paths}
    return len({attempt for attempt, sought in misses if any(f"/{it}/" in f"/{sought}/" for it in tails)})
