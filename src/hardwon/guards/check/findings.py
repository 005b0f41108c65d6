"""What `check` found, ready to be shown in any format."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from hardwon.core.changes import line_hash
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten
from hardwon.guards.active import Hit
from hardwon.guards.check.ci_formats import Finding
from hardwon.guards.check.duties import NO_CHANGE, NO_COMMANDS, NOT_YET
from hardwon.guards.check.path_guards import CANNOT_TELL
from hardwon.guards.check.run import Checked
from hardwon.guards.check.weakening import Weakening
from hardwon.store.workspace import Workspace

_NEVER_SHOWN = (CANNOT_TELL, NO_COMMANDS, NO_CHANGE, NOT_YET)
_WEAKENED = "An admitted guard or a protection ends only by a person's decision."


@dataclass(frozen=True, slots=True)
class CheckReport:
    hits: list[dict[str, Any]]
    waived: list[dict[str, Any]]
    unchecked: list[dict[str, str]]
    weakened: list[Weakening]
    guards: int
    files: int

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def fails(self, fail_on: str) -> bool:
        """The one rule of `check`, the commit hooks and the Action. `fail_on` is the weakest mode that fails."""
        if self.weakened or any(hit["mode"] == "block" for hit in self.hits):
            return True
        is_blind = any(
            each["mode"] == "block" and each["cause"] not in _NEVER_SHOWN for each in self.unchecked
        )
        return fail_on == "warn" and (bool(self.hits) or is_blind)

    def gaps(self) -> list[str]:
        return [
            f"{each['lesson']} could not check {each['path']}: {each['cause']}" for each in self.unchecked
        ]

    def findings(self, *, with_gaps: bool = False) -> list[Finding]:
        found = [_finding(hit) for hit in self.hits + self.waived]
        found += [
            Finding("weakened", _WEAKENED, "error", f"[{it.lesson}] {it.problem}", it.path)
            for it in self.weakened
        ]
        if with_gaps:
            pairs = zip(self.unchecked, self.gaps(), strict=True)
            found += [Finding("unchecked", gap, "warning", gap, each["path"]) for each, gap in pairs]
        return found


def report_of(workspace: Workspace, checked: Checked) -> CheckReport:
    lessons = (workspace.find(id).lesson for id in {hit.active.lesson for hit in checked.hits})
    about = {it.id: {"title": it.title, "message": shorten(it.text, 300)} for it in lessons}
    hits = [_described(hit) | about[hit.active.lesson] for hit in checked.hits]
    return CheckReport(
        [hit for hit in hits if not hit["waived"]],
        [hit for hit in hits if hit["waived"]],
        [
            {"path": path, "lesson": active.lesson, "mode": active.guard.mode, "cause": cause}
            for path, active, cause in checked.unchecked
        ],
        checked.weakened,
        checked.guards,
        len(checked.verdicts),
    )


def _described(hit: Hit) -> dict[str, Any]:
    return {
        "lesson": hit.active.lesson,
        "path": hit.path,
        "line": hit.line,
        "mode": hit.active.guard.mode,
        "text": shorten(redact(hit.text[:2000]), 160),
        "hash": line_hash(hit.text),
        "waived": hit.waived,
        "waiver": hit.waiver and redact(hit.waiver),
        "request": hit.request,
    }


def _finding(hit: dict[str, Any]) -> Finding:
    level = "error" if hit["mode"] == "block" else "warning"
    waiver = hit["waiver"] if hit["waived"] else None
    return Finding(
        hit["lesson"], hit["message"], level, hit["message"], hit["path"], hit["line"], hit["hash"], waiver
    )
