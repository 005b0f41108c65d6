"""A rule's row in words, for the terminal and the pages."""

from __future__ import annotations

from hardwon.core.text import counted
from hardwon.evidence.rules.records import Counts, RuleRow


def periods(row: RuleRow) -> list[tuple[str, Counts]]:
    """Each with its label. Once a guard has met attempts, its time stands apart from the rule's."""
    written, admitted = (row.written_at or "")[:10], (row.admitted_at or "")[:10]
    if not written:
        if not admitted:
            return [("so far", row.before + row.after)]
        return [(f"before it was admitted on {admitted}", row.before), ("since", row.after)]
    before = (f"before it was written on {written}", row.before)
    if row.guarded == Counts():
        return [before, ("since", row.after)]
    return [
        before,
        ("from then until its guard", row.written),
        (f"with its guard, from {admitted}", row.guarded),
    ]


def share(row: RuleRow, counts: Counts) -> str:
    if row.mode is None:
        told = f", and told to {counted(counts.applied, 'attempt')}" if counts.applied else ""
        return f"corrected in {counts.broken:,}{told}"
    return f"{counts.broken:,} of {counts.applied:,}" if counts.applied else "-"


def fates(counts: Counts) -> str:
    """What became of the breaks, and the attempts that are in neither number."""
    parts = {
        "mended": counts.mended,
        "shipped": counts.shipped,
        "not counted: too little on record": counts.unknown,
    }
    return ", ".join(f"{number:,} {name}" for name, number in parts.items() if number)


def remarks(row: RuleRow) -> list[str]:
    found = [
        f"Most attempts were by {change.before} before it was {change.moment}, and by {change.after} after."
        for change in row.worker_changes
    ]
    if row.shipped_unhooked:
        found.append(
            f"No hook judged {counted(row.shipped_unhooked, 'attempt')} that shipped a break since its guard."
        )
    if row.mode and (row.corrected_before or row.corrected_after):
        found.append(
            f"A person had to say it in {counted(row.corrected_before, 'attempt')} before, "
            f"and in {row.corrected_after:,} after."
        )
    return found
