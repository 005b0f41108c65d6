"""Who is calling. One server process may serve a parent and all its children."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hardwon.agents import registry
from hardwon.core.actor import Actor
from hardwon.store.spool import events
from hardwon.store.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Caller:
    workspace: Workspace
    actor: Actor
    why_unknown: str = ""


def identify(workspace: Workspace, stamped: object, meta: Mapping[str, Any]) -> Caller:
    """`stamped` is the attempt that our hook put among the arguments, or "" for one that it could not tell.

    The session in this process's environment is never used: it would credit a child's call to its parent.
    """
    attempt = registry.attempt_of_call(meta) or stamped
    if attempt is None:
        why = "no hook named the caller"
    elif attempt == "":
        why = "the client does not tell a subagent from its parent"
    elif not (isinstance(attempt, str) and events.has_spool(workspace.layout, attempt)):
        why = "no hook has seen the attempt that the call names"
    else:
        return Caller(workspace, Actor(f"attempt {attempt}", is_agent=True, attempt=attempt))
    return Caller(workspace, Actor("an agent", is_agent=True), why)
