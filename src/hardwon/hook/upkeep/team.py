"""The hook's part in a bound clone. It never waits for the server."""

from __future__ import annotations

import os
import time

from hardwon.store.detached import start_detached
from hardwon.store.package_store import install_staged, last_try, sync_seconds, why_not_for
from hardwon.store.spool.events import Spool
from hardwon.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Event
    from hardwon.store.index.reader import Index
    from hardwon.store.layout import Layout


def keep_up(layout: Layout, event: Event, starts: bool) -> None:
    """A new attempt gets the staged package, and the server is tried when that is due."""
    if starts and not event.parent and not event.context_lost:
        install_staged(layout)
    last, period = last_try(layout), sync_seconds()
    waited = time.time() - last.get("at", 0)
    if not period or 0 <= waited < min(period, last.get("retry") or period):
        return
    try:
        # Before the start, so that neither a burst of hooks nor a run that crashes piles up processes.
        files.write_state(layout.due, last | {"at": time.time()})
        start_detached(layout, "hardwon.team.background")
    except OSError:
        pass


def apply_target(layout: Layout, index: Index, event: Event) -> None:
    version = event.agent_version
    if not version and event.attempt:  # Some clients name it on some events only.
        noted = (it.get("agent_version") for it in reversed(Spool(layout, event.attempt).events("attempt")))
        version = next(filter(None, noted), None)
    workflow = os.environ.get("HARDWON_WORKFLOW")
    if why_not_for(index.summary["package"], "hook", event.agent, version, workflow):
        index.leave_out_package()


def note_package(index: Index, spool: Spool) -> str:
    """Records which version the attempt works under. If that has changed since its start, says so."""
    package = index.summary["package"]
    version = package["version"] if package and not index.without_package else None
    earlier = spool.events("package")
    if earlier and earlier[-1].get("package") == version:
        return ""
    spool.append("package", package=version)
    if not earlier:
        return ""
    now = "no team package is" if version is None else f"version {version} of the team's package is"
    return f"hardwon: since this attempt began, the rules have changed: {now} now in force."
