"""Questions about syntax nodes, with one answer for Python, JavaScript, TypeScript and Go."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from ast_grep_py import SgNode

from hardwon.guards.engines import Tree

LANGUAGES = ("python", "javascript", "typescript", "tsx", "go")


@lru_cache(maxsize=8)
def parsed(text: str, language: str) -> Tree:
    """Comparing, proving and finding examples all read the same two versions of a file."""
    return Tree(text, language)


def kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


SELF = ("self", "this", "cls")
NAMES = kinds("identifier this type_identifier package_identifier shorthand_property_identifier")
MEMBERS = kinds("attribute member_expression selector_expression qualified_type")
STRINGS = kinds("string interpreted_string_literal raw_string_literal template_string")
NUMBERS = kinds("integer float number int_literal float_literal")
LITERALS = STRINGS | NUMBERS | kinds("true false none null nil undefined regex")
COMPARISONS = kinds("comparison_operator binary_expression")
ASSIGNMENTS = kinds(
    "assignment assignment_expression assignment_statement variable_declarator short_var_declaration var_spec"
)
FUNCTIONS = kinds(
    "function_definition function_declaration function_expression arrow_function method_definition "
    "method_declaration func_literal generator_function_declaration lambda"
)
PARAMETERS = kinds("parameters formal_parameters parameter_list lambda_parameters")
IMPORTS = kinds("import_statement import_from_statement future_import_statement import_declaration")
_CALLS = {"call": "function", "call_expression": "function", "new_expression": "constructor"}
_OPTIONS = kinds("keyword_argument pair keyed_element")
_TRANSPARENT = kinds("parenthesized_expression expression_statement literal_element expression_list")
_PATTERNS = kinds(
    "expression_list pattern_list tuple_pattern array_pattern object_pattern pair_pattern rest_pattern "
    "list_splat_pattern dictionary_splat_pattern as_pattern_target typed_parameter"
)
_TOKEN = re.compile(r"\w+|[^\w\s,;()]")


@dataclass(frozen=True, slots=True)
class Call:
    """A call, a `new`, or Go's struct literal."""

    node: SgNode
    callee: SgNode
    receiver: SgNode | None
    name: str
    arguments: list[SgNode]  # Without the options.
    options: dict[str, SgNode]  # Python's keywords, the keys of a last object literal, a struct's fields.
    options_at: int  # How many arguments come before them.


def call_of(node: SgNode) -> Call | None:
    kind = node.kind()
    if kind not in _CALLS and kind != "composite_literal":
        return None
    callee = node.field(_CALLS.get(kind, "type"))
    listed = node.field("arguments" if kind in _CALLS else "body")
    if not callee or not listed or callee.kind() not in NAMES | MEMBERS or listed.kind() in STRINGS:
        return None
    items = [listed] if listed.kind() == "generator_expression" else operands(listed)
    keyed = [item for item in items if item.kind() in _OPTIONS]
    arguments = [item for item in items if item.kind() not in _OPTIONS]
    at = len(arguments) - bool(arguments and arguments[-1].kind() in FUNCTIONS)  # A callback comes last.
    if at and arguments[at - 1].kind() == "object":
        at -= 1
        keyed = operands(arguments.pop(at))
    options = {}
    for item in keyed:
        pair = operands(item) if item.kind() in _OPTIONS else [item.field("name") or item, item]
        options[pair[0].text().strip("'\"")] = bare(pair[-1])
    return Call(node, callee, receiver_of(callee), last_name(callee), arguments, options, at)


def parts(node: SgNode) -> list[SgNode]:
    """The children that mean something."""
    return [child for child in node.children() if child.kind() not in ("comment", ",", ";", "\n")]


def operands(node: SgNode) -> list[SgNode]:
    return [child for child in node.named_children() if child.kind() != "comment"]


def bare(node: SgNode) -> SgNode:
    """Without the brackets or the statement around it."""
    while node.kind() in _TRANSPARENT and len(inner := operands(node)) == 1:
        node = inner[0]
    return node


def holder(node: SgNode) -> SgNode:
    """The nearest ancestor that is more than brackets."""
    return next((each for each in node.ancestors() if each.kind() not in _TRANSPARENT), node)


def canon(node: SgNode) -> str:
    """Equal for code that differs only in spacing, quotes, commas and semicolons."""
    return "".join(node.text().split()).replace('"', "'").replace(",", "").replace(";", "")


def same(one: SgNode | None, other: SgNode | None) -> bool:
    return canon(bare(one)) == canon(bare(other)) if one and other else one is other


def tokens(node: SgNode) -> list[str]:
    return _TOKEN.findall(node.text())


def span(node: SgNode) -> tuple[int, int]:
    where = node.range()
    return where.start.index, where.end.index


def contains(outer: SgNode | None, inner: SgNode) -> bool:
    return outer is not None and span(outer)[0] <= span(inner)[0] and span(inner)[1] <= span(outer)[1]


def receiver_of(node: SgNode) -> SgNode | None:
    return operands(node)[0] if node.kind() in MEMBERS else None


def last_name(node: SgNode) -> str:
    """`c` of `a.b.c` and of `a.c()`; empty if the code ends in no name."""
    node = bare(node)
    if node.kind() in _CALLS and (callee := node.field(_CALLS[node.kind()])):
        node = callee
    if node.kind() in MEMBERS:
        return operands(node)[-1].text()
    return node.text() if node.kind() in NAMES else ""


def is_literal(node: SgNode) -> bool:
    if node.kind() in ("unary_operator", "unary_expression") and node.text().startswith("-"):
        return operands(node)[0].kind() in NUMBERS
    filled = any(part.kind() in ("interpolation", "template_substitution") for part in node.children())
    return node.kind() in LITERALS and not filled


def is_fixed(node: SgNode) -> bool:
    """Whether a dotted name means the same elsewhere: a module or a global, not a variable."""
    while receiver := receiver_of(node):
        node = receiver
    return node.kind() in NAMES and node.text() not in SELF and not bindings(node)


def is_imported(name: SgNode) -> bool:
    """Whether the file imports this very name."""
    imports = filter(is_import, name.get_root().root().children())
    return any(name.text() in tokens(each) for each in imports)


def function_around(node: SgNode) -> SgNode | None:
    return next((each for each in node.ancestors() if each.kind() in FUNCTIONS), None)


def bindings(name: SgNode) -> list[SgNode]:
    """The assignments, loops and parameter lists in scope that give the name a value."""
    uses = name.get_root().root().find_all(regex=f"^{re.escape(name.text())}$", pattern="$_")
    found = []
    for use in uses:
        binder = _binder(use)
        if binder and not is_import(binder):
            scope = function_around(use)
            if scope is None or contains(scope, name):
                found.append(binder)
    return found


def _binder(use: SgNode) -> SgNode | None:
    for outer in use.ancestors():
        kind = outer.kind()
        if kind in PARAMETERS or kind == "as_pattern_target":
            return outer
        if kind not in _PATTERNS:
            binds = kind in ASSIGNMENTS or any(
                word in kind for word in ("parameter", "for_", "range_", "arrow")
            )
            slots = (*outer.field_children("name"), *map(outer.field, ("left", "pattern", "parameter")))
            return outer if binds and any(contains(slot, use) for slot in slots) else None
    return None


def is_import(node: SgNode) -> bool:
    declares = node.kind() in ("variable_declarator", "variable_declaration", "lexical_declaration")
    return node.kind() in IMPORTS or (declares and bool(re.search(r"=\s?require\(", node.text()[:200])))
