"""A folder of lesson, skill and review files: the repository's, the user's, the organisation's or a package's."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, cast

from hardwon.core import front_matter
from hardwon.core.errors import HardwonError, RefusedError, StoreError
from hardwon.core.lesson import Lesson, Scope
from hardwon.core.lesson_fields import has_conflict, lesson_from
from hardwon.core.review import Decision, Review
from hardwon.store.config import NewerFormatError
from hardwon.store.journal import Batch
from hardwon.system import files

REVIEW_FORMAT = 2  # A review states the lowest that can hold its guard, so older releases read the others.
DAMAGED = (HardwonError, OSError, ValueError, LookupError, TypeError, RecursionError)  # From a bad review.
_MAX_BYTES = 1024 * 1024
_NOT_IN_HEADER = (
    "text",
    "extra",
    "scope",
    "source_path",
    "package",
    "line",
    "heading",
    "context",
    "on_request",
)


@dataclass(frozen=True, slots=True)
class Shelf:
    scope: Scope
    folder: str
    shown_as: str  # The folder as messages name it.
    package: str | None = None  # Where it came from. Such a shelf is only read.

    def path_of(self, id: str, *, skill: bool | None = None) -> str:
        """The record's file, from the shelf. Without `skill`, whichever kind is there."""
        page = f"skills/{id}/SKILL.md"
        if skill is None:
            skill = os.path.exists(os.path.join(self.folder, page))
        return page if skill else f"lessons/{id}.md"

    def read(self, id: str) -> Lesson | None:
        path = self.path_of(id)
        try:
            return self._placed(parse_lesson(files.read_text(self._inside(path), _MAX_BYTES), id))
        except FileNotFoundError:
            return None
        except HardwonError as error:
            raise HardwonError(f"{self.shown_as}/{path}: {error.problem}", error.advice) from None
        except OSError as error:
            raise StoreError(f"{self.shown_as}/{path}: {error.strerror}.", "Make it readable.") from None

    def write(self, lesson: Lesson, batch: Batch) -> Lesson:
        path = self._inside(self.path_of(lesson.id, skill=lesson.kind == "skill"))
        batch.wanted[path] = format_lesson(lesson).encode()
        return self._placed(lesson)

    def delete(self, id: str, batch: Batch) -> None:
        batch.wanted[os.path.join(self.folder, self.path_of(id))] = None

    def reviews(self, id: str) -> tuple[list[Review], list[HardwonError]]:
        """The reviews that can be read, and what is wrong with the others."""
        found: list[Review] = []
        problems: list[HardwonError] = []
        for name in files.names_in(os.path.join(self.folder, "reviews", id)):
            if not name.endswith(".json"):
                continue
            path = f"reviews/{id}/{name}"
            try:
                data = json.loads(files.read_text(self._inside(path), _MAX_BYTES))
                found.append(self.parse_review(name.removesuffix(".json"), id, data))
            except NewerFormatError as error:
                problems.append(error)
            except DAMAGED:
                problem = f"{self.shown_as}/{path} is damaged or was edited, so it does not count."
                problems.append(StoreError(problem, "Restore it with git."))
        return sorted(found, key=lambda review: (review.at, review.id)), problems

    def add_review(self, review: Review, batch: Batch) -> None:
        path = self._inside(f"reviews/{review.content.id}/{review.id}.json")
        batch.wanted[path] = format_review(review).encode()
        # Hooks stat this one folder, not each lesson's.
        batch.touched.add(os.path.join(self.folder, "reviews"))

    def parse_review(self, name: str, lesson: str, data: dict[str, Any]) -> Review:
        if data["format"] > REVIEW_FORMAT:
            raise NewerFormatError(f"{self.shown_as}/reviews/{lesson}/{name}.json")
        content = lesson_from(dict(data["content"]), id=lesson)
        if content.version != data["version"] or data["lesson"] != lesson:
            raise ValueError("not the content that was reviewed")
        return Review(
            id=name,
            # A newer release's decision changes no status, but keeps its place among the reviews.
            decision=cast(Decision, str(data["decision"])),
            by=str(data["by"]),
            at=str(data["at"]),
            content=self._placed(content),
            reason=data.get("reason"),
            supersedes=tuple(map(str, data["supersedes"])),
            keeps=data.get("keeps"),
            fingerprints=dict(data.get("fingerprints") or {}),
        )

    def _placed(self, lesson: Lesson) -> Lesson:
        path = self.path_of(lesson.id, skill=lesson.kind == "skill")
        scope = "workflow" if lesson.workflow and self.scope == "repo" else self.scope
        return replace(lesson, scope=scope, source_path=f"{self.shown_as}/{path}", package=self.package)

    def _inside(self, path: str) -> str:
        """A clone can hold a link to anywhere, and we neither read nor write through one."""
        full = os.path.join(self.folder, path)
        if self.scope == "repo" and _may_lead_elsewhere(self.folder, path):
            holder = os.path.join(os.path.dirname(self.folder), "")
            if not os.path.realpath(full).startswith(holder):
                raise StoreError(f"{full} is a link out of the repository.", "Put the file itself there.")
        return full


def _may_lead_elsewhere(folder: str, path: str) -> bool:
    """Much cheaper than resolving the whole path. On Windows, `islink` does not know a junction."""
    steps = accumulate(path.split("/"), lambda above, name: f"{above}/{name}", initial=folder)
    return os.name == "nt" or ".." in path or path.startswith("/") or any(map(os.path.islink, steps))


def refuse_if_packaged(lesson: Lesson) -> None:
    if lesson.package:
        raise RefusedError(
            f"{lesson.id} came in the package of {lesson.package}, and cannot be changed or decided here.",
            "Run `hardwon team pull`, which makes it this repository's own once its version has gone to all."
            if lesson.scope == "repo"
            else "Do it on that server's pages, then run `hardwon team pull`.",
        )


def stored_fields(lesson: Lesson) -> dict[str, Any]:
    known = {name: value for name, value in lesson.to_dict().items() if name not in _NOT_IN_HEADER}
    return {"id": lesson.id, "kind": lesson.kind, **known, **lesson.extra, "text": lesson.text}


def format_lesson(lesson: Lesson) -> str:
    header = stored_fields(lesson) | {"id": front_matter.Quoted(lesson.id)}
    return front_matter.join(header, header.pop("text"))


def format_review(review: Review) -> str:
    data = {
        "format": review.content.guard.format if review.content.guard else 1,
        "lesson": review.content.id,
        "decision": review.decision,
        "by": review.by,
        "at": review.at,
        "reason": review.reason,
        "version": review.content.version,
        "keeps": review.keeps,
        "supersedes": list(review.supersedes),
        "fingerprints": review.fingerprints,
        "content": stored_fields(review.content),
    }
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def parse_lesson(text: str, id: str) -> Lesson:
    if conflict := has_conflict(text):
        line = text.count("\n", 0, conflict.start()) + 1
        raise HardwonError(f"It has merge conflict markers at line {line}.", "Resolve the conflict.")
    header, body = front_matter.split(text)
    if header is None and text.lstrip("\n").startswith("---"):
        raise HardwonError("Its front matter is not closed.", "End it with a line of three hyphens.")
    return lesson_from(front_matter.load(header or "") | {"text": body}, id=id)
