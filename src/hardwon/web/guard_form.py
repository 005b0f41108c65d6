"""A guard on the pages: what its card shows, and what its form sends."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hardwon.core.guard import Guard
from hardwon.guards.wording import parts_of

if TYPE_CHECKING:
    from hardwon.web.forms import Form

_TEXTS = ("language", "bad", "good", "mode", "unless", "occasion", "due")
_SWITCHES = ("new_files", "verbatim")


@dataclass(frozen=True, slots=True)
class GuardCard:
    guard: Guard
    options: list[tuple[str, str]]  # Each with its title.
    examples: list[tuple[str, str]]  # The bad one first.


def guard_card(fields: dict[str, Any]) -> GuardCard:
    guard = Guard.from_dict(fields)
    parts = list(parts_of(guard).items())
    options = len(parts) - sum(map(bool, guard.examples))
    return GuardCard(guard, parts[:options], parts[options:])


def posted_guard(form: Form, type: str) -> dict[str, Any]:
    """With every key, so that one which was cleared replaces what the lesson has."""
    texts = {name: form.raw(name) for name in _TEXTS}
    switches = {name: form.flag(name) for name in _SWITCHES}
    return {type: form.raw("pattern"), **texts, **switches}
