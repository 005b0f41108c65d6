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

from hardwon.core.secrets.redact import redact
from hardwon.evidence.counting.attempt_record import stamp
from hardwon.server.requests.failures import answer
from hardwon.system.files import random_id
from hardwon.web.app import headers_for

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)
_REQUESTS = Counter(
    "hardwon_requests", "Requests answered.", ("method", "route", "status"), registry=REGISTRY
)
_SECONDS = Histogram("hardwon_request_seconds", "Time to answer.", ("method", "route"), registry=REGISTRY)
JOB_RUNS = Counter("hardwon_job_runs", "Runs of periodic jobs.", ("job", "outcome"), registry=REGISTRY)
JOB_SECONDS = Histogram(
    "hardwon_job_seconds", "Time of a job's run.", ("job",), buckets=(0.1, 1, 10, 60, 600), registry=REGISTRY
)
_HUNG_UP = 499  # As proxies log a caller who left before the answer.
_ONLY_TLS = {"Strict-Transport-Security": "max-age=31536000"}
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
_STANDARD = {*vars(logging.makeLogRecord({})), "message", "color_message"}
_FREE_TEXT = {"event", "cause", "failure", "traceback"}
_log = logging.getLogger("hardwon.server")


class Observing:
    def __init__(self, app: ASGIApp, public_url: str | None) -> None:
        self._app = app
        self._behind_tls = (public_url or "").startswith("https:")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, id, status = time.perf_counter(), random_id(), 0
        headers = headers_for(scope["path"]) | {"X-Request-Id": id}
        if self._behind_tls or scope["scheme"] == "https":
            headers |= _ONLY_TLS

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(headers)
            await send(message)

        try:
            await self._app(scope, receive, send_with_headers)
        except Exception as error:
            if status:
                raise
            await (await answer(Request(scope), error))(scope, receive, send_with_headers)
        finally:
            _record(scope, id, status or _HUNG_UP, time.perf_counter() - started)
        return None


def _record(scope: Scope, id: str, status: int, seconds: float) -> None:
    method = scope["method"] if scope["method"] in _METHODS else "other"
    route = getattr(scope.get("route"), "path", "none")
    _REQUESTS.labels(method, route, status).inc()
    _SECONDS.labels(method, route).observe(seconds)
    who = scope.get("state", {}).get("sender", {})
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
        for name in line.keys() & _FREE_TEXT:
            line[name] = redact(str(line[name]))
        return json.dumps(line, default=str)
