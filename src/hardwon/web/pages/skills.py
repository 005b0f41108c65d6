"""Skills: the table with its switches, one skill, the editor, and importing a rules file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Protocol

from fastapi import APIRouter, Request, Response

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError
from hardwon.core.item import SCOPES
from hardwon.core.lesson import Lesson
from hardwon.core.text import counted, digest, tokens
from hardwon.web.forms import Form, PageNumber, Posted, paged
from hardwon.web.pages.lessons import Record, Saved, address
from hardwon.web.place import area
from hardwon.web.render import done, page, url

router = APIRouter()


@dataclass(frozen=True, slots=True)
class SkillRow:
    entry: Entry
    state: str
    updated: str | None
    reached: int | None
    attempts: int | None
    is_switch: bool
    is_generated: bool
    uncounted: str | None = None  # Why its reach could not be read.

    @property
    def locked(self) -> str | None:
        """Why it cannot be switched."""
        if self.entry.lesson.required and self.state == "on":
            return "required"
        reasons = {"draft": "admit it first", "native": "agents load it", "shadowed": "another is in force"}
        return reasons.get(self.state)


@dataclass(frozen=True, slots=True)
class Planned:
    changes: Sequence[tuple[str, Lesson]]  # Each `new` or `revised`.
    known: int
    redacted: int
    skipped: Sequence[str]

    @property
    def stamp(self) -> str:
        return digest(ascii([(action, lesson.version, lesson.scope) for action, lesson in self.changes]))


@dataclass(frozen=True, slots=True)
class Source:
    path: str
    text: str = ""  # Pasted. Without it, the file at the path is read.
    scope: str = "repo"


class SkillData(Protocol):
    @property
    def reach_method(self) -> str: ...
    def skills(self) -> Sequence[SkillRow]: ...
    def retired(self) -> Sequence[Entry]: ...
    def skill(self, id: str) -> tuple[SkillRow, Record, str]:
        """With the whole text of its page."""

    def editable(self, id: str) -> Record: ...
    def scopes(self) -> Sequence[str]: ...
    def add(self, name: str, fields: Mapping[str, Any], scope: str) -> Saved: ...
    def update(self, current: Lesson, fields: Mapping[str, Any]) -> Saved: ...
    def switch(self, id: str, on: bool) -> tuple[SkillRow, bool]:
        """As it then stands, and whether anything changed."""

    def build_map(self) -> str: ...
    def instruction_files(self) -> Sequence[str]: ...
    def plan(self, source: Source) -> Planned: ...
    def apply(self, source: Source, seen: str) -> Sequence[str]: ...


Data = Annotated[SkillData, area("skills")]
_ORDERS: dict[str, Callable[[SkillRow], Any]] = {
    "skill": lambda row: row.entry.lesson.name or "",
    "scope": lambda row: SCOPES.index(row.entry.lesson.scope),
    "state": lambda row: row.state,
    "reach": lambda row: row.reached / row.attempts if row.reached is not None and row.attempts else -1,
    "updated": lambda row: row.updated or "",
}


@router.get("/skills")
def skills(
    request: Request,
    data: Data,
    number: PageNumber = 1,
    sort: Literal["skill", "scope", "state", "reach", "updated"] = "skill",
    descending: bool = False,
    scope: str = "",
    status: Literal["", "rejected", "expired"] = "",
) -> Response:
    retired = data.retired()
    tabs = {"status": status, "retired": Counter(entry.status for entry in retired)}
    if status:
        found = paged([entry for entry in retired if entry.status == status], number)
        return page(request, "skills/retired.html", found=found, **tabs)
    rows = data.skills()
    chosen = [row for row in rows if scope in ("", row.entry.lesson.scope)]
    counts = Counter(row.entry.lesson.scope for row in rows)
    return page(
        request,
        "skills/list.html",
        found=paged(sorted(chosen, key=_ORDERS[sort], reverse=descending), number),
        ladder=[(name, counts[name]) for name in SCOPES],
        has_map=any(row.is_generated for row in rows),
        uncounted=next((row.uncounted for row in rows if row.uncounted), None),
        columns=list(_ORDERS),
        sort=sort,
        descending=descending,
        scope=scope,
        reach_method=data.reach_method,
        **tabs,
    )


@router.get("/skill")
def skill(request: Request, data: Data, id: str, old: str = "", new: str = "") -> Response:
    if any(entry.lesson.id == id for entry in data.retired()):
        return done(request, url("/lesson", id=id))
    row, record, text = data.skill(id)
    values = {"row": row, "record": record, "text": text, "tokens": tokens(text)}
    return page(request, "skills/skill.html", **values, compared=record.comparison(old, new))


@router.get("/skills/new")
def new_form(request: Request, data: Data) -> Response:
    return page(request, "skills/edit.html", record=None, lesson=Lesson("", ""), scopes=data.scopes())


@router.post("/skills/new")
def add(request: Request, data: Data, form: Posted) -> Response:
    fields = _fields(form) | {"workflow": form.text("workflow")}
    saved = data.add(form.text("name"), fields, form.text("scope") or "repo")
    return done(request, address(saved.entry.lesson), saved.note)


@router.get("/skill/edit")
def edit_form(request: Request, data: Data, id: str) -> Response:
    record = data.editable(id)
    return page(request, "skills/edit.html", record=record, lesson=record.latest)


@router.post("/skill/edit")
def edit(request: Request, data: Data, form: Posted) -> Response:
    saved = data.update(data.editable(form.text("id")).unchanged_since(form).latest, _fields(form))
    return done(request, url("/lesson", id=saved.entry.lesson.id), saved.note)


@router.post("/skill/switch")
def switch(request: Request, data: Data, form: Posted) -> Response:
    wanted = "on" if form.flag("on") else "off"
    row, changed = data.switch(form.text("id"), wanted == "on")
    name, state = row.entry.lesson.name, row.state
    note = f"`{name}` is {wanted}."
    if state not in (wanted, "pending", "failed"):
        note = f"`{name}` is {state}, whatever this switch says."
    if not changed:
        note += " Nothing was changed."
    return done(request, form.text("back") or "/skills", note)


@router.post("/skills/map")
def build_map(request: Request, data: Data) -> Response:
    note = f"Built the repo-map, of about {counted(tokens(data.build_map()), 'token')}."
    return done(request, "/skills", note)


@router.get("/skills/import")
def import_form(request: Request, data: Data, path: str = "") -> Response:
    return _import_page(request, data, Source(path))


@router.post("/skills/import/preview")
def import_preview(request: Request, data: Data, form: Posted) -> Response:
    return _import_page(request, data, _source(form))


@router.post("/skills/import")
def apply_import(request: Request, data: Data, form: Posted) -> Response:
    ids = data.apply(_source(form), form.text("seen"))
    return done(
        request, "/inbox", f"Proposed {counted(len(ids), 'draft')}. No agent gets one until you admit it."
    )


def _import_page(request: Request, data: SkillData, source: Source) -> Response:
    planned = problem = None
    try:
        planned = data.plan(source) if source.path else None
    except HardwonError as error:  # Beside the form, which still holds what was pasted.
        problem = error.on_page
    values = {"files": data.instruction_files()[:200], "scopes": data.scopes()}
    return page(request, "skills/import.html", source=source, planned=planned, problem=problem, **values)


def _source(form: Form) -> Source:
    return Source(form.text("path"), form.raw("text"), form.text("scope") or "repo")


def _fields(form: Form) -> dict[str, Any]:
    if not form.text("text"):
        raise HardwonError("The skill has no instructions.", "Write what an agent should do.")
    fields: dict[str, Any] = {"text": form.raw("text"), "description": form.text("description")}
    return fields | {"paths": form.lines("paths"), "required": form.flag("required")}
