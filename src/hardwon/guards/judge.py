"""Judges one change of one file. The hook and `check` share this."""

from __future__ import annotations

from hardwon.core.changes import new_matches, replaced_text, squeezed, without_conflict_marks
from hardwon.core.errors import GuardError
from hardwon.guards import engines
from hardwon.guards.active import Hit, Verdict
from hardwon.guards.languages import grammar_for
from hardwon.guards.waivers import waiver_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from hardwon.core.changes import Match
    from hardwon.guards.active import ActiveGuard

MAX_FILE_BYTES = 1024 * 1024
TOO_LARGE = "the file is larger than 1 MB"


def judge(
    guards: Sequence[ActiveGuard],
    path: str,
    before: str | Callable[[], str],
    after: str,
    moved_from: str | None = None,
) -> Verdict:
    """The matches that the change adds. The guards are those that cover the path.

    If `before` is costly to get, pass a function: it is called only when something matches.
    """
    folded = after.casefold()
    armed = [active for active in guards if active.could_match(folded)]
    if len(after) > MAX_FILE_BYTES:
        return unjudged(armed, TOO_LARGE)
    verdict = Verdict()
    after = without_conflict_marks(after) if armed else after
    found = _find(armed, path, after, verdict)
    fired = [active for active in armed if found.get(active)]
    if not fired:
        return verdict
    before = without_conflict_marks(before if isinstance(before, str) else before())
    if len(before) > 2 * MAX_FILE_BYTES:
        return unjudged(armed, TOO_LARGE)
    # To a guard that did not cover a moved file's old place, all of the file is new.
    had = [active for active in fired if moved_from is None or active.covers(moved_from)]
    had = [active for active in had if _may_be_old(active, found[active], before, after)]
    existing = _find(had, path, before, Verdict())
    for active in fired:
        verdict.hits += _added(active, path, before, existing.get(active, []), after, found[active])
    verdict.hits.sort(key=lambda hit: hit.line)
    return verdict


def matches_in(active: ActiveGuard, path: str, text: str) -> list[Match]:
    """None at all where the guard cannot look."""
    if not active.could_match(text.casefold()):
        return []
    return _find([active], path, without_conflict_marks(text), Verdict()).get(active, [])


def unjudged(guards: Sequence[ActiveGuard], cause: str) -> Verdict:
    verdict = Verdict()
    verdict.skipped = [(active, cause) for active in guards]
    return verdict


def _may_be_old(active: ActiveGuard, matches: list[Match], before: str, after: str) -> bool:
    """The old text need not be parsed if no match begins as anything in it did, and none was replaced."""
    if not before or not active.could_match(before.casefold()):
        return False
    flat = squeezed(before)
    if len(matches) > 20 or any(squeezed(text.partition("\n")[0]) in flat for _, _, text in matches):
        return True
    longest = max(last - first for first, last, _ in matches)
    return active.could_match(replaced_text(before, after, longest).casefold())


def _find(
    guards: Sequence[ActiveGuard], path: str, text: str, verdict: Verdict
) -> dict[ActiveGuard, list[Match]]:
    found: dict[ActiveGuard, list[Match]] = {}
    by_grammar: dict[str, dict[ActiveGuard, dict[str, Any]]] = {}
    for active in guards if text else ():
        language = active.guard.language or ""
        if active.rule:
            by_grammar.setdefault(grammar_for(language, path) or language, {})[active] = active.rule
            continue
        try:
            found[active] = engines.guard_matches(active.guard, text)
        except GuardError as error:
            verdict.failed.append((active, error.problem))
    for grammar, rules in by_grammar.items():
        found |= _find_in_tree(engines.Tree(text, grammar), rules, verdict)
    return found


def _find_in_tree(
    tree: engines.Tree, rules: dict[ActiveGuard, dict[str, Any]], verdict: Verdict
) -> dict[ActiveGuard, list[Match]]:
    try:
        found = dict(zip(rules, tree.matches_of_each(list(rules.values())), strict=True))
    except GuardError:  # One of them is at fault. The others still count.
        found = {}
        for active, rule in rules.items():
            try:
                found[active] = tree.matches(rule)
            except GuardError as error:
                verdict.failed.append((active, error.problem))
    silent = [active for active, matches in found.items() if not matches]
    if silent and (broken := "\n".join(tree.broken_parts()).casefold()):
        # A syntax error can hide a match.
        hidden = (active for active in silent if active.could_match(broken))
        verdict.skipped += [(active, "part of the file does not parse") for active in hidden]
    return found


def _added(
    active: ActiveGuard, path: str, before: str, old: list[Match], after: str, new: list[Match]
) -> list[Hit]:
    old_lines, new_lines = before.split("\n"), after.split("\n")
    old_waivers = {line: waiver_at(old_lines, line, active) for line in {match[0] for match in old}}
    new_waivers = {line: waiver_at(new_lines, line, active) for line in {match[0] for match in new}}
    hits: dict[int, Hit] = {}
    # Waived and plain matches are compared apart, so adding or dropping a waiver is a change too.
    for waived in (False, True):
        were = [match for match in old if (old_waivers[match[0]] is not None) == waived]
        are = [match for match in new if (new_waivers[match[0]] is not None) == waived]
        for match in new_matches(before, were, after, are) if were and are else are:
            line = match[0]
            hit = hits.setdefault(line, Hit(active, path, line + 1, new_lines[line], new_waivers[line]))
            hit.matches.append(match)
            hit.file_lines = new_lines
    return list(hits.values())
