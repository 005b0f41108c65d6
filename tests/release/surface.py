"""What programs may rely on, as lines of text: commands, flags, JSON keys, MCP tools, routes and exports."""

import re

import click
from fastapi.routing import iter_route_contexts

import hardwon
from hardwon.cli.main import cli
from hardwon.mcp.tools import TOOLS

_NAME = re.compile(r"[a-z]+([_-][a-z]+)*")  # Any other key is data: an id, a path, a day.


def commands(command=cli, words=()):
    yield " ".join(words), command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*words, name))


def command_lines():
    for name, command in commands():
        start = f"command hardwon {name}".strip()
        yield start
        arguments = [it for it in command.params if isinstance(it, click.Argument)]
        for parameter in command.params:
            if parameter in arguments:
                spellings, takes = [f"argument {arguments.index(parameter) + 1}"], ""
            else:
                spellings, takes = (
                    parameter.opts + parameter.secondary_opts,
                    "" if parameter.is_flag else " VALUE",
                )
            for spelling in spellings:
                yield f"{start} {spelling}{takes}"
                yield from (f"{start} {spelling} = {it}" for it in getattr(parameter.type, "choices", ()))
                if parameter.multiple or parameter.nargs == -1:
                    yield f"{start} {spelling} repeats"
                if not parameter.required and parameter in arguments:
                    yield f"{start} {spelling} is optional"


def json_lines(answers):
    for name, each in answers.items():
        yield from (f"json {name}: {key}" for answer in each for key in _keys(answer, ""))


def _keys(value, path):
    if isinstance(value, dict):
        for key, inner in value.items():
            below = f"{path}.{key if _NAME.fullmatch(key) and not re.fullmatch('[a-f]{12,}', key) else '*'}"
            yield below
            yield from _keys(inner, below)
    elif isinstance(value, list):
        for inner in value:
            yield from _keys(inner, f"{path}[]")


def mcp_lines():
    for name, tool in TOOLS.items():
        yield f"mcp {name}"
        yield from (f"mcp {name} {it}" for it in _schema(tool.describe()["inputSchema"], {}, ""))


def route_lines(door, app):
    for route in iter_route_contexts(app.routes):
        yield from (f"{door} {method} {route.path_format}" for method in (route.methods or set()) - {"HEAD"})
    document = app.openapi()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            start = f"{door} {method.upper()} {path}"
            yield from (
                f"{start} ?{it['name']}" for it in operation.get("parameters", ()) if it["in"] == "query"
            )
            body = (
                operation.get("requestBody", {})
                .get("content", {})
                .get("application/json", {})
                .get("schema", {})
            )
            yield from (f"{start} body {it}" for it in _schema(body, document["components"]["schemas"], ""))


def _schema(schema, named, path):
    schema = named.get(schema.get("$ref", "").rpartition("/")[2], schema)
    if path and "type" in schema:
        yield f"{path} {schema['type']}"
    yield from (f"{path} = {it}" for it in schema.get("enum", ()))
    for other in schema.get("anyOf", ()):
        yield from _schema(other, named, path)
    if "items" in schema:
        yield from _schema(schema["items"], named, f"{path}[]")
    for name, inner in schema.get("properties", {}).items():
        yield from _schema(inner, named, f"{path}.{name}")
        if name not in schema.get("required", ()):
            yield f"{path}.{name} is optional"


def python_lines():
    yield from (f"python hardwon.{name}" for name in hardwon.__all__ if hasattr(hardwon, name))
