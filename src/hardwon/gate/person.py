"""The one gate before anything changes what is delivered, enforced or trusted.

It stops accidents and eager agents. It does not stop someone who can commit: code review does.
"""

from __future__ import annotations

import os
from collections.abc import Sequence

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
    layout: Layout, actor: Actor, action: str, subjects: Sequence[str], *, reason: str | None = None
) -> None:
    """Lets a person through. What an agent asks for goes to the inbox instead."""
    if not actor.is_agent:
        return
    waits = bool(subjects)
    try:
        for subject in subjects:
            if not requests.read_request(layout, subject):  # A request is in the inbox already.
                details = {"subject": subject, "by": actor.name, "attempt": actor.attempt}
                id = requests.request_id(action, subject)
                requests.make_request(layout, id, action, **details, reason=reason and redact(reason))
    except OSError:  # Some clients' sandboxes keep .git read-only.
        waits = False
    why = f" ({actor.mark} is set)" if actor.mark else ""
    # An action is a verb, a phrase such as `run a playbook`, or the words of a command.
    what = (
        f"run `hardwon {action}`"
        if " " in action and " a " not in action and " the " not in action
        else action
    )
    problem = f"Only a person can {what} here, and this is an agent's environment{why}."
    if waits:
        raise NeedsPersonError(
            f"{problem} The request waits in the inbox.",
            "Ask them to run `hardwon review` in a terminal of their own.",
        )
    raise NeedsPersonError(problem, "Ask them to do it in a terminal of their own.")
