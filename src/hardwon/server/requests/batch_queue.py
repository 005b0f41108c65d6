"""Batches of receipts wait here, unparsed, so that a rush of them leaves threads and connections for the rest."""

from __future__ import annotations

import asyncio

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from hardwon.server.errors import UnavailableError
from hardwon.server.requests.failures import answer

AT_ONCE = 3  # A project has one writer at a time, so more would only wait in the database.
MOST_QUEUED = 64  # The last must be answered within the two minutes that a device waits.


class BatchQueue:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._slots, self._queued = app, asyncio.Semaphore(AT_ONCE), 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST" or not scope["path"].endswith("/receipts"):
            return await self._app(scope, receive, send)
        if self._queued >= MOST_QUEUED:
            busy = UnavailableError("The server is busy with other receipts.", "Try again in a moment.")
            return await (await answer(Request(scope), busy))(scope, receive, send)
        self._queued += 1
        try:
            async with self._slots:
                return await self._app(scope, receive, send)
        finally:
            self._queued -= 1
