"""A lesson as the index holds it for delivery, and the limits on what is delivered. The hook imports this."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, TypedDict

    from hardwon.core.guard import GuardMode
    from hardwon.core.lesson import Kind, Scope, Severity, Status

    # Key, twin, firmness, what to say before it, text, and the agents whose own files already give it.
    RuleRow = tuple[str, str, int, str, str, list[str]]

    class Excerpts(TypedDict):
        """The single rules of a section that applies everywhere."""

        is_notes: bool  # Of a file of learnings, which no tool loads and whose prose is the lesson.
        rules: list[RuleRow]


SCOPES: tuple[Scope, ...] = ("org", "repo", "workflow", "user")  # Farthest first.
ASKS, INSISTS, FORBIDS, FORBIDS_OUTRIGHT = range(1, 5)  # How firmly a text speaks.
MIN_BUDGET = 1000
MAX_DESCRIPTION = 1024  # The limit of the Agent Skills format.
# The whole text of a skill that stands in a closer scope only to switch its name off.
OFF_SWITCH = "Switches off the farther skill of this name."


class Item:
    """A lesson or skill as delivery sees it. The names are columns of the index."""

    __slots__ = (
        "id", "version", "twin", "heading", "body", "kind", "severity", "status", "scope", "name",
        "description", "workflow", "required", "off", "stale", "native", "guard_mode", "location", "package",
        "said_in", "firmness", "muted", "unmuted", "caveats", "excerpts",
    )  # fmt: skip

    id: str
    version: str
    twin: str  # Equal for identical text.
    heading: str | None
    body: str  # Of a section, what no admitted import has replaced.
    kind: Kind
    severity: Severity | None
    status: Status
    scope: Scope
    name: str | None
    description: str | None
    workflow: str | None
    required: bool
    off: bool
    stale: str | None
    native: str  # The agents that load this text by themselves, separated by spaces.
    guard_mode: GuardMode | None
    location: str  # Where an agent can read the whole of it.
    package: str | None
    # The key of the rule that it was drafted from, and the twins of the sections that hold it, separated by spaces.
    said_in: str | None
    firmness: int | None
    muted: bool
    unmuted: str | None  # The body without the rules that a person muted, if it has any.
    caveats: str | None  # JSON: what is wrong with each dead reference or tool version, by mention.
    excerpts: str | None  # JSON: `Excerpts`.

    def __init__(self, values: Iterable[Any]) -> None:
        """In the order of `__slots__`. A read makes dozens of these, and a loop would show in its time."""
        (
            self.id, self.version, self.twin, self.heading, self.body, self.kind, self.severity,
            self.status, self.scope, self.name, self.description, self.workflow, self.required, self.off,
            self.stale, self.native, self.guard_mode, self.location, self.package, self.said_in,
            self.firmness, self.muted, self.unmuted, self.caveats, self.excerpts,
        ) = values  # fmt: skip

    @property
    def told_body(self) -> str:
        return self.body if self.unmuted is None else self.unmuted

    @property
    def is_switch(self) -> bool:
        return self.kind == "skill" and self.body == OFF_SWITCH
