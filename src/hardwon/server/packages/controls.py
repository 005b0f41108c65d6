"""What an admin decides about a rollout."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from hardwon.agents import registry
from hardwon.core.errors import HardwonError, RefusedError
from hardwon.core.package_target import CHANNELS, Target
from hardwon.core.secrets.redact import redact
from hardwon.core.text import shorten
from hardwon.server.database import Database
from hardwon.server.packages import versions
from hardwon.server.packages.cutting import catch_up, cut
from hardwon.server.packages.versions import DELETED, RELEASED, REVOKED, ROLLED_BACK, STAGED, Version
from hardwon.server.people import audit_log
from hardwon.server.people.access import Caller
from hardwon.server.projects import Project
from hardwon.server.tables.packages import package_versions
from hardwon.team.remotes import repository_key

ACTIONS = ("stage", "promote", "rollback", "revoke")
MOST_NAMES = 50
_VERSION = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9}){0,3}")


@dataclass(frozen=True, slots=True)
class Configured:
    changed: bool
    version: Version | None = None  # The one that another target made.


@dataclass(frozen=True, slots=True)
class Decided:
    changed: bool
    shares: dict[int | None, int]  # From now on, as `versions.shares_of` gives them.
    still_out: int = (
        0  # Of the items that a revoked version brought, those that devices get from a later one.
    )


def configure(
    database: Database, caller: Caller, project: Project, staging: int | None, target: Target
) -> Configured:
    target = _checked(target)
    if staging is not None:
        _check_share(staging)
    catch_up(database, project)  # What was admitted until now goes out as was set until now.
    with database.writing() as db:
        before = versions.locked(db, project)
        rollout = replace(before, staging=staging, target=target)
        if rollout == before:
            return Configured(changed=False)
        values: dict[str, Any] = {"staging": staging, "target": target.to_dict()}
        versions.update_rollout(db, project, **values)
        audit_log.note(db, caller, "rollout.configure", project.name, project.id, **values)
        if cut(db, project, rollout, None):
            return Configured(True, versions.versions_of(db, project, live=True)[0])
        return Configured(changed=True)


def decide(
    database: Database, caller: Caller, project: Project, number: int, action: str, share: int, reason: str
) -> Decided:
    """A rollback goes back to `number`."""
    if action not in ACTIONS:
        raise HardwonError(f"`{shorten(action, 40)}` is no action.", f"Use one of: {', '.join(ACTIONS)}.")
    _check_share(share)
    why, column = redact(shorten(reason, 500)) or None, package_versions.c
    catch_up(database, project)
    with database.writing() as db:

        def move(which: sa.ColumnElement[bool], state: str, share: int) -> None:
            chosen = package_versions.update().where(column.project == project.id, which)
            db.execute(chosen.values(state=state, share=share, reason=why))

        versions.locked(db, project)
        known = versions.versions_of(db, project)
        version, current = versions.numbered(known, number), versions.in_force(known)
        if version.state in (REVOKED, DELETED):
            raise RefusedError(
                f"Version {number} was {version.state}, which is final.", "Choose another version."
            )
        if action in ("stage", "promote") and current and number < current.number:
            raise RefusedError(f"Version {current.number} is in force, and is newer.", "Roll back instead.")
        if action == "rollback":
            if not any(each.number > number and each.state in (STAGED, RELEASED) for each in known):
                raise RefusedError(f"No version after {number} is going out.", "Promote it instead.")
            move((column.number > number) & column.state.in_((STAGED, RELEASED)), ROLLED_BACK, 0)
        state, share = {"stage": (STAGED, share), "revoke": (REVOKED, 0)}.get(action, (RELEASED, 100))
        if action != "rollback" and (state, share) == (version.state, version.share):
            return Decided(False, versions.shares_of(known))
        move(column.number == number, state, share)
        audit_log.note(
            db, caller, f"rollout.{action}", f"version {number}", project.id, share=share, reason=why
        )
        shares = versions.shares_of(versions.versions_of(db, project, live=True))
        return Decided(True, shares, _still_out(db, project, number, shares) if action == "revoke" else 0)


def _still_out(db: sa.Connection, project: Project, revoked: int, going_out: Iterable[int | None]) -> int:
    brought = versions.digests_of(db, project, revoked) - versions.digests_of(db, project, revoked - 1)
    digests = (versions.digests_of(db, project, number) for number in going_out if number)
    return len(brought & set().union(*digests))


def _check_share(share: int) -> None:
    if not 0 <= share < 100:
        raise HardwonError("A share is a whole percentage below 100.", "To reach every device, promote.")


def _checked(target: Target) -> Target:
    for agent, lowest in target.agents.items():
        registry.client(agent)
        if lowest is not None and not _VERSION.fullmatch(lowest):
            raise HardwonError(f"`{shorten(lowest, 40)}` is no version.", "Write it as 2.1 or 0.46.0.")
    if unknown := [name for name in target.channels if name not in CHANNELS]:
        raise HardwonError(f"`{shorten(unknown[0], 40)}` is no channel.", f"Use: {', '.join(CHANNELS)}.")
    names = [*target.workflows, *target.repositories]
    if len(names) > MOST_NAMES or not all(0 < len(name) <= 500 and name.isprintable() for name in names):
        raise HardwonError(
            "The workflows and repositories cannot be used.",
            f"Give at most {MOST_NAMES}, each one line of at most 500 characters.",
        )
    return Target(target.agents, target.workflows, [*map(_key, target.repositories)], target.channels)


def _key(repository: str) -> str:
    """A remote's address, or the key that the page shows for it."""
    return repository_key(
        repository if ":" in repository or repository[0] == "/" else f"https://{repository}"
    )
