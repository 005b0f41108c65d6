"""Spots corrections. The code that stores them is loaded only when there is one."""

from __future__ import annotations

from hardwon.core.errors import HardwonError
from hardwon.store.spool.events import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.agents.event import Event
    from hardwon.guards.active import Hit
    from hardwon.store.layout import Layout

_REMEMBER = "remember:"


def remembered(layout: Layout, event: Event) -> str:
    """A line for the person, if their prompt asked for a lesson."""
    prompt = event.prompt.lstrip()
    if not event.typed or prompt[: len(_REMEMBER)].lower() != _REMEMBER:
        return ""
    from hardwon.learn.corrections import remember

    try:
        id = remember(layout, event.attempt, prompt[len(_REMEMBER) :].strip())
    except (HardwonError, OSError) as error:
        return f"hardwon did not keep that. {error}"
    return f"hardwon: proposed as {id}. Agents get it after `hardwon review admit {id}`."


def note_waivers(layout: Layout, event: Event, hits: Sequence[Hit]) -> None:
    for hit in hits:
        if hit.waiver is None:
            continue
        from hardwon.learn.corrections import propose_exception

        try:
            propose_exception(layout, event.attempt, hit.active.lesson, hit.path, hit.waiver)
        except Exception:  # A failure to record never changes the answer.
            message = "The reason on a waiver could not be proposed as a lesson."
            record(layout, event.attempt, "hook-error", cause="waiver", message=message, agent=event.agent)
