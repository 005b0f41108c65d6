"""Reviews, and the status that follows from them."""

from __future__ import annotations

from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace
from graphlib import TopologicalSorter
from typing import Literal

from hardwon.core.lesson import Lesson, Status

Decision = Literal[
    "admit", "reject", "flag", "reconfirm", "expire", "off", "on", "move", "repropose", "withdraw", "restore"
]
# `team pull` writes these when a rollout takes a server's reviews back, or brings them again. One names, in
# `supersedes`, the earlier ones of its kind and all the reviews that do not count from then on.
FROM_A_ROLLOUT: tuple[Decision, ...] = ("withdraw", "restore")
PUSHED_AT = "@pushed"  # Among fingerprints that a server had from a push: its commit.


@dataclass(frozen=True, slots=True)
class Review:
    id: str
    decision: Decision
    by: str
    at: str
    content: Lesson
    reason: str | None = None
    supersedes: tuple[str, ...] = ()
    keeps: str | None = None  # On rejecting only a revision: the version that stays in force.
    fingerprints: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Standing:
    status: Status = "proposed"
    decided: Review | None = None  # The review that set the status. When admitted, its content is in force.
    needs_revision: str | None = None
    off: bool = False
    conflict: bool = False

    @property
    def outcome(self) -> tuple[Status, str | None]:
        return self.status, self.decided.content.version if self.decided else None


def heads(reviews: Iterable[Review]) -> list[str]:
    """The reviews that the next one supersedes."""
    known = [review for review in reviews if review.decision not in FROM_A_ROLLOUT]
    return sorted({review.id for review in known} - {old for review in known for old in review.supersedes})


def withdrawn_among(reviews: Iterable[Review]) -> set[str]:
    """The names that the latest withdrawals list. Where two branches each wrote one, both count."""
    withdrawals = {review.id: review for review in reviews if review.decision in FROM_A_ROLLOUT}
    replaced = {name for review in withdrawals.values() for name in review.supersedes}
    latest = [review for name, review in withdrawals.items() if name not in replaced]
    return {name for review in latest for name in review.supersedes} - withdrawals.keys()


def standing(reviews: Iterable[Review], withdrawn: Set[str] | None = None) -> Standing:
    """Order comes from `supersedes`, never from clocks. A loop in it raises graphlib.CycleError.

    `withdrawn` names reviews that change nothing, in place of those that the withdrawals among them name.
    """
    known = list(reviews)
    if len(known) == 1 and not known[0].supersedes and not withdrawn:  # Most lessons.
        return _step(Standing(), known[0])
    if withdrawn is None:
        withdrawn = withdrawn_among(known)
    by_id = {review.id: review for review in known if review.decision not in FROM_A_ROLLOUT}
    parents = {name: {old for old in each.supersedes if old in by_id} for name, each in by_id.items()}
    after: dict[str, Standing] = {}
    lineage: dict[str, set[str]] = {}

    def merged(tips: Iterable[str]) -> Standing:
        ordered = sorted(tips, key=lambda name: (by_id[name].at, name))
        if len(ordered) < 2:
            return after[ordered[0]] if ordered else Standing()
        common = set.intersection(*(lineage[tip] for tip in ordered))
        return _merge(merged(heads(by_id[name] for name in common)), [after[tip] for tip in ordered])

    for name in TopologicalSorter(parents).static_order():
        lineage[name] = {name}.union(*(lineage[old] for old in parents[name]))
        before = merged(parents[name])
        after[name] = before if name in withdrawn else _step(before, by_id[name])
    return merged(heads(by_id.values()))


def _step(before: Standing, review: Review) -> Standing:
    match review.decision:
        case "admit" | "reconfirm":
            unchanged = before.decided and before.decided.content.version == review.content.version
            return Standing("admitted", review, before.needs_revision if unchanged else None, before.off)
        case "reject" if review.keeps:
            return replace(before, conflict=False)
        case "reject":
            return Standing("rejected", review)
        case "repropose" if before.status == "rejected":
            return Standing()
        case "expire":
            return Standing("expired", review)
        case "flag":
            return replace(before, needs_revision=review.reason or "flagged")
        case "off" | "on":
            return replace(before, off=review.decision == "off")
    return before


def _merge(base: Standing, sides: list[Standing]) -> Standing:
    """A three-way merge. Branches that decided differently leave their common ancestor in force."""
    moved = [side for side in sides if side.outcome != base.outcome]
    if len({side.outcome for side in moved}) > 1:
        return replace(base, conflict=True)
    winners = moved or sides
    # A server has no code to take fingerprints of, so its review yields to one that took some.
    latest = sorted(winners, key=_fingerprinted)
    return replace(
        next((side for side in reversed(latest) if side.decided != base.decided), latest[-1]),
        needs_revision=next((side.needs_revision for side in winners if side.needs_revision), None),
        off=next((side.off for side in sides if side.off != base.off), base.off),
        conflict=any(side.conflict for side in winners),
    )


def _fingerprinted(side: Standing) -> tuple[bool, bool]:
    taken = side.decided.fingerprints if side.decided else {}
    return bool(taken), PUSHED_AT not in taken
