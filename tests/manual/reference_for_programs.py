"""The last sections of docs/commands.md: the MCP tools and the HTTP routes, from their own schemas."""

import inspect
from types import SimpleNamespace

from fastapi.routing import iter_route_contexts

from hardwon.mcp.tools import TOOLS
from hardwon.server.app import create_app
from hardwon.server.people.access import READ
from hardwon.server.settings import Settings

_TOOLS_OPENING = """\
## MCP tools

`hardwon mcp` serves these, and [Formats and API](formats.md#mcp) says how to use them. Each description is what an
agent reads. An argument in bold is required."""
_ROUTES_OPENING = """\
## HTTP routes

A server has all of these, and `hardwon ui` has those outside `/api/team`. [Formats and API](formats.md#http) says how
to call them. A field in bold is required."""


def tools(prose):
    entries = [_TOOLS_OPENING]
    for name, tool in TOOLS.items():
        described = tool.describe()
        marked = " It is marked as read-only." if tool.read_only else ""
        entries.append(f"**`{name}`** {prose(described['description'])}{marked}")
        entries.append("\n".join(_fields(described["inputSchema"], {}, prose)))
    return entries


def routes(prose):
    app = create_app(SimpleNamespace(settings=Settings("sqlite://")))  # No route runs, so none needs a node.
    document = app.openapi()
    named = document["components"]["schemas"]
    scopes = {
        (method, route.path_format): _scopes(route.dependant)
        for route in iter_route_contexts(app.routes)
        if route.path_format in document["paths"] and route.path_format.startswith("/api/")
        for method in route.methods
    }
    entries = [_ROUTES_OPENING]
    for path in sorted(document["paths"], key=lambda it: (it.startswith("/api/team"), it)):
        for method, operation in document["paths"][path].items():
            needs = _needs(scopes[method.upper(), path])
            description = prose(operation.get("description", ""))
            entries.append(" ".join(filter(None, [f"**`{method.upper()} {path}`**", description, needs])))
            entries.append("\n".join([*_query(operation), *_fields(_body(operation), named, prose)]))
    return list(filter(None, entries))


def _scopes(dependant):
    """A page's route holds its scope in a `_Permission`, and a team's in the closure of `_with_scope`."""
    found = set()
    for inner in dependant.dependencies:
        found |= _scopes(inner)
        if inspect.isfunction(inner.call):
            found.add(inspect.getclosurevars(inner.call).nonlocals.get("scope"))
        else:
            found.add(getattr(inner.call, "scope", None))
    return found - {None}


def _needs(scopes):
    beyond_reading = sorted(scopes - {READ})
    return f"Scope: {_in_code(beyond_reading or scopes)}." if scopes else ""


def _query(operation):
    parameters = [it for it in operation.get("parameters", ()) if it["in"] == "query"]
    names = [_name(it["name"], it.get("required")) for it in parameters]
    return [f"- In the query: {', '.join(names)}"] if names else []


def _body(operation):
    content = operation.get("requestBody", {}).get("content", {})
    return content.get("application/json", {}).get("schema", {})


def _fields(schema, named, prose, indent=""):
    """A line for each field, with its own fields below it."""
    schema = _element(schema, named)
    for name, field in schema.get("properties", {}).items():
        line = f"{indent}- {_name(name, name in schema.get('required', ()))} ({_type(field, named)})"
        yield f"{line} {prose(field.get('description', ''))}".rstrip()
        yield from _fields(field, named, prose, f"{indent}  ")


def _element(schema, named):
    """The schema itself, or that of a list's items."""
    schema = _resolved(schema, named)
    return _element(schema["items"], named) if "items" in schema else schema


def _resolved(schema, named):
    not_null = [it for it in schema.get("anyOf", ()) if it.get("type") != "null"]
    if len(not_null) == 1:
        schema = not_null[0]
    return named.get(schema.get("$ref", "").rpartition("/")[2], schema)


def _type(schema, named):
    schema = _resolved(schema, named)
    if "enum" in schema:
        return _in_code(schema["enum"])
    if "items" in schema:
        return f"list of {_type(schema['items'], named)}"
    return schema.get("type", "any JSON")


def _name(name, is_required):
    return f"**`{name}`**" if is_required else f"`{name}`"


def _in_code(words):
    return ", ".join(f"`{it}`" for it in words)
