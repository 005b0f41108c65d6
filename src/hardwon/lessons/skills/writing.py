"""Drafting and editing skills. What could never be admitted is refused at once."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError
from hardwon.core.item import MAX_DESCRIPTION
from hardwon.core.lesson import Lesson, Scope
from hardwon.delivery.required import check_decision
from hardwon.lessons import authoring
from hardwon.lessons.skills.catalogue import slug_of
from hardwon.store.shelf import stored_fields
from hardwon.store.workspace import Workspace


def draft_skill(
    workspace: Workspace, actor: Actor, name: str, given: Mapping[str, Any], scope: Scope
) -> authoring.Written:
    fields = {"kind": "skill", "name": slug_of(name), "description": name, **given}
    workspace.shelf(scope)  # Refuses a scope that there is not, before the check ranks by it.
    _check(workspace, fields, "0" * 12, scope)
    return authoring.add(workspace, actor, fields, scope=scope)


def edit_skill(workspace: Workspace, current: Lesson, changes: Mapping[str, Any]) -> authoring.Written:
    _check(workspace, stored_fields(current) | dict(changes), current.id, current.scope)
    return authoring.update(workspace, current.id, changes)


def _check(workspace: Workspace, fields: Mapping[str, Any], id: str, scope: Scope) -> None:
    if len(fields.get("description") or "") > MAX_DESCRIPTION:
        raise HardwonError(f"The description has more than {MAX_DESCRIPTION:,} characters.", "Shorten it.")
    if fields.get("required"):
        draft = authoring.checked(fields, id)[0]
        placed = replace(draft, scope="workflow" if draft.workflow and scope == "repo" else scope)
        check_decision(workspace, "admit", [placed])
