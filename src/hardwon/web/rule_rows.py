"""The report's rows for rules, as the Memory, Evidence and lesson pages show them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hardwon.core.entry import SEARCHABLE
from hardwon.evidence.report import Report
from hardwon.evidence.rules import wording
from hardwon.evidence.rules.records import Counts, RuleRow
from hardwon.evidence.rules.verdicts import OBSERVATION, Verdict, VerdictName, verdict_of
from hardwon.store.workspace import Workspace
from hardwon.web.cache import cached_shelved
from hardwon.web.forms import Paged, paged
from hardwon.web.rule_chart import Chart, chart_of

# Each verdict's short name and tone, in the order of the rows: what needs a person comes first.
VERDICTS: dict[VerdictName, tuple[str, str]] = {
    "warning-ignored": ("Warning ignored", "bad"),
    "broken-more": ("Broken more", "bad"),
    "still-broken": ("Still broken", "bad"),
    "corrected-again": ("Said again", "bad"),
    "mended": ("Broken, then mended", "warn"),
    "broken-less": ("Broken less", "good"),
    "not-corrected": ("Not said again", "good"),
    "never-broken": ("Never broken", ""),
    "never-applied": ("Never applied", ""),
    "too-few": ("Too few to say", ""),
}
_ORDER = list(VERDICTS)


@dataclass(frozen=True, slots=True)
class Period:
    label: str
    counts: Counts
    share: str
    fates: str


@dataclass(frozen=True, slots=True)
class ShownRule:
    row: RuleRow
    verdict: Verdict
    tone: str
    periods: list[Period]
    remarks: list[str]
    chart: Chart | None


@dataclass(frozen=True, slots=True)
class Tally:
    verdict: VerdictName
    title: str
    tone: str
    rules: int


@dataclass(frozen=True, slots=True)
class ShownRules:
    listed: Paged[ShownRule]
    tallies: list[Tally]  # Of all rules, whichever are listed.
    observation: str = OBSERVATION


def shown_rules(rows: Sequence[RuleRow], size: int, number: int = 1, only: str = "") -> ShownRules:
    """One page of them, of `only` that verdict if it is given. No other row is drawn."""
    judged = sorted(((row, verdict_of(row)) for row in rows), key=lambda pair: _ORDER.index(pair[1].name))
    counted = Counter(verdict.name for _, verdict in judged)
    tallies = [Tally(name, *VERDICTS[name], rules) for name, rules in counted.items()]
    wanted = paged([pair for pair in judged if only in ("", pair[1].name)], number, size)
    shown = [_shown(row, verdict) for row, verdict in wanted.rows]
    return ShownRules(Paged(shown, wanted.number, wanted.total, size), tallies)


def standing_rules(workspace: Workspace, report: Report) -> list[RuleRow]:
    """The last counts, with each lesson as it stands now, so that a step which was taken is not offered again."""
    entries = {entry.lesson.id: entry for entry in cached_shelved(workspace)}
    rows = []
    for row in report.rules:
        entry = entries.get(row.lesson)
        if row.status == "synced":
            rows.append(row)
        elif entry and entry.status in SEARCHABLE and bool(entry.lesson.guard) == bool(row.mode):
            mode = entry.lesson.guard.mode if entry.lesson.guard else None
            warned = row.guarded.shipped if row.mode == "warn" else row.shipped_when_warned
            now = replace(row, title=entry.lesson.title, status=entry.status, mode=mode)
            rows.append(replace(now, shipped_when_warned=warned))
    return rows


def _shown(row: RuleRow, verdict: Verdict) -> ShownRule:
    periods = [
        Period(label, counts, wording.share(row, counts), wording.fates(counts))
        for label, counts in wording.periods(row)
    ]
    return ShownRule(row, verdict, VERDICTS[verdict.name][1], periods, wording.remarks(row), chart_of(row))
