"""Finds a symbol's definition in a file, and fingerprints its syntax.

Layout, comments, quote style, trailing commas and wrapping parentheses do not count. The signature, decorators,
the words of a Python docstring and the order of a class's members do.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from hardwon.core.text import digest, unix_lines, well_formed
from hardwon.guards.engines import Tree
from hardwon.guards.languages import language_of
from hardwon.staleness.syntax_tokens import tokens

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_WITHOUT_SYMBOLS = (None, "css", "hcl", "html", "json", "markdown", "nix", "yaml")
_NAME = re.compile(r"(?:(?<![\w$])#)?[\w$]+[?!]?")
_LONGEST_NAME = 300
_DEEPEST_NAME = 5  # Nodes between a name and its definition, as in C's `int **f(void)`.
_DEFINING = (
    "_definition", "_declaration", "_item", "_spec", "_specifier", "_signature", "_def", "_variant",
    "variable_declarator", "init_declarator", "enum_constant", "enum_assignment", "enumerator", "method_elem",
    "const_element", "singleton_method", "internal_module",
)  # fmt: skip
_ASSIGNING = ("assignment", "assignment_expression", "variable_assignment", "type_alias_statement", "pair")
_NOT_DEFINING = ("import", "use_", "using_", "export", "parameter", "package", "attribute", "short_var")
_NOT_A_STEP = ("prototype", "module", "exports", "self", "this")
_PASSING_ON = ("export_clause", "use_declaration")
_MARKS = ("decorator", "attribute_item")


def has_symbols(path: str) -> bool:
    """Whether symbols can be looked for in a file of this name."""
    return language_of(path) not in _WITHOUT_SYMBOLS


@lru_cache(maxsize=32)
def fingerprint(path: str, text: str, symbol: str) -> str | None:
    """None if the file does not define `name` or `Class.method`, or `has_symbols` is false for it.

    Layout, comments, the symbol's place and the rest of the file do not count. Overloads count together.
    """
    language, found = language_of(path) or "", _found(path, text, symbol)
    prints = [digest("\0".join(tokens(_with_marks(node), language)), 16) for node in found]
    return digest(" ".join(sorted(prints)), 16) if prints else None


def offers(path: str, text: str, symbol: str) -> bool:
    """Whether the file defines it, or passes it on from another. Where symbols cannot be read, the word will do."""
    name, language = last_name(symbol), language_of(path)
    if not language or not has_symbols(path) or name not in text:
        return name in text
    if _found(path, text, symbol):
        return True
    passing = (*_PASSING_ON, "import_from_statement") if path.endswith("__init__.py") else _PASSING_ON
    words = _parsed(text, language).nodes({"rule": {"regex": f"^{re.escape(name)}$"}})
    return any(node.kind() in passing for word in words for node in word.ancestors())


def last_name(symbol: str) -> str:
    """A word that any file that defines the symbol holds."""
    return "".join(_steps(symbol)[-1:])


@lru_cache(maxsize=8)
def _parsed(text: str, language: str) -> Tree:
    return Tree(well_formed(unix_lines(text)), language)


@lru_cache(maxsize=32)
def _found(path: str, text: str, symbol: str) -> list[SgNode]:
    language, wanted = language_of(path), _steps(symbol)
    if not language or not has_symbols(path) or not wanted or not all(step in text for step in wanted):
        return []
    return _definitions(_parsed(text, language), wanted)


def _steps(name: str) -> list[str]:
    return [] if len(name) > _LONGEST_NAME else _NAME.findall(name)


def _definitions(tree: Tree, wanted: list[str]) -> list[SgNode]:
    """Of those whose full name ends as wanted, the outermost."""
    by_depth: dict[int, list[SgNode]] = {}
    for name in tree.nodes({"rule": {"regex": f"^{re.escape(wanted[-1])}$"}}):
        above = [] if name.children() else name.ancestors()
        for at, node in enumerate(above[:_DEEPEST_NAME]):
            if own := _name_given(node, name):
                full = [step for outer in reversed(above[at + 1 :]) for step in _own_steps(outer)] + own
                if full[-len(wanted) :] == wanted:
                    by_depth.setdefault(len(full), []).append(node)
                break
    return by_depth[min(by_depth)] if by_depth else []


def _name_given(node: SgNode, name: SgNode) -> list[str]:
    """The steps of the name that a node defines, if they end in this very word."""
    if node.kind() in ("var_spec", "const_spec", "field_declaration") and name in node.field_children("name"):
        return [name.text()]  # Go's `var a, b`.
    label = _label(node)
    if label is None or label.range().end.index != name.range().end.index:
        return []
    return _own_steps(node) or [name.text()]


def _own_steps(node: SgNode) -> list[str]:
    label = _label(node)
    if label is None:
        return []
    receiver = node.field("receiver")
    owner = (
        receiver and receiver.find(kind="type_identifier") if node.kind() == "method_declaration" else None
    )
    *outer, last = _steps(label.text()) or [""]
    steps = [*([owner.text()] if owner else []), *(step for step in outer if step not in _NOT_A_STEP), last]
    return [] if steps == ["exports"] else steps


def _label(node: SgNode) -> SgNode | None:
    """The part of a definition that names it."""
    kind = node.kind()
    if kind in _ASSIGNING:
        target = node.field("left") or node.field("key") or node.field("name")
        return target if target and "subscript" not in target.kind() else None
    if kind == "impl_item":
        target = node.field("type")
        return target.field("type") or target if target else None
    if kind in ("class", "module", "method", "function_expression"):
        return node.field("name")
    if not kind.endswith(_DEFINING) or kind.startswith(_NOT_DEFINING):
        return None
    if kind.endswith("_specifier") and not node.field("body"):  # C's `struct a` only mentions it.
        return None
    if inner := node.field("declarator"):
        while deeper := inner.field("declarator"):
            inner = deeper
        return None if inner.kind() == "variable_declarator" else inner
    plain = (each for each in node.children() if each.kind() in ("simple_identifier", "type_identifier"))
    return node.field("name") or node.field("property") or (None if node.field("type") else next(plain, None))


def _with_marks(node: SgNode) -> list[SgNode]:
    """With what belongs to it but stands outside its node: decorators, attributes, a field's type."""
    parent = node.parent()
    if parent and node.kind() == "const_spec" and (not node.field("value") or "iota" in node.text()):
        return [parent]  # Its value comes from its place.
    if parent and (holder := parent.parent()) and holder.kind() == "property_declaration":
        return [holder]
    declared = parent.field("type") if parent and node.kind().endswith("_declarator") else None
    nodes = [node, *([declared] if declared else [])]
    before = node.prev()
    while before and (before.kind() in (*_MARKS, "export", "default") or "comment" in before.kind()):
        nodes += [before] if before.kind() in _MARKS else []
        before = before.prev()
    return nodes
