"""Lets in fewer requests at once than there are threads.

A page's change takes its locks in one thread and goes on in another. If readers who wait for it could
use up the threads, it would never end.
"""

from __future__ import annotations

import asyncio
from contextlib import AsyncExitStack

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hardwon.server.requests.entry_checks import FOR_OPERATORS

_AT_ONCE = 32  # Of Starlette's 40 threads. A request uses one at a time.


class ConcurrencyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._slots = app, asyncio.Semaphore(_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in FOR_OPERATORS:
            return await self._app(scope, receive, send)
        async with AsyncExitStack() as slot:

            async def release_and_send(message: Message) -> None:
                await slot.aclose()  # A client that reads slowly holds up no other.
                await send(message)

            await slot.enter_async_context(self._slots)
            return await self._app(scope, receive, release_and_send)
