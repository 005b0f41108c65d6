"""What the product has and the manual shows, as lines of text: commands, options, JSON keys, MCP tools and routes."""

import re

import click
from fastapi.routing import iter_route_contexts

import hardwon
from hardwon.cli.main import cli
from hardwon.mcp.tools import TOOLS
from tests.release import documented

_PLACEHOLDER = re.compile(r"(?<=/)(?:{\w+}|[A-Z]+)")  # `{member}` in the code, and `ID` in the manual.


def commands(command=cli, words=()):
    yield " ".join(words), command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*words, name))


def command_lines():
    """The command reference is made from the help, so it shows all that is not hidden."""
    for name, command in commands():
        if command.hidden:
            continue
        start = f"command hardwon {name}".strip()
        yield start
        arguments = [it for it in command.params if isinstance(it, click.Argument)]
        for parameter in command.params:
            if getattr(parameter, "hidden", False):
                continue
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
    listed = listed_json_lines()
    for name, each in answers.items():
        for key in {key for answer in each for key in _keys(answer, "")}:
            line = _json_line(name, key)
            if line in listed or documented.is_key_of_any_answer(key):
                yield line


def listed_json_lines():
    return {_json_line(answer, key) for answer, key in documented.listed_keys()}


def _json_line(answer, key):
    return f"json {_PLACEHOLDER.sub('*', answer)}: {key}"


def _keys(value, path):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from _keys(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _keys(inner, f"{path}[]")


def mcp_lines():
    for name, tool in TOOLS.items():
        if documented.shows_tool(name):
            yield f"mcp {name}"
            yield from (f"mcp {name} {it}" for it in _schema(tool.describe()["inputSchema"], {}, ""))


def route_lines(door, app):
    for route in iter_route_contexts(app.routes):
        if documented.shows_route(route.path_format):
            yield from (f"{door} {method} {route.path_format}" for method in route.methods - {"HEAD"})
    document = app.openapi()
    for path, operations in document["paths"].items():
        if not documented.shows_route(path):
            continue
        for method, operation in operations.items():
            start = f"{door} {method.upper()} {path}"
            for parameter in operation.get("parameters", ()):
                if parameter["in"] == "query" and documented.names_all(parameter["name"]):
                    yield f"{start} ?{parameter['name']}"
            content = operation.get("requestBody", {}).get("content", {})
            body = content.get("application/json", {}).get("schema", {})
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
        if not documented.names_all(name):
            continue
        yield from _schema(inner, named, f"{path}.{name}")
        if name not in schema.get("required", ()):
            yield f"{path}.{name} is optional"


def python_lines():
    exported = [name for name in hardwon.__all__ if hasattr(hardwon, name)]
    yield from (f"python hardwon.{name}" for name in exported if documented.names_all(name))
