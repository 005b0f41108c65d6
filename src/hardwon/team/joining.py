"""Binding a clone to a project, and what it may send. Each changes what is delivered or shared, so a person does it."""

from __future__ import annotations

import os
import re
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from hardwon.core.actor import Actor
from hardwon.core.errors import HardwonError, NotFoundError, RefusedError, StoreError
from hardwon.core.text import shorten
from hardwon.gate.person import pass_gate
from hardwon.lessons.git_tracking import keep_tracked
from hardwon.store.layout import Layout
from hardwon.sync.run import open_workspace
from hardwon.system.git.run import ask
from hardwon.team import contact
from hardwon.team.binding import Binding, bound, read_binding, remove_binding, save_binding, team_folder
from hardwon.team.decisions import overruled, plan_decisions
from hardwon.team.device_manifest import clone_id
from hardwon.team.logins import Login, login_for
from hardwon.team.packages import pinning
from hardwon.team.packages.fetching import accept, download, noting_failure
from hardwon.team.packages.staging import remove_packages
from hardwon.team.remotes import repository_key, without_credentials


@dataclass(frozen=True, slots=True)
class Joined:
    binding: Binding
    changed: bool  # False if it was so already.


@dataclass(frozen=True, slots=True)
class Left:
    binding: Binding | None  # None if there was none, or it could not be read.
    changed: bool
    server_knows: bool = False


def projects_of(login: Login) -> list[dict[str, Any]]:
    with login.connect() as connection:
        return list(connection.get("/projects")["projects"])


def bind(layout: Layout, actor: Actor, name: str | None, server: str | None = None) -> Joined:
    """Without a name, to the project that has this clone's origin attached."""
    pass_gate(layout, actor, "team bind", [])
    login = login_for(server)
    project = _chosen(layout, login, name)
    binding = Binding(login.server, login.workspace, project["id"], project["name"])
    with login.connect() as connection:
        offered = connection.get("/keys")
    with pinning.changing(layout):
        last = read_binding(layout)
        if last and (last.server, last.project) != (binding.server, binding.project):
            raise RefusedError(
                f"This repository is bound to `{last.project_name}` at {last.server}.",
                "Run `hardwon team unbind` first.",
            )
        if not last:
            _clear(layout)  # Whatever an unbind that was cut short has left.
        pinning.pin(layout, binding, offered)
        binding = replace(binding, sharing=bool(last and last.sharing))
        contact.schedule(layout, failed=False)
        save_binding(layout, binding)
    return Joined(binding, changed=last is None)


def unbind(layout: Layout, actor: Actor) -> Left:
    """Takes the package out of force. It needs no server, and what was published stays there."""
    pass_gate(layout, actor, "team unbind", [])
    try:
        last = read_binding(layout)
        was_bound = last is not None
    except StoreError:
        last, was_bound = None, True
    if os.path.isdir(team_folder(layout)):
        with pinning.changing(layout):
            _clear(layout)
            remove_binding(layout)
    return Left(last, was_bound, server_knows=last is not None and _say_unbound(layout, last))


def _say_unbound(layout: Layout, binding: Binding) -> bool:
    try:
        with binding.connect(seconds=5) as server:
            server.call("PUT", f"{binding.path}/manifest", {"clone": clone_id(layout), "bound": False})
    except HardwonError:
        return False
    return True


def pull(layout: Layout, actor: Actor, *, dry_run: bool = False) -> dict[str, Any]:
    """The package and the decisions, or neither.

    Decisions are not signed, so they are taken only from a server whose package has just been verified.
    """
    binding = bound(layout)
    if not dry_run:
        pass_gate(layout, actor, "team pull", [])
    workspace = open_workspace(layout.root)
    with nullcontext() if dry_run else noting_failure(layout, binding), binding.connect() as server:
        while True:  # Again only if a background fetch overtook this one.
            found = download(layout, binding, server, dry_run=dry_run)
            plan = plan_decisions(workspace, server.get(f"{binding.path}/decisions"), found)
            if dry_run:
                break
            keep_tracked(layout, plan.reviews)
            if accept(layout, binding, server, found, install_with=plan.batch):
                break
    news = found.news | {"overruled": overruled(workspace, found, plan)}
    return {"dry_run": dry_run, "package": news, "decisions": plan.to_json()}


def share(layout: Layout, actor: Actor, on: bool) -> Joined:
    pass_gate(layout, actor, "team share", [])
    last = bound(layout)
    binding = replace(last, sharing=on)
    save_binding(layout, binding)
    return Joined(binding, changed=binding != last)


def _clear(layout: Layout) -> None:
    remove_packages(layout)
    contact.forget_contact(layout)
    pinning.unpin(layout)


def _chosen(layout: Layout, login: Login, name: str | None) -> dict[str, Any]:
    projects, origin = projects_of(login), ask(layout.root, "remote", "get-url", "origin")
    key = repository_key(origin) if origin else None
    attached = [it for it in projects if it["repository"] and repository_key(it["repository"]) == key]
    found = [it for it in projects if name in (it["id"], it["name"])] if name else attached
    if name and not found:
        raise NotFoundError(f"There is no project `{shorten(name, 70)}`.", "See `hardwon team projects`.")
    if name or len(found) == 1:
        return found[0]
    if not origin:
        raise RefusedError(
            "This repository has no origin.", "Add one, or name a project: `hardwon team bind PROJECT`."
        )
    origin = without_credentials(origin)
    if found:
        raise RefusedError(
            f"{len(found)} projects have {origin} attached.", "Name one: `hardwon team bind PROJECT`."
        )
    form = f"{login.server}/projects?{urlencode(_new_project(layout, origin), safe='/:@')}"
    bind = "Name one with `hardwon team bind PROJECT`, or bind" if projects else "Bind"
    raise RefusedError(
        f"No project has {origin} attached.", f"{bind} again once an admin has made one: {form}"
    )


def _new_project(layout: Layout, origin: str) -> dict[str, str]:
    """Fills in the server's form."""
    name = re.sub("[^a-z0-9.-]+", "-", repository_key(origin).rpartition("/")[2].lower()).strip(".-")
    default = ask(layout.root, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
    branch = (default or "").removeprefix("origin/") or ask(layout.root, "branch", "--show-current")
    return {"name": name, "repository": origin, "branch": branch or "main"}
