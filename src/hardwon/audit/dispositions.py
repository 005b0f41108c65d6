"""Carries out what a person decides about the audit's findings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hardwon.audit import dismissals
from hardwon.audit.flags import Flagged
from hardwon.audit.merging import Merge, audience_of
from hardwon.audit.run import audit
from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError, NextAction, NotFoundError, RefusedError
from hardwon.core.lesson import Lesson
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten, well_formed
from hardwon.gate.person import pass_gate
from hardwon.lessons import decisions
from hardwon.lessons.authoring import checked, update
from hardwon.lessons.review_drafts import under_review
from hardwon.store.shelf import stored_fields
from hardwon.store.workspace import Workspace
from hardwon.sync.run import refresh


@dataclass(frozen=True, slots=True)
class Outcome:
    disposition: str
    subject: str  # A lesson, or a file.
    detail: str  # For a commit's message.
    notice: str  # For the person who decided.
    changed: bool = True


def choices(finding: Flagged) -> tuple[str, ...]:
    """hardwon never changes an instruction file, so there `rewrite` is the person's own edit."""
    if finding.synced:
        return ("keep", "rewrite")
    return ("keep", "rewrite", "merge", "delete", "rescope") if finding.lesson else ("keep",)


def suggested(finding: Flagged) -> str:
    return finding.kind.disposition if finding.kind.disposition in choices(finding) else choices(finding)[-1]


def find_findings(workspace: Workspace, prefixes: Sequence[str], *, base: str | None = None) -> list[Flagged]:
    """Some are raised only for a branch and some only for everything, so both are looked through."""
    reports = (audit(workspace, base=base, noisy=True), audit(workspace, everything=True, noisy=True))
    known = {each.id: each for report in reports for each in (*report.findings, *report.dismissed)}
    found = []
    for prefix in prefixes:
        matching = [each for id, each in known.items() if prefix and id.startswith(prefix)]
        if not matching:
            raise NotFoundError(
                f"No finding has the id `{shorten(prefix, 40)}`.",
                NextAction("See `hardwon audit --all`.", page="See Health."),
            )
        if matching[1:]:
            raise HardwonError(f"`{prefix}` starts {len(matching)} ids.", "Give more of the id.")
        found += matching
    return found


def dismiss(workspace: Workspace, actor: Actor, finding: Flagged, reason: str | None) -> Outcome:
    pass_gate(workspace.layout, actor, "audit --dismiss", [])
    reason = redact(well_formed(reason or "")).strip()
    if not reason:
        raise HardwonError(
            "To dismiss a finding takes a reason.", NextAction("Give it with --reason.", page="Say why.")
        )
    about = {name: getattr(finding, name) for name in ("flag", "lesson", "source_path", "mention")}
    subject = finding.lesson or finding.source_path
    if finding.dismissed:
        notice = f"Nothing changed: the {finding.flag} finding on {subject} was dismissed before: {finding.dismissed}"
        return Outcome("keep", subject, "dismissed before", notice, changed=False)
    dismissals.add_dismissal(workspace.layout, finding.id, **about, reason=reason, by=actor.name)
    notice = f"Dismissed the {finding.flag} finding on {subject}: {reason.rstrip('.')}."
    return Outcome("keep", subject, f"{finding.flag} dismissed: {reason}", notice)


def keep(workspace: Workspace, actor: Actor, finding: Flagged, reason: str | None) -> Outcome:
    """Changed code is settled by a reconfirm, so that the next change is flagged again."""
    id = finding.lesson
    if id and finding.flag == "code-changed" and workspace.find(id).status == "admitted":
        [entry] = decisions.decide(workspace, actor, "reconfirm", [id], reason=reason)
        return Outcome("keep", id, "reconfirmed", f"Reconfirmed {_named(entry.lesson)}.")
    return dismiss(workspace, actor, finding, reason)


def rewrite(workspace: Workspace, actor: Actor, id: str, changes: Mapping[str, Any]) -> Outcome:
    """Under the same id. What was admitted stays admitted, since a person wrote the revision."""
    pass_gate(workspace.layout, actor, "audit --interactive", [])
    if not changes and workspace.find(id).pending:  # Leaving an editor is no review of another's edit.
        raise RefusedError(
            f"Nothing was changed, and {id} has a revision pending.",
            NextAction("Settle it in `hardwon review`.", page="Decide it in the inbox."),
        )
    written = update(workspace, id, changes)
    entry = written.entry
    id = entry.lesson.id
    named = _named(under_review(workspace, entry))
    if entry.status != "admitted":
        if not written.changed:
            return Outcome("rewrite", id, "unchanged", f"Nothing changed in {named}.", changed=False)
        return Outcome("rewrite", id, "still proposed", f"Rewrote {named}. It is still only proposed.")
    try:
        decisions.decide(workspace, actor, "admit" if entry.pending else "reconfirm", [id], reason="audit")
    except HardwonError as error:
        if not written.changed:
            raise
        notice = f"Saved {named}, but agents get the old version until it is admitted. {error.problem}"
        return Outcome("rewrite", id, "revision pending", notice)
    if entry.pending:
        return Outcome("rewrite", id, "admitted", f"Rewrote and admitted {named}.")
    verb = "Saved and reconfirmed" if written.changed else "Nothing changed in its file. Reconfirmed"
    return Outcome("rewrite", id, "reconfirmed", f"{verb} {named}.")


def changes_to(old: Lesson, new: Lesson) -> dict[str, Any]:
    """As `rewrite` takes them: a field that was taken out is cleared."""
    before, after = stored_fields(old), stored_fields(new)
    return {name: after.get(name) for name in before | after if before.get(name) != after.get(name)}


def edited(workspace: Workspace, finding: Flagged) -> Outcome:
    """After a person's own edit of an instruction file."""
    refresh(workspace)
    subject = finding.lesson or finding.source_path
    return Outcome("rewrite", subject, f"edited for {finding.flag}", f"You edited {finding.source_path}.")


def merge(
    workspace: Workspace, actor: Actor, plan: Merge, *, text: str | None = None, accepted: bool = False
) -> Outcome:
    """All or none. `text` replaces the planned wording. `accepted` says that the person agreed to the costs."""
    pass_gate(workspace.layout, actor, "audit --interactive", [])
    gone, result = plan.gone.lesson, plan.result
    if plan.costs and not accepted:
        raise RefusedError(f"Nothing was merged. {' '.join(plan.costs)}", "Accept that, or keep both.")
    if plan.is_into_section:
        decisions.forget(workspace, actor, gone.id, reason=f"merged into {result.id}")
        notice = f"Deleted {_named(gone)}. The section {result.id} stands for it, unchanged."
        return Outcome("merge", gone.id, f"into {result.id}", notice)
    if text:
        reworded, _ = checked(stored_fields(result) | {"text": text}, result.id)
        result = replace(result, text=reworded.text)
    decisions.fold_into(workspace, actor, plan.gone, result)
    merged = workspace.find(result.id).lesson
    notice = f"Merged {gone.id} into {_named(merged)}, which applies to {audience_of(merged)}."
    return Outcome("merge", gone.id, f"into {merged.id}", notice)


def delete(workspace: Workspace, actor: Actor, id: str, reason: str) -> Outcome:
    lesson = decisions.forget(workspace, actor, id, reason=reason).lesson
    return Outcome("delete", lesson.id, reason, f"Deleted {_named(lesson)}.")


def rescope(workspace: Workspace, actor: Actor, id: str) -> Outcome:
    before = workspace.find(id)
    moved = decisions.rescope(workspace, actor, id, "user", {}).lesson.id
    if before.status == "admitted" and not before.pending:
        decisions.decide(workspace, actor, "admit", [moved], reason="audit")
    named = _named(before.lesson)
    if workspace.find(moved).status != "admitted":
        notice = f"Proposed {named} in your user scope, as {moved}. The move is complete once you admit that."
        return Outcome("rescope", before.lesson.id, f"proposed in the user scope, as {moved}", notice)
    notice = f"Moved {named} to your user scope, as {moved}."
    return Outcome("rescope", before.lesson.id, f"to the user scope, as {moved}", notice)


def _named(lesson: Lesson) -> str:
    return f"“{shorten(lesson.title, 60)}”"


def save_baseline(workspace: Workspace, actor: Actor, *, noisy: bool = False) -> str:
    """Of everything, whatever the last audit covered. Returns its path."""
    pass_gate(workspace.layout, actor, "audit --save-baseline", [])
    report = audit(workspace, everything=True, noisy=noisy)
    ids = sorted(each.id for each in report.findings)
    return dismissals.add_baseline(workspace.layout, by=actor.name, lessons=report.lessons, findings=ids)


def commit_message(outcomes: Sequence[Outcome]) -> str:
    counts = ", ".join(
        f"{name} {count}" for name, count in Counter(each.disposition for each in outcomes).items()
    )
    lines = [f"- {each.disposition} {each.subject}: {each.detail}" for each in outcomes]
    return "\n".join([f"Audit the lessons: {counts or 'no change'}", "", *lines]).strip()
