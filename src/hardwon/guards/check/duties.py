"""Duties, as far as a diff shows them: it has the files that changed, and none of the commands that ran."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from hardwon.core.changes import line_hash
from hardwon.guards.active import ActiveGuard, Hit, Verdict
from hardwon.guards.duties import Step, hit_for, standing
from hardwon.guards.origins import blob_text, file_text
from hardwon.guards.waivers import waiver_at
from hardwon.store import requests
from hardwon.store.layout import Layout
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.changes import Change

NO_COMMANDS = "a diff does not show which commands ran"
NO_CHANGE = "it judges a change, not whole files"
NOT_YET = "it is not due at a commit, so another may do it"


@dataclass(slots=True)
class CheckedDuties:
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # By path.
    undecided: list[tuple[str, ActiveGuard, str]] = field(default_factory=list)  # Path, duty and cause.


def check_duties(
    layout: Layout,
    duties: Sequence[ActiveGuard],
    changed: Sequence[Change],
    touched: Sequence[str],
    *,
    staged: bool,
    everything: bool,
) -> CheckedDuties:
    """`touched` also has the deleted files. A duty whose paths the diff does not touch is passed over."""
    checked = CheckedDuties()
    steps = [Step("edited", sorted({*touched, *(change.path for change in changed)}))]
    for duty in duties:
        found = standing(duty, steps)
        if not found.changed:
            continue
        if cause := _why_not(duty, staged=staged, everything=everything):
            checked.undecided.append((found.changed[0], duty, cause))
            continue
        for path in found.changed:
            checked.verdicts.setdefault(path, Verdict())
        if found.owed_for:
            hit = _hit(layout, duty, found.owed_for, changed)
            checked.verdicts[hit.path].hits.append(hit)
    return checked


def _why_not(duty: ActiveGuard, *, staged: bool, everything: bool) -> str:
    if duty.guard.type == "run":
        return NO_COMMANDS
    if everything:
        return NO_CHANGE
    if staged and duty.guard.due != "commit":
        return NOT_YET
    return ""


def _hit(layout: Layout, duty: ActiveGuard, owed_for: list[str], changed: Sequence[Change]) -> Hit:
    hit = hit_for(duty, owed_for)
    # What a person let an agent commit must also get past git's own hook.
    asked = requests.read_request(layout, requests.request_id("waiver", duty.lesson, "", line_hash(hit.text)))
    hit.path = owed_for[0]
    if asked and asked["state"] == "granted":
        hit.waiver, hit.waived = asked["reason"], True
        return hit
    owed = set(owed_for)
    with Blobs(layout.root) as blobs:
        for change in changed:
            if change.path in owed and (waived := _waived_in(layout, blobs, duty, change)):
                return waived
    hit.text += f": a change of {duty.guard.pattern}"
    return hit


def _waived_in(layout: Layout, blobs: Blobs, duty: ActiveGuard, change: Change) -> Hit | None:
    """Only a comment that the change adds counts, or one waiver would hold for ever."""
    file = os.path.join(layout.root, change.path)
    after = blob_text(blobs, change.after) if change.after else file_text(file)
    if "hardwon: allow" not in after:
        return None
    old_lines = set(blob_text(blobs, change.before).split("\n"))
    for number, line in enumerate(after.split("\n"), 1):
        if line not in old_lines and (reason := waiver_at([line], 0, duty)):
            return Hit(duty, change.path, number, line, reason)
    return None
