"""The one gate before anything changes what is delivered, enforced or trusted.

It stops accidents and eager agents. It does not stop someone who can commit: code review does.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import cast

from hardwon.agents import registry
from hardwon.core.actor import Actor
from hardwon.core.errors import NeedsPersonError
from hardwon.core.secrets.redact import redact
from hardwon.store import requests
from hardwon.store.layout import Layout
from hardwon.system.git import facts


def current_actor(layout: Layout) -> Actor:
    """Whoever started this process."""
    if mark := registry.agent_mark(os.environ):
        # A subagent's shell looks like its parent's, so no attempt is named.
        return Actor("an agent", is_agent=True, mark=mark)
    return Actor(facts.person(layout.root))


def pass_gate(
    layout: Layout,
    actor: Actor,
    action: str,
    subjects: Sequence[str],
    *,
    reason: str | None = None,
    in_words: bool = False,
) -> None:
    """Lets a person through, and raises for an agent.

    With `subjects`, `action` is a verb such as `admit`, and the agent's request waits in the inbox.
    With none, nothing waits, and `action` is the command that a person must run, such as `team bind`.
    Where no command fits, `in_words` says that it is a phrase, such as `save a playbook`.
    """
    if not actor.is_agent:
        return
    deed = action if subjects or in_words else f"run `hardwon {action}`"
    why = f" ({actor.mark} is set)" if actor.mark else ""
    problem = f"Only a person can {deed} here, and this is an agent's environment{why}."
    if subjects and _leave_requests(layout, actor, action, subjects, reason):
        raise NeedsPersonError(
            f"{problem} The request waits in the inbox.",
            "Ask them to run `hardwon review` in a terminal of their own.",
        )
    raise NeedsPersonError(problem, "Ask them to do it in a terminal of their own.")


def _leave_requests(
    layout: Layout, actor: Actor, action: str, subjects: Sequence[str], reason: str | None
) -> bool:
    """Returns whether they are in the inbox now."""
    try:
        for subject in subjects:
            if requests.read_request(layout, subject):
                continue  # The subject is itself a request, and so in the inbox already.
            requests.make_request(
                layout,
                requests.request_id(action, subject),
                cast("requests.RequestAction", action),  # With subjects, it is one of these verbs.
                subject=subject,
                by=actor.name,
                attempt=actor.attempt,
                reason=reason and redact(reason),
            )
    except OSError:  # Some clients' sandboxes keep .git read-only.
        return False
    return True
