"""Turns a view's data into a page, and a finished action into the next one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any
from urllib.parse import quote, unquote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hardwon.core.display import ago, visible
from hardwon.core.glossary import meanings_for
from hardwon.core.lesson import Lesson
from hardwon.core.text import counted, shorten
from hardwon.evidence.cells import STATE_WORDS
from hardwon.inbox.items import kind_in_words
from hardwon.system.files import now
from hardwon.web.guard_form import guard_card
from hardwon.web.markdown import inline_code, markdown
from hardwon.web.place import Place, Team

# Path, title, and the key that follows `g`.
NAVIGATION = (
    (("/", "Memory", "m"), ("/inbox", "Inbox", "i")),
    (("/lessons", "Lessons", "l"), ("/skills", "Skills", "s"), ("/library", "Library", "b")),
    (("/delivery", "Delivery", "d"), ("/evidence", "Evidence", "e"), ("/health", "Health", "h")),
    (("/playbooks", "Playbooks", "p"), ("/profile", "Profile", "r")),
)
TEAM_NAVIGATION = (
    (("/search", "Search", "f"), ("/rollout", "Rollout", "o"), ("/devices", "Devices", "v")),
    (("/projects", "Projects", "j"), ("/members", "Members", "u"), ("/audit-log", "Audit log", "a")),
)
_NOTE = "hardwon-note"
_UNDO = "hardwon-undo"


def url(path: str, /, **query: Any) -> str:
    """Ids hold `/` and `#`, so they travel in the query. Empty values are left out."""
    given = {name: value for name, value in query.items() if value not in (None, "", False, (), [])}
    return f"{path}?{urlencode(given, doseq=True, errors='replace')}" if given else path


def _shown(value: Any) -> Any:
    if value is None:
        return ""
    return type(value)(visible(value)) if type(value) in (str, Markup) else value


_templates = Environment(
    loader=PackageLoader("hardwon.web"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_shown,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(
    url=url,
    guard_card=guard_card,
    kind_in_words=kind_in_words,
    meanings_for=meanings_for,
    state_words=STATE_WORDS,
)
_templates.filters.update(
    markdown=markdown,
    inline_code=inline_code,
    ago=lambda at: ago(at, now()),
    counted=counted,
    shorten=shorten,
    number="{:,}".format,
)


def page(request: Request, template: str, /, **values: Any) -> Response:
    place = request.state.place
    frame = {
        "waiting": place.waiting(),
        "problems": place.problems(),
        "rejected": unquote(request.cookies.get(_UNDO, "")).split(),
        "note": unquote(request.cookies.get(_NOTE, "")),
    }
    response = HTMLResponse(_render(request, template, frame | values))
    if frame["note"]:
        response.delete_cookie(_NOTE)
    if frame["rejected"]:
        response.delete_cookie(_UNDO)
    return response


def error_page(request: Request, status: int, problem: str, next_action: str) -> Response:
    """Reads nothing: reading may be what failed."""
    values: dict[str, Any] = {
        "waiting": None,
        "problems": [],
        "note": "",
        "problem": problem,
        "next_action": next_action,
    }
    return HTMLResponse(_render(request, "error.html", values | {"status": status}), status)


def done(request: Request, destination: str, note: str = "") -> Response:
    """After a change: go there, and say once what happened."""
    note = request.state.place.notice(note)
    if not destination.startswith("/") or destination[1:2] in ("/", "\\") or not destination.isprintable():
        destination = "/"
    response = (
        JSONResponse({"go": destination}) if is_enhanced(request) else RedirectResponse(destination, 303)
    )
    if note:
        response.set_cookie(
            _NOTE, quote(shorten(note, 300), errors="replace"), 30, httponly=True, samesite="strict"
        )
    return response


def offer_undo(response: Response, rejected: Sequence[str]) -> Response:
    """The next page's notice can take back the rejection of these lessons."""
    if rejected:
        response.set_cookie(_UNDO, quote(" ".join(rejected)), 30, httponly=True, samesite="strict")
    return response


def is_enhanced(request: Request) -> bool:
    """Sent by our script, not by a plain form."""
    return request.headers.get("x-hardwon") == "form"


def _added_by(place: Place, lesson: Lesson, *, brief: bool = False) -> str:
    """`brief` leaves out the author's address."""
    author = lesson.author or ""
    if brief:
        author = author.partition(" <")[0]
    came = place.how_it_came(lesson)
    return f"{author or 'Someone'} ({came})" if came else author


def _navigation(team: Team | None) -> tuple[tuple[tuple[str, str, str], ...], ...]:
    if team is None:
        return NAVIGATION
    return (*NAVIGATION, *TEAM_NAVIGATION) if team.member else ()


def _render(request: Request, template: str, values: dict[str, Any]) -> str:
    def here(**changes: Any) -> str:
        """This page's address, with some of its query changed."""
        query = {name: request.query_params.getlist(name) for name in request.query_params}
        return url(request.url.path, **query | {"page": None} | changes)

    place = request.state.place
    common = {
        "place_name": place.name,
        "team": place.team,
        "navigation": _navigation(place.team),
        "read_only": place.read_only,
        "here": here,
        "added_by": partial(_added_by, place),
        "query": request.query_params,
    }
    return _templates.get_template(template).render(common | values)
