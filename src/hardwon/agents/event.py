"""What every client's events and answers are turned into. The hook imports this."""

from __future__ import annotations

from hardwon.core.text import unix_lines, well_formed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hardwon.agents.notebook import CellEdit
    from hardwon.agents.patch import FilePatch

MAX_COMMAND_CHARS = 20_000  # Of a longer command, only the start is parsed.


class Edit:
    """A write that an agent is about to make: whole content, replacements, an insertion, a patch or a cell."""

    __slots__ = ("path", "content", "replacements", "patch", "inserted", "cell", "is_sketch")

    def __init__(
        self,
        path: str,
        *,
        content: str | None = None,
        replacements: Sequence[tuple[str, str, bool]] = (),  # Old text, new text, every occurrence.
        patch: FilePatch | None = None,
        inserted: tuple[int, str] | None = None,  # Before this line, from 1.
        cell: CellEdit | None = None,
        is_sketch: bool = False,  # The content leaves out lines that stay as they are.
    ) -> None:
        self.path = path
        self.content = content
        self.replacements = replacements
        self.patch = patch
        self.inserted = inserted
        self.cell = cell
        self.is_sketch = is_sketch

    @property
    def target(self) -> str:
        return (self.patch and self.patch.moved_to) or self.path

    def sides(self, before: str) -> tuple[str, str]:
        """The file before and after. Clients match loosely, so an edit that does not fit here may still
        land: then its own old and new text stand in."""
        if self.cell:
            old, new = self.cell.sides(before)
            return _clean(old), _clean(new)
        if self.patch:
            patched = self.patch.apply(before)
            return ("", _clean("\n".join(self.patch.added))) if patched is None else (before, _clean(patched))
        if self.content is not None:
            return before, _clean(self.content)
        if self.inserted:
            lines, at = before.split("\n"), max(self.inserted[0] - 1, 0)
            return before, "\n".join([*lines[:at], _clean(self.inserted[1]), *lines[at:]])
        steps = [(_clean(old), _clean(new), everywhere) for old, new, everywhere in self.replacements]
        after = before
        for old, new, everywhere in steps:
            if old not in after:
                return "\n".join(step[0] for step in steps), "\n".join(step[1] for step in steps)
            after = after.replace(old, new, -1 if everywhere and old else 1)
        return before, after


def _clean(text: str) -> str:
    return unix_lines(well_formed(text)).lstrip("\ufeff")


class Event:
    """`name` is start, prompt, before_tool, after_tool, loaded, compacted, stop or end."""

    def __init__(self, name: str, agent: str, session: str, cwd: str) -> None:
        self.name = name
        self.agent = agent
        self.attempt = session  # Empty when nobody can be credited.
        self.cwd = cwd
        self.other_roots: list[str] = []  # The workspace's further folders, if the event is about them all.
        self.session = session  # This and `child` are the client's own ids.
        self.child: str | None = None
        self.parent: str | None = None
        self.model: str | None = None
        self.agent_version: str | None = None
        self.transcript: str | None = None
        self.context_lost = False  # At a start: what the attempt was told is no longer in its context.
        self.prompt = ""
        self.typed = True  # A person typed the prompt.
        self.call_id = ""
        self.reads: list[str] = []  # Paths that a tool reads or names, or that the client loaded.
        self.edits: list[Edit] = []
        self.commands: list[str] = []
        self.may_write = False  # Also true of a call whose arguments show no edit and no command.
        self.in_background = False  # The command goes on after the call has returned.
        self.mcp_arguments: dict[str, Any] | None = None  # Of a call to our own MCP server.
        self.failed = False  # After a tool: it did not succeed.
        self.refused = False  # After a tool: it was denied, or a person stopped it.
        self.rejected_call: str | None = None  # The id of a recent call that the person rejected with words.
        self.sent_back = False  # At a stop: a hook has already made the agent go on.
        self.sent_back_ever = False  # The same, from a client that does not say in which turn.

        self.takes_context = True  # Context in the answer to this event reaches the model.
        self.takes_send_back = True
        self.shows_notice = True  # The client shows the person a line of the hook's.
        self.max_bytes: int | None = None  # Where the client counts context in UTF-8.
        self.start_may_be_owed = False  # The client has no start event for some of its fresh contexts.
        # Where a subagent's events look like its parent's: +1 as one begins, -1 as it ends, otherwise 0.
        self.delegation: int | None = None

    def belongs_to_child(self, child: str, parent: str, *, shares_session: bool) -> None:
        self.attempt = f"{child}@{self.session}" if shares_session else child
        self.child, self.parent, self.typed = child, parent, False

    def set_prompt(self, prompt: str) -> None:
        self.prompt = prompt
        self.typed = not self.child and not prompt.lstrip().startswith(_NOT_TYPED)


# Clients send these through the prompt event: news of background work, and a stop hook's reason.
_NOT_TYPED = ("<task-notification", "<subagent_notification", "<system", "<hook_prompt", "<hardwon-")


class Answer:
    def __init__(self, *, context: str = "", deny: str = "", send_back: str = "") -> None:
        self.context = context
        self.deny = deny  # The reason; the tool must not run.
        self.send_back = send_back  # At a stop: the reason for which the agent must go on.
        self.arguments: dict[str, Any] | None = None  # What the tool is to get instead of its own.
        self.notice = ""  # One line for the person, not the model.

    def add_context(self, text: str) -> None:
        self.context = f"{self.context}\n\n{text}".strip()

    def add_notice(self, line: str) -> None:
        self.notice = f"{self.notice} {line}".strip()


def text_at(payload: Any, *keys: str) -> str:
    """The string under these keys, or an empty one. Payloads vary by version and tool."""
    for key in keys:
        payload = payload.get(key) if isinstance(payload, dict) else None
    return payload if isinstance(payload, str) else ""


def present(**fields: Any) -> dict[str, Any]:
    """The fields that have a value."""
    return {name: value for name, value in fields.items() if value}
