"""The kinds and fields of event that may leave a device. The server takes these, and no others.

They are a part of `store/event_types.py`, with limits. `tests/store/test_event_types.py` lists the rest.
"""

from __future__ import annotations

import json
from datetime import datetime
from typing import Annotated, Any, Literal, NotRequired, Required

from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from hardwon.cases.sighting import SOURCES
from hardwon.core import fence
from hardwon.core.guard import TYPES
from hardwon.core.text import digest
from hardwon.evidence.opportunity import OUTCOMES

MOST_EVENTS = 5000  # In one request.
MOST_TEXT_CHARS = 1024**2
MOST_WORDS_CHARS = 500


def _real_time(at: str) -> str:
    datetime.fromisoformat(at)
    return at


def _text(most: int, pattern: str = r"^[^\x00]+$") -> Any:
    return Field(max_length=most, pattern=pattern)


Id = Annotated[str, _text(64, r"^[A-Za-z0-9._-]+$")]
Time = Annotated[str, _text(24, r"^[12]\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$"), AfterValidator(_real_time)]
# These two are indexed, and PostgreSQL indexes about 2,700 bytes.
Attempt = Annotated[str, _text(200, r"^[^\x00\n~]+$")]
LessonId = Annotated[str, _text(500, r"^[^\x00\n]+$")]
Word = Annotated[str, _text(200)]
Words = Annotated[str, _text(MOST_WORDS_CHARS)]
Path = Annotated[str, _text(4096, r"^[^\x00]*$")]  # Empty stands for a command.
Paths = Annotated[list[Path], Field(max_length=2000)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Commit = Annotated[str, _text(64, r"^[0-9a-f]{7,}$")]


class _Event(TypedDict, total=False):
    id: Required[Id]
    at: Required[Time]
    kind: Required[str]
    attempt: Attempt
    agent: Word
    model: Word
    unattributed: Words


class _Version(TypedDict):
    lesson: LessonId
    version: Id


class _Attempt(_Event, total=False):
    agent_version: Word
    parent: Attempt
    workflow: Word
    worktree: Id  # A digest of its name.


class _Receipt(_Event, _Version, total=False):
    channel: Word
    manifest: Id
    occasion: Word
    form: Word
    tokens: Count


class _Repeated(_Event, _Version, total=False):
    rule: Id


class _Taught(_Event):
    lesson: LessonId


_Signatures = Annotated[list[Id], Field(max_length=5000)]


class _Replayed(_Event, total=False):
    attempt: Required[Attempt]  # type: ignore[misc]
    began: Required[Time]
    history: Id
    calls: Count
    kept: _Signatures
    mended: _Signatures
    shipped: _Signatures
    broken: _Signatures
    unknown: _Signatures
    passed_by: _Signatures


class _RuleDated(_Event):
    lesson: LessonId
    written: Time
    path: Path


class _Manifest(_Event):
    digest: Id
    occasion: Word
    tokens: Count
    trimmed: NotRequired[Annotated[list[LessonId], Field(max_length=100)]]
    omitted: NotRequired[Count]


class _Hit(_Version):
    mode: Word
    hash: Id
    line: NotRequired[Count]
    waived: NotRequired[bool]


class _Unable(_Version, total=False):
    cause: Words


_Unables = Annotated[list[_Unable], Field(max_length=5000)]


class _GuardRan(_Event, total=False):
    checkpoint: Required[Literal["edit", "stop", "commit", "ci"]]
    path: Path
    places: Paths
    only: Word
    duties: Annotated[list[_Version], Field(min_length=1, max_length=5000)]
    guards: Id
    denied: bool
    fired: Annotated[list[_Hit], Field(min_length=1, max_length=1000)]
    failed: _Unables
    skipped: _Unables
    occasions: Annotated[list[LessonId], Field(max_length=5000)]


class _Lines(_Event):
    path: Path
    lines: NotRequired[Annotated[str, _text(16_000, r"^[0-9a-f]*$")]]


class _Landed(_Event, total=False):
    paths: Paths


class _Scan(_Event, total=False):
    standing: Annotated[list[Annotated[Paths, Field(min_length=3, max_length=3)]], Field(max_length=1000)]
    unreached: Paths
    unavailable: Words


class _HookError(_Landed, total=False):
    cause: Words
    event: Word


class _Sighting(_Event, total=False):
    source: Required[Literal[SOURCES]]  # type: ignore[valid-type]
    lesson: LessonId
    version: Id
    type: Word
    target: Words
    path: Path
    line: Count
    hash: Id
    commit: Commit
    case: Id
    message: Words


class _Outcome(_Event, _Version, total=False):
    outcome: Required[Literal[OUTCOMES]]  # type: ignore[valid-type]
    sighting: Id
    reason: Words


class _HitJudged(_Event, total=False):
    lesson: Required[LessonId]
    sighting: Id
    path: Path
    hash: Id
    false: bool
    reason: Words


class _Waiver(TypedDict):
    id: Id
    action: Literal["waiver"]
    state: Literal["granted"]
    subject: LessonId
    path: Path


class _Decided(_Event):
    request: _Waiver


class _Guard(_Version):
    mode: Word
    type: Literal[TYPES]  # type: ignore[valid-type]
    language: Word | None
    globs: Annotated[list[Annotated[str, _text(1000)]], Field(max_length=2000)]


SHAPES: dict[str, Any] = {
    **dict.fromkeys(("installed", "delivered", "exposed", "retrieved", "acknowledged", "used"), _Receipt),
    **dict.fromkeys(("baseline", "delegated", "stop"), _Event),
    **dict.fromkeys(("write", "found"), _Lines),
    "attempt": _Attempt,
    "taught": _Taught,
    "repeated": _Repeated,
    "replayed": _Replayed,
    "rule-dated": _RuleDated,
    "manifest": _Manifest,
    "guard-ran": _GuardRan,
    "landed": _Landed,
    "scan": _Scan,
    "hook-error": _HookError,
    "sighting": _Sighting,
    "outcome": _Outcome,
    "hit-judged": _HitJudged,
    "request-decided": _Decided,
}
KINDS = tuple(SHAPES)
_ADAPTERS = {shape: TypeAdapter(shape) for shape in set(SHAPES.values())}
_GUARD_SET = TypeAdapter(list[_Guard], config=ConfigDict(strict=True))


class ShapeError(ValueError):
    """Says which field is wrong, and never quotes it."""


def shaped(event: object) -> dict[str, Any]:
    """With only the fields of its kind."""
    kind = event.get("kind") if isinstance(event, dict) else None
    if not isinstance(kind, str) or kind not in SHAPES:
        raise ShapeError("kind: not one that is pooled")
    try:
        filtered: dict[str, Any] = _ADAPTERS[SHAPES[kind]].validate_python(event, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        raise ShapeError(f"{'.'.join(map(str, first['loc']))}: {first['type']}") from None
    return filtered


def guard_set(text: str) -> list[dict[str, Any]] | None:
    try:
        return [dict(each) for each in _GUARD_SET.validate_python(json.loads(text))]
    except (ValueError, RecursionError):
        return None


def is_text_of(name: str, text: str) -> bool:
    """Whether it is the manifest or the guard set with that digest, so that none can stand in for another."""
    if len(text) > MOST_TEXT_CHARS:
        return False
    return fence.mark_of(text) == name or (digest(text) == name and guard_set(text) is not None)
