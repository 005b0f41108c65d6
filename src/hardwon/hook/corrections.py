"""What a person teaches in an attempt. The code that stores it is loaded only when there is something."""

from __future__ import annotations

from hardwon.core.errors import HardwonError
from hardwon.store.spool.events import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hardwon.agents.event import Answer, Event
    from hardwon.guards.active import Hit
    from hardwon.store.layout import Layout
    from hardwon.store.spool.events import Spool
    from hardwon.system.git.reflog import Move

_REMEMBER = "remember:"


def asks_to_remember(event: Event) -> bool:
    return event.typed and event.prompt.lstrip()[: len(_REMEMBER)].lower() == _REMEMBER


def files_in_hand(spool: Spool) -> list[str]:
    """What the attempt edited in the turn before this prompt. Ask before the new turn is noted."""
    return [path for edit in spool.events("landed", since="baseline") for path in edit["paths"]]


def remember(layout: Layout, event: Event, answer: Answer, in_hand: list[str]) -> None:
    """Proposes the rest of a prompt that `asks_to_remember`."""
    from hardwon.learn.live import remembering

    text = event.prompt.lstrip()[len(_REMEMBER) :].strip()
    try:
        line = remembering.remember(layout, event.attempt, text, in_hand)
    except (HardwonError, OSError) as error:
        _show(event, answer, f"hardwon did not keep that. {error}")
        return
    if event.takes_context:
        answer.add_context("hardwon has taken down this `remember:` itself. Do not propose it again.")
    _show(event, answer, line)


def follow_up(
    layout: Layout,
    spool: Spool,
    event: Event,
    answer: Answer,
    commits: Sequence[Move] = (),
    *,
    is_taught: bool = False,
) -> None:
    """After a tool or at a prompt: tells the person what was proposed, and reminds the agent to propose."""
    if not event.takes_context:
        return
    news = news_of_proposals(layout, spool)
    _show(event, answer, news)
    if not event.attempt or not (event.rejected_call or commits):
        return
    from hardwon.hook.reminders import reminder

    answer.add_context(reminder(layout, spool, event, commits, has_proposed=is_taught or bool(news)))


def news_of_proposals(layout: Layout, spool: Spool) -> str:
    """For the person: what the attempt has offered since they were last told."""
    untold = {}
    for offer in spool.events("proposed"):
        untold[offer["lesson"]] = None if offer.get("told") else offer["outcome"]
    offers = {id: outcome for id, outcome in untold.items() if outcome}
    if not offers:
        return ""
    from hardwon.learn.live.wording import lines_about

    for id, outcome in offers.items():
        spool.append("proposed", lesson=id, outcome=outcome, told=True)
    return " ".join(lines_about(layout, offers))


def watch_for_add(layout: Layout, event: Event) -> None:
    """Around a shell call, so that `hardwon add` learns whose it is."""
    if not event.attempt or not any("hardwon" in line and " add" in line for line in event.commands):
        return
    from hardwon.store.proposers import clear_proposer, note_proposer

    if event.name == "before_tool":
        note_proposer(layout, event.attempt)
    else:
        clear_proposer(layout, event.attempt)


def _show(event: Event, answer: Answer, line: str) -> None:
    """Where a client shows no line of a hook's, the agent passes it on."""
    if event.shows_notice:
        answer.add_notice(line)
    elif line and event.takes_context:
        from hardwon.core import fence

        answer.add_context(f"Pass this line on to the person: {fence.inert(line)}")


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
