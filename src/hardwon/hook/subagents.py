"""Whose event this is, in a client whose subagents look like their parent."""

from __future__ import annotations

from hardwon.store.spool.events import Spool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hardwon.agents.event import Event
    from hardwon.store.event_types import Kind
    from hardwon.store.layout import Layout

_REASON = "a subagent was running, and this client does not say who made the call"


class NobodysSpool(Spool):
    """A file of its own, so that what only a subagent was told is still new to the parent."""

    agent = ""

    def append_unchecked(self, kind: Kind, **fields: object) -> str:
        return super().append_unchecked(
            kind, **fields | {"attempt": None, "agent": self.agent, "unattributed": _REASON}
        )


def attribute(layout: Layout, event: Event) -> str:
    """The name of the event's spool. While a subagent runs, the event loses its attempt."""
    if event.delegation is None:
        return event.attempt
    session = Spool(layout, event.session)
    if event.delegation or not event.name.endswith("_tool"):
        with session:
            running, begun = _delegations(session)
            # A subagent that was refused or cancelled reports no end, but none outlives the turn.
            now = max(running + event.delegation, 0) if event.delegation else 0
            if now != running:
                session.append("delegated", running=now, begun=begun + (now > running))
        return event.attempt
    running, begun = _delegations(session)
    if not running:
        return event.attempt
    event.attempt = ""
    return f"{event.session}_unattributed_{begun}"


def turn_owners(event: Event) -> list[str]:
    """The attempts that answer for a call at their stops. A parent does for its subagents, told apart or not."""
    return [owner for owner in (event.attempt or event.session, event.parent) if owner]


def open_spool(layout: Layout, event: Event, name: str, **options: float) -> Spool:
    if event.attempt:
        return Spool(layout, name, **options)
    spool = NobodysSpool(layout, name, **options)
    spool.agent = event.agent
    return spool


def _delegations(session: Spool) -> tuple[int, int]:
    noted = session.events("delegated")
    last = noted[-1] if noted else {}
    return last.get("running", 0), last.get("begun", 0)
