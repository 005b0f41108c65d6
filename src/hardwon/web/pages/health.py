"""Health: the last audit's findings and coverage gaps, and settling them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal, Protocol

from fastapi import APIRouter, Request, Response

from hardwon.web import render
from hardwon.web.forms import PageNumber, Posted, paged
from hardwon.web.place import area

router = APIRouter()

Tab = Literal["findings", "gaps", "dismissed"]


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
    kept: Mapping[str, Any] | None = None
    result: Mapping[str, Any] | None = None
    costs: Sequence[str] = ()
    digest: str = ""


class HealthData(Protocol):
    def last_audit(self) -> dict[str, Any] | None:
        """As `audit --json`, with `at`, `branch`, `noisy` and `is_outdated`. It never runs one."""

    def audit(self, *, branch: bool, noisy: bool) -> None: ...

    def finding(self, id: str, into: str) -> dict[str, Any]:
        """The `finding` of the last audit with its `lesson`, the `other` one, the `choices` and the `suggested`
        one, the `next` finding's id, and whether those lessons `have_changed` since. `merge` previews a merge
        `into` that lesson, or by default into the other one."""

    def settle(self, id: str, decided: Disposition) -> str:
        """Says what was done."""

    def save_baseline(self) -> str:
        """Returns its path."""


Data = Annotated[HealthData, area("health")]


@router.get("/health")
def health(
    request: Request, data: Data, tab: Tab = "findings", flag: str = "", q: str = "", number: PageNumber = 1
) -> Response:
    audit = data.last_audit()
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


@router.post("/health/audit")
def audit(request: Request, data: Data, form: Posted) -> Response:
    data.audit(branch=form.flag("branch"), noisy=form.flag("noisy"))
    return render.done(request, "/health")


@router.post("/health/baseline")
def save_baseline(request: Request, data: Data) -> Response:
    return render.done(request, "/health", f"Wrote `{data.save_baseline()}`. Later audits compare with it.")


@router.get("/health/finding")
def finding(request: Request, data: Data, id: str, into: str = "") -> Response:
    found = data.finding(id, into.strip())
    return render.page(request, "health/finding.html", tab=_tab_of(found["finding"]), **found)


@router.post("/health/finding")
def settle(request: Request, data: Data, form: Posted) -> Response:
    note = data.settle(form.text("id"), Disposition(*(form.text(each.name) for each in fields(Disposition))))
    left = {it["id"]: it for it in (data.last_audit() or {}).get("findings", ())}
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
