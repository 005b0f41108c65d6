"""The tools, on the official SDK's stdio transport."""

from __future__ import annotations

import asyncio
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

import anyio
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.runner import serve_loop
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from hardwon import __version__
from hardwon.core.errors import HardwonError
from hardwon.mcp.calls import call
from hardwon.mcp.drafting import DRAFTING_TOOLS
from hardwon.mcp.tools import TOOLS
from hardwon.store.config import read_config
from hardwon.store.layout import find_layout

_GRACE_SECONDS = 5
INSTRUCTIONS = (
    "Lessons learned in this repository. Before unfamiliar work, use search or near. "
    "When a lesson shapes your work, cite its [id]."
)
_REQUEST = "When you are corrected, or a mistake could come back, propose a lesson with add."


def serve(folder: str, *, drafting: bool = False) -> None:
    """Until standard input ends. With `drafting`, it has only the tools of a confined client."""
    with ThreadPoolExecutor(max_workers=1) as worker:
        asyncio.run(_run(_server(folder, worker, drafting), handshake_only=drafting))


async def _run(server: Server[Any], *, handshake_only: bool) -> None:
    """The SDK drops the calls in flight when input ends, so the end is held back until they are answered."""
    to_server, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
    outgoing, from_server = anyio.create_memory_object_stream[SessionMessage]()
    unanswered: set[object] = set()

    async def pass_requests() -> None:
        async with to_server:
            async for item in stdin:
                if isinstance(item, SessionMessage) and isinstance(item.message, types.JSONRPCRequest):
                    unanswered.add(item.message.id)
                await to_server.send(item)
            with anyio.move_on_after(_GRACE_SECONDS):  # A cancelled request is never answered.
                while unanswered:
                    await anyio.sleep(0.01)

    async def pass_answers() -> None:
        async with stdout, from_server:
            async for item in from_server:
                await stdout.send(item)
                unanswered.discard(getattr(item.message, "id", None))

    async with stdio_server() as (stdin, stdout), anyio.create_task_group() as tasks:
        tasks.start_soon(pass_requests)
        tasks.start_soon(pass_answers)
        async with outgoing:
            options = server.create_initialization_options()
            if handshake_only:
                # After a slow start, Copilot CLI gives up on its probe for the newer protocol and tries the
                # handshake. A server that speaks both has by then settled on the newer, and refuses.
                await serve_loop(server, incoming, outgoing, lifespan_state=None, init_options=options)
            else:
                await server.run(incoming, outgoing, options)


def _instructions(folder: str) -> str:
    try:
        asks = read_config(find_layout(folder))["learn.remind"]
    except HardwonError:  # Each call will say what is wrong.
        asks = False
    return f"{INSTRUCTIONS} {_REQUEST}" if asks else INSTRUCTIONS


def _server(folder: str, worker: Executor, drafting: bool) -> Server[Any]:
    tools = DRAFTING_TOOLS if drafting else TOOLS

    async def list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[types.Tool.model_validate(it.describe()) for it in tools.values()]
        )

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        text, is_error = await asyncio.get_running_loop().run_in_executor(
            worker, call, folder, params.name, params.arguments or {}, dict(params.meta or {}), tools
        )
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)

    return Server(
        "hardwon",
        version=__version__,
        instructions=None if drafting else _instructions(folder),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
