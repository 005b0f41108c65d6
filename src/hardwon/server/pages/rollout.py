"""Versions and how far each has got, what differs between two, who is targeted, and the keys."""

from __future__ import annotations

from collections import Counter
from typing import Annotated

from fastapi import Query, Request, Response

from hardwon.agents import registry
from hardwon.core.errors import HardwonError
from hardwon.core.package_target import CHANNELS, Target
from hardwon.server.node import Node
from hardwon.server.packages import controls, keys, versions
from hardwon.server.packages.comparison import differences
from hardwon.server.packages.cutting import catch_up
from hardwon.server.packages.manifests import clones_of
from hardwon.server.packages.progress import count_by_state, progress_of
from hardwon.server.projects import Project
from hardwon.server.routing import Admin, OnPage, Reader, ThisNode, team_pages
from hardwon.web.forms import Form, PageNumber, Posted, paged
from hardwon.web.render import done, page, url

router = team_pages()
_Number = Annotated[int | None, Query(ge=0, le=versions.MAX_NUMBER)]
_DONE = {
    "stage": "Version {} goes to {}% of devices.",
    "promote": "Version {} goes to every device.",
    "rollback": "Devices go back to version {}.",
    "revoke": "Version {} is revoked.",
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
    controls.decide(node.database, caller, project, number, action, share, form.text("reason"))
    return done(request, url("/rollout", version=number), _DONE[action].format(number, share))


@router.get("/rollout/settings")
def show_settings(request: Request, node: ThisNode, project: OnPage) -> Response:
    with node.database.reading() as db:
        rollout = versions.rollout_of(db, project)
    agents = {name: registry.client(name).TITLE for name in registry.NAMES}
    return page(request, "team/rollout/settings.html", rollout=rollout, agents=agents, channels=CHANNELS)


@router.post("/rollout/settings")
def configure(request: Request, node: ThisNode, project: OnPage, caller: Admin, form: Posted) -> Response:
    agents = {name: form.text(f"lowest-{name}") or None for name in form.each("agents")}
    target = Target(agents, form.lines("workflows"), form.lines("repositories"), form.each("channels"))
    staging = _whole(form, "staging") if form.text("staging") else None
    if number := controls.configure(node.database, caller, project, staging, target):
        return done(request, "/rollout", f"Saved. Version {number} has the new target.")
    return done(request, "/rollout/settings", "Saved.")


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


def _versions(node: Node, project: Project) -> list[versions.Version]:
    catch_up(node.database, project)
    with node.database.reading() as db:
        return versions.versions_of(db, project)


def _whole(form: Form, name: str) -> int:
    given = form.text(name)
    if not (given.isdecimal() and len(given) < 10):
        raise HardwonError(f"The {name} is not a whole number.", "Write it in digits.")
    return int(given)
