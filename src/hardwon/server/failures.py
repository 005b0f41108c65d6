"""How a server answers what went wrong."""

from __future__ import annotations

from fastapi import Request, Response

from hardwon.core.errors import HardwonError
from hardwon.server.database import OUTAGES, unavailable
from hardwon.web.app import answer_error

_HEADERS = {
    "unauthorized": {"WWW-Authenticate": "Bearer"},
    "too_often": {"Retry-After": "60"},
    "unavailable": {"Retry-After": "2"},
}


async def answer(request: Request, error: Exception) -> Response:
    error = unavailable() if isinstance(error, OUTAGES) else error
    response = await answer_error(request, error)
    response.headers.update(_HEADERS.get(error.code, {}) if isinstance(error, HardwonError) else {})
    return response
