"""A file's text as it may travel: without secrets, and readable as what its path says it is."""

from __future__ import annotations

import json
import os
from dataclasses import replace
from typing import Any

from hardwon.cases import storage
from hardwon.core.errors import HardwonError
from hardwon.core.lesson import REVIEWED_FIELDS
from hardwon.core.lesson_fields import lesson_from
from hardwon.core.secrets.records import redacted, without_secrets
from hardwon.core.secrets.redact import REDACTED, redact
from hardwon.core.text import well_formed
from hardwon.playbooks.profile import recipe_storage
from hardwon.playbooks.storage import PLAYBOOKS, WORKFLOWS
from hardwon.store.config import NewerFormatError
from hardwon.store.layout import FOLDER
from hardwon.store.shelf import Shelf, format_lesson, parse_lesson
from hardwon.team.push.json_depth import is_too_deep
from hardwon.team.push.paths import kind_of, record_at


def cleaned(path: str, text: str) -> str:
    """A text with no secret stays as it is. A record is redacted by field, so that it still parses."""
    kind = kind_of(path)
    if kind == "ignores":  # What was left out stays unnamed. A server needs only what was taken back in.
        return redact("".join(line for line in text.splitlines(keepends=True) if line.startswith("!")))
    try:
        if kind in ("lessons", "skills"):
            text = _cleaned_lesson(text, record_at(path)[1])
        elif kind in ("reviews", "cases", "recipe"):
            stored = _loaded(text)
            clean = _cleaned_review(path, stored) if kind == "reviews" else redacted(stored)
            if clean != stored:
                text = json.dumps(clean, indent=2) + "\n"
        else:
            text = redact(text)
    except (ValueError, RecursionError):
        raise _damaged() from None
    check_record(path, text)
    return text


def check_record(path: str, text: str) -> None:
    kind, id = record_at(path)
    name = os.path.splitext(os.path.basename(path))[0]
    try:
        if well_formed(text) != text or "\0" in text:
            raise ValueError("not text")
        if kind in ("lessons", "skills"):
            parse_lesson(text, id)
        elif kind == "reviews":
            Shelf("repo", FOLDER, FOLDER).parse_review(name, id, _loaded(text))
        elif kind in ("cases", "recipe"):
            stored = _loaded(text)
            if stored["format"] > (storage.CASE_FORMAT if kind == "cases" else recipe_storage.FORMAT):
                raise NewerFormatError("It")
            (storage.event_from if kind == "cases" else recipe_storage.recipe_from)(name, stored)
        elif kind in ("playbooks", "workflows"):
            (PLAYBOOKS if kind == "playbooks" else WORKFLOWS).parse(text, id)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise _damaged() from None


def _loaded(text: str) -> Any:
    """Python parses more than a page, an answer or PostgreSQL can hold: NaN, NUL and half a character."""
    if is_too_deep(text.encode()):
        raise ValueError("too deep")
    stored = json.loads(text)
    written = json.dumps(stored, ensure_ascii=False, allow_nan=False)
    if well_formed(written) != written or "\\u0000" in written.replace("\\\\", ""):
        raise ValueError("not text")
    return stored


def _cleaned_review(path: str, stored: Any) -> Any:
    """What a review covers cannot be changed, so one that covers a secret stays behind."""
    check_record(path, json.dumps(stored))
    content = lesson_from(dict(stored["content"]), id=record_at(path)[1])
    if without_secrets(content).version != content.version:
        raise HardwonError(
            "The lesson that it covers holds what looks like a secret.",
            "Take that out of the lesson, and admit it again.",
        )
    covered = {name: value for name, value in stored["content"].items() if name in REVIEWED_FIELDS}
    clean = redacted(stored)
    return clean | {"content": clean["content"] | covered}


def _cleaned_lesson(text: str, id: str) -> str:
    lesson = parse_lesson(text, id)
    clean = without_secrets(lesson)
    # Only its key may tell that a value is a secret.
    named = {key for key, value in clean.extra.items() if redact(f"{key}: {value}") != f"{key}: {value}"}
    header_comments = "\n".join(line for line in text.split("\n") if "#" in line and line not in lesson.text)
    if clean == lesson and not named and redact(header_comments) == header_comments:
        return text
    return format_lesson(replace(clean, extra=clean.extra | dict.fromkeys(named, REDACTED)))


def _damaged() -> HardwonError:
    return HardwonError("It is damaged, or was edited.", "Restore it with git.")
