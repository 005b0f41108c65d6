"""Lessons: the list with its folder tree, one lesson with its versions, and the editor."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NotFoundError, RefusedError, StoreError
from hardwon.core.guard import MODES, TYPES
from hardwon.core.item import SCOPES
from hardwon.core.lesson import KINDS, SEVERITIES, Lesson
from hardwon.core.review import Decision, Review, standing
from hardwon.core.text import digest, tokens
from hardwon.evidence.rules.records import RuleRow
from hardwon.inbox.items import settle
from hardwon.inbox.rule_counts import RuleCounts, count_rules
from hardwon.lessons import authoring, decisions
from hardwon.lessons import listing as lesson_pages
from hardwon.lessons.catalogue import find_lesson, list_lessons
from hardwon.lessons.decided import Forgotten, Replaced, Settled
from hardwon.lessons.diff import changed_lines
from hardwon.lessons.query import FLAGS, Branch, LessonQuery
from hardwon.lessons.review_drafts import under_review
from hardwon.lessons.stamps import Stamp
from hardwon.store.index.entries import Filters, entries_at
from hardwon.store.ledger.database import open_ledger
from hardwon.store.workspace import Workspace
from hardwon.web.cache import cached, cached_report, lessons_state
from hardwon.web.forms import PAGE_SIZE, Form, Paged, PageNumber, Posted, paged
from hardwon.web.guard_form import posted_guard
from hardwon.web.lesson_card import cached_replaced
from hardwon.web.notices import quoted
from hardwon.web.permissions import changes
from hardwon.web.place import Area, Here, opened
from hardwon.web.render import done, page, url
from hardwon.web.rule_rows import shown_rules, standing_rules

router = APIRouter()
_CHOICES = {"kinds": KINDS, "severities": SEVERITIES, "guard_types": TYPES, "modes": MODES}


@dataclass(frozen=True, slots=True)
class Use:
    counts: Mapping[str, tuple[int, int]]  # By lesson: times delivered, and attempts that cited it.
    problem: str | None = None  # Why there are none.


@dataclass(frozen=True, slots=True)
class Record:
    """A lesson or skill, with what its file and its reviews say."""

    entry: Entry
    latest: Lesson  # What an edit starts from: the pending revision, if there is one.
    reviews: Sequence[Review] = ()
    successor: Lesson | None = None  # Of an expired one that was proposed again.
    replaced: Sequence[Replaced] = ()  # By the admitted version.
    readings: str = ""  # A digest of the pushed readings that a reconfirm would sign.

    @property
    def stamp(self) -> str:
        """A form carries it back, to show that nothing has changed since."""
        entry = self.entry
        return digest(
            ascii(
                (
                    self.latest,
                    entry.lesson.version,
                    entry.status,
                    entry.stale,
                    entry.off,
                    entry.needs_revision,
                    self.readings,
                )
            )
        )

    def unchanged_since(self, form: Form) -> Record:
        if form.text("seen") != self.stamp:
            raise RefusedError(
                "It has changed since this page was shown, so nothing was saved.",
                "Copy what you typed, and load the page again.",
            )
        return self

    @property
    def versions(self) -> dict[str, Lesson]:
        """By digest, oldest first."""
        contents = (*(review.content for review in self.reviews), self.entry.lesson, self.latest)
        return {each.version: each for each in contents}

    def comparison(self, old: str, new: str) -> tuple[str, str, list[str]]:
        """By default, the revision against what is in force, or else the last two."""
        versions = self.versions
        new = new or self.latest.version
        in_force = self.entry.lesson.version
        others = [each for each in versions if each != new]
        old = old or (in_force if in_force != new or not others else others[-1])
        if old not in versions or new not in versions:
            raise NotFoundError("It has no such version.", "Choose among those on its page.")
        return old, new, changed_lines(versions[old], versions[new])


@dataclass(frozen=True, slots=True)
class Saved:
    entry: Entry
    changed: bool = True
    warnings: Sequence[str] = ()

    @property
    def note(self) -> str:
        if not self.changed:
            outcome = "It already says that, so nothing was changed."
        elif self.entry.pending:
            outcome = "Revised. The admitted version stays in force until this one is admitted."
        else:
            outcome = "Saved." + " Agents get it once it is admitted." * (self.entry.status == "proposed")
        return " ".join((outcome, *self.warnings))


class LessonsArea(Area):
    """Reads and changes lessons."""

    def listing(self, query: LessonQuery, number: int) -> Paged[Entry]:
        if query.status == "retracted":  # Only the ledger has them.
            gone = list_lessons(self.workspace, _filters(query))
            words = query.words.casefold()
            return paged(
                [it for it in gone if words in f"{it.lesson.id} {it.lesson.text}".casefold()], number
            )
        rows = paged(lesson_pages.matching_rows(self.workspace.index, query), number)
        return Paged(entries_at(self.workspace.index, rows.rows), rows.number, rows.total)

    def by_meaning(self, query: LessonQuery) -> tuple[Paged[Entry], str | None]:
        from hardwon.search.ranking import search

        found = search(self.workspace, query.words, filters=_filters(query), limit=PAGE_SIZE)
        return paged(found.entries, 1), found.notice

    def counts(self) -> Mapping[str, int]:
        index, state = self.workspace.index, lessons_state(self.workspace)
        return cached(self.workspace, "lesson counts", state, lambda: lesson_pages.lesson_counts(index))

    def rules(self) -> RuleCounts:
        return count_rules(self.workspace)

    def branches(self, under: str) -> Sequence[Branch]:
        workspace = self.workspace
        state = lessons_state(workspace), under
        level = cached(workspace, "tree", state, lambda: lesson_pages.branches(workspace.index, under))
        found = [
            replace(it, is_folder=self._is_folder(it.path))
            for it in level
            if it.name.strip(".") and ("::" in it.path or self._is_there(it.path))
        ]
        return sorted(found, key=lambda it: (not it.is_folder, it.name.casefold()))

    def use(self, ids: Sequence[str]) -> Use:
        try:
            with open_ledger(self.workspace.layout) as ledger:
                return Use(ledger.pages.use_counts(ids))
        except StoreError as error:
            return Use({}, error.on_page)

    def rule_rows(self, id: str) -> list[RuleRow]:
        """Its own, if the last assessment has one."""
        try:
            report = cached_report(self.workspace, only_counts=True)
        except StoreError:  # The lesson is in git, and can still be shown.
            return []
        return standing_rules(self.workspace, report.of_lesson(id)) if report.assessed_at else []

    def record(self, id: str) -> Record:
        return record_of(self.workspace, find_lesson(self.workspace, id))

    def scopes(self) -> Sequence[str]:
        return list(self.workspace.index.summary["shelves"])

    def add(self, fields: Mapping[str, Any], scope: str) -> Saved:
        workspace = self.workspace
        fields = rooted(workspace, fields)
        return saved(authoring.add(workspace, self.actor, fields, scope=workspace.scope_named(scope)))

    def update(self, current: Lesson, fields: Mapping[str, Any], scope: str) -> Saved:
        workspace = self.workspace
        fields = rooted(workspace, fields, current)
        target = workspace.scope_named(scope)
        if workspace.shelf(target) == workspace.shelf(current.scope):
            return saved(authoring.update(workspace, current.id, fields))
        if target == "repo" and fields["workflow"]:
            target = "workflow"
        moved = decisions.rescope(workspace, self.actor, current.id, target, fields)
        return replace(saved(authoring.update(workspace, moved.lesson.id, fields)), changed=True)

    def decide(self, lesson: Lesson, decision: Decision, reason: str) -> Settled:
        seen = {lesson.id: lesson.version}
        return settle(self.workspace, self.actor, decision, [lesson.id], reason=reason, seen=seen)[0]

    def repropose(self, id: str) -> Saved:
        (new,) = decisions.repropose(self.workspace, self.actor, [id])
        return Saved(new.entry, warnings=new.warnings)

    def forget(self, id: str, reason: str) -> Forgotten:
        return decisions.forget(self.workspace, self.actor, id, reason=reason or None)

    def _is_there(self, path: str) -> bool:
        return self.workspace.exists(path) or lesson_pages.placed_within(self.workspace.index, path)

    def _is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.workspace.layout.root, path))


def record_of(workspace: Workspace, entry: Entry) -> Record:
    lesson = entry.lesson
    if entry.status in ("synced", "retracted"):
        return Record(entry, lesson)
    again = None
    if entry.status == "expired":
        again = lesson_pages.successor(workspace.index, decisions.REPROPOSED_FROM, lesson.id)
    latest = lesson if entry.pending == "unreadable" else under_review(workspace, entry)
    reviews = workspace.shelf_of(lesson).reviews(lesson.id)[0]
    admitted = standing(reviews).decided if entry.status == "admitted" else None
    replaced = cached_replaced(workspace, admitted.content) if admitted else []
    readings = Stamp.of(workspace, lesson).readings
    return Record(entry, latest, reviews, again.lesson if again else None, replaced, readings)


def rooted(workspace: Workspace, fields: Mapping[str, Any], current: Lesson | None = None) -> dict[str, Any]:
    """Paths that were there already keep their spelling, which the version covers."""
    changed = dict(fields)
    for name, from_root in (("paths", authoring.rooted), ("watch", authoring.rooted_watches)):
        if name in fields:
            before = getattr(current, name, ())
            changed[name] = [it if it in before else from_root(workspace, [it])[0] for it in fields[name]]
    return changed


def saved(written: authoring.Written) -> Saved:
    warnings = ["Something in it looked like a secret, and was stored as [REDACTED]."] * written.redacted
    warnings += [f"It is a near-duplicate of {quoted([it.lesson.title])}." for it in written.similar[:2]]
    return Saved(written.entry, written.changed, warnings)


def _filters(query: LessonQuery) -> Filters:
    statuses, kinds, scopes = ([it] if it else [] for it in (query.status, query.kind, query.scope))
    return Filters(statuses, kinds or KINDS, scopes)


ThisArea = Annotated[LessonsArea, opened(LessonsArea)]


def address(lesson: Lesson) -> str:
    return url("/skill" if lesson.kind == "skill" else "/lesson", id=lesson.id)


@router.get("/lessons")
def lessons(
    request: Request,
    area: ThisArea,
    number: PageNumber = 1,
    q: Annotated[str, Query(max_length=1000)] = "",
    status: str = "",
    kind: str = "",
    scope: str = "",
    flag: str = "",
    under: str = "",
    meaning: bool = False,
) -> Response:
    asked = LessonQuery(q.strip(), status, kind, scope, flag, under.strip("/"))
    found, notice = area.by_meaning(asked) if meaning else (area.listing(asked, number), None)
    parts = asked.under.partition("::")[0].split("/") if asked.under else []
    return page(
        request,
        "lessons/list.html",
        asked=asked,
        meaning=meaning,
        found=found,
        notice=notice,
        use=area.use([entry.lesson.id for entry in found.rows]),
        counts=area.counts(),
        rules=area.rules(),
        above=[(name, "/".join(parts[: at + 1])) for at, name in enumerate(parts)],
        branches=area.branches(asked.under),
        kinds=KINDS,
        scopes=SCOPES,
        flags=list(FLAGS.items()),
    )


@router.get("/lesson")
def lesson(request: Request, area: ThisArea, id: str, old: str = "", new: str = "") -> Response:
    record = area.record(id)
    shown = record.entry.lesson
    if shown.kind == "skill" and record.entry.status in ("proposed", "admitted"):
        return done(request, address(shown))
    return page(
        request,
        "lessons/lesson.html",
        record=record,
        rules=shown_rules(area.rule_rows(shown.id), 1),
        use=area.use([shown.id]),
        compared=record.comparison(old, new),
        tokens=tokens(shown.text),
    )


@router.get("/lessons/new")
def new_form(request: Request, area: ThisArea, under: str = "") -> Response:
    path, _, symbol = under.partition("::")
    draft = Lesson("", "", paths=(path,) if path else (), refs=(under,) if symbol else ())
    values = {"record": None, "lesson": draft, "scopes": area.scopes(), "step": ""}
    return page(request, "lessons/edit.html", **values, **_CHOICES)


@router.post("/lessons/new", dependencies=[changes("review")])
def add(request: Request, area: ThisArea, form: Posted) -> Response:
    saved = area.add(_fields(form), form.text("scope") or "repo")
    return done(request, address(saved.entry.lesson), saved.note)


@router.get("/lesson/edit")
def edit_form(
    request: Request, area: ThisArea, id: str, step: Literal["", "block", "add-guard"] = ""
) -> Response:
    """`step` is a verdict's next step, for which the form is made ready."""
    record = area.record(id)
    values = {"record": record, "lesson": record.latest, "scopes": area.scopes(), "step": step}
    return page(request, "lessons/edit.html", **values, **_CHOICES)


@router.post("/lesson/edit", dependencies=[changes("review")])
def edit(request: Request, area: ThisArea, form: Posted) -> Response:
    current = area.record(form.text("id")).unchanged_since(form).latest
    fields = _fields(form, had_guard=current.guard is not None)
    saved = area.update(current, fields, form.text("scope") or current.scope)
    if form.text("step") and (saved.entry.pending or saved.entry.status == "proposed"):
        return done(request, url("/inbox", id=saved.entry.lesson.id), saved.note)  # The step's second half.
    return done(request, address(saved.entry.lesson), saved.note)


@router.post("/lesson/repropose", dependencies=[changes("review")])
def repropose(request: Request, area: ThisArea, form: Posted) -> Response:
    saved = area.repropose(form.text("id"))
    return done(request, address(saved.entry.lesson), saved.note)


@router.post("/lesson/forget", dependencies=[changes("review")])
def forget(request: Request, area: ThisArea, form: Posted) -> Response:
    lesson = area.record(form.text("id")).unchanged_since(form).latest
    forgotten = area.forget(lesson.id, form.text("reason"))
    title = quoted([lesson.title])
    note = (
        f"Forgot {title}"
        if forgotten.changed
        else f"Only the reviews of {title} are left, so nothing was changed."
    )
    return done(request, "/skills" if lesson.kind == "skill" else "/lessons", note)


@router.post("/lesson/decide/{decision}", dependencies=[changes("review")])
def decide(
    request: Request,
    place: Here,
    area: ThisArea,
    form: Posted,
    decision: Literal["flag", "expire", "reconfirm"],
) -> Response:
    record = area.record(form.text("id")).unchanged_since(form)
    in_force = record.entry.lesson
    if decision == "expire" and not form.text("reason"):
        raise HardwonError("To expire it takes a reason.", "Say why it no longer holds.")
    settled = area.decide(in_force, decision, form.text("reason"))
    note = _decided(record, settled, decision, on_server=bool(place.team))
    return done(request, url("/lesson", id=in_force.id), note)


def _decided(record: Record, settled: Settled, decision: Decision, *, on_server: bool) -> str:
    if not settled["changed"]:
        return "It is flagged for that reason already, so nothing was changed."
    if decision == "flag":
        return "Flagged for revision. It stays in force until a changed version is admitted."
    if decision == "reconfirm" and on_server:
        return "Reconfirmed. The server cannot see what it watches, so where it is stale, it stays so."
    if decision == "reconfirm":
        return "Reconfirmed, with what it watches as it is now."
    if record.replaced:
        file = record.replaced[0].section.source_path
        return f"Expired. The rule that it replaced is still in {file}, and applies again."
    return "Expired. Agents no longer get it."


def _fields(form: Form, *, had_guard: bool = False) -> dict[str, Any]:
    fields: dict[str, Any] = {"text": form.raw("text"), "guard": None}
    fields |= {it: form.text(it) for it in ("kind", "severity", "rationale", "name", "workflow", "source")}
    fields |= {it: form.lines(it) for it in ("paths", "watch", "refs", "tags", "alternatives")}
    fields |= {it: form.flag(it) for it in ("required", "pinned")}
    if type := form.text("guard"):
        fields["guard"] = posted_guard(form, type)
    elif not had_guard and any(form.text(name) for name in ("pattern", "language", "bad", "good", "unless")):
        raise HardwonError(
            "The guard is filled in, but has no type.", "Choose its type, or clear its fields."
        )
    return fields
