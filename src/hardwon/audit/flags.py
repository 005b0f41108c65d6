"""The kinds of flag, and one finding."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from hardwon.core.mentions import cited_path
from hardwon.core.text import counted, digest
from hardwon.staleness.references.dead import DOES_NOT_EXIST

_MOST_PLACES = 5


@dataclass(frozen=True, slots=True)
class Kind:
    test: str
    disposition: Literal["rewrite", "delete", "rescope", "merge", "keep"]
    suggestion: str
    noisy: bool = False  # Seldom right in instruction files, so raised there only on request.
    level: Literal["warning", "note"] = "warning"  # A note is about what is missing, and never fails a build.


KINDS = {
    "dead-ref": Kind("well-formed", "rewrite", "Name what is there now, or take the reference out."),
    "wrong-version": Kind("well-formed", "rewrite", "Point to the file that pins it, or give that version."),
    "empty-glob": Kind("well-formed", "rewrite", "Mend the glob: nothing is delivered through it."),
    "too-long": Kind("well-formed", "rewrite", "Cut it down to the rule and its reason, or split it.", True),
    "several-insights": Kind("well-formed", "rewrite", "Make one lesson of each."),
    "bad-tag": Kind("well-formed", "rewrite", "Use a lower-case key for a topic, such as `http-client`."),
    "no-severity": Kind("well-formed", "rewrite", "Give it a severity: must, should or prefer."),
    "no-rationale": Kind("well-formed", "rewrite", "Give it a rationale: say why it was decided."),
    "progress": Kind(
        "durable", "rewrite", "Keep what will hold next month, and track the rest elsewhere.", True
    ),
    "pr-number": Kind("durable", "rewrite", "Say what was learned. History has the number.", True),
    "dated": Kind("durable", "rewrite", "Say how things are, without the date.", True),
    "unmerged-branch": Kind("durable", "delete", "Check that it holds without that branch."),
    "person": Kind("shared", "rescope", "Move it to your user scope, or name a role."),
    "home-path": Kind("shared", "rescope", "Use a path from the repository's root, or your user scope."),
    "hand-off": Kind("shared", "delete", "Put it in the pull request or the tracker.", True),
    "narration": Kind(
        "non-derivable", "delete", "Git has the change. Keep only what to do because of it.", True
    ),
    "repeats-docs": Kind("non-derivable", "delete", "Point to the page instead.", True),
    "duplicate": Kind("non-derivable", "merge", "Keep one of them.", True),
    "not-actionable": Kind("actionable", "rewrite", "Say what a reader should do differently.", True),
    "code-changed": Kind("upkeep", "keep", "Read the change, then reconfirm or rewrite the lesson."),
    "rule-changed": Kind("upkeep", "keep", "Reconfirm the lesson, change it or expire it."),
    "paths-gone": Kind("upkeep", "rewrite", "Give the guard the new paths, or expire it."),
    "chain-too-large": Kind("upkeep", "rewrite", "Move what is not always needed into skills or lessons."),
    "growth": Kind("upkeep", "keep", "Merge or delete some: a large store is read less.", level="note"),
    "uncovered-file": Kind(
        "upkeep", "keep", "If the change taught something, `hardwon add` it.", level="note"
    ),
    "uncovered-folder": Kind("upkeep", "keep", "If it has pitfalls, `hardwon add` them.", True, "note"),
    "unlearned-fix": Kind("upkeep", "keep", "If it could happen again, `hardwon learn` it.", level="note"),
}


@dataclass(frozen=True, slots=True)
class Flagged:
    flag: str
    message: str
    source_path: str
    line: int = 1
    lesson: str | None = None
    mention: str | None = None  # The words behind it.
    synced: bool = False  # It is in an instruction file, which only its owner edits.
    moved_to: str | None = None
    other: str | None = None  # The lesson that it repeats.
    is_new: bool | None = None  # Since the baseline, if there is one.
    dismissed: str | None = None  # The reason.
    also: tuple[Flagged, ...] = ()  # The other places that the same action mends.
    attempts: int | None = None  # How many went looking for a dead path. None without transcripts.

    @property
    def kind(self) -> Kind:
        return KINDS[self.flag]

    @property
    def id(self) -> str:
        """The same after lines move or other words change."""
        return digest(json.dumps([self.flag, self.lesson or self.source_path, self.mention]), 10)

    @property
    def missing_path(self) -> str | None:
        """As written, if it is about a path that does not exist."""
        is_missing = self.flag == "dead-ref" and DOES_NOT_EXIST in self.message
        return cited_path(self.mention or "").rstrip("/") if is_missing else None

    @property
    def full_message(self) -> str:
        """With the other places, and the attempts."""
        sentences = [self.message]
        if self.attempts:
            sentences.append(f"{counted(self.attempts, 'agent session')} went looking for it.")
        if self.also:
            places = [f"{each.source_path}:{each.line}" for each in self.also[:_MOST_PLACES]]
            more = f" and {len(self.also) - len(places):,} more" if self.also[_MOST_PLACES:] else ""
            sentences.append(f"Also at {', '.join(places)}{more}.")
        return " ".join(sentences)

    def to_json(self) -> dict[str, Any]:
        kind = self.kind
        about = {"id": self.id, "test": kind.test, "level": kind.level}
        advice = {"suggestion": kind.suggestion, "disposition": kind.disposition}
        fields = {name: getattr(self, name) for name in self.__slots__}
        derived = {"full_message": self.full_message, "also": [each.to_json() for each in self.also]}
        return about | fields | advice | derived

    @classmethod
    def from_json(cls, found: Mapping[str, Any]) -> Flagged:
        fields = {name: found[name] for name in cls.__slots__ if name in found}
        fields["also"] = tuple(map(cls.from_json, found.get("also", ())))
        return cls(**fields)
