"""What every client's events and answers are turned into. The hook imports this."""

from __future__ import annotations

from hardwon.core.text import unix_lines, well_formed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hardwon.core.patch import FilePatch


class Edit:
    """A write that an agent is about to make: whole content, replacements, or a patch."""

    __slots__ = ("path", "content", "replacements", "patch")

    def __init__(
        self,
        path: str,
        *,
        content: str | None = None,
        replacements: Sequence[tuple[str, str, bool]] = (),  # Old text, new text, every occurrence.
        patch: FilePatch | None = None,
    ) -> None:
        self.path = path
        self.content = content
        self.replacements = replacements
        self.patch = patch

    @property
    def target(self) -> str:
        return (self.patch and self.patch.moved_to) or self.path

    def sides(self, before: str) -> tuple[str, str]:
        """The file before and after. Clients match loosely, so an edit that does not fit here may still
        land: then its own old and new text stand in."""
        if self.patch:
            patched = self.patch.apply(before)
            return ("", _clean("\n".join(self.patch.added))) if patched is None else (before, _clean(patched))
        if self.content is not None:
            return before, _clean(self.content)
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

    def __init__(self, name: str, agent: str, attempt: str, cwd: str) -> None:
        self.name = name
        self.agent = agent
        self.attempt = attempt
        self.cwd = cwd
        self.parent: str | None = None
        self.model: str | None = None
        self.agent_version: str | None = None
        self.transcript: str | None = None
        self.context_lost = False  # At a start: what the attempt was told is no longer in its context.
        self.prompt = ""
        self.typed = True  # A person typed the prompt.
        self.reads: list[str] = []  # Paths that a tool reads or names, or that the client loaded.
        self.edits: list[Edit] = []
        self.commands: list[str] = []
        self.failed = False  # After a tool: it did not succeed.


class Answer:
    def __init__(self, *, context: str = "", deny: str = "") -> None:
        self.context = context
        self.deny = deny  # The reason; the tool must not run.
        self.notice = ""  # One line for the person, not the model.


def text_at(payload: Any, *keys: str) -> str:
    """The string under these keys, or an empty one. Payloads vary by version and tool."""
    for key in keys:
        payload = payload.get(key) if isinstance(payload, dict) else None
    return payload if isinstance(payload, str) else ""
