"""One call of a tool, from its arguments to its text."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from typing import Any, NamedTuple

from hardwon.core import fence
from hardwon.core.errors import HardwonError, NotARepositoryError
from hardwon.core.text import shorten, well_formed
from hardwon.mcp.caller import identify
from hardwon.mcp.tool import Tool
from hardwon.mcp.tools import TOOLS
from hardwon.store.layout import find_layout
from hardwon.sync.run import open_workspace

_MOST_ERROR_CHARS = 1500


class Result(NamedTuple):
    text: str
    is_error: bool = False


def call(
    folder: str,
    name: str,
    arguments: Mapping[str, Any],
    meta: Mapping[str, Any],
    tools: Mapping[str, Tool] = TOOLS,
) -> Result:
    try:
        return Result(well_formed(_run(folder, name, dict(arguments), meta, tools)))
    except NotARepositoryError as error:
        return _error(error.problem, "Lessons belong to one: work without them, or start the agent in one.")
    except HardwonError as error:
        return _error(error.problem, error.advice.tool)
    except OSError as error:
        problem = f"{error.filename or 'A file'}: {error.strerror or error}."
        return _error(problem, "Check the path, its permissions and the free space.")
    except Exception as error:
        logging.getLogger(__name__).exception("The tool %s failed", name)
        return _error(f"This is a bug in hardwon: {error!r}.", "Go on without it, and tell the user.")


def _run(
    folder: str, name: str, arguments: dict[str, Any], meta: Mapping[str, Any], tools: Mapping[str, Tool]
) -> str:
    if name not in tools:
        raise HardwonError(f"`{shorten(name, 40)}` is no tool.", f"Use one of: {', '.join(tools)}.")
    stamped = arguments.pop("_attempt", None)
    # From the root: the folder that a client starts its servers in is not the agent's.
    workspace = open_workspace(find_layout(folder).root)
    return tools[name].run(identify(workspace, stamped, meta), **tools[name].checked(arguments))


def _error(problem: str, next_action: str) -> Result:
    text = f"{shorten(problem, _MOST_ERROR_CHARS)} {shorten(next_action, _MOST_ERROR_CHARS)}"
    return Result(fence.inert(well_formed(text)), is_error=True)
