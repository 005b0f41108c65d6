"""A tool: how it is listed, and what its caller is told about bad arguments."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from hardwon.core.errors import HardwonError
from hardwon.core.text import shorten
from hardwon.mcp.arguments import MOST_ITEMS, Arguments, schema_of, without_nulls

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails


class Tool:
    """`run` takes a Caller, then the arguments by name. Its name and docstring are the tool's."""

    def __init__(self, run: Callable[..., str], takes: type[Arguments], *, read_only: bool = False) -> None:
        self.run = run
        self.read_only = read_only
        self._adapter = TypeAdapter(takes)
        schema = schema_of(self._adapter)
        self.parameters = schema["properties"]
        self.required = tuple(schema.get("required", ()))

    def describe(self) -> dict[str, Any]:
        schema = {"type": "object", "properties": self.parameters, "required": list(self.required)}
        description = " ".join((self.run.__doc__ or "").split())
        hints = {"annotations": {"readOnlyHint": True}} if self.read_only else {}
        return {"name": self.run.__name__, "description": description, "inputSchema": schema, **hints}

    def checked(self, arguments: Mapping[str, Any]) -> Arguments:
        try:
            return self._adapter.validate_python(without_nulls(dict(arguments)))
        except ValidationError as invalid:
            # A misspelt name also leaves the right one missing, and the misspelling is the cause.
            first = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
            raise self._explained(first) from None

    def _explained(self, error: ErrorDetails) -> HardwonError:
        tool = self.run.__name__
        place = error["loc"]
        name = shorten(".".join(map(str, place)), 40)
        match error["type"]:
            case "missing" | "too_short":
                return HardwonError(f"`{name}` is missing.", f"Call {tool} again with it.")
            case "too_long":
                return HardwonError(f"`{name}` has more than {MOST_ITEMS} items.", "Give fewer.")
            case "extra_forbidden":
                known = self.parameters if len(place) == 1 else self.parameters[place[0]]["properties"]
                return HardwonError(f"{tool} takes no `{name}`.", f"It takes: {', '.join(known)}.")
            case _:
                return HardwonError(f"`{name or 'arguments'}` is not valid.", f"{error['msg']}.")
