"""What the manual shows of the product. Only that is promised."""

import re
from functools import cache

from tests.manual.pages import PAGES, code_spans, items_under, text_of

# docs/formats.md describes these once, for every answer.
_KEYS_OF_ANY_ANSWER = (".warnings", ".total")
_KEYS_OF_AN_ERROR = (".error", ".error.code", ".error.problem", ".error.next_action")
_ROUTES_IN_PROSE = {"/healthz": "server.md", "/metrics": "server.md", "/api/openapi.json": "formats.md"}


@cache
def _words_in_code():
    spans = (span for page in PAGES for span in code_spans(page))
    return {word for span in spans for word in re.findall(r"[\w-]+", span)}


def names_all(path):
    """Whether the manual has each name of a path, such as `.guard.mode`, as code."""
    return set(re.findall(r"[\w-]+", path)) <= _words_in_code()


def shows_tool(name):
    return f"**`{name}`** " in text_of("docs/commands.md").partition("## MCP tools")[2]


def shows_route(path):
    if path in _ROUTES_IN_PROSE:
        return path in text_of(f"docs/{_ROUTES_IN_PROSE[path]}")
    return f" {path}`**" in text_of("docs/commands.md").partition("## HTTP routes")[2]


def is_key_of_any_answer(key):
    return key in _KEYS_OF_ANY_ANSWER


def listed_keys():
    """Pairs of an answer and the path of a key in it, from the lists under "JSON keys" in docs/formats.md.

    An item is "*record*: KEYS", or "ANSWERS: KEYS; PLACES with KEYS". A *record* among the keys stands for its own.
    """
    yield from (("error", key) for key in _KEYS_OF_AN_ERROR)
    records = {}
    for item in items_under("docs/formats.md", "JSON keys"):
        subject, clauses = item.split(": ")
        if subject.startswith("*"):
            records[subject.strip("*")] = _code_in(clauses)
            continue
        paths = [path for clause in clauses.split("; ") for path in _paths_in(clause, records)]
        yield from ((_in_full(answer), path) for answer in _code_in(subject) for path in paths)


def _paths_in(clause, records):
    inside, _, listed = clause.rpartition(" with ")
    keys = _code_in(listed)
    for record in re.findall(r"\*(\w+)\*", listed):
        keys += records[record]
    places = [f".{place}" for place in _code_in(inside)] or [""]
    return [f"{place}.{key}" for place in places for key in keys]


def _in_full(answer):
    """Options are left out: they only say when a key is there."""
    without_options = answer.partition(" --")[0]
    return re.sub(r" P\b", " /api/team/projects/P", without_options)


def _code_in(text):
    return re.findall(r"`([^`]+)`", text)
