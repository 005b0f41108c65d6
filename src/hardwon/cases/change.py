"""What an action did to a case. Pages and commands say this, so that they claim only what happened."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from hardwon.cases.records import Case, Cause, Remedy

_DETAILS = ("title", "severity", "due", "signature", "paths", "repository", "commit", "attempt")


@dataclass(frozen=True, slots=True)
class Explanation:
    """The cause and the remedy as typed on one page, with the ids of the events that the page showed."""

    cause: str | None  # None where the field was not sent.
    remedy: str | None
    evidence: str | None
    seen_cause: str  # Empty if the page showed none.
    seen_remedy: str
    confirmed: bool | None = None  # Set by a button of the cause.
    verified: bool | None = None  # Set by a button of the remedy.


@dataclass(frozen=True, slots=True)
class CaseChange:
    before: Case
    after: Case

    @property
    def changed(self) -> bool:
        return len(self.after.timeline) > len(self.before.timeline)

    @property
    def notice(self) -> str:
        before, after = self.before, self.after
        if not self.changed:
            return "Nothing changed: the case already stands that way."
        sentences = [
            *_of_details(before, after),
            *_of_cause(before.cause, after.cause),
            *_of_remedy(before.remedy, after.remedy),
        ]
        if len(after.resolutions) > len(before.resolutions):
            sentences.append(f"Case {after.id} is resolved.")
        return " ".join(sentences)

    def to_json(self) -> dict[str, Any]:
        return self.after.to_json() | {"changed": self.changed}


def _of_details(before: Case, after: Case) -> list[str]:
    differing = [name for name in _DETAILS if getattr(before, name) != getattr(after, name)]
    changed = [name for name in differing if getattr(after, name)]
    cleared = [name for name in differing if name not in changed]
    listed = {"Changed": changed, "Cleared": cleared}
    return [f"{verb}: {', '.join(names)}." for verb, names in listed.items() if names]


def _of_cause(before: Cause | None, after: Cause | None) -> list[str]:
    if after is None or after == before:
        return []
    return [f"The cause is saved as {'confirmed' if after.confirmed else 'a guess'}."]


def _of_remedy(before: Remedy | None, after: Remedy | None) -> list[str]:
    if after is None or after == before:
        return []
    state = "verified" if after.verified else "untried"
    if before and before.evidence and not after.evidence:
        return [f"The remedy is saved as {state}, and its evidence is cleared."]
    return [f"The remedy is saved as {state}."]
