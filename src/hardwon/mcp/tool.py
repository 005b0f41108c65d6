"""A tool: its schema, and the check of its arguments against that schema."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from hardwon.core.errors import HardwonError
from hardwon.core.text import shorten, well_formed

Schema = dict[str, Any]
TEXT: Schema = {"type": "string"}
TEXTS: Schema = {"type": "array", "items": TEXT}
NUMBER: Schema = {"type": "integer"}
_MOST_ITEMS = 100
_TYPES = {
    "string": (str, "a string"),
    "integer": (int, "a whole number"),
    "boolean": (bool, "true or false"),
    "array": (list, "a list of strings"),
    "object": (dict, "an object"),
}


@dataclass(frozen=True, slots=True)
class Tool:
    """`run` takes a Caller, then the arguments by name. Its name and docstring are the tool's."""

    run: Callable[..., str]
    parameters: Mapping[str, Schema]
    required: tuple[str, ...] = ()
    read_only: bool = False

    def describe(self) -> dict[str, Any]:
        # Other properties are not forbidden, because the hook adds one.
        schema = {"type": "object", "properties": dict(self.parameters), "required": list(self.required)}
        description = " ".join((self.run.__doc__ or "").split())
        hints = {"annotations": {"readOnlyHint": True}} if self.read_only else {}
        return {"name": self.run.__name__, "description": description, "inputSchema": schema, **hints}

    def checked(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        given = _checked_fields(self.run.__name__, self.parameters, arguments)
        for name in self.required:
            if given.get(name) in (None, []):
                raise HardwonError(f"`{name}` is missing.", f"Call {self.run.__name__} again with it.")
        return given


def _checked_fields(owner: str, schemas: Mapping[str, Schema], given: Mapping[str, Any]) -> dict[str, Any]:
    """Models send null for what they mean to leave out."""
    present = {name: value for name, value in given.items() if value is not None}
    for name in present.keys() - schemas.keys():
        raise HardwonError(f"{owner} takes no `{shorten(name, 40)}`.", f"It takes: {', '.join(schemas)}.")
    return {name: _checked(name, schemas[name], value) for name, value in present.items()}


def _checked(name: str, schema: Schema, value: Any) -> Any:
    wanted, in_words = _TYPES[schema["type"]]
    if wanted is list and isinstance(value, str):
        value = [value]
    if type(value) is not wanted:
        raise HardwonError(f"`{name}` has the wrong type.", f"Give it as {in_words}.")
    if isinstance(value, list):
        if len(value) > _MOST_ITEMS:
            raise HardwonError(f"`{name}` has more than {_MOST_ITEMS} items.", "Give fewer.")
        return [_checked(f"{name}[{at}]", schema["items"], item) for at, item in enumerate(value)]
    if isinstance(value, dict) and "properties" in schema:
        return _checked_fields(name, schema["properties"], value)
    if "enum" in schema and value not in schema["enum"]:
        raise HardwonError(
            f"`{shorten(str(value), 40)}` is no {name}.", f"Use one of: {', '.join(schema['enum'])}."
        )
    return well_formed(value) if isinstance(value, str) else value
