"""The short card of a guard that was drafted from a rule."""

from __future__ import annotations

from hardwon.cli.terminal.layout import indented, line, style, table
from hardwon.core.lesson import Lesson
from hardwon.inbox.drafted_guards import DraftedGuard


def draft_card(lesson: Lesson, draft: DraftedGuard) -> list[str]:
    """It leaves out only what changes nothing for an agent, since the decision covers all the rest."""
    assert lesson.guard
    lines: list[str] = [line(style("Rule", dim=True), style(draft.place, "cyan"), gap="  ")]
    lines += [style(each, bold=True) for each in indented(draft.rule)]
    if not draft.is_said_by(lesson):
        lines += [style("An agent is told", dim=True), *indented(lesson.text)]
    lines += ["", line(style("Guard", dim=True), style(lesson.id, "cyan"), gap="  ")]
    lines += [*indented(draft.effect), ""]

    facts = {name: value for name, value in lesson.guard.to_dict().items() if name != "mode"}
    facts |= {
        "applies to": ", ".join(lesson.paths) or "the whole repository",
        "scope": lesson.scope != "repo" and " ".join(filter(None, (lesson.scope, lesson.workflow))),
        "severity": lesson.severity,
        "required": lesson.required,
        "rationale": lesson.rationale,
        "rejected": "; ".join(lesson.alternatives),
        "watches": ", ".join(lesson.watch),
    }
    rows: list[tuple[str, str, str]] = []
    for name, value in facts.items():
        if not value:
            continue
        first, *rest = ("yes" if value is True else value).strip("\n").split("\n")
        rows.append(("", style(name.replace("_", " "), dim=True), first))
        rows += [("", "", each) for each in rest]
    return [*lines, *table(rows)]
