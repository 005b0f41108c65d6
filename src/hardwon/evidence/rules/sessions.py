"""Which attempt an event counts for. A subagent's work is its parent's."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from hardwon.evidence.counting.assessment_store import KnownAttempt
from hardwon.evidence.rules.records import Conduct


def as_if_kept(attempts: Iterable[KnownAttempt]) -> dict[str, Conduct]:
    """For each attempt that has receipts. A parent and its subagents share one."""
    known = {each.attempt: each for each in attempts}
    roots = _roots(known)
    by_root: dict[str, Conduct] = {}
    # The parent describes it. If that left only a transcript, its first subagent does.
    for each in sorted(known.values(), key=lambda it: (bool(it.parent), it.started or "~", it.attempt)):
        root = roots[each.attempt]
        by_root.setdefault(
            root, Conduct(root, each.started or "", "kept", "receipts", each.agent, each.model)
        )
    return {attempt: by_root[roots[attempt]] for attempt in known}


def _roots(known: Mapping[str, KnownAttempt]) -> dict[str, str]:
    """A device may send anything: a ring of parents, or a very long line of them."""
    roots: dict[str, str] = {}
    for attempt in sorted(known):
        passed = set()
        while attempt not in roots and attempt not in passed:
            passed.add(attempt)
            attempt = (known[attempt].parent if attempt in known else None) or attempt
        roots |= dict.fromkeys(passed, roots.get(attempt, attempt))
    return roots


def as_first_named(attempt: str) -> str:
    """A server adds `~` and a digest to an id that another clone named first.

    That happens when a repository is cloned again in its old place, where the old transcripts are found again.
    """
    return attempt.partition("~")[0]
