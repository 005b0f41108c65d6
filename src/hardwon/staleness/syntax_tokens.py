"""A piece of syntax as tokens and nesting, less whatever a formatter may change.

The grammar's names for nodes are left out, so that a new release of a grammar seldom changes the result.
"""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ast_grep_py import SgNode

MAX_DEPTH = 200  # Each level reads all the text below it. Past this, only spacing is left out.
_OPEN, _CLOSE = "\x01", "\x02"
_SCRIPTS = ("javascript", "typescript", "tsx")
_OPTIONAL_SEMICOLONS = (*_SCRIPTS, "python", "go", "kotlin", "swift", "scala", "ruby", "lua")
_OPTIONAL_PARENTHESES = (
    "tuple", "tuple_pattern", "import_from_statement", "with_clause", "formal_parameters", "parenthesized_type",
    "parenthesized_expression",
)  # fmt: skip
# In these a lone comma makes a tuple, or a hole.
_ONE_TUPLES = (
    "tuple", "tuple_pattern", "tuple_expression", "tuple_type", "expression_list", "pattern_list", "subscript",
    "expression_statement", "token_tree", "match_statement", "case_clause",
)  # fmt: skip
_TEXTUAL = ("string_content", "format_specifier", "_string", "string_literal", "heredoc_body")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


def tokens(nodes: Sequence[SgNode], language: str) -> Iterator[str]:
    pending: list[SgNode | str] = list(reversed(nodes))
    depth = 0
    while pending:  # Not recursive: a long chain of operators nests deeply.
        node = pending.pop()
        if isinstance(node, str):
            depth += (node == _OPEN) - (node == _CLOSE)
            yield node
        elif depth > MAX_DEPTH:
            yield "".join(node.text().split())
        elif (token := _as_one_token(node, language)) is not None:
            yield token
        else:
            parts = _parts(node, language)
            pending += parts if len(parts) < 2 else [_CLOSE, *reversed(parts), _OPEN]


def _as_one_token(node: SgNode, language: str) -> str | None:
    kind = node.kind()
    if language == "python" and kind in ("string", "concatenated_string"):
        return _python_string(node)
    if language == "python" and kind in ("string_start", "string_end"):
        return node.text().lower().rstrip("'\"") + '"'
    if language == "python" and kind == "string_content":
        return _unquoted(node.text())
    if language in _SCRIPTS and kind == "string" and node.is_named():
        parent = node.parent()
        is_key = parent is not None and parent.kind() == "pair" and parent.field("key") == node
        return ("" if is_key else '"') + _unquoted(node.text()[1:-1])
    if kind == "jsx_text":
        return " ".join(node.text().split())
    if node.children():
        return None
    return node.text().lower() if kind in ("integer", "float", "number") else node.text()


def _python_string(node: SgNode) -> str | None:
    """By its value. None for an f-string."""
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(f"({node.text()})")
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return None
    parent = node.parent()
    is_docstring = parent is not None and parent.kind() == "expression_statement"
    return ascii(value.split() if is_docstring else value)


def _unquoted(text: str) -> str:
    return _ESCAPE.sub(lambda found: found[1] if found[1] in "'\"" else found[0], text)


def _parts(node: SgNode, language: str) -> list[SgNode | str]:
    """Its children that mean something, and any text that the grammar gives to no child."""
    kind, text, position = node.kind(), node.text(), 0
    children = node.children()
    dropped = _layout(kind, children, language)
    parts: list[SgNode | str] = []
    for at, child in enumerate([*children, None]):
        own = child.text() if child else ""
        start = text.find(own, position) if child else len(text)
        gap = text[position:start]
        if gap := gap if kind.endswith(_TEXTUAL) else gap.strip(" \t\n\f\\;"):
            parts.append(gap)
        position = start + len(own)
        if child and at not in dropped:
            parts.append(child)
    return parts


def _layout(kind: str, children: list[SgNode], language: str) -> set[int]:
    """The places of the children that are only layout."""
    optional = {"\n", "line_continuation"}
    if kind in _OPTIONAL_PARENTHESES and len(children) > 2:
        optional |= {"(", ")"}
    if language in _OPTIONAL_SEMICOLONS and not kind.startswith(("for", "empty_statement")):
        optional.add(";")
    if kind in ("object_type", "interface_body"):
        optional.add(",")
    significant = {
        at: each
        for at, child in enumerate(children)
        if (each := child.kind()) not in optional
        and "comment" not in each
        and not (each == "jsx_text" and child.text().isspace() and "\n" in child.text())
        and not (kind == "class_definition" and child.text() == "()")
    }
    inner = [at for at, each in significant.items() if each not in (")", "]", "}", ">")]
    if len(inner) > 1 and significant[inner[-1]] == "," and significant[inner[-2]] not in (",", "["):
        is_lone = list(significant.values()).count(",") == 1
        if not (is_lone and kind in _ONE_TUPLES):
            del significant[inner[-1]]
    if kind == "union_type" and significant.get(0) == "|":
        del significant[0]
    return set(range(len(children))) - significant.keys()
