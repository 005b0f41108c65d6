"""Makes a lesson from fields that came from outside: a file, an import, options or an agent."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from hardwon.core import front_matter, globs
from hardwon.core.errors import HardwonError
from hardwon.core.guard import DUES, MODES, OPTIONS, TYPES, Guard
from hardwon.core.lesson import KINDS, SEVERITIES, Kind, Lesson, canonical
from hardwon.core.text import shorten, unix_lines, well_formed

MAX_FIELD_CHARS = 100_000
ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
SLUG = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")

_Word = TypeVar("_Word", bound=str)
_KINDS: tuple[Kind, ...] = (*KINDS, "skill")
_CONFLICT = re.compile(r"^<{7}(?: .*)?$", re.MULTILINE)
_WORDS = (
    "rationale",
    "name",
    "description",
    "workflow",
    "author",
    "source",
    "branch",
    "attempt",
    "case",
    "commit",
    "created",
)
_LISTS = ("alternatives", "paths", "watch", "tags", "refs")
_SWITCHES = ("required", "pinned")
_GUARD_KEYS = (*TYPES, "language", "bad", "good", "mode", *OPTIONS)
STORED_FIELDS = ("id", "text", "kind", "severity", "guard", *_WORDS, *_LISTS, *_SWITCHES)


def lesson_from(data: Mapping[str, Any], *, id: str) -> Lesson:
    """Keys that this release does not know are kept in `extra`."""
    text = canonical(_words(data, "text") or "")
    if not text.strip():
        raise HardwonError("The lesson has no text.", "Say what to do, and why.")
    if has_conflict(text):
        raise HardwonError(
            "The text holds merge conflict markers.", "Resolve them, or indent them if you mean them."
        )
    values: dict[str, Any] = {name: (_words(data, name) or "").strip() or None for name in _WORDS}
    values |= {name: _list(data, name) for name in _LISTS}
    values |= {name: _switch(data, name) for name in _SWITCHES}
    guard = guard_from(data["guard"]) if data.get("guard") else None
    severity = _choice(data, "severity", SEVERITIES)
    kind = _choice(data, "kind", _KINDS) or ("constraint" if severity or guard else "fact")
    globs.expand(values["paths"])
    if kind == "skill" and not SLUG.fullmatch(values["name"] or ""):
        raise HardwonError(
            f"`{values['name'] or ''}` is no skill name.", "Use lower-case words joined by hyphens."
        )
    extra = {name: value for name, value in data.items() if name not in STORED_FIELDS}
    return Lesson(id=id, text=text, kind=kind, severity=severity, guard=guard, extra=extra, **values)


def has_conflict(text: str) -> re.Match[str] | None:
    opening = _CONFLICT.search(text)
    return opening if opening and "\n>>>>>>>" in text[opening.end() :] else None


def guard_from(data: object) -> Guard:
    given = [name for name in TYPES if data.get(name)] if isinstance(data, dict) else []
    if not isinstance(data, dict) or len(given) != 1:
        raise HardwonError("A guard needs exactly one check.", f"Give it one of: {', '.join(TYPES)}.")
    type = given[0]
    is_rule = type == "ast" and isinstance(data[type], dict)
    guard = Guard(
        type,
        front_matter.dump(data[type]) if is_rule else _words(data, type) or "",
        (_words(data, "language") or "").lower() or None,
        _words(data, "bad") or "",
        _words(data, "good") or "",
        _choice(data, "mode", MODES) or "warn",
        unless=_words(data, "unless") or None,
        due=_choice(data, "due", DUES) or "stop",
        new_files=_switch(data, "new_files"),
        verbatim=_switch(data, "verbatim"),
        occasion=_words(data, "occasion") or None,
    )
    for name, types in OPTIONS.items():
        if type not in types and getattr(guard, name) not in (None, False, "stop"):
            raise HardwonError(
                f"A `{type}` guard takes no `{name}`.", f"Leave it out. It is for: {', '.join(types)}."
            )
    return guard


def refuse_unknown_guard_keys(data: object) -> None:
    """For new input, where a misspelt option would leave a guard that does something else."""
    unknown = [str(key) for key in data if key not in _GUARD_KEYS] if isinstance(data, dict) else []
    if not unknown:
        return
    from difflib import get_close_matches

    key = shorten(unknown[0], 40)
    advice = f"Its keys are: {', '.join(_GUARD_KEYS)}."
    if key in STORED_FIELDS:
        advice = "Give it beside `guard`, as a key of the lesson."
    elif close := get_close_matches(key.lower(), _GUARD_KEYS, n=1, cutoff=0.7):
        advice = f"Did you mean `{close[0]}`?"
    raise HardwonError(f"A guard has no key `{key}`.", advice)


def _words(data: Mapping[str, Any], name: str) -> str | None:
    value = data.get(name)
    if value is None:
        return None
    if not isinstance(value, str):
        raise HardwonError(f"`{name}` is not text.", "Give it as a string.")
    if len(value) > MAX_FIELD_CHARS:
        raise HardwonError(f"`{name}` has more than {MAX_FIELD_CHARS:,} characters.", "Shorten it.")
    return unix_lines(well_formed(value)).replace("\0", "").lstrip("\ufeff")


def _list(data: Mapping[str, Any], name: str) -> tuple[str, ...]:
    value = data.get(name) or []
    items = value if isinstance(value, list | tuple) else [value]
    words = ((_words({name: item}, name) or "").strip() for item in items)
    return tuple(dict.fromkeys(filter(None, words)))


def _switch(data: Mapping[str, Any], name: str) -> bool:
    value = str(data.get(name) or "false").lower()
    if value not in ("true", "yes", "false", "no"):
        raise HardwonError(f"`{name}` is `{shorten(value, 40)}`.", "Make it true or false.")
    return value in ("true", "yes")


def _choice(data: Mapping[str, Any], name: str, choices: Sequence[_Word]) -> _Word | None:
    value = (_words(data, name) or "").strip().lower()
    return one_of(choices, value, name) if value else None


def one_of(choices: Sequence[_Word], value: str, name: str) -> _Word:
    """A word from outside, with the type of the choices. `name` says what it should be, such as `scope`."""
    for choice in choices:
        if choice == value:
            return choice
    raise HardwonError(f"`{shorten(value, 40)}` is no {name}.", f"Use one of: {', '.join(choices)}.")
