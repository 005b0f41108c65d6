"""A draft that names, in `from`, the items that it rests on: checked exactly, and turned into a lesson's fields."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from hardwon.core.errors import HardwonError
from hardwon.core.text import counted, shorten
from hardwon.learn.by_model.handed_out import HandedOut, read_handed_out
from hardwon.learn.by_model.known import Repeated, find_repeated
from hardwon.learn.by_model.privacy import PrivateMatter
from hardwon.learn.by_model.source import Item, SourceName
from hardwon.lessons.authoring import checked
from hardwon.store.workspace import Workspace

# Other keys are dropped: a drafter cannot pin or require.
_DRAFTED_KEYS = ("text", "paths", "kind", "severity", "rationale")
_MORE_EXAMPLES = ("also_bad", "also_good")
_MOST_POINTERS = 10


@dataclass(frozen=True, slots=True)
class Draft:
    """It proposes a lesson, says that its items repeat one, or with neither declines them.

    It does both where it gives a guard to a written rule that people had to say again.
    """

    items: tuple[Item, ...]  # Of one source.
    given: Mapping[str, object]  # As the model wrote it.
    fields: Mapping[str, object] = field(default_factory=dict)  # The lesson's.
    repeats: Repeated | None = None

    @property
    def source(self) -> SourceName:
        return self.items[0].source

    @property
    def for_the_trial(self) -> dict[str, object]:
        if not self.fields:
            return {"declined": True, "repeats": self.repeats is not None}
        return {**self.fields, **{key: self.given[key] for key in _MORE_EXAMPLES if key in self.given}}


class DraftReader:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @cached_property
    def _handed_out(self) -> HandedOut:
        return read_handed_out(self._workspace.layout)

    @cached_property
    def _private(self) -> PrivateMatter:
        return PrivateMatter(self._workspace.layout.root, self._handed_out.items.values())

    def is_draft(self, given: Mapping[str, object]) -> bool:
        """A lesson from elsewhere may have a `from` of its own, such as "the wiki"."""
        cited = given.get("from")
        return isinstance(cited, list) or (isinstance(cited, str) and cited in self._handed_out.items)

    def read(self, given: Mapping[str, object]) -> Draft:
        """Raises with what the drafter has to change."""
        items = self._cited(given)
        repeats = find_repeated(self._workspace, str(given["repeats"])) if given.get("repeats") else None
        if repeats and not given.get("guard"):
            return Draft(items, given, repeats=repeats)
        if repeats and not repeats.rule:
            raise HardwonError(
                "`repeats` names a lesson, and only a written rule can get a guard in the same answer.",
                "Leave out `guard`. Or leave out `repeats`, to propose the guard as a lesson of its own.",
            )
        if given.get("declined") and not given.get("guard"):
            return Draft(items, given)
        if items[0].source == "reviews" and len(origins_of(items)) < 2:
            raise HardwonError(
                "All its comments are on one pull request, and a lesson needs two.",
                "Add the key of a comment that makes the point on another, or leave the draft out.",
            )
        fields = _lesson_fields(items, given)
        if repeats:
            fields["rule"] = repeats.rule
        lesson, held_a_secret = checked(fields, "draft")
        if held_a_secret:
            raise HardwonError("It holds what looks like a secret.", "Leave the value out.")
        self._private.refuse_in(lesson, items)
        return Draft(items, given, fields, repeats)

    def _cited(self, given: Mapping[str, object]) -> tuple[Item, ...]:
        keys = cited_keys(given)
        if not keys:
            raise HardwonError("`from` names no item.", "List the keys of the items that the draft rests on.")
        known = self._handed_out.items
        unknown = [key for key in keys if key not in known]
        if unknown:
            raise HardwonError(
                f"No item in a brief from this clone has the key `{shorten(unknown[0], 40)}`.",
                "Copy each key in `from` exactly as the brief has it.",
            )
        items = tuple(known[key] for key in keys)
        if len({item.source for item in items}) > 1:
            raise HardwonError("`from` names items of different briefs.", "Write a draft for each.")
        return items


def cited_keys(given: Mapping[str, object]) -> list[str]:
    cited = given.get("from") or []
    return list(dict.fromkeys(map(str, cited if isinstance(cited, list) else [cited])))


def origins_of(items: Sequence[Item]) -> list[str]:
    return list(dict.fromkeys(origin for item in items for origin in item.origins))


def _lesson_fields(items: Sequence[Item], given: Mapping[str, object]) -> dict[str, object]:
    fields = {key: given[key] for key in _DRAFTED_KEYS if given.get(key) is not None}
    if str(fields.get("kind")).strip().lower() == "skill":
        raise HardwonError("A draft cannot be a skill.", "Make `kind` fact, constraint or decision.")
    guard = given.get("guard")
    if isinstance(guard, dict) and guard.get("test"):
        raise HardwonError("A drafted guard runs nothing, so it cannot be a test.", "Use a `run` guard.")
    if guard:
        fields["guard"] = guard | {"mode": "warn"} if isinstance(guard, dict) else guard
    is_about_commands = isinstance(guard, dict) and "command" in guard
    if items[0].source == "reviews" and not is_about_commands:
        fields.setdefault("paths", sorted({path for item in items for path in item.paths}))
    return fields | _pointers(items)


def _pointers(items: Sequence[Item]) -> dict[str, object]:
    origins = origins_of(items)
    if items[0].source == "fixes":
        return {"commit": origins[0]}
    if items[0].source == "reviews":
        links = [next(item.link for item in items if pull in item.origins) for pull in origins]
        return {"source": _listed(f"reviews of {counted(len(origins), 'pull request')}", links)}
    return {"source": _listed(f"transcripts of {counted(len(origins), 'attempt')}", origins)}


def _listed(heading: str, pointers: Sequence[str]) -> str:
    return f"{heading}: {' '.join(pointers[:_MOST_POINTERS])}" if pointers else heading
