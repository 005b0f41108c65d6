"""What the manual shows of the product. Only that is promised."""

import re
from functools import cache

from tests.manual.pages import PAGES, code_spans, text_of

_KEYS_PAGE = "docs/json.md"
# docs/formats.md describes these once, for every answer.
_KEYS_OF_ANY_ANSWER = (".warnings", ".total")
_KEYS_OF_AN_ERROR = (".error", ".error.code", ".error.problem", ".error.next_action")
_OPERATORS_ROUTES = ("/healthz", "/metrics")  # In docs/server.md.


@cache
def _words_in_code(*pages):
    spans = (span for page in pages for span in code_spans(page))
    return {word for span in spans for word in re.findall(r"[\w-]+", span)}


def names_all(path):
    """Whether the manual has each name of a path, such as `.guard.mode`, as code."""
    return set(re.findall(r"[\w-]+", path)) <= _words_in_code(*PAGES)


def shows_tool(name):
    return name in _words_in_code("docs/mcp.md")


def shows_route(path):
    if not path.startswith("/api/"):
        return path in _OPERATORS_ROUTES
    fixed_part = re.sub(r"{\w+}", "", path)
    return set(re.findall(r"[\w-]+", fixed_part)) <= _words_in_code("docs/api.md")


def is_key_of_any_answer(key):
    return key in _KEYS_OF_ANY_ANSWER


def listed_keys():
    """Pairs of an answer and the path of a key in it, from the tables of the page of keys."""
    yield from (("error", key) for key in _KEYS_OF_AN_ERROR)
    records = {}
    for row in re.findall(r"(?m)^\|( [`*].*)\|$", text_of(_KEYS_PAGE)):
        cells = row.split("|")
        keys = _code_in(cells[-1])
        if len(cells) == 2:
            records[cells[0].strip(" *")] = keys
            continue
        for record in re.findall(r"\*(\w+)\*", cells[-1]):
            keys += records[record]
        places = [f".{place}" for place in _code_in(cells[1])] or [""]
        for answer in _code_in(cells[0]):
            in_full = re.sub(r" P\b", " /api/team/projects/P", answer)
            yield from ((in_full, f"{place}.{key}") for place in places for key in keys)


def _code_in(cell):
    """Options are left out: they only say when a key is there."""
    return [span for span in re.findall(r"`([^`]+)`", cell) if not span.startswith("-")]
