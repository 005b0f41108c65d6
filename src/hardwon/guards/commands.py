"""`command` guards, which judge a shell call before it runs. The hook imports this."""

from __future__ import annotations

from hardwon.core import shell
from hardwon.core.errors import GuardError
from hardwon.core.paths import applies
from hardwon.guards import engines
from hardwon.guards.active import Hit, Verdict
from hardwon.guards.waivers import waiver_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.guards.active import ActiveGuard


def spelled(line: str) -> list[str]:
    """Each command of a shell line as guards see it. Quoted text is an ellipsis, so nothing matches in it."""
    calls = (command.argv for command in shell.commands(line) if command.argv)
    return [" ".join([argv[0].rpartition("/")[2], *map(_word, argv[1:])]) for argv in calls]


def _word(word: str) -> str:
    return word if len(word.split()) == 1 else "…"


def matching(pattern: str, calls: Sequence[str]) -> list[str]:
    """A pattern matches from the start of a command, so `pip install` leaves `uv pip install` alone."""
    return [
        calls[match[0]] for match in engines.regex_matches(f"^(?:{pattern})", "\n".join(calls), by_line=True)
    ]


def judge_command(guards: Sequence[ActiveGuard], line: str, paths: Sequence[str]) -> Verdict | None:
    """`paths` are where the command runs and what it names. None if no guard covers any of them."""
    covering = [active for active in guards if any(applies(active.globs, path) for path in paths)]
    if not covering:
        return None
    calls, lines, verdict = spelled(line), line.split("\n"), Verdict()
    folded = "\n".join(calls).casefold()
    for active in covering:
        try:
            found = matching(active.guard.pattern, calls) if active.could_match(folded) else []
        except GuardError as error:
            verdict.failed.append((active, error.problem))
            continue
        for call in dict.fromkeys(found):
            waivers = (waiver_at(lines, number, active) for number in range(len(lines)))
            verdict.hits.append(Hit(active, "", 1, call, next(filter(None, waivers), None)))
    return verdict
