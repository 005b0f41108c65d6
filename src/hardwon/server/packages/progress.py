"""How far a version has got: by each device's manifest, and beyond `installed` by its receipts alone.

A device with sharing off sends no receipts, so whether it exposed or used a version is unknown. Every
exposure since the version was cut is read, so this slows as a version ages.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from hardwon.core.package_target import Target
from hardwon.core.text import counted
from hardwon.server.packages import versions
from hardwon.server.packages.manifests import Clone, DeviceAgent, clones_of
from hardwon.server.packages.versions import Version
from hardwon.server.projects import Project
from hardwon.server.tables.packages import device_manifests, package_items
from hardwon.server.tables.receipts import attempts, receipts

_NO_RECEIPTS = "Exposure and use are unknown: this device has sent no receipts."
_NOT_SHARING = "Its agents, exposure and use are unknown: sharing is off in this clone."
_SILENT_AFTER = timedelta(days=7)
_STATES = ("waiting", "staged", "installed", "exposed", "used", "cannot carry", "not targeted")


@dataclass(frozen=True, slots=True)
class Progress:
    """Of one agent in one clone."""

    clone: Clone
    agent: DeviceAgent | None  # None if the clone names none.
    state: str
    detail: str


def progress_of(
    db: sa.Connection, project: Project, version: Version, known: Sequence[Version]
) -> list[Progress]:
    seen, heard = _attempts_reached(db, project, version), _heard_from(db, project)

    def state(clone: Clone, agent: DeviceAgent | None, due: Version | None) -> tuple[str, str]:
        said = clone.manifest
        if version.number not in (said.installed, said.staged) and due != version:
            return "not targeted", f"This device gets {named_version(due.number if due else None)}."
        if said.agents == []:
            return "cannot carry", "No agent is set up in this clone."
        if agent and (obstacle := _obstacle(version.target, said.repository, agent)):
            return obstacle
        if said.installed == version.number:
            if agent is None:
                return "installed", _NOT_SHARING
            for kind in ("used", "exposed"):
                if count := seen[clone.device, agent.name, kind]:
                    return kind, f"In {counted(count, 'attempt')} on this device."
            if clone.device in heard:
                return "installed", "No receipt shows it reaching an attempt yet."
            return "installed", _NO_RECEIPTS
        if said.staged == version.number:
            return "staged", f"Verified. It still has {named_version(said.installed)} installed."
        if said.refusal:
            return "waiting", f"It refused its last package. {said.refusal.problem}"
        return "waiting", f"It has {named_version(said.installed)}, and has not fetched this one."

    found = []
    for clone in clones_of(db, project):
        due = versions.due_to(clone.device, known)
        agents: Sequence[DeviceAgent | None] = clone.manifest.agents or [None]
        found += [Progress(clone, agent, *state(clone, agent, due)) for agent in agents]
    return found


def count_by_state(targets: Sequence[Progress]) -> dict[str, int | None]:
    """None, and not zero, where a device that sends no receipts may hide some."""
    counts = Counter(each.state for each in targets)
    hidden = (
        ("exposed", "used") if any(each.detail in (_NO_RECEIPTS, _NOT_SHARING) for each in targets) else ()
    )
    return {name: counts[name] or (None if name in hidden else 0) for name in _STATES}


def troubles(clone: Clone, known: Sequence[Version], key: str, now: str) -> Iterator[tuple[str, str]]:
    """Each as its kind, `drift`, `expiry`, `silence` or `refusal`, and a sentence."""
    said, due = clone.manifest, versions.due_to(clone.device, known)
    if said.installed != (number := due.number if due else None):
        state = next((each.state for each in known if each.number == said.installed), None)
        withdrawn = f", which was {state}," if state not in (None, versions.STAGED, versions.RELEASED) else ""
        yield (
            "drift",
            f"It has {named_version(said.installed)}{withdrawn} and should have {named_version(number)}.",
        )
    if said.key and said.key != key:
        yield "drift", "It has not pinned the current key."
    if said.expires and said.expires <= now:
        yield "expiry", f"Its package expired on {said.expires[:10]}."
    if clone.token_expires <= now:
        yield "expiry", f"Its token expired on {clone.token_expires[:10]}, so it can fetch nothing."
    if datetime.fromisoformat(now) - datetime.fromisoformat(clone.reported) > _SILENT_AFTER:
        yield "silence", f"It has not reported since {clone.reported[:10]}, so it may be unused or unbound."
    if said.refusal:
        yield "refusal", said.refusal.problem


def named_version(number: int | None) -> str:
    return f"version {number}" if number else "no version"


def _obstacle(target: Target, repository: str | None, agent: DeviceAgent) -> tuple[str, str] | None:
    if reason := target.excludes_repository(repository):
        return "not targeted", _sentence(reason)
    if reason := target.excludes_agent(agent.name, agent.version):
        return "cannot carry" if agent.name in target.agents else "not targeted", _sentence(reason)
    if not agent.channels:
        return "cannot carry", "No channel is set up for it."
    if all(reasons := [target.excludes_channel(channel) for channel in agent.channels]):
        return "cannot carry", _sentence(f"{reasons[0]}, and it has only {', '.join(agent.channels)}")
    return None


def _sentence(reason: str) -> str:
    return f"{reason[0].upper()}{reason[1:]}."


def _attempts_reached(db: sa.Connection, project: Project, version: Version) -> Counter[tuple[str, str, str]]:
    """By device, agent and kind: those since the version was cut with a receipt for one of its items."""
    column, item = receipts.c, package_items.c
    its_item = sa.tuple_(column.lesson, column.version).in_(
        sa.select(item.lesson, item.version).where(*versions.in_version(project, version.number))
    )
    reached = (
        sa.select(column.device, column.kind, column.attempt)
        .where(column.project == project.id, column.kind.in_(("exposed", "used")))
        .where(column.at >= version.created, its_item)
        .distinct()
        .subquery()
    )
    query = sa.select(reached.c.device, attempts.c.data, reached.c.kind).where(
        attempts.c.project == project.id, attempts.c.id == reached.c.attempt
    )
    rows = db.execute(query)
    return Counter((device, str(json.loads(data or "{}").get("agent")), kind) for device, data, kind in rows)


def _heard_from(db: sa.Connection, project: Project) -> set[str]:
    """One step in the index for each device. With `=`, the planner may read every receipt instead."""
    token, device = device_manifests.c.token, receipts.c.device
    senders = sa.select(device).where(receipts.c.project == project.id, device >= token)
    nearest = senders.order_by(device).limit(1).scalar_subquery()
    return set(db.scalars(sa.select(token).where(device_manifests.c.project == project.id, token == nearest)))
