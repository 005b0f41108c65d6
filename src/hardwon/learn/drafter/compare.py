"""The difference between two syntax trees, as edits with a known shape and the rest. No I/O."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

from ast_grep_py import SgNode

from hardwon.core.changes import added_lines
from hardwon.guards.engines import Tree
from hardwon.guards.judge import MAX_FILE_BYTES
from hardwon.guards.languages import language_of
from hardwon.learn.drafter import (
    call_shapes,
    statement_shapes,
    syntax,
    trap_shapes,
    value_shapes,
    wrapper_shapes,
)
from hardwon.learn.drafter.files import role_of
from hardwon.learn.drafter.records import Comparison, Edit
from hardwon.learn.drafter.rules import Writer
from hardwon.learn.drafter.syntax import bare, canon, parts, tokens

Pair = tuple[SgNode | None, SgNode | None]
_MAX_PAIRINGS = 900
_MAX_NEW_LINES = 1500
_MAX_EDITS = 40
MAX_DEPTH = 100  # Each level reads all the text below it.
_LEAST_LIKENESS = 0.4
_DECLARATIONS = syntax.kinds(
    "field_declaration property_signature method_signature method_elem public_field_definition type_spec "
    "class_definition class_declaration const_spec"
)


_MAX_CHARS = 3000
# The first that fits wins, so the most specific come first.
_SHAPES = (
    value_shapes.truthiness,
    trap_shapes.changed_while_looping,
    trap_shapes.not_formatted,
    trap_shapes.not_called,
    trap_shapes.replacement_expanded,
    trap_shapes.replaced_once,
    trap_shapes.missing_bit_flag,
    wrapper_shapes.wrapper_added,
    call_shapes.changed_arguments,
    call_shapes.swapped_callee,
    value_shapes.wrong_constant,
    value_shapes.swapped_attribute,
    value_shapes.replaced_idiom,
    statement_shapes.try_added,
    statement_shapes.bare_except,
    statement_shapes.mutable_default,
)


def compare(path: str, before: str, after: str) -> Comparison:
    language = language_of(path)
    if role_of(path) == "other" or before == after or max(len(before), len(after)) > MAX_FILE_BYTES:
        return Comparison()
    if len(added := added_lines(before, after)) > _MAX_NEW_LINES:  # No fix, and slow to align.
        return Comparison(other=len(added))
    if language not in syntax.LANGUAGES:
        lines = after.split("\n")
        return Comparison(other=sum(len(lines[number].split()) for number in added))
    trees = syntax.parsed(before, language), syntax.parsed(after, language)
    comparison = _compare_trees(*trees, Writer(language, path))
    for edit in comparison.edits:
        edit.path = path
    return comparison


def _compare_trees(before: Tree, after: Tree, writer: Writer) -> Comparison:
    found = Comparison(broken=bool(before.broken_parts() or after.broken_parts()))
    nearby: Counter[object] = Counter()
    helpers: list[tuple[str, int]] = []
    places: list[tuple[int, int] | None] = []
    pending = [(pair, before.root, 0) for pair in _align(before.root, after.root)]
    pending.reverse()
    while pending:
        (old, new), outer, depth = pending.pop()
        if any(node and (syntax.is_import(node) or _is_docstring(node)) for node in (old, new)):
            continue
        if old and new:
            old, new = bare(old), bare(new)
            if canon(old) == canon(new):
                continue
            readable = not (found.broken and _in_error(old, new)) and len(places) < _MAX_EDITS
            if readable and (edits := recognise(writer, old, new)):
                found.edits += edits
                places += [_place(old)] * len(edits)
                continue
            if (
                old.kind() == new.kind()
                and depth < MAX_DEPTH
                and not (old.is_leaf() or syntax.is_literal(old))
            ):
                pending += [(pair, old, depth + 1) for pair in reversed(list(_align(old, new)))]
                continue
        size = max(_size(old), _size(new))
        if new and not old and not syntax.function_around(new):
            helpers += [(name, size) for name in _defined_by(new)][:1]
        found.other += size
        nearby[_place(old or outer) or (size and (old or new or outer).range().start.line)] += size
        _note_definitions(found, old, new)
    # A new helper that an edit calls is part of that edit.
    used = {word for edit in found.edits for word in re.findall(r"\w+", edit.new)}
    found.other -= sum(size for name, size in helpers if name in used)
    for edit, place in zip(found.edits, places, strict=True):
        edit.nearby = nearby[place or edit.line - 1]
    if not found.broken:
        found.edits += list(statement_shapes.moved_imports(writer, before.root, after.root))[:_MAX_EDITS]
    return found


def _align(old: SgNode, new: SgNode) -> Iterator[Pair]:
    """The children that differ, each with its counterpart if it has one."""
    olds, news = parts(old), parts(new)
    many = len(olds) > 1000  # Then difflib's short cut keeps repeated items from going quadratic.
    matcher = SequenceMatcher(None, [*map(canon, olds)], [*map(canon, news)], autojunk=many)
    for tag, i, j, k, m in matcher.get_opcodes():
        if tag != "equal":
            yield from _pair_up(olds[i:j], news[k:m])


def _pair_up(olds: list[SgNode], news: list[SgNode]) -> Iterator[Pair]:
    partners = {0: 0} if len(olds) == len(news) == 1 else {}
    if not partners and len(olds) * len(news) <= _MAX_PAIRINGS:
        old_words, new_words = ([{*tokens(node), node.kind()} for node in side] for side in (olds, news))
        scores = [
            (-2 * len(one & other) / (len(one) + len(other)), i, k)
            for i, one in enumerate(old_words)
            for k, other in enumerate(new_words)
        ]
        for score, i, k in sorted(scores):
            if -score >= _LEAST_LIKENESS and i not in partners and k not in partners.values():
                partners[i] = k
    yield from ((node, news[partners[i]] if i in partners else None) for i, node in enumerate(olds))
    yield from ((None, node) for k, node in enumerate(news) if k not in partners.values())


def _size(node: SgNode | None) -> int:
    if node is None:
        return 0
    return 1 if syntax.is_literal(node) else len(tokens(node))


def _place(node: SgNode) -> tuple[int, int] | None:
    function = node if node.kind() in syntax.FUNCTIONS else syntax.function_around(node)
    return syntax.span(function) if function else None


def _is_docstring(node: SgNode) -> bool:
    return node.kind() == "expression_statement" and bare(node).kind() == "string"


def _in_error(*nodes: SgNode) -> bool:
    return any(each.kind() == "ERROR" for node in nodes for each in (node, *node.ancestors())) or any(
        node.find(kind="ERROR") for node in nodes
    )


def _note_definitions(found: Comparison, old: SgNode | None, new: SgNode | None) -> None:
    """A call that changes along with what it calls is a refactoring, not a mistake."""
    for node, names in ((old, found.redefined), (new, found.introduced)):
        if node is None:
            continue
        # A variable that holds the value of an option does not make the option new.
        names |= _defined_by(node, variables=node is old)
        for outer in node.ancestors():
            if outer.kind() in syntax.PARAMETERS:
                names.update(tokens(node))
                found.redefined.update(_name_of(each) for each in outer.ancestors()[:2])
            elif outer.kind() in syntax.FUNCTIONS | _DECLARATIONS | syntax.ASSIGNMENTS:
                if syntax.contains(outer.field("name") or outer.field("left"), node):
                    names.add(node.text())
                break


def _defined_by(node: SgNode, variables: bool = True) -> set[str]:
    defining = syntax.FUNCTIONS | _DECLARATIONS | syntax.ASSIGNMENTS
    wanted = defining if variables else defining - syntax.ASSIGNMENTS
    names, level = set(), [node]
    for _ in range(3):  # Through `export`, `const` and decorators.
        names |= {_name_of(each) for each in level if each.kind() in wanted}
        level = [inner for each in level if each.kind() not in defining for inner in syntax.operands(each)]
    return names - {""}


def _name_of(node: SgNode) -> str:
    name = node.field("name") or node.field("left")
    return (syntax.last_name(name) or name.text()) if name else ""


def recognise(writer: Writer, old: SgNode, new: SgNode) -> list[Edit]:
    """Names the shape of a change from one node to another."""
    if len(old.text()) > _MAX_CHARS:
        return []
    return next((edits for shape in _SHAPES if (edits := list(shape(writer, old, new)))), [])
