"""How a server answers what went wrong."""

from __future__ import annotations

import logging
import re

from fastapi import Request, Response

from hardwon.core.errors import HardwonError
from hardwon.server.database import OUTAGES, unavailable
from hardwon.server.errors import UnavailableError
from hardwon.web.app import answer_error

_HEADERS = {
    "unauthorized": {"WWW-Authenticate": "Bearer"},
    "too_often": {"Retry-After": "60"},
    "unavailable": {"Retry-After": "2"},
}
_log = logging.getLogger("hardwon.server")


async def answer(request: Request, error: Exception) -> Response:
    """The cause of a failure on this side goes to the operator's log, and not to the caller."""
    if isinstance(error, OUTAGES):
        _log.warning("database unavailable", extra={"cause": cause_of(error)})
        error = unavailable()
    elif isinstance(error, OSError):  # Its words name the node's own files.
        _log.error("disk failed", exc_info=error)
        error = UnavailableError("The server cannot use its disk.", "Try again, then tell its operator.")
    if isinstance(error, HardwonError):
        error = _for_caller(request, error)
    response = await answer_error(request, error)
    if isinstance(error, HardwonError):
        response.headers.update(_HEADERS.get(error.code, {}))
        if response.status_code == 500:
            _log.error("request failed", extra={"cause": error.problem})
    return response


def _for_caller(request: Request, error: HardwonError) -> HardwonError:
    """A device prints the answer in a terminal. No caller is told a path of this node's disk."""
    caller = getattr(request.state, "caller", None)
    is_device = caller is not None and caller.token_kind == "device"
    advice = error.advice.terminal if is_device else error.advice.page
    working_copy = re.compile(
        re.escape(request.app.state.node.scratch) + r"(?:[/\\]\w+(?:[/\\]tree\b)?)?[/\\]?"
    )
    worded = HardwonError(working_copy.sub("", error.problem), working_copy.sub("", advice))
    worded.code = error.code
    return worded


def cause_of(outage: Exception) -> str:
    """Only the driver's first line: the rest may quote a row."""
    return str(getattr(outage, "orig", outage)).partition("\n")[0]
