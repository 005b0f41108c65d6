"""Lessons as a terminal shows them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from hardwon.cli.terminal.layout import indented, line, style, table
from hardwon.core.entry import Entry
from hardwon.core.guard import Guard
from hardwon.core.lesson import Lesson
from hardwon.core.text import counted, shorten, tokens
from hardwon.guards.wording import parts_of

if TYPE_CHECKING:
    from hardwon.learn.drafter.records import Site
    from hardwon.learn.trial import GuardEvidence, Trial
    from hardwon.store.workspace import Workspace

_SIBLINGS_SHOWN = 10
_COLOURS = {"admitted": "green", "proposed": "yellow", "rejected": "red", "expired": "red"}


def status_of(entry: Entry) -> str:
    labels = f" ({', '.join(entry.labels)})" if entry.labels else ""
    return style(entry.status + labels, _COLOURS.get(entry.status))


def strength_of(lesson: Lesson) -> str:
    if lesson.kind == "skill":
        return "skill"
    return f"guard: {lesson.guard.mode}" if lesson.guard else "advice"


def brief(entry: Entry, note: str = "") -> list[str]:
    """Two or three lines, for a list of results."""
    lesson = entry.lesson
    notes = [
        lesson.severity,
        strength_of(lesson) if lesson.guard or lesson.kind == "skill" else None,
        *entry.labels,
        note,
    ]
    head = line(style(lesson.id, "cyan"), style(", ".join(filter(None, notes)), dim=True), gap="  ")
    title = [line(" ", style(lesson.title, bold=True))] if lesson.heading else []
    return [head, *title, f"  {shorten(lesson.text, 220)}", ""]


def card(entry: Entry, lesson: Lesson | None = None) -> list[str]:
    """All of a lesson. `lesson` stands in for the entry's own, to show a revision."""
    lesson = lesson or entry.lesson
    kind = " ".join(filter(None, (lesson.kind, lesson.severity and f"({lesson.severity})")))
    origin = (lesson.author, lesson.branch and f"on {lesson.branch}", lesson.created and lesson.created[:10])
    facts = {
        "kind": kind if lesson.kind == "skill" else f"{kind}, {strength_of(lesson)}",
        "name": lesson.name,
        "description": lesson.description,
        "scope": " ".join(filter(None, (lesson.scope, lesson.workflow))),
        "required": "yes" if lesson.required else None,
        "applies to": ", ".join(lesson.paths) or "the whole repository",
        "rationale": lesson.rationale,
        "rejected": "; ".join(lesson.alternatives),
        "tags": ", ".join(lesson.tags),
        "cites": shorten(", ".join(lesson.refs), 300),
        "watches": ", ".join(lesson.watch),
        "needs revision": entry.needs_revision,
        "stale": entry.stale,
        "rule": entry.rule and entry.rule.line and f"{entry.rule.place}, told in place of these words",
        "added by": ", ".join(filter(None, origin)),
        "source": lesson.source,
        "package": lesson.package,
        "attempt": lesson.attempt,
        "fix": lesson.commit and lesson.commit[:10],
        "case": lesson.case,
        "file": f"{lesson.source_path}:{lesson.line}" if lesson.heading else lesson.source_path,
        "version": f"{lesson.version}, about {tokens(lesson.text):,} tokens",
    }
    return [
        line(style(lesson.id, "cyan", bold=True), status_of(entry), gap="  "),
        *([style(lesson.title, bold=True)] if lesson.heading else []),
        "",
        *indented(lesson.text),
        "",
        *table((style(name, dim=True), value) for name, value in facts.items() if value),
        *(each for question in entry.questions for each in ("", style(question, "yellow"))),
        *_guard(lesson),
    ]


def replaced_lines(workspace: Workspace, lesson: Lesson) -> list[str]:
    """What admitting it takes out of delivery: an instruction file's piece, or the original of a move."""
    from hardwon.lessons.replaced_sections import (  # Lists and searches parse no Markdown.
        replaced_by,
    )
    from hardwon.lessons.scope_change import original_of
    from hardwon.lessons.stamps import stamp_to_quote

    replaced = replaced_by(workspace, lesson)
    lines = []
    if original := original_of(workspace, lesson):
        moved = (
            f"It is a move. Admitting it expires {original.lesson.id} in the {original.lesson.scope} scope."
        )
        lines += ["", style(moved, "yellow")]
    for piece in replaced:
        place = f"{piece.section.source_path}:{piece.section.line}"
        if piece.is_said_by(lesson):
            lines += ["", f"It replaces the same words in {place}."]
        else:
            lines += ["", style(f"It replaces this, in {place}:", "yellow"), *indented(piece.text)]
    stamp = stamp_to_quote(lesson, replaced)
    if stamp != lesson.version:
        lines.append(f"In a script, admit it with --version {stamp}")
    return lines


def confirmed_lines(workspace: Workspace, lesson: Lesson) -> list[str]:
    """The cause and the remedy that admitting it confirms."""
    from hardwon.cases.confirming import unconfirmed_of  # Lists and searches read no cases.

    unconfirmed = unconfirmed_of(workspace, lesson)
    if unconfirmed is None:
        return []
    remedy = unconfirmed.remedy
    parts = {"cause": unconfirmed.cause.text, "remedy": remedy.text, "evidence": remedy.evidence}
    lines = ["", style("Admitting it also confirms this cause and this remedy.", "yellow")]
    for title, text in parts.items():
        if text:
            lines += [style(title, dim=True), *indented(text)]
    return lines


def _guard(lesson: Lesson) -> list[str]:
    guard = lesson.guard
    if guard is None:
        return []
    parts = {guard_name(guard): guard.pattern}
    parts |= {title.lower(): text for title, text in parts_of(guard).items()}
    return [
        "",
        *(
            each
            for title, text in parts.items()
            if text
            for each in (style(title, dim=True), *indented(text.strip("\n")))
        ),
    ]


def guard_name(guard: Guard) -> str:
    return " ".join(filter(None, (guard.type, guard.language)))


def sibling_lines(siblings: Sequence[Site], *, at_least: bool = False) -> list[str]:
    if not siblings:
        return ["Siblings: none. It fires nowhere else in the files that the lesson covers."]
    from hardwon.core.secrets.redact import redact

    rows = (
        ("", f"{it.path}:{it.line}", shorten(redact(it.text[:1000]), 70)) for it in siblings[:_SIBLINGS_SHOWN]
    )
    more = [f"  … and {len(siblings) - _SIBLINGS_SHOWN:,} more"] if siblings[_SIBLINGS_SHOWN:] else []
    places = "at least " * at_least + counted(len(siblings), "place")
    return [f"Siblings: it also fires in {places}.", *table(rows), *more]


def evidence_lines(lesson: Lesson, evidence: GuardEvidence | None) -> list[str]:
    from hardwon.learn.trial import MOST_SIBLINGS  # Lists and searches need none of it.

    if evidence is None:
        return []
    lines = [f"Proof: {evidence.proof}."] if evidence.proof else []
    if evidence.siblings is not None:
        lines += sibling_lines(evidence.siblings, at_least=len(evidence.siblings) == MOST_SIBLINGS)
        lines += _replayed(evidence.replay) or [
            f"Replay: none of this version. Run `hardwon replay {lesson.id}`."
        ]
    lines += trial_lines(evidence.trial) if evidence.trial else []
    lines += [style(problem, "yellow") for problem in evidence.problems]
    return ["", *lines] if lines else []


def trial_lines(trial: Trial) -> list[str]:
    from hardwon.learn.trial import wording

    lines = []
    for sentence, places in wording.beside_siblings(trial):
        lines += [sentence, *table(("", wording.where(place), shorten(place.text, 70)) for place in places)]
    return lines


def _replayed(replay: dict[str, Any] | None) -> list[str]:
    from hardwon.guards.replay.records import FATES

    if replay is None:
        return []
    counts = ", ".join(f"{replay[fate]:,} {words}" for fate, words in FATES.items())
    examples = replay.get("examples", ())
    rows = (("", it["commit"][:8], f"{it['path']}:{it['line']}", FATES[it["fate"]]) for it in examples)
    unread = replay.get("files_unread") and f"It could not look at {counted(replay['files_unread'], 'file')}."
    return [
        f"Replay of {counted(replay['commits'], 'commit')} up to {replay['head'][:8]}: {counts}.",
        *table(rows),
        *(style(note, "yellow") for note in (unread, replay.get("history_ends")) if note),
    ]


def difference(old: Lesson, new: Lesson) -> list[str]:
    from hardwon.lessons.diff import changed_lines  # Lists and searches need no difflib.

    return [style(each, {"+": "green", "-": "red"}.get(each[0])) for each in changed_lines(old, new, 1)]
