"""The application: its pages, the headers on every answer, and how errors look."""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response, params
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from hardwon import __version__
from hardwon.core.errors import HardwonError
from hardwon.web.pages import (
    api,
    case,
    delivery,
    evidence,
    frame,
    health,
    inbox,
    lessons,
    library,
    memory,
    playbooks,
    profile,
    skills,
)
from hardwon.web.permissions import check_declared
from hardwon.web.place import Area, Place
from hardwon.web.render import error_page, is_enhanced

PAGE_ROUTERS = (
    api.router,
    case.router,
    delivery.router,
    evidence.router,
    frame.router,
    health.router,
    inbox.router,
    lessons.router,
    library.router,
    memory.router,
    playbooks.router,
    profile.router,
    skills.router,
)
MAX_BODY_BYTES = 2 * 1024 * 1024
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # With no-referrer, a form's Origin header would be null.
    "Cross-Origin-Resource-Policy": "same-origin",
}
_STATUS = {
    "not_found": 404,
    "unauthorized": 401,
    "forbidden": 403,
    "needs_person": 403,
    "refused": 409,
    "too_large": 413,
    "over_quota": 413,
    "too_deep": 422,
    "too_often": 429,
    "unavailable": 503,
    "store": 500,
    "newer_format": 500,
    "git": 500,
}


def create_app(
    open_place: Callable[[Request], Place], access: Callable[[Request], Response | None]
) -> FastAPI:
    """`access` answers the requests that may not go further."""
    app = new_app(answer_error)
    add_pages(app)

    @app.middleware("http")
    async def guard(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        response = access(request)
        if response is None:
            request.state.place = open_place(request)
            try:
                response = _refused_write(request) or await call_next(request)
            except Exception as error:
                response = await answer_error(request, error)
        response.headers.update(headers_for(request.url.path))
        return response

    return app


def new_app(answer: Callable[[Request, Exception], Awaitable[Response]]) -> FastAPI:
    """With the static files, and no routes yet."""
    app = FastAPI(
        title="hardwon", version=__version__, openapi_url="/api/openapi.json", docs_url=None, redoc_url=None
    )
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (HardwonError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, answer)
    return app


def add_pages(
    app: FastAPI,
    *,
    overrides: Sequence[type[Area]] = (),
    before_each: Sequence[params.Depends] = (),
    responses: dict[int | str, dict[str, Any]] | None = None,
) -> None:
    """Each of the `overrides` takes the place of the area that it extends."""
    app.state.overrides = overrides
    for router in PAGE_ROUTERS:
        check_declared(router)
        is_api = router.prefix.startswith("/api")
        app.include_router(router, dependencies=before_each, include_in_schema=is_api, responses=responses)


def headers_for(path: str) -> dict[str, str]:
    return _HEADERS | {"Cache-Control": "no-cache" if path.startswith("/static/") else "no-store"}


def _refused_write(request: Request) -> Response | None:
    if request.method in ("GET", "HEAD"):
        return None
    if why := request.state.place.read_only:
        return _failure(request, 403, "needs_person", why, "")
    length = request.headers.get("content-length", "0")
    if "transfer-encoding" in request.headers or not length.isdigit() or int(length) > MAX_BODY_BYTES:
        return _failure(
            request, 413, "too_large", "The request is over 2 MB, or of unknown size.", "Send less."
        )
    return None


async def answer_error(request: Request, error: Exception) -> Response:
    if isinstance(error, HardwonError):
        return _failure(request, _STATUS.get(error.code, 400), error.code, error.problem, error.advice.page)
    if isinstance(error, HTTPException):
        code = "not_found" if error.status_code == 404 else "bad_input"
        response = _failure(request, error.status_code, code, f"{error.detail}.", "Check the address.")
        response.headers.update(error.headers or {})  # `Allow`, or a redirect's `Location`.
        return response
    if isinstance(error, RequestValidationError):
        causes = "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors()[:3])
        return _failure(request, 422, "bad_input", f"{causes}.", "Correct it, and try again.")
    if isinstance(error, OSError):
        problem = f"{error.filename or 'A file'}: {error.strerror or error}."
        return _failure(request, 500, "file", problem, "Check the path, its permissions and the free space.")
    logging.getLogger(__name__).error("A bug in %s", request.url.path, exc_info=error)
    return _failure(request, 500, "bug", "This is a bug in hardwon.", "Report what the server printed.")


def _failure(request: Request, status: int, code: str, problem: str, next_action: str) -> Response:
    error = {"error": {"code": code, "problem": problem, "next_action": next_action}}
    if is_enhanced(request):  # The form shows it in place, and keeps what was typed.
        return JSONResponse(error)
    if request.url.path.startswith("/api"):
        return JSONResponse(error, status)
    return error_page(request, status, problem, next_action)
