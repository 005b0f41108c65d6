"""Lessons: the list with its folder tree, one lesson with its versions, and the editor."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Protocol

from fastapi import APIRouter, Query, Request, Response

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, NotFoundError, RefusedError
from hardwon.core.guard import MODES, TYPES
from hardwon.core.item import SCOPES
from hardwon.core.lesson import KINDS, SEVERITIES, Lesson
from hardwon.core.lesson_diff import changed_lines
from hardwon.core.review import Review
from hardwon.core.text import digest, tokens
from hardwon.lessons.decided import Forgotten, Replaced, Settled
from hardwon.lessons.query import FLAGS, Branch, LessonQuery
from hardwon.web.forms import Form, Paged, PageNumber, Posted
from hardwon.web.notices import quoted
from hardwon.web.place import Here, area
from hardwon.web.render import done, page, url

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


class LessonData(Protocol):
    def listing(self, query: LessonQuery, number: int) -> Paged[Entry]: ...
    def by_meaning(self, query: LessonQuery) -> tuple[Paged[Entry], str | None]: ...
    def counts(self) -> Mapping[str, int]: ...
    def branches(self, under: str) -> Sequence[Branch]: ...
    def use(self, ids: Sequence[str]) -> Use: ...
    def record(self, id: str) -> Record: ...
    def scopes(self) -> Sequence[str]: ...
    def add(self, fields: Mapping[str, Any], scope: str) -> Saved: ...
    def update(self, current: Lesson, fields: Mapping[str, Any], scope: str) -> Saved: ...
    def decide(self, lesson: Lesson, decision: str, reason: str) -> Settled: ...
    def repropose(self, id: str) -> Saved: ...
    def forget(self, id: str, reason: str) -> Forgotten: ...


Data = Annotated[LessonData, area("lessons")]


def address(lesson: Lesson) -> str:
    return url("/skill" if lesson.kind == "skill" else "/lesson", id=lesson.id)


@router.get("/lessons")
def lessons(
    request: Request,
    data: Data,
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
    found, notice = data.by_meaning(asked) if meaning else (data.listing(asked, number), None)
    parts = asked.under.partition("::")[0].split("/") if asked.under else []
    return page(
        request,
        "lessons/list.html",
        asked=asked,
        meaning=meaning,
        found=found,
        notice=notice,
        use=data.use([entry.lesson.id for entry in found.rows]),
        counts=data.counts(),
        above=[(name, "/".join(parts[: at + 1])) for at, name in enumerate(parts)],
        branches=data.branches(asked.under),
        kinds=KINDS,
        scopes=SCOPES,
        flags=list(FLAGS.items()),
    )


@router.get("/lesson")
def lesson(request: Request, data: Data, id: str, old: str = "", new: str = "") -> Response:
    record = data.record(id)
    shown = record.entry.lesson
    if shown.kind == "skill" and record.entry.status in ("proposed", "admitted"):
        return done(request, address(shown))
    return page(
        request,
        "lessons/lesson.html",
        record=record,
        use=data.use([shown.id]),
        compared=record.comparison(old, new),
        tokens=tokens(shown.text),
    )


@router.get("/lessons/new")
def new_form(request: Request, data: Data, under: str = "") -> Response:
    path, _, symbol = under.partition("::")
    draft = Lesson("", "", "", paths=(path,) if path else (), refs=(under,) if symbol else ())
    return page(request, "lessons/edit.html", record=None, lesson=draft, scopes=data.scopes(), **_CHOICES)


@router.post("/lessons/new")
def add(request: Request, data: Data, form: Posted) -> Response:
    saved = data.add(_fields(form), form.text("scope") or "repo")
    return done(request, address(saved.entry.lesson), saved.note)


@router.get("/lesson/edit")
def edit_form(request: Request, data: Data, id: str) -> Response:
    record = data.record(id)
    values = {"record": record, "lesson": record.latest, "scopes": data.scopes()}
    return page(request, "lessons/edit.html", **values, **_CHOICES)


@router.post("/lesson/edit")
def edit(request: Request, data: Data, form: Posted) -> Response:
    current = data.record(form.text("id")).unchanged_since(form).latest
    fields = _fields(form, had_guard=current.guard is not None)
    saved = data.update(current, fields, form.text("scope") or current.scope)
    return done(request, address(saved.entry.lesson), saved.note)


@router.post("/lesson/repropose")
def repropose(request: Request, data: Data, form: Posted) -> Response:
    saved = data.repropose(form.text("id"))
    return done(request, address(saved.entry.lesson), saved.note)


@router.post("/lesson/forget")
def forget(request: Request, data: Data, form: Posted) -> Response:
    lesson = data.record(form.text("id")).unchanged_since(form).latest
    forgotten = data.forget(lesson.id, form.text("reason"))
    title = quoted([lesson.title])
    note = (
        f"Forgot {title}"
        if forgotten.changed
        else f"Only the reviews of {title} are left, so nothing was changed."
    )
    return done(request, "/skills" if lesson.kind == "skill" else "/lessons", note)


@router.post("/lesson/decide/{decision}")
def decide(
    request: Request, place: Here, data: Data, form: Posted, decision: Literal["flag", "expire", "reconfirm"]
) -> Response:
    record = data.record(form.text("id")).unchanged_since(form)
    in_force = record.entry.lesson
    if decision == "expire" and not form.text("reason"):
        raise HardwonError("To expire it takes a reason.", "Say why it no longer holds.")
    settled = data.decide(in_force, decision, form.text("reason"))
    note = _decided(record, settled, decision, on_server=bool(place.team))
    return done(request, url("/lesson", id=in_force.id), note)


def _decided(record: Record, settled: Settled, decision: str, *, on_server: bool) -> str:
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
        fields["guard"] = {type: form.raw("pattern")}
        fields["guard"] |= {it: form.raw(it) for it in ("language", "bad", "good", "mode")}
    elif not had_guard and any(form.text(name) for name in ("pattern", "language", "bad", "good")):
        raise HardwonError(
            "The guard is filled in, but has no type.", "Choose its type, or clear its fields."
        )
    return fields
