"""The lesson record, and the version that a review covers."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, get_args

from hardwon.core.guard import Guard
from hardwon.core.text import digest, shorten, unix_lines

Kind = Literal["fact", "constraint", "decision", "skill"]
Severity = Literal["must", "should", "prefer"]
Status = Literal["synced", "retracted", "proposed", "admitted", "rejected", "expired"]
Scope = Literal["org", "repo", "workflow", "user"]
# What we note in front matter for ourselves. No review covers it, and it changes no version.
Note = Literal[
    "imported",  # The key of the piece that an import came from.
    "imported-as",  # The version that the import wrote.
    "moved_from",  # The id of the admitted lesson that this one replaces in another scope.
    "reproposed_from",  # The id of the expired lesson that this one repeats.
    "rule",  # The key of the rule in an instruction file that it was drafted from.
    "rule_text",  # That rule's words, to show when they have changed.
    "rule_file",  # Where that rule stood, to look for its new words there first.
    "rule_lookalikes",  # The keys of similar rules that stood beside it.
    "empty_paths",  # In a review: its guard's globs that matched no file then.
    "sweep_count",  # How often the sweep had seen its topic when it was rejected.
    "sweep_head",  # The commit that was checked out when the sweep's draft was admitted.
]

KINDS: tuple[Kind, ...] = ("fact", "constraint", "decision")  # Of lessons. Skills have commands of their own.
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
STATUSES: tuple[Status, ...] = get_args(Status)

# What changes an agent's context or a guard's verdict. The rest may be edited without a review.
REVIEWED_FIELDS = (
    "text",
    "kind",
    "severity",
    "rationale",
    "alternatives",
    "name",
    "description",
    "workflow",
    "paths",
    "watch",
    "required",
    "guard",
)


@dataclass(frozen=True, slots=True)
class Lesson:
    """A lesson, or with kind `skill` a skill: the two share scopes, reviews and delivery."""

    id: str
    text: str
    kind: Kind = "fact"
    severity: Severity | None = None
    rationale: str | None = None
    alternatives: tuple[str, ...] = ()
    name: str | None = None
    description: str | None = None
    workflow: str | None = None
    paths: tuple[str, ...] = ()  # Globs from the repository's root; none means everywhere.
    watch: tuple[str, ...] = ()
    required: bool = False
    guard: Guard | None = None
    tags: tuple[str, ...] = ()
    refs: tuple[str, ...] = ()
    pinned: bool = False
    author: str | None = None
    source: str | None = None
    branch: str | None = None
    attempt: str | None = None
    case: str | None = None
    commit: str | None = None  # The fix that it was learned from.
    created: str | None = None
    # The rest of the front matter, as written: our notes (see `note`), and keys that this release does not know.
    extra: dict[str, object] = field(default_factory=dict)
    # Where it was read. Not stored in the file.
    scope: Scope = "repo"
    source_path: str | None = None
    package: str | None = None  # The project and server whose package brought it.
    line: int = 1
    heading: str | None = None
    context: str | None = None  # The titles above a section; searched, never shown.
    on_request: bool = False  # Its own tool loads it only when it fits the task, or is asked for.

    @property
    def by_name(self) -> bool:
        """A rule only for those who ask for it. Any other on request has a `description` for a task to match."""
        return self.on_request and not self.description

    @property
    def title(self) -> str:
        if self.heading or self.kind == "skill":
            return self.heading or self.name or self.id
        return shorten(self.text.strip().partition("\n")[0].lstrip("# "), 80)

    @property
    def version(self) -> str:
        stored = self.to_dict()
        covered = {name: stored[name] for name in REVIEWED_FIELDS if name in stored}
        covered["text"] = canonical(self.text)
        return digest(json.dumps(covered, sort_keys=True))

    def note(self, name: Note) -> str | None:
        value = self.extra.get(name)
        return str(value) if value else None

    def with_note(self, name: Note, value: str) -> Lesson:
        return replace(self, extra=self.extra | {name: value})

    def to_dict(self) -> dict[str, Any]:
        """Only the fields that differ from their default, so that a new field changes no version."""
        data: dict[str, Any] = {}
        for name, default in _DEFAULTS.items():
            value = getattr(self, name)
            if value is default:
                continue
            if isinstance(value, Guard):
                data[name] = value.to_dict()
            elif value != default and value != {}:
                data[name] = list(value) if isinstance(value, tuple) else value
        return data

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Lesson:
        known: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in data.items()
            if name in _DEFAULTS
        }
        if known.get("guard"):
            known["guard"] = Guard.from_dict(known["guard"])
        return cls(**known)


_DEFAULTS = {each.name: each.default for each in fields(Lesson)}


def canonical(text: str) -> str:
    return "\n".join(line.rstrip() for line in unix_lines(text).split("\n")).strip("\n")
