"""Health: the last audit's findings and coverage gaps, and settling them."""

from __future__ import annotations

import json
import os
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response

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
from hardwon.lessons.review_drafts import under_review
from hardwon.lessons.stamps import pushed_readings_digest
from hardwon.store.shelf import format_lesson, parse_lesson
from hardwon.system import files
from hardwon.system.git.status import status
from hardwon.web import render
from hardwon.web.forms import PageNumber, Posted, paged
from hardwon.web.permissions import changes
from hardwon.web.place import Area, opened

router = APIRouter()

Tab = Literal["findings", "gaps", "dismissed"]
_OPENING_CHARS = 200
_QUICK_SECONDS = 3.0  # After a slower audit, a disposition is followed by one of its own lessons alone.


@dataclass(frozen=True, slots=True)
class Disposition:
    choice: str
    seen: str  # The finding's, on the page that the person read.
    reason: str
    text: str  # With `header`, the lesson's file as it is rewritten. In a merge, the result's wording.
    header: str
    into: str
    seen_merge: str  # The digest of the merge that the page showed.
    accept: str  # Set if the person accepted the merge's costs.


@dataclass(frozen=True, slots=True)
class MergePreview:
    into: str
    refusal: str | None = None  # If set, there is nothing else.
    target: Mapping[str, Any] | None = None  # The lesson that the other merges into.
    result: Mapping[str, Any] | None = None
    costs: Sequence[str] = ()
    digest: str = ""


class HealthArea(Area):
    """An audit is too slow for a page load, so the last one is cached in a derived file."""

    def last_audit(self) -> dict[str, Any] | None:
        """As `audit --json`, with `at`, `branch`, `noisy` and `is_outdated`. It never runs one."""
        cached = self._cached_audit()
        return cached | {"is_outdated": cached["tree"] != self._tree()} if cached else None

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
        """The `finding` of the last audit with its `lesson`, the `other` one, the `choices` and the `suggested`
        one, the `next` finding's id, and whether those lessons `have_changed` since. `merge` previews a merge
        `into` that lesson, or by default into the other one."""
        cached, found = self._find(id)
        later = cached["findings"][cached["findings"].index(found) + 1 :] if not found["dismissed"] else []
        flagged = Flagged.from_json(found)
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
            "audit": {name: cached[name] for name in ("at", "branch", "noisy")},
        }

    def settle(self, id: str, decided: Disposition) -> str:
        """Says what was done."""
        cached, found = self._find(id)
        if found["dismissed"]:
            raise RefusedError("This finding is already dismissed.", "See Health.")
        if decided.seen != self._seen(found["lesson"], found["other"]):
            raise RefusedError(
                "The lesson has changed since you read it.", "Reload the page, audit again, then decide."
            )
        touched = {found["lesson"]} - {None}
        if decided.choice == "merge":
            touched.add(self.workspace.find(decided.into).lesson.id)
        outcome = self._carry_out(Flagged.from_json(found), decided)
        if outcome.changed:
            self._settled(cached, touched)
        return outcome.notice

    def _settled(self, cached: dict[str, Any], lessons: set[str]) -> None:
        if cached["seconds"] < _QUICK_SECONDS:  # One change can settle several findings.
            self.audit(branch=cached["branch"], noisy=cached["noisy"])
            return
        last = {each.name: cached[each.name] for each in fields(Report)}
        last |= {
            name: [Flagged.from_json(each) for each in cached[name]] for name in ("findings", "dismissed")
        }
        report = audit_again(self.workspace, Report(**last), lessons, noisy=cached["noisy"])
        untouched = (it for it in cached["findings"] if lessons.isdisjoint((it["lesson"], it["other"])))
        earlier = {each["id"]: each["seen"] for each in untouched}
        # `tree` stays as it was, so the page says that the repository has changed.
        files.write_state(self._file, cached | self._with_seen(report, earlier))

    def _merge_preview(self, finding: Flagged, into: str | None) -> MergePreview | None:
        if not into or finding.dismissed or "merge" not in dispositions.choices(finding):
            return None
        try:
            plan = plan_merge(self.workspace, finding.lesson or "", into)
        except HardwonError as error:
            return MergePreview(into, refusal=error.on_page)
        result = _card(plan.result, plan.target.status)
        target = self._shown(plan.target.lesson.id)
        return MergePreview(
            plan.target.lesson.id, target=target, result=result, costs=plan.costs, digest=plan.digest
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
        """Returns its path."""
        cached = self._cached_audit()
        noisy = bool(cached.get("noisy"))
        path = dispositions.save_baseline(self.workspace, self.actor, noisy=noisy)
        self.audit(branch=bool(cached.get("branch")), noisy=noisy)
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
        lesson = under_review(workspace, workspace.find(id))
        rewritten = parse_lesson(f"---\n{decided.header}\n---\n{decided.text}", id)
        return dispositions.rewrite(workspace, actor, id, dispositions.changes_to(lesson, rewritten))

    @property
    def _file(self) -> str:
        return os.path.join(self.workspace.layout.local, "audit.json")

    def _cached_audit(self) -> dict[str, Any]:
        cached = files.read_state(self._file)
        return cached if cached.get("format") == __version__ else {}

    def _find(self, id: str) -> tuple[dict[str, Any], dict[str, Any]]:
        cached = self._cached_audit()
        for each in (*cached.get("findings", ()), *cached.get("dismissed", ())):
            if each["id"] == id:
                return cached, each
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
        lesson = under_review(self.workspace, entry) if has_file else entry.lesson
        return lesson, "revision pending" if entry.pending else entry.status

    def _seen(self, *ids: str | None) -> str:
        """Of all that the lessons say, and of the readings that a merge would sign. A version covers less."""
        said = []
        for id in ids:
            if id and (found := self._lesson(id)):
                lesson, status = found
                readings = pushed_readings_digest(self.workspace, lesson, earlier={})
                said.append((lesson.to_dict() | {"line": 0}, status, readings))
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


ThisArea = Annotated[HealthArea, opened(HealthArea)]


@router.get("/health")
def health(
    request: Request,
    area: ThisArea,
    tab: Tab = "findings",
    flag: str = "",
    q: str = "",
    number: PageNumber = 1,
) -> Response:
    audit = area.last_audit()
    if audit is None:
        return render.page(request, "health/index.html", audit=None)
    tabs: dict[str, list[dict[str, Any]]] = {"findings": [], "gaps": [], "dismissed": []}
    for each in (*audit["findings"], *audit["dismissed"]):
        tabs[_tab_of(each)].append(each)
    wanted = [it for it in tabs[tab] if flag in ("", it["flag"])]
    for word in q.casefold().split():
        wanted = [it for it in wanted if word in f"{it['message']} {it['source_path']}".casefold()]
    return render.page(
        request,
        "health/index.html",
        audit=audit,
        tab=tab,
        counts={name: len(found) for name, found in tabs.items()},
        flags=[
            (name, f"{name} ({n:,})") for name, n in Counter(it["flag"] for it in tabs[tab]).most_common()
        ],
        findings=paged(wanted, number),
    )


@router.post("/health/audit", dependencies=[changes("review")])
def run_audit(request: Request, area: ThisArea, form: Posted) -> Response:
    area.audit(branch=form.flag("branch"), noisy=form.flag("noisy"))
    return render.done(request, "/health")


@router.post("/health/baseline", dependencies=[changes("review")])
def save_baseline(request: Request, area: ThisArea) -> Response:
    return render.done(request, "/health", f"Wrote `{area.save_baseline()}`. Later audits compare with it.")


@router.get("/health/finding")
def finding(request: Request, area: ThisArea, id: str, into: str = "") -> Response:
    found = area.finding(id, into.strip())
    return render.page(request, "health/finding.html", tab=_tab_of(found["finding"]), **found)


@router.post("/health/finding", dependencies=[changes("review")])
def settle(request: Request, area: ThisArea, form: Posted) -> Response:
    note = area.settle(form.text("id"), Disposition(*(form.text(each.name) for each in fields(Disposition))))
    left = {it["id"]: it for it in (area.last_audit() or {}).get("findings", ())}
    if form.text("id") in left:
        return render.done(
            request, render.url("/health/finding", id=form.text("id")), f"{note} It is still flagged."
        )
    following = form.text("next")
    return render.done(
        request, render.url("/health/finding", id=following) if following in left else "/health", note
    )


def _tab_of(finding: Mapping[str, Any]) -> Tab:
    return "dismissed" if finding["dismissed"] else "gaps" if finding["level"] == "note" else "findings"
