"""The first part of `report`: one row a rule, with its verdict and the command for the next step."""

from __future__ import annotations

from collections.abc import Sequence

from hardwon.cli.terminal.console import Console
from hardwon.cli.terminal.layout import line, style, table
from hardwon.core.glossary import MEANINGS
from hardwon.core.text import counted, shorten
from hardwon.evidence.rules import wording
from hardwon.evidence.rules.records import Counts, RuleRow
from hardwon.evidence.rules.verdicts import OBSERVATION, Verdict, VerdictName, verdict_of

_COLOURS: dict[VerdictName, str] = {
    "broken-less": "green",
    "not-corrected": "green",
    "broken-more": "red",
    "still-broken": "red",
    "warning-ignored": "red",
    "corrected-again": "red",
}


def print_rules(console: Console, rows: Sequence[RuleRow], most: int | None) -> None:
    if not rows:
        console.say(
            "No rule has a guard yet. `hardwon learn --rules` drafts guards from your instruction files."
        )
        return
    with_news = [row for row in rows if most is None or _has_news(row)]
    console.say(style("Rules: the attempts that broke each, of those in which it applied", bold=True))
    console.say(style(f"{MEANINGS['attempt']} {OBSERVATION}" if with_news else MEANINGS["attempt"], dim=True))
    for row in with_news[:most]:
        console.say("", *_row_lines(row))
    _say_how_many_more(console, with_news, most)
    if waiting := [row for row in rows if most and not _has_news(row)]:
        console.say("", "Nothing to count yet for these. Work with your agent, and look again.")
        console.say(*table(map(_waiting_row, waiting[:most])))
        _say_how_many_more(console, waiting, most)


def _say_how_many_more(console: Console, rows: Sequence[RuleRow], most: int | None) -> None:
    if most and rows[most:]:
        console.say("", f"{counted(len(rows) - most, 'more rule')}. --json has them all.")


def _waiting_row(row: RuleRow) -> tuple[str, ...]:
    state = "proposed" if row.status == "proposed" else f"{row.mode}s" if row.mode else "advice"
    return "", style(row.lesson, "cyan"), state, shorten(row.title, 72)


def _has_news(row: RuleRow) -> bool:
    total = row.before + row.after
    return bool(total.applied or total.broken) or verdict_of(row).name != "too-few"


def _row_lines(row: RuleRow) -> list[str]:
    about = ", ".join(filter(None, (row.place, "proposed" if row.status == "proposed" else None)))
    title = line(style(row.lesson, "cyan"), shorten(row.title, 72), style(about, dim=True), gap="  ")
    *earlier, latest = wording.periods(row)
    periods = [
        ("", label, style(wording.share(row, counts), bold=True), wording.fates(counts))
        for label, counts in (*(each for each in earlier if each[1] != Counts()), latest)
    ]
    verdict = verdict_of(row)
    said = line(" ", style(verdict.words, _COLOURS.get(verdict.name)), _next_step(row, verdict))
    return [
        title,
        *table(periods),
        said,
        *(line(" ", style(each, dim=True)) for each in wording.remarks(row)),
    ]


def _next_step(row: RuleRow, verdict: Verdict) -> str:
    command = _command(row, verdict)
    return f"{verdict.next_step.removesuffix('.')}: {command}" if command else verdict.next_step


def _command(row: RuleRow, verdict: Verdict) -> str | None:
    id = row.lesson
    match verdict.action:
        case "admit":
            return f"hardwon review admit {id}"
        case "block" if row.status == "proposed":
            return f"hardwon review admit {id} --mode block"
        case "block":
            return f"hardwon update {id} --mode block"
        case "add-guard" if row.status == "synced":
            return "hardwon learn --rules"
        case "add-guard" | "check-paths":
            return f"hardwon show {id}"
        case "inspect":
            return f"hardwon report --lesson {id}"
    return None
