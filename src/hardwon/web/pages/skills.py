"""Skills: the table with its switches, one skill, the editor, and importing a rules file."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, RefusedError, StoreError
from hardwon.core.item import SCOPES
from hardwon.core.lesson import Lesson
from hardwon.core.text import counted, digest, tokens
from hardwon.lessons.exchange import fluree, json_lines, rules_file
from hardwon.lessons.exchange.reimport import plan_drafts
from hardwon.lessons.skills import catalogue as skills
from hardwon.lessons.skills.catalogue import Skill
from hardwon.lessons.skills.writing import draft_skill, edit_skill
from hardwon.playbooks.profile.repo_map import build_now
from hardwon.store.repo_map import RepoMap
from hardwon.system import files
from hardwon.web.forms import Form, PageNumber, Posted, paged
from hardwon.web.pages.lessons import Record, Saved, address, record_of, rooted, saved
from hardwon.web.permissions import changes
from hardwon.web.place import Area, opened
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


class SkillsArea(Area):
    """Reads, changes and imports skills."""

    @property
    def reach_method(self) -> str:
        return skills.HOW_REACH_IS_COUNTED

    def skills(self) -> Sequence[SkillRow]:
        return self._with_reach(skills.all_skills(self.workspace))

    def retired(self) -> Sequence[Entry]:
        return skills.retired_skills(self.workspace)

    def skill(self, id: str) -> tuple[SkillRow, Record, str]:
        """With the whole text of its page."""
        found = skills.find_skill(self.workspace, id)
        entry = found.entry
        record = Record(entry, entry.lesson) if found.is_generated else record_of(self.workspace, entry)
        return self._with_reach([found])[0], record, skills.page_of(self.workspace, found)

    def editable(self, id: str) -> Record:
        return record_of(self.workspace, self.workspace.find(id))

    def scopes(self) -> Sequence[str]:
        return list(self.workspace.index.summary["shelves"])

    def add(self, name: str, fields: Mapping[str, Any], scope: str) -> Saved:
        given = {key: value for key, value in rooted(self.workspace, fields).items() if value}
        return saved(draft_skill(self.workspace, self.actor, name, given, self.workspace.scope_named(scope)))

    def update(self, current: Lesson, fields: Mapping[str, Any]) -> Saved:
        return saved(edit_skill(self.workspace, current, rooted(self.workspace, fields, current)))

    def switch(self, id: str, on: bool) -> tuple[SkillRow, bool]:
        """As it then stands, and whether anything changed."""
        found = skills.find_skill(self.workspace, id)
        lesson = found.entry.lesson
        scope = None if found.is_generated else lesson.scope
        # By name: the id of a switch is gone once it is taken away.
        switched = skills.switch(self.workspace, self.actor, lesson.name or id, on, scope, lesson.workflow)
        return self._row(switched.skill), switched.changed

    def build_map(self) -> str:
        return build_now(self.workspace, self.actor).text

    def instruction_files(self) -> Sequence[str]:
        return list(self.workspace.index.meta("paths"))

    def plan(self, source: Source) -> Planned:
        return _planned(self._plan(source))

    def apply(self, source: Source, seen: str) -> Sequence[str]:
        plan = self._plan(source)
        if _planned(plan).stamp != seen:
            raise RefusedError(
                "That is no longer what the preview showed, so nothing was imported.", "Preview it again."
            )
        return json_lines.apply_import(self.workspace, plan)

    def _plan(self, source: Source) -> json_lines.ImportPlan:
        workspace = self.workspace
        scope = workspace.scope_named(source.scope)
        workspace.shelf(scope)  # Raises if it has no folder.
        path = workspace.relative(source.path)
        text = source.text if source.text.strip() else self._read(path)
        if path.lower().endswith(".ttl"):
            return plan_drafts(workspace, self.actor, list(fluree.memories(path, text)), scope)
        if rules_file.is_rules_file(path):
            return plan_drafts(workspace, self.actor, list(rules_file.rules(path, text)), scope)
        return json_lines.plan_import(workspace, self.actor, list(json_lines.json_lines(path, text)), scope)

    def _read(self, path: str) -> str:
        root = self.workspace.layout.root
        file = os.path.realpath(os.path.join(root, path))
        if not file.startswith(os.path.join(root, "")) or not os.path.isfile(file):
            raise HardwonError(f"The repository has no file `{path}`.", "Check the path, or paste the text.")
        return files.read_document(file, rules_file.MAX_BYTES)

    def _with_reach(self, found: Sequence[Skill]) -> list[SkillRow]:
        """Skills are files, so a damaged ledger costs only their reach."""
        try:
            return [self._row(it) for it in skills.with_reach(self.workspace, found)]
        except StoreError as error:
            return [replace(self._row(it), uncounted=error.on_page) for it in found]

    def _row(self, skill: Skill) -> SkillRow:
        updated = skill.versions[-1].at if skill.versions else skill.entry.lesson.created
        if skill.is_generated:
            updated = RepoMap(self.workspace.layout).to_json()["built"]
        reach = skill.reached, skill.attempts
        return SkillRow(skill.entry, skill.state, updated, *reach, skill.is_switch, skill.is_generated)


def _planned(plan: json_lines.ImportPlan) -> Planned:
    changes = [("new", each) for each in plan.new] + [("revised", each) for each in plan.revised]
    return Planned(changes, plan.known, plan.redacted, plan.skipped)


ThisArea = Annotated[SkillsArea, opened(SkillsArea)]
_ORDERS: dict[str, Callable[[SkillRow], Any]] = {
    "skill": lambda row: row.entry.lesson.name or "",
    "scope": lambda row: SCOPES.index(row.entry.lesson.scope),
    "state": lambda row: row.state,
    "reach": lambda row: row.reached / row.attempts if row.reached is not None and row.attempts else -1,
    "updated": lambda row: row.updated or "",
}


@router.get("/skills")
def list_skills(
    request: Request,
    area: ThisArea,
    number: PageNumber = 1,
    sort: Literal["skill", "scope", "state", "reach", "updated"] = "skill",
    descending: bool = False,
    scope: str = "",
    status: Literal["", "rejected", "expired"] = "",
) -> Response:
    retired = area.retired()
    tabs = {"status": status, "retired": Counter(entry.status for entry in retired)}
    if status:
        found = paged([entry for entry in retired if entry.status == status], number)
        return page(request, "skills/retired.html", found=found, **tabs)
    rows = area.skills()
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
        reach_method=area.reach_method,
        **tabs,
    )


@router.get("/skill")
def skill(request: Request, area: ThisArea, id: str, old: str = "", new: str = "") -> Response:
    if any(entry.lesson.id == id for entry in area.retired()):
        return done(request, url("/lesson", id=id))
    row, record, text = area.skill(id)
    values = {"row": row, "record": record, "text": text, "tokens": tokens(text)}
    return page(request, "skills/skill.html", **values, compared=record.comparison(old, new))


@router.get("/skills/new")
def new_form(request: Request, area: ThisArea) -> Response:
    return page(request, "skills/edit.html", record=None, lesson=Lesson("", ""), scopes=area.scopes())


@router.post("/skills/new", dependencies=[changes("admin")])
def add(request: Request, area: ThisArea, form: Posted) -> Response:
    fields = _fields(form) | {"workflow": form.text("workflow")}
    saved = area.add(form.text("name"), fields, form.text("scope") or "repo")
    return done(request, address(saved.entry.lesson), saved.note)


@router.get("/skill/edit")
def edit_form(request: Request, area: ThisArea, id: str) -> Response:
    record = area.editable(id)
    return page(request, "skills/edit.html", record=record, lesson=record.latest)


@router.post("/skill/edit", dependencies=[changes("admin")])
def edit(request: Request, area: ThisArea, form: Posted) -> Response:
    saved = area.update(area.editable(form.text("id")).unchanged_since(form).latest, _fields(form))
    return done(request, url("/lesson", id=saved.entry.lesson.id), saved.note)


@router.post("/skill/switch", dependencies=[changes("review")])
def switch(request: Request, area: ThisArea, form: Posted) -> Response:
    wanted = "on" if form.flag("on") else "off"
    row, changed = area.switch(form.text("id"), wanted == "on")
    name, state = row.entry.lesson.name, row.state
    note = f"`{name}` is {wanted}."
    if state not in (wanted, "pending", "failed"):
        note = f"`{name}` is {state}, whatever this switch says."
    if not changed:
        note += " Nothing was changed."
    return done(request, form.text("back") or "/skills", note)


@router.post("/skills/map", dependencies=[changes("admin")])
def build_map(request: Request, area: ThisArea) -> Response:
    note = f"Built the repo-map, of about {counted(tokens(area.build_map()), 'token')}."
    return done(request, "/skills", note)


@router.get("/skills/import")
def import_form(request: Request, area: ThisArea, path: str = "") -> Response:
    return _import_page(request, area, Source(path))


@router.post("/skills/import/preview", dependencies=[changes("admin")])
def import_preview(request: Request, area: ThisArea, form: Posted) -> Response:
    return _import_page(request, area, _source(form))


@router.post("/skills/import", dependencies=[changes("admin")])
def apply_import(request: Request, area: ThisArea, form: Posted) -> Response:
    ids = area.apply(_source(form), form.text("seen"))
    return done(
        request, "/inbox", f"Proposed {counted(len(ids), 'draft')}. No agent gets one until you admit it."
    )


def _import_page(request: Request, area: SkillsArea, source: Source) -> Response:
    planned = problem = None
    try:
        planned = area.plan(source) if source.path else None
    except HardwonError as error:  # Beside the form, which still holds what was pasted.
        problem = error.on_page
    values = {"files": area.instruction_files()[:200], "scopes": area.scopes()}
    return page(request, "skills/import.html", source=source, planned=planned, problem=problem, **values)


def _source(form: Form) -> Source:
    return Source(form.text("path"), form.raw("text"), form.text("scope") or "repo")


def _fields(form: Form) -> dict[str, Any]:
    if not form.text("text"):
        raise HardwonError("The skill has no instructions.", "Write what an agent should do.")
    fields: dict[str, Any] = {"text": form.raw("text"), "description": form.text("description")}
    return fields | {"paths": form.lines("paths"), "required": form.flag("required")}
