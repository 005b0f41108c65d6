"""A log line and metrics for each request. Neither holds a query, a body or a token."""

from __future__ import annotations

import json
import logging
import time
from datetime import UTC, datetime

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hardwon.core.conduct import stamp
from hardwon.server.failures import answer
from hardwon.store.files import random_id
from hardwon.web.app import headers_for

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)
_REQUESTS = Counter(
    "hardwon_requests", "Requests answered.", ("method", "route", "status"), registry=REGISTRY
)
_SECONDS = Histogram("hardwon_request_seconds", "Time to answer.", ("method", "route"), registry=REGISTRY)
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
_STANDARD = {*vars(logging.makeLogRecord({})), "message", "color_message"}
_log = logging.getLogger("hardwon.server")


class Observing:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, id, status = time.perf_counter(), random_id(), 0

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(headers_for(scope["path"]) | {"X-Request-Id": id})
            await send(message)

        try:
            await self._app(scope, receive, send_with_headers)
        except Exception as error:
            if status:
                raise
            await (await answer(Request(scope), error))(scope, receive, send_with_headers)
        finally:
            _record(scope, id, status, time.perf_counter() - started)
        return None


def _record(scope: Scope, id: str, status: int, seconds: float) -> None:
    method = scope["method"] if scope["method"] in _METHODS else "other"
    route = getattr(scope.get("route"), "path", "none")
    _REQUESTS.labels(method, route, status).inc()
    _SECONDS.labels(method, route).observe(seconds)
    caller = scope.get("state", {}).get("caller")
    who = {"workspace": caller.workspace, "token": caller.token} if caller else {}
    about = {
        "request": id,
        "method": method,
        "route": route,
        "status": status,
        "ms": round(seconds * 1000, 1),
    }
    _log.info("request", extra=about | who)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        at = stamp(datetime.fromtimestamp(record.created, UTC))
        line = {"at": at, "level": record.levelname.lower(), "event": record.getMessage()}
        line |= {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)
