"""`run` and `change` guards, which are duties. The hook imports this.

A duty is judged from an attempt's steps alone, so the hook, `check` and a transcript all get the same answer.
`shell_steps.py` turns a shell line into steps. A call that was refused has none.
"""

from __future__ import annotations

from hardwon.core.paths import applies
from hardwon.guards.active import Hit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Literal

    from hardwon.guards.active import ActiveGuard

    StepKind = Literal["edited", "generated", "ran", "told", "commit", "push"]

_MOST_NAMED = 5


class Step:
    """One thing that happened in an attempt.

    | Kind | Meaning | `names` |
    |---|---|---|
    | edited | The agent itself wrote or deleted files | Paths |
    | generated | A program that it ran did, such as a formatter | Paths |
    | ran | A command did some `run` duties | Their lessons |
    | told | The agent was told of some duties | Their lessons |
    | commit, push | It did that | |
    """

    __slots__ = ("kind", "names")

    def __init__(self, kind: StepKind, names: Sequence[str] = ()) -> None:
        self.kind = kind
        self.names = names

    def __repr__(self) -> str:
        return f"Step({self.kind!r}, {list(self.names)})"


class Standing:
    """Where an attempt stands with one duty."""

    __slots__ = ("changed", "owed_for", "told")

    def __init__(self, changed: list[str], owed_for: list[str], told: bool) -> None:
        self.changed = changed  # The files in the lesson's paths. With none, the duty does not apply.
        self.owed_for = owed_for  # Those of them for which it has not been done.
        self.told = told  # The agent has heard of it since it was last done.


def standing(duty: ActiveGuard, steps: Iterable[Step], undone: Iterable[str] = ()) -> Standing:
    """After these steps. `undone` are files whose change has left nothing behind."""
    passed_over = set(undone)
    ever_changed: set[str] = set()
    changed: dict[str, None] = {}
    owed_for: dict[str, None] = {}
    told = False
    is_done_for_good = False  # The file that a `change` duty asks for may be changed first or last.
    for step in steps:
        if step.kind in ("edited", "generated"):
            for path in step.names:
                # A formatter goes over the agent's work again. If that counted, two duties could chase each other.
                is_rewrite = step.kind == "generated" and path in ever_changed
                ever_changed.add(path)
                if duty.guard.type == "change" and applies(duty.targets, path):
                    is_done_for_good = True
                elif concerns(duty, path) and path not in passed_over and not is_rewrite:
                    changed[path] = None
                    owed_for[path] = None
        elif step.kind == "told" and duty.lesson in step.names:
            told = True
        elif step.kind == "ran" and duty.lesson in step.names:
            owed_for, told = {}, False
        elif step.kind == duty.guard.due:  # That commit or push is past, and the next answers for itself.
            changed, owed_for, told = {}, {}, False
    return Standing(list(changed), [] if is_done_for_good else list(owed_for), told)


def concerns(duty: ActiveGuard, path: str) -> bool:
    """Proposing a lesson is no change to the project."""
    return applies(duty.globs, path) and not path.startswith(".hardwon/")


def hit_for(duty: ActiveGuard, owed_for: Sequence[str], waiver: str | None = None) -> Hit:
    """Its text is what a person reads when asked for a waiver, which then holds for these files."""
    paths = sorted(owed_for)
    named = ", ".join(paths[:_MOST_NAMED])
    if len(paths) > _MOST_NAMED:
        named += f" and {len(paths) - _MOST_NAMED} more"
    return Hit(duty, "", 1, f"Due after changing {named}", waiver)
