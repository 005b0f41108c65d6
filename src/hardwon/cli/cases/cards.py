"""Cases and sightings as a terminal shows them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from hardwon.cases.records import Case, Event, unfinished
from hardwon.cases.sighting import Sighting
from hardwon.cases.timeline import Listed
from hardwon.cli.lessons.cards import status_of
from hardwon.cli.terminal.layout import clock, indented, line, style, table
from hardwon.core.text import counted, shorten
from hardwon.evidence.case_outcome import CaseFile, Prevention

_COLOURS = {"open": "red", "investigating": "yellow", "resolved": "green"}
_MOST_SIGHTINGS = 10


def listing(listed: Listed) -> list[str]:
    if not listed.total:
        return ["No cases yet. Open one with `hardwon case open TITLE` or `hardwon learn COMMIT`."]
    rows = (_row(case, case.is_overdue(listed.today)) for case in listed.cases)
    count = f"{len(listed.cases):,} of {counted(listed.total, 'case')}."
    return [*table(rows, ("case", "state", "severity", "due", "title")), count]


def _row(case: Case, overdue: bool) -> tuple[str, ...]:
    return style(case.id, "cyan"), _state(case), case.severity, _due(case, overdue), shorten(case.title, 80)


def progress(case: Case) -> str:
    if lacks := unfinished(case):
        return f"Case {case.id} still needs {' and '.join(lacks)}. Next: {next(iter(lacks.values()))}"
    drafted = [event.data["lesson"] for event in case.timeline if event.kind == "drafted"]
    reworded = case.timeline[-1].data.get("text") not in (it.data.get("text") for it in case.timeline[:-1])
    step = f"review admit {drafted[-1]}" if drafted and not reworded else f"case draft {case.id}"
    return f"Case {case.id} has a confirmed cause and a verified remedy. Next: hardwon {step}"


def details(case: Case, overdue: bool = False) -> list[str]:
    signature = case.signature
    facts = {
        "severity": case.severity,
        "due": _due(case, overdue),
        "repository": case.repository or "unknown",
        "scope": ", ".join(case.paths) or "the whole repository",
        "signature": f"{signature}, version {signature.version}" if signature else "none",
        "fix": case.commit and case.commit[:10],
        "origin attempt": case.attempt or "unknown",
        "linked from": case.linked_from,
    }
    head = line(style(case.id, "cyan", bold=True), _state(case), style(case.title, bold=True), gap="  ")
    return [head, "", *_facts(facts)]


def card(file: CaseFile) -> list[str]:
    case, cause, remedy = file.case, file.case.cause, file.case.remedy
    lines = details(case, file.overdue)
    if cause:
        lines += _section(
            f"Cause ({'confirmed' if cause.confirmed else 'not confirmed'})", cause.text.split("\n")
        )
    if remedy:
        shown = remedy.text + (f"\nEvidence: {remedy.evidence}" if remedy.evidence else "")
        lines += _section(f"Remedy ({'verified' if remedy.verified else 'not verified'})", shown.split("\n"))
    newest = file.sightings[::-1][:_MOST_SIGHTINGS]
    if newest:
        lines += _section(f"Sightings ({len(newest)} of {len(file.sightings):,})", sighting_table(newest))
    timeline = table((clock(it.at), it.kind, it.by, shorten(_gist(it), 70)) for it in case.timeline)
    lines += _section("Timeline", timeline)
    lessons = [each for prevention in file.prevention for each in (*_prevention(prevention), "")]
    decisions = [f"{clock(event.at)}  {_gist(event)}" for event in case.comparisons]
    return lines + _section(
        "Prevention",
        [
            *(lessons or [f"No lesson yet. Draft one with `hardwon case draft {case.id}`."]),
            *(
                ["Recurrence decisions:", *indented("\n".join(decisions))]
                if decisions
                else ["No recurrence decisions."]
            ),
        ],
    )


def sighting_table(sightings: Iterable[Sighting]) -> Sequence[str]:
    return table(
        (style(it.id, "cyan"), clock(it.at), it.source, it.signature, it.place, shorten(_note(it), 60))
        for it in sightings
    )


def _note(sighting: Sighting) -> str:
    return sighting.message or (f"caught at {sighting.checkpoint}" if sighting.checkpoint else "")


def _prevention(prevention: Prevention) -> Sequence[str]:
    lesson, review, guard = prevention.entry.lesson, prevention.review, prevention.entry.lesson.guard
    facts = {
        "lesson": line(style(lesson.id, "cyan"), status_of(prevention.entry), gap="  "),
        "review": f"{review.decision} by {review.by}, {clock(review.at)}" if review else "none yet",
        "guard": f"{guard.type}, {guard.mode}: {shorten(guard.pattern, 80)}"
        if guard
        else "advice only, no guard",
        "last replay": _replay(prevention) if guard else None,
        "receipts": _counts(prevention.receipts),
        "guard outcomes": _counts(prevention.outcomes or {}),
    }
    return _facts(facts)


def _replay(prevention: Prevention) -> str:
    replay, lesson = prevention.replay, prevention.entry.lesson
    if replay is None:
        return f"none; run `hardwon replay {lesson.id}`"
    split = {
        "later fixed the same way": replay["later_fixed"],
        "later removed": replay["later_removed"],
        "still standing": replay["still_stands"],
    }
    other = "" if replay["version"] == lesson.version else ", of another version"
    return f"{counted(replay['commits'], 'commit')} on {replay['at'][:10]}{other}: {_counts(split)}"


def _gist(event: Event) -> str:
    data = event.data
    match event.kind:
        case "cause" | "remedy":
            mark = "(confirmed) " if data.get("confirmed") else "(verified) " if data.get("verified") else ""
            return f"{mark}{data['text']}"
        case "changed":
            return ", ".join(event.fields)
        case "compared":
            linked = f" (case {data['linked']})" if "linked" in data else ""
            return f"{data['decision']}{linked} on sighting {data['sighting']}: {data['reason']}"
    return str(data.get("title") or data.get("lesson") or data.get("reason") or "")


def _section(title: str, lines: Iterable[str]) -> list[str]:
    return ["", style(title, bold=True), *(line(" ", each) if each else "" for each in lines)]


def _facts(facts: Mapping[str, str | None]) -> Sequence[str]:
    return table((style(name, dim=True), value) for name, value in facts.items() if value)


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items())


def _state(case: Case) -> str:
    return style(case.state, _COLOURS[case.state])


def _due(case: Case, overdue: bool) -> str:
    return style(f"{case.due} overdue", "red") if overdue else case.due or ""
