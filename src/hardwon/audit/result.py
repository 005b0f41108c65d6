"""What an audit covered and found."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypedDict

from hardwon.audit.flags import Flagged
from hardwon.core.text import counted
from hardwon.guards.check.ci_formats import Finding


class SinceBaseline(TypedDict):
    at: str
    lessons: int  # How many there were then.
    new: int  # Findings.
    resolved: int | None  # Not known unless everything was audited.


@dataclass(frozen=True, slots=True)
class Report:
    findings: list[Flagged]
    dismissed: list[Flagged]
    base: str | None  # None when it covered everything.
    audited: int
    lessons: int
    unwatched: int  # Admitted lessons that watch nothing, and so are never stale.
    warnings: list[str]
    baseline: SinceBaseline | None

    @property
    def fails(self) -> bool:
        return any(each.kind.level != "note" for each in self.findings)

    def summary(self) -> list[str]:
        notes = sum(each.kind.level == "note" for each in self.findings)
        found = [counted(len(self.findings) - notes, "finding")]
        found += [counted(notes, "note")] if notes else []
        found += [f"{len(self.dismissed):,} dismissed"] if self.dismissed else []
        covered = f"Audited {counted(self.audited, 'lesson')}"
        if self.base:
            covered += f" of {self.lessons:,}, those that the changes since {self.base} touch"
        lines = [f"{covered}: {', '.join(found)}."]
        if self.base:
            lines.append("`hardwon audit --all` covers everything.")
        if not self.lessons:
            lines.append("There are no lessons yet. They come from CLAUDE.md, AGENTS.md and `hardwon add`.")
        if last := self.baseline:
            resolved = "" if last["resolved"] is None else f", {last['resolved']:,} resolved"
            size = f"{last['lessons']:,} lessons then, {self.lessons:,} now"
            lines.append(f"Since the baseline of {last['at'][:10]}: {last['new']:,} new{resolved}; {size}.")
        if self.unwatched:
            lines.append(
                f"With nothing watched, and so never stale: {counted(self.unwatched, 'admitted lesson')}."
            )
        return lines

    def for_ci(self) -> list[Finding]:
        return [
            Finding(
                each.flag,
                each.kind.suggestion,
                each.kind.level,
                each.full_message,
                each.source_path,
                each.line,
                each.id,
                each.dismissed,
            )
            for each in (*self.findings, *self.dismissed)
        ]

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__} | {
            "findings": [each.to_json() for each in self.findings],
            "dismissed": [each.to_json() for each in self.dismissed],
        }
