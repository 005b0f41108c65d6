"""An audit is too slow for a page load, so the last one is kept in a derived file."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from typing import Any

from hardwon import __version__
from hardwon.audit import dispositions
from hardwon.audit.flags import Flagged
from hardwon.audit.merging import Merge, audience_of, plan_merge
from hardwon.audit.result import Report
from hardwon.audit.run import audit, audit_again
from hardwon.core import front_matter
from hardwon.core.errors import HardwonError, NotFoundError, RefusedError
from hardwon.core.lesson import Lesson
from hardwon.core.text import digest, shorten
from hardwon.lessons import decisions
from hardwon.store.shelf import format_lesson, parse_lesson
from hardwon.system import files
from hardwon.system.git.status import status
from hardwon.web.local.place import Local
from hardwon.web.pages.health import Disposition, HealthData, MergePreview

_OPENING_CHARS = 200
_QUICK_SECONDS = 3.0  # After a slower audit, a disposition is followed by one of its own lessons alone.


class Data(Local, HealthData):
    def last_audit(self) -> dict[str, Any] | None:
        kept = self._kept()
        return kept | {"is_outdated": kept["tree"] != self._tree()} if kept else None

    def audit(self, *, branch: bool, noisy: bool) -> None:
        files.write_state(self._file, self._audited(branch=branch, noisy=noisy))

    def _audited(self, *, branch: bool, noisy: bool) -> dict[str, Any]:
        about = {
            "format": __version__,
            "at": files.now(),
            "tree": self._tree(),
            "branch": branch,
            "noisy": noisy,
        }
        began = time.monotonic()
        report = audit(self.workspace, everything=not branch, noisy=noisy)
        return self._with_seen(report, {}) | about | {"seconds": time.monotonic() - began}

    def _with_seen(self, report: Report, earlier: Mapping[str, str]) -> dict[str, Any]:
        """Each finding notes what its lessons said when it was raised. `earlier` has that for older ones."""
        shown, seen = report.to_json(), cache(self._seen)
        for each in shown["findings"]:
            each["seen"] = earlier.get(each["id"]) or seen(each["lesson"], each["other"])
        opening = cache(self._opening)
        for each in (*shown["findings"], *shown["dismissed"]):
            each["texts"] = [text for id in (each["lesson"], each["other"]) if id and (text := opening(id))]
        return shown

    def _opening(self, id: str) -> str | None:
        found = self._lesson(id)
        return shorten(found[0].text, _OPENING_CHARS) if found else None

    def finding(self, id: str, into: str) -> dict[str, Any]:
        kept, found = self._find(id)
        later = kept["findings"][kept["findings"].index(found) + 1 :] if not found["dismissed"] else []
        flagged = _flagged(found)
        return {
            "finding": found,
            "lesson": self._shown(found["lesson"]),
            "other": self._shown(found["other"]),
            "merge": self._merge_preview(flagged, into or found["other"]),
            "choices": dispositions.choices(flagged),
            "suggested": dispositions.suggested(flagged),
            "next": later[0]["id"] if later else None,
            "have_changed": not found["dismissed"]
            and found["seen"] != self._seen(found["lesson"], found["other"]),
            "audit": {name: kept[name] for name in ("at", "branch", "noisy")},
        }

    def settle(self, id: str, decided: Disposition) -> str:
        kept, found = self._find(id)
        if found["dismissed"]:
            raise RefusedError("This finding is already dismissed.", "See Health.")
        if decided.seen != self._seen(found["lesson"], found["other"]):
            raise RefusedError(
                "The lesson has changed since you read it.", "Reload the page, audit again, then decide."
            )
        touched = {found["lesson"]} - {None}
        if decided.choice == "merge":
            touched.add(self.workspace.find(decided.into).lesson.id)
        outcome = self._carry_out(_flagged(found), decided)
        if outcome.changed:
            self._settled(kept, touched)
        return outcome.notice

    def _settled(self, kept: dict[str, Any], lessons: set[str]) -> None:
        if kept["seconds"] < _QUICK_SECONDS:  # One change can settle several findings.
            self.audit(branch=kept["branch"], noisy=kept["noisy"])
            return
        last = {each.name: kept[each.name] for each in fields(Report)}
        last |= {name: [_flagged(each) for each in kept[name]] for name in ("findings", "dismissed")}
        report = audit_again(self.workspace, Report(**last), lessons, noisy=kept["noisy"])
        untouched = (it for it in kept["findings"] if lessons.isdisjoint((it["lesson"], it["other"])))
        earlier = {each["id"]: each["seen"] for each in untouched}
        # `tree` stays as it was, so the page says that the repository has changed.
        files.write_state(self._file, kept | self._with_seen(report, earlier))

    def _merge_preview(self, finding: Flagged, into: str | None) -> MergePreview | None:
        if not into or finding.dismissed or "merge" not in dispositions.choices(finding):
            return None
        try:
            plan = plan_merge(self.workspace, finding.lesson or "", into)
        except HardwonError as error:
            return MergePreview(into, refusal=error.on_page)
        result = _card(plan.result, plan.kept.status)
        kept = self._shown(plan.kept.lesson.id)
        return MergePreview(
            plan.kept.lesson.id, kept=kept, result=result, costs=plan.costs, digest=plan.digest
        )

    def _merge_as_previewed(self, id: str, decided: Disposition) -> Merge:
        plan = plan_merge(self.workspace, id, decided.into)
        if plan.digest != decided.seen_merge:
            raise RefusedError(
                "Nothing was merged: the result is not the one that this page showed.",
                "Reload the page, and read it again.",
            )
        return plan

    def save_baseline(self) -> str:
        kept = self._kept()
        noisy = bool(kept.get("noisy"))
        path = dispositions.save_baseline(self.workspace, self.actor, noisy=noisy)
        self.audit(branch=bool(kept.get("branch")), noisy=noisy)
        return path

    def _carry_out(self, finding: Flagged, decided: Disposition) -> dispositions.Outcome:
        workspace, actor, id = self.workspace, self.actor, finding.lesson or ""
        choice, reason = decided.choice, decided.reason
        if choice not in dispositions.choices(finding):
            raise HardwonError("This finding cannot be settled that way.", "Choose one that its page offers.")
        if choice in ("keep", "delete") and not reason:
            raise HardwonError(f"To {choice} it takes a reason.", "Say why.")
        if choice == "keep":
            return dispositions.keep(workspace, actor, finding, reason)
        if choice == "delete":
            return dispositions.delete(workspace, actor, id, reason)
        if choice == "rescope":
            return dispositions.rescope(workspace, actor, id)
        if choice == "merge":
            plan = self._merge_as_previewed(id, decided)
            return dispositions.merge(
                workspace, actor, plan, text=decided.text, accepted=bool(decided.accept)
            )
        lesson = decisions.under_review(workspace, workspace.find(id))
        rewritten = parse_lesson(f"---\n{decided.header}\n---\n{decided.text}", id)
        return dispositions.rewrite(workspace, actor, id, dispositions.changes_to(lesson, rewritten))

    @property
    def _file(self) -> str:
        return os.path.join(self.workspace.layout.local, "audit.json")

    def _kept(self) -> dict[str, Any]:
        kept = files.read_state(self._file)
        return kept if kept.get("format") == __version__ else {}

    def _find(self, id: str) -> tuple[dict[str, Any], dict[str, Any]]:
        kept = self._kept()
        for each in (*kept.get("findings", ()), *kept.get("dismissed", ())):
            if each["id"] == id:
                return kept, each
        raise NotFoundError("The last audit has no such finding.", "It may be settled. See Health.")

    def _tree(self) -> str:
        """Changes with a commit, with any edit that git can see, and with any lesson."""
        root = self.workspace.layout.root
        head, dirty = status(root)
        stamps = {path: files.stamp(os.path.join(root, path)) for path in dirty}
        return digest(json.dumps([head, stamps, self.workspace.index.summary["surveyed"]]))

    def _lesson(self, id: str | None) -> tuple[Lesson, str] | None:
        """As its file has it, without the references that the index derives, and its status."""
        try:
            entry = self.workspace.find(id or "")
        except NotFoundError:
            return None
        has_file = entry.status != "synced" and entry.pending != "unreadable"
        lesson = decisions.under_review(self.workspace, entry) if has_file else entry.lesson
        return lesson, "revision pending" if entry.pending else entry.status

    def _seen(self, *ids: str | None) -> str:
        """Of all that the lessons say: a version leaves out tags and references."""
        said = [(it[0].to_dict() | {"line": 0}, it[1]) for id in ids if id and (it := self._lesson(id))]
        return digest(json.dumps(said, sort_keys=True))

    def _shown(self, id: str | None) -> dict[str, Any] | None:
        found = self._lesson(id) if id else None
        return _card(*found) if found else None


def _card(lesson: Lesson, status: str) -> dict[str, Any]:
    plain = ("id", "title", "kind", "text", "rationale", "alternatives", "severity", "watch")
    return {
        **{name: getattr(lesson, name) for name in plain},
        "status": status,
        "audience": audience_of(lesson),
        "guard": lesson.guard and lesson.guard.to_dict(),
        "header": front_matter.split(format_lesson(lesson))[0],
    }


def _flagged(found: dict[str, Any]) -> Flagged:
    return Flagged(**{each.name: found[each.name] for each in fields(Flagged)})
