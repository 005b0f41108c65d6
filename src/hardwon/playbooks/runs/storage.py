"""The record of each playbook run on this device. Its process holds a lock, so its death shows."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal, get_args

from hardwon.core.errors import HardwonError, NextAction, NotFoundError
from hardwon.core.text import shorten
from hardwon.store.layout import Layout
from hardwon.system import files, locks

RunState = Literal["queued", "running", "done", "failed", "cancelled"]
STATES: tuple[RunState, ...] = get_args(RunState)


@dataclass(frozen=True, slots=True)
class Run:
    id: str
    playbook: str
    pinned: dict[str, Any]  # The playbook as it was when the run was queued.
    issue: int
    title: str
    base: str  # The commit that it starts from.
    queued: str
    state: RunState = "queued"
    reason: str | None = None
    started: str | None = None
    ended: str | None = None
    branch: str | None = None
    worktree: str | None = None
    attempt: str | None = None
    changed: list[str] = field(default_factory=list)

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running")

    def to_json(self) -> dict[str, Any]:
        shown = {name: value for name, value in asdict(self).items() if name != "pinned"}
        return shown | {
            "workflow": {key: self.pinned["workflow"][key] for key in ("name", "version", "agent")}
        }


@contextmanager
def owning(layout: Layout, run: Run) -> Iterator[None]:
    """Makes the record. The run counts as alive until this ends."""
    with locks.Locked(_path(layout, run.id, "lock")):
        save_run(layout, run)
        yield


def save_run(layout: Layout, run: Run) -> None:
    files.write_state(_path(layout, run.id, "run.json"), asdict(run))


def all_runs(layout: Layout) -> list[Run]:
    """Oldest first."""
    found = (read_run(layout, id) for id in files.names_in(_path(layout)))
    return sorted(filter(None, found), key=lambda run: (run.queued, run.id))


def find_run(layout: Layout, prefix: str) -> Run:
    ids = [id for id in files.names_in(_path(layout)) if prefix and id.startswith(prefix)]
    if ids[1:]:
        raise HardwonError(f"`{prefix}` starts {len(ids)} runs' ids.", "Give more of the id.")
    if ids and (run := read_run(layout, ids[0])):
        return run
    raise NotFoundError(
        f"No run has the id `{shorten(prefix, 80)}`.",
        NextAction("See `hardwon playbook runs`.", page="See Playbooks."),
    )


def read_run(layout: Layout, id: str) -> Run | None:
    run = _stored(layout, id)
    if not run or not run.is_active or _is_owned(layout, id):
        return run
    run = _stored(layout, id)  # It may have ended well just now.
    if run and run.is_active:
        reason = f"Its process ended while it was {run.state}: it was killed, or the machine restarted."
        return replace(run, state="failed", reason=reason)
    return run


def ask_to_cancel(layout: Layout, id: str) -> None:
    """The run's own process acts on this. A stored process id could by now be another program's."""
    files.write_state(_path(layout, id, "cancel"), {"at": files.now()})


def is_cancelled(layout: Layout, id: str) -> bool:
    return os.path.exists(_path(layout, id, "cancel"))


def add_progress(layout: Layout, id: str, line: str) -> None:
    with open(_path(layout, id, "progress"), "ab") as file:
        file.write(line.encode(errors="replace") + b"\n")


def read_progress(layout: Layout, id: str, offset: int = 0) -> tuple[list[str], int]:
    """The whole lines from an offset, and the offset to go on from."""
    try:
        with open(_path(layout, id, "progress"), "rb") as file:
            file.seek(offset)
            lines = file.read().split(b"\n")[:-1]
    except FileNotFoundError:
        return [], offset
    return [line.decode(errors="replace") for line in lines], offset + sum(len(line) + 1 for line in lines)


def turn_lock(layout: Layout) -> str:
    return _path(layout, ".turn")


def _stored(layout: Layout, id: str) -> Run | None:
    state = files.read_state(_path(layout, id, "run.json"))
    try:
        return Run(**{each.name: state[each.name] for each in fields(Run) if each.name in state})
    except TypeError:  # Not written yet, or damaged.
        return None


def _is_owned(layout: Layout, id: str) -> bool:
    try:
        descriptor = os.open(_path(layout, id, "lock"), os.O_RDONLY)
    except FileNotFoundError:
        return False
    try:
        return not locks.lock(descriptor, 0.01)  # Another reader holds it for an instant only.
    finally:
        os.close(descriptor)


def _path(layout: Layout, *parts: str) -> str:
    return os.path.join(layout.shared, "runs", *parts)
