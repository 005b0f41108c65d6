"""Carries out what a person decides about the audit's findings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from hardwon.capture.authoring import update, written_lesson
from hardwon.capture.sync import refresh
from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError, NextAction, NotFoundError, RefusedError
from hardwon.core.lesson import Lesson
from hardwon.core.redact import redact
from hardwon.core.text import shorten, well_formed
from hardwon.hygiene.audit.flags import Flagged
from hardwon.hygiene.audit.run import audit
from hardwon.review import decisions
from hardwon.review.gate import pass_gate
from hardwon.store import audits
from hardwon.store.shelf import stored_fields
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Outcome:
    disposition: str
    subject: str  # A lesson, or a file.
    detail: str

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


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
    if not finding.dismissed:
        audits.add_dismissal(workspace.layout, finding.id, **about, reason=reason, by=actor.name)
    return Outcome("keep", finding.lesson or finding.source_path, f"{finding.flag} dismissed: {reason}")


def keep(workspace: Workspace, actor: Actor, finding: Flagged, reason: str | None) -> Outcome:
    """Changed code is settled by a reconfirm, so that the next change is flagged again."""
    id = finding.lesson
    if id and finding.flag == "code-changed" and workspace.find(id).status == "admitted":
        decisions.decide(workspace, actor, "reconfirm", [id], reason=reason)
        return Outcome("keep", id, "reconfirmed")
    return dismiss(workspace, actor, finding, reason)


def rewrite(workspace: Workspace, actor: Actor, id: str, changes: Mapping[str, Any]) -> Outcome:
    """Under the same id. What was admitted stays admitted, since a person wrote the revision."""
    pass_gate(workspace.layout, actor, "audit --interactive", [])
    if not changes and workspace.find(id).pending:  # Leaving an editor is no review of another's edit.
        raise RefusedError(
            f"Nothing was changed, and {id} has a revision pending.",
            NextAction("Settle it in `hardwon review`.", page="Decide it in the inbox."),
        )
    entry = update(workspace, id, changes).entry
    if entry.status != "admitted":
        return Outcome("rewrite", entry.lesson.id, "still proposed")
    decision = "admit" if entry.pending else "reconfirm"
    decisions.decide(workspace, actor, decision, [entry.lesson.id], reason="audit")
    return Outcome("rewrite", entry.lesson.id, "admitted" if entry.pending else "reconfirmed")


def changes_to(old: Lesson, new: Lesson) -> dict[str, Any]:
    """As `rewrite` takes them: a field that was taken out is cleared."""
    before, after = stored_fields(old), stored_fields(new)
    return {name: after.get(name) for name in before | after if before.get(name) != after.get(name)}


def edited(workspace: Workspace, finding: Flagged) -> Outcome:
    """After a person's own edit of an instruction file."""
    refresh(workspace)
    return Outcome("rewrite", finding.lesson or finding.source_path, f"edited for {finding.flag}")


def merge(workspace: Workspace, actor: Actor, id: str, into: str, text: str | None = None) -> Outcome:
    """The other lesson takes this one's paths, tags, references and watches, and `text` if given."""
    pass_gate(workspace.layout, actor, "audit --interactive", [])
    source, target = workspace.find(id), workspace.find(into)
    gone, kept = written_lesson(workspace, source) or source.lesson, target.lesson
    if gone.id == kept.id:
        raise HardwonError("A lesson cannot be merged into itself.", "Name the other one.")
    if target.status not in ("synced", "admitted", source.status) or target.pending:
        state = "has a revision pending" if target.pending else f"is {target.status}"
        raise RefusedError(f"{kept.id} {state}.", "Review it first, or merge the other way.")
    if target.stale:  # Admitting the merged lesson would settle that unseen.
        raise RefusedError(f"{kept.id} is stale: {target.stale}", "Review it first, or merge the other way.")
    if (gone.required and not kept.required) or (gone.severity == "must" != kept.severity):
        raise RefusedError(f"{gone.id} binds more than {kept.id}.", "Merge the other way, or keep both.")
    if gone.guard and gone.guard != kept.guard:
        raise RefusedError(f"The guard of {gone.id} would be lost.", "Merge the other way, or keep both.")
    if target.status != "synced":
        kept = written_lesson(workspace, target) or kept
        changes: dict[str, Any] = {
            name: [*getattr(kept, name), *getattr(gone, name)] for name in ("tags", "refs", "watch")
        }
        changes["paths"] = [*kept.paths, *gone.paths] if kept.paths and gone.paths else []
        rewrite(workspace, actor, kept.id, changes | {"text": text or kept.text})
    decisions.forget(workspace, actor, gone.id, reason=f"merged into {kept.id}")
    return Outcome("merge", gone.id, f"into {kept.id}")


def delete(workspace: Workspace, actor: Actor, id: str, reason: str) -> Outcome:
    return Outcome("delete", decisions.forget(workspace, actor, id, reason=reason).lesson.id, reason)


def rescope(workspace: Workspace, actor: Actor, id: str) -> Outcome:
    before = workspace.find(id)
    moved = decisions.rescope(workspace, actor, id, "user", {}).lesson.id
    if before.status == "admitted" and not before.pending:
        decisions.decide(workspace, actor, "admit", [moved], reason="audit")
    return Outcome("rescope", before.lesson.id, f"to the user scope, as {moved}")


def save_baseline(workspace: Workspace, actor: Actor, *, noisy: bool = False) -> str:
    """Of everything, whatever the last audit covered. Returns its path."""
    pass_gate(workspace.layout, actor, "audit --save-baseline", [])
    report = audit(workspace, everything=True, noisy=noisy)
    ids = sorted(each.id for each in report.findings)
    return audits.add_baseline(workspace.layout, by=actor.name, lessons=report.lessons, findings=ids)


def commit_message(outcomes: Sequence[Outcome]) -> str:
    counts = ", ".join(
        f"{name} {count}" for name, count in Counter(each.disposition for each in outcomes).items()
    )
    lines = [f"- {each.disposition} {each.subject}: {each.detail}" for each in outcomes]
    return "\n".join([f"Audit the lessons: {counts or 'no change'}", "", *lines]).strip()
