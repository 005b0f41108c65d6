"""Whether a rule applied, where its guard names its occasion. It changes no verdict. The hook imports this."""

from __future__ import annotations

from hardwon.core.changes import added_lines
from hardwon.core.errors import GuardError
from hardwon.guards import engines
from hardwon.guards.active import ActiveGuard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.core.guard import Guard
    from hardwon.store.index.reader import Index


def met_by_edit(index: Index, rows: list[int], path: str, before: str, after: str) -> list[str]:
    """The lessons for which this is an occasion. `rows` are those of the guards that name one."""
    covering = [active for active in _loaded(index, rows) if active.covers(path)]
    added = added_text(before, after) if covering else ""
    return [active.lesson for active in covering if is_occasion(active, added)]


def met_by_command(index: Index, rows: list[int], line: str) -> list[str]:
    on_commands = (active for active in _loaded(index, rows) if active.guard.type == "command")
    return [active.lesson for active in on_commands if is_occasion(active, line)]


def _loaded(index: Index, rows: list[int]) -> list[ActiveGuard]:
    return [ActiveGuard.from_dict(index.guard_spec(row)) for row in rows]


def added_text(before: str, after: str) -> str:
    lines = after.split("\n")
    return "\n".join(lines[number] for number in added_lines(before, after))


def is_occasion(active: ActiveGuard, work: str) -> bool:
    """`work` is the lines that an edit adds, or a shell line. Without an occasion, all work in its paths is one."""
    folded = work.casefold() if active.occasion_literals else ""
    if active.occasion_literals and not any(literal in folded for literal in active.occasion_literals):
        return False
    try:
        return matches_occasion(active.guard, work)
    except GuardError:  # The report can do without it, and the hook's answer must not change.
        return False


def matches_occasion(guard: Guard, work: str) -> bool:
    if not guard.occasion:
        return True
    if guard.type == "command":
        from hardwon.guards.commands import matching, spelled

        return bool(matching(guard.occasion, spelled(work)))
    return bool(engines.regex_matches(guard.occasion, work))
