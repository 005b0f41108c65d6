"""What a person typed in one transcript, each with what it answered."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from hardwon.agents.transcripts.calls import event_of
from hardwon.agents.transcripts.passage import Source
from hardwon.agents.transcripts.steps import Interrupted, Occasion, Said, Step, ToolResult, ToolUse, Typed
from hardwon.core.secrets.redact import redact
from hardwon.core.text import well_formed
from hardwon.learn.transcripts.excerpts import added, closing, ends_of, opening

# The agent had finished (`after`), its call was `rejected`, it was `stopped`, or it was still working (`during`).
Moment = Literal["after", "rejected", "stopped", "during"]

_MOST_CHARS = 4000  # For a card, and for the check against quoting.
_CALL_CHARS = 300
_LAST_WORDS_CHARS = 120
_EXPLAINS_ITSELF = 160  # A longer message needs none of the agent's last words.
_MOMENTS: dict[Occasion, Moment] = {"rejection": "rejected", "meanwhile": "during", "queued": "during"}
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
        """One from the queue is left out if it also has a record of its own, or is a line of one."""
        texts = [typed.text for typed, _ in self._heard if typed.occasion != "queued"]
        recorded = {*texts, *(line for text in texts for line in text.split("\n"))}
        return [
            message
            for typed, message in self._heard
            if typed.occasion != "queued" or typed.text not in recorded
        ]

    def hear(self, step: Step) -> None:
        if isinstance(step, Said):
            self._last, self._cut_short = step, None
        elif isinstance(step, ToolUse):
            self._uses[step.id] = step
            if not step.child:
                self._last, self._cut_short = step, None
        elif isinstance(step, ToolResult):
            use = self._uses.pop(step.id, None)
            if use and step.outcome == "rejected" and self._cut_short != "rejected":
                self._last, self._cut_short = use, "rejected"
        elif isinstance(step, Interrupted):
            self._cut_short = self._cut_short or "stopped"
        elif isinstance(step, Typed) and self._is_a_persons(step):
            self._heard.append((step, self._message(step)))
            if step.occasion != "queued":
                self._last = self._cut_short = None

    def _is_a_persons(self, typed: Typed) -> bool:
        """A subagent's prompt is its parent's, and a brief that was pasted in is ours."""
        if self._source.child:
            return typed.occasion == "rejection"
        return _PART_OF_EVERY_BRIEF not in typed.text

    def _message(self, typed: Typed) -> Message:
        context, files = self._context(typed)
        text = ends_of(redact(well_formed(typed.text)), _MOST_CHARS)
        moment = _MOMENTS.get(typed.occasion) or self._cut_short or "after"
        attempt, uuid = well_formed(self._source.session), well_formed(typed.id)
        return Message(attempt, uuid, typed.at or "", text, moment, context, files)

    def _context(self, typed: Typed) -> tuple[str, tuple[str, ...]]:
        if self._last is None:
            return "", ()
        if isinstance(self._last, Said):
            is_needed = len(typed.text) <= _EXPLAINS_ITSELF
            return closing(self._last.text, _LAST_WORDS_CHARS) if is_needed else "", ()
        event = event_of(self._last, self._source, "")
        files = tuple(well_formed(edit.target) for edit in event.edits)
        written = [edit.sides("") for edit in event.edits[:1]]
        parts = [self._last.tool, *event.commands, *event.reads, *files, *(added(*it) for it in written)]
        return opening(" ".join(parts), _CALL_CHARS), files
