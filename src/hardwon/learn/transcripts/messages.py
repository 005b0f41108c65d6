"""What a person typed in one transcript, each with what it answered."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from hardwon.agents.transcripts.calls import event_of
from hardwon.agents.transcripts.passage import Source
from hardwon.agents.transcripts.steps import Interrupted, Said, Step, ToolResult, ToolUse, Typed
from hardwon.core.secrets.redact import redact
from hardwon.core.text import well_formed

# The agent had finished (`after`), its call was `rejected`, it was `stopped`, or it was still working (`during`).
Moment = Literal["after", "rejected", "stopped", "during"]

_MOST_READ_CHARS = 20_000  # Of a pasted log, both ends.
_CONTEXT_CHARS = 400
_PART_OF_EVERY_BRIEF = "\n## The guard language\n"


@dataclass(frozen=True, slots=True)
class Message:
    """Its secrets are redacted."""

    attempt: str
    uuid: str
    at: str
    text: str
    moment: Moment
    context: str  # After a turn, the agent's last words. Otherwise its call. Empty if it had done nothing.
    files: tuple[str, ...]  # That the call edits, as the agent gave them.


class Listener:
    """Is told a transcript's steps in order."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._heard: list[tuple[Typed, Message]] = []
        self._uses: dict[str, ToolUse] = {}  # Those that have no result yet.
        self._last: Said | ToolUse | None = None
        self._cut_short: Moment | None = None

    @property
    def messages(self) -> list[Message]:
        recorded = "\n".join(typed.text for typed, _ in self._heard if typed.occasion != "queued")
        return [
            message
            for typed, message in self._heard
            if typed.occasion != "queued" or f"\n{typed.text}\n" not in f"\n{recorded}\n"
        ]

    def hear(self, step: Step) -> None:
        if isinstance(step, Said):
            self._last, self._cut_short = step, None
        elif isinstance(step, ToolUse) and not step.child:
            self._uses[step.id] = step
            self._last, self._cut_short = step, None
        elif isinstance(step, ToolResult):
            use = self._uses.pop(step.id, None)
            if use and step.outcome == "rejected" and self._cut_short != "rejected":
                self._last, self._cut_short = use, "rejected"
        elif isinstance(step, Interrupted):
            self._cut_short = self._cut_short or "stopped"
        elif isinstance(step, Typed) and not self._source.child and _PART_OF_EVERY_BRIEF not in step.text:
            self._heard.append((step, self._message(step)))
            if step.occasion != "queued":
                self._last = self._cut_short = None

    def _message(self, typed: Typed) -> Message:
        context, files = self._context()
        moment = self._cut_short or ("during" if typed.occasion in ("meanwhile", "queued") else "after")
        attempt, uuid = well_formed(self._source.session), well_formed(typed.id)
        return Message(attempt, uuid, typed.at or "", safe_to_keep(typed.text), moment, context, files)

    def _context(self) -> tuple[str, tuple[str, ...]]:
        if self._last is None:
            return "", ()
        if isinstance(self._last, Said):
            return safe_to_keep(self._last.text)[-_CONTEXT_CHARS:], ()
        event = event_of(self._last, self._source, "")
        files = tuple(well_formed(edit.target) for edit in event.edits)
        written = [edit.sides("") for edit in event.edits[:1]]
        parts = [self._last.tool, *event.commands, *event.reads, *files, *(added(*it) for it in written)]
        return safe_to_keep(" ".join(parts))[:_CONTEXT_CHARS], files


def added(before: str, after: str) -> str:
    old = set(before.split("\n"))
    return "\n".join(line for line in after.split("\n") if line not in old)


def safe_to_keep(text: str) -> str:
    """Redacted before anything is cut from it, since half a secret no longer looks like one."""
    clean = redact(well_formed(text))
    return ends_of(clean, _MOST_READ_CHARS)


def ends_of(text: str, most: int) -> str:
    """A person's own words come before what they paste, or after it."""
    return text if len(text) <= most else f"{text[: most * 3 // 5]} […] {text[-(most * 2 // 5) :]}"
