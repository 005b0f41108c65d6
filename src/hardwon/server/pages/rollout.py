"""Versions and how far each has got, what differs between two, who is targeted, and the keys."""

from __future__ import annotations

from collections import Counter
from typing import Annotated

from fastapi import Query, Request, Response

from hardwon.agents import registry
from hardwon.core.errors import HardwonError
from hardwon.core.package_target import CHANNELS, Target
from hardwon.core.text import counted
from hardwon.server.node import Node
from hardwon.server.packages import controls, keys, versions
from hardwon.server.packages.comparison import differences
from hardwon.server.packages.cutting import catch_up
from hardwon.server.packages.manifests import clones_of
from hardwon.server.packages.progress import count_by_state, named_version, progress_of
from hardwon.server.projects import Project
from hardwon.server.requests.routing import Admin, OnPage, Reader, ThisNode, team_pages
from hardwon.web.forms import Form, PageNumber, Posted, paged
from hardwon.web.render import done, page, url

router = team_pages()
_Number = Annotated[int | None, Query(ge=0, le=versions.MAX_NUMBER)]
_DONE = {
    "stage": "Staged version {}.",
    "promote": "Promoted version {}.",
    "rollback": "Rolled back to version {}.",
    "revoke": "Revoked version {}.",
}


@router.get("/rollout")
def show_progress(
    request: Request,
    node: ThisNode,
    project: OnPage,
    version: _Number = None,
    state: str = "",
    number: PageNumber = 1,
) -> Response:
    if not (known := _versions(node, project)):
        return page(request, "team/rollout/none.html")
    shown = versions.numbered(known, version or known[0].number)
    with node.database.reading() as db:
        targets = progress_of(db, project, shown, known)
    return page(
        request,
        "team/rollout/progress.html",
        known=known,
        current=versions.in_force(known),
        shown=shown,
        counts=count_by_state(targets),
        state=state,
        targets=paged([each for each in targets if state in ("", each.state)], number),
    )


@router.get("/rollout/versions")
def list_versions(request: Request, node: ThisNode, project: OnPage, number: PageNumber = 1) -> Response:
    if not (known := _versions(node, project)):
        return page(request, "team/rollout/none.html", tab="versions")
    with node.database.reading() as db:
        installed = Counter(clone.manifest.installed for clone in clones_of(db, project))
    values = {"known": paged(known, number), "current": versions.in_force(known), "installed": installed}
    return page(request, "team/rollout/versions.html", **values)


@router.get("/rollout/compare")
def compare(
    request: Request,
    node: ThisNode,
    project: OnPage,
    old: _Number = None,
    new: _Number = None,
    number: PageNumber = 1,
) -> Response:
    if not (known := _versions(node, project)):
        return page(request, "team/rollout/none.html", tab="compare")
    after = versions.numbered(known, new or known[0].number)
    old = after.number - 1 if old is None else old
    before = versions.numbered(known, old) if old else None
    with node.database.reading() as db:
        found = differences(db, project, old, after.number)
    return page(
        request, "team/rollout/compare.html", known=known, old=before, new=after, found=paged(found, number)
    )


@router.post("/rollout/decide")
def decide(request: Request, node: ThisNode, project: OnPage, caller: Admin, form: Posted) -> Response:
    number, action = _whole(form, "version"), form.text("action")
    share = _whole(form, "share") if action == "stage" else 0
    decided = controls.decide(node.database, caller, project, number, action, share, form.text("reason"))
    said = [
        _DONE[action].format(number) if decided.changed else "Nothing changed.",
        _who_gets(decided.shares),
    ]
    if decided.still_out:
        items = counted(decided.still_out, "item")
        said.append(f"A later version still holds {items} that it brought: revoke that too, or expire them.")
    return done(request, url("/rollout", version=number), " ".join(said))


@router.get("/rollout/settings")
def show_settings(request: Request, node: ThisNode, project: OnPage) -> Response:
    with node.database.reading() as db:
        rollout = versions.rollout_of(db, project)
    agents = {name: registry.client(name).TITLE for name in registry.NAMES}
    return page(request, "team/rollout/settings.html", rollout=rollout, agents=agents, channels=CHANNELS)


@router.post("/rollout/settings")
def configure(request: Request, node: ThisNode, project: OnPage, caller: Admin, form: Posted) -> Response:
    with node.database.reading() as db:
        agents = _agents_in(form, versions.rollout_of(db, project).target)
    target = Target(agents, form.lines("workflows"), form.lines("repositories"), form.each("channels"))
    staging = _whole(form, "staging") if form.text("staging") else None
    configured = controls.configure(node.database, caller, project, staging, target)
    if version := configured.version:
        note = f"Saved. Version {version.number} has the new target."
        if version.state != versions.RELEASED:
            note += f" The change waits: {version.share}% of devices get it until an admin promotes it."
        return done(request, "/rollout", note)
    if not configured.changed:
        return done(request, "/rollout/settings", "Nothing changed.")
    first = "every device" if staging is None else f"{staging}% of devices first"
    return done(request, "/rollout/settings", f"Saved. The next version goes to {first}.")


@router.get("/rollout/keys")
def show_keys(request: Request, node: ThisNode, project: OnPage, caller: Reader) -> Response:
    with node.database.reading() as db:
        pinned = Counter(clone.manifest.key for clone in clones_of(db, project))
    chain, limited = keys.keys_of(node, caller.workspace), caller.projects is not None
    return page(request, "team/rollout/keys.html", chain=chain, pinned=pinned, limited=limited)


@router.post("/rollout/keys")
def rotate(request: Request, node: ThisNode, caller: Admin, form: Posted) -> Response:
    lost = form.flag("lost")
    new = keys.rotate(node, caller, hand_over=not lost)[-1]
    then = "Every clone must unbind and bind again." if lost else "Devices follow at their next pull."
    return done(request, "/rollout/keys", f"The key is now `{new.id}`. {then}")


def _agents_in(form: Form, shown: Target) -> dict[str, str | None]:
    """Ticking an agent leaves all others out, so a version that was typed beside an unticked one is asked about."""
    ticked = form.each("agents")
    for name in registry.NAMES:
        lowest = form.text(f"lowest-{name}")
        if lowest and name not in ticked and lowest != shown.agents.get(name):
            title = registry.client(name).TITLE
            raise HardwonError(
                f"{title} has a lowest version, but is not ticked.", "Tick it, or clear its version."
            )
    return {name: form.text(f"lowest-{name}") or None for name in ticked}


def _who_gets(shares: dict[int | None, int]) -> str:
    if len(shares) == 1:
        return f"Every device gets {named_version(next(iter(shares)))} at its next pull."
    parts = ", ".join(f"{share}% get {named_version(number)}" for number, share in shares.items())
    return f"Of the devices, {parts}."


def _versions(node: Node, project: Project) -> list[versions.Version]:
    catch_up(node.database, project)
    with node.database.reading() as db:
        return versions.versions_of(db, project)


def _whole(form: Form, name: str) -> int:
    given = form.text(name)
    if not (given.isdecimal() and len(given) < 10):
        raise HardwonError(f"The {name} is not a whole number.", "Write it in digits.")
    return int(given)
