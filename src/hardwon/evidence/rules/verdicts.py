"""What a rule's numbers allow one to say, and what to do next."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from hardwon.core.text import counted
from hardwon.evidence.cells import FEWEST, wilson
from hardwon.evidence.rules.difference import Difference, difference
from hardwon.evidence.rules.records import Counts, RuleRow

OBSERVATION = "Before and after is an observation, not an experiment: other things changed too."
_FEWEST_IGNORED = 3
_OFTEN = 0.1  # A rule is still broken often if the whole interval for its share lies above this.

VerdictName = Literal[
    "broken-less",
    "broken-more",
    "still-broken",
    "warning-ignored",
    "mended",
    "never-broken",
    "never-applied",
    "corrected-again",
    "not-corrected",
    "too-few",
]
# What a person can do about it. Each door words these itself.
Action = Literal["admit", "block", "add-guard", "check-paths", "inspect"]


@dataclass(frozen=True, slots=True)
class Change:
    moment: Literal["written", "admitted"]
    interval: Difference

    @property
    def since(self) -> str:
        return "since it was written" if self.moment == "written" else "since its guard was admitted"


@dataclass(frozen=True, slots=True)
class Verdict:
    name: VerdictName
    words: str
    next_step: str
    action: Action | None = None
    change: Change | None = None  # Only where the interval for the difference excludes none.

    def to_json(self) -> dict[str, Any]:
        change = self.change and {"moment": self.change.moment, "interval": list(self.change.interval)}
        return {"verdict": self.name, "words": self.words, "next_step": self.next_step, "change": change}


def verdict_of(row: RuleRow) -> Verdict:
    if row.mode is None:
        return _of_advice(row)
    total = row.before + row.after
    if not total.applied and not total.unknown and row.attempts >= FEWEST:
        words = f"Never applied, in {counted(row.attempts, 'attempt')}."
        return Verdict("never-applied", words, "Check its paths, or retire it.", "check-paths")
    if not total.broken and total.applied >= FEWEST:
        return Verdict(
            "never-broken", "Never broken, so its text may not be needed.", "Keep the guard alone."
        )
    return _of_broken_rule(row, _change_in(row))


def _of_broken_rule(row: RuleRow, change: Change | None) -> Verdict:
    """The first that holds."""
    guarded = row.guarded
    latest = _latest(row)
    ignored = guarded.shipped - row.shipped_unhooked
    if row.mode == "warn" and ignored >= _FEWEST_IGNORED and 2 * ignored > guarded.broken:
        words = f"Its warning is ignored: {ignored:,} of {counted(guarded.broken, 'break')} shipped."
        return Verdict("warning-ignored", words, "Make it block.", "block", change)
    if latest.applied < FEWEST:
        return _too_few(row, "Too few attempts to say.")
    if change and change.interval.is_fall and not _is_often(latest):
        return Verdict("broken-less", f"Broken less {change.since}.", *_to_keep(row), change)
    if not latest.broken:
        return _too_few(row, "Not broken lately, but too few attempts to say that it changed.")
    if latest is guarded and guarded.mended == guarded.broken:
        return Verdict("mended", "Still broken, but mended every time.", "Keep the guard.", None, change)
    if change and change.interval.is_rise:
        return Verdict("broken-more", f"Broken more {change.since}.", *_to_enforce(row), change)
    words = f"Still broken, though less {change.since}." if change else "Still broken."
    return Verdict("still-broken", words, *_to_enforce(row), change)


def _latest(row: RuleRow) -> Counts:
    """The shortest last stretch with enough attempts. Those before a rule was written never speak against it."""
    if row.guarded.applied >= FEWEST:
        return row.guarded
    return row.after if row.written_at else row.before + row.after


def _change_in(row: RuleRow) -> Change | None:
    """At the later of the two moments that has one."""
    if row.written_at is None:
        compared = [Change("admitted", found) for found in [difference(row.before, row.guarded)] if found]
    else:
        at_admission, at_writing = difference(row.written, row.guarded), difference(row.before, row.after)
        compared = [Change("admitted", at_admission)] if at_admission else []
        compared += [Change("written", at_writing)] if at_writing else []
    return next((each for each in compared if each.interval.is_fall or each.interval.is_rise), None)


def _is_often(counts: Counts) -> bool:
    return wilson(counts.broken, counts.applied)[0] > _OFTEN


def _too_few(row: RuleRow, words: str) -> Verdict:
    if row.status == "proposed" and (row.before + row.after).broken:
        return Verdict("too-few", words, "Admit its guard.", "admit")
    return Verdict("too-few", words, "Look again after more attempts.")


def _to_keep(row: RuleRow) -> tuple[str, Action | None]:
    return ("Admit its guard to keep it so.", "admit") if row.status == "proposed" else ("Keep it.", None)


def _to_enforce(row: RuleRow) -> tuple[str, Action | None]:
    if row.mode == "warn" or row.status == "proposed":
        return "Make it block.", "block"
    if row.guarded.shipped > row.shipped_when_warned:
        return "See how the breaks got past its guard.", "inspect"
    return "Its guard blocks it from now on.", None


def _of_advice(row: RuleRow) -> Verdict:
    """Nothing shows when advice applied, so no change is ever claimed for it."""
    if row.corrected_after:
        words = f"A person had to say it again, in {counted(row.corrected_after, 'attempt')}."
        return Verdict("corrected-again", words, "Give it a guard, or reword it.", "add-guard")
    if row.after.applied >= FEWEST:
        return Verdict("not-corrected", "Nobody has had to say it again.", "Keep it.")
    return Verdict("too-few", "Too few attempts to say.", "Look again after more attempts.")
