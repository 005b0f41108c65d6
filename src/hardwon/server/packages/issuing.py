"""The signed answer to a device."""

from __future__ import annotations

import time
from collections.abc import Set
from datetime import timedelta
from typing import Any

from hardwon.core.package_target import Target
from hardwon.server.node import Node
from hardwon.server.packages import keys, versions
from hardwon.server.packages.cutting import catch_up
from hardwon.server.packages.shipped import reviews_in
from hardwon.server.people.tokens import from_now
from hardwon.server.projects import Project
from hardwon.system.files import now
from hardwon.team.packages.format import Statement

LIFETIME = timedelta(days=30)


def issue(node: Node, project: Project, device: str, on_device: Set[str]) -> dict[str, Any]:
    """Each statement is new, so asking is what renews one."""
    catch_up(node.database, project)
    chain = keys.keys_of(node, project.workspace)
    private = keys.unlocked(node, chain[-1])
    with node.database.writing() as db:
        # The clock carries it past what devices hold after a backup is restored.
        sequence = max(versions.locked(db, project).sequence + 1, time.time_ns() // 10**6)
        versions.update_rollout(db, project, sequence=sequence)
        due = versions.due_to(device, versions.versions_of(db, project, live=True))
    with node.database.reading() as db:
        names = versions.digests_of(db, project, due.number) if due else set()
        texts = versions.texts_of(db, project, due.number) if due and names - on_device else {}
        reviews = reviews_in(db, project, due.number if due else 0)
    number, target = (due.number, due.target) if due else (None, Target())
    issued, expires = now(), from_now(LIFETIME)
    statement = Statement(
        project.workspace, project.id, sequence, number, issued, expires, target, (*sorted(names),), reviews
    )
    return {
        "statement": statement.sign(private),
        "rotations": keys.rotations(chain),
        "items": {name: texts[name] for name in texts.keys() - on_device},
    }
