"""Names the shape of a change from one node to another."""

from __future__ import annotations

from ast_grep_py import SgNode

from hardwon.learn.drafter import call_shapes, statement_shapes, trap_shapes, value_shapes, wrapper_shapes
from hardwon.learn.drafter.records import Edit
from hardwon.learn.drafter.rules import Writer

_MAX_CHARS = 3000
# The first that fits wins, so the most specific come first.
_SHAPES = (
    value_shapes.truthiness,
    trap_shapes.changed_while_looping,
    trap_shapes.not_interpolated,
    trap_shapes.not_formatted,
    trap_shapes.not_raised,
    trap_shapes.not_called,
    trap_shapes.replacement_expanded,
    trap_shapes.replaced_once,
    trap_shapes.missing_bit_flag,
    wrapper_shapes.wrapper_added,
    wrapper_shapes.wrapper_removed,
    call_shapes.changed_arguments,
    call_shapes.swapped_callee,
    value_shapes.wrong_constant,
    value_shapes.swapped_attribute,
    value_shapes.replaced_idiom,
    statement_shapes.try_added,
    statement_shapes.bare_except,
    statement_shapes.mutable_default,
)


def recognise(writer: Writer, old: SgNode, new: SgNode) -> list[Edit]:
    if len(old.text()) > _MAX_CHARS:
        return []
    return next((edits for shape in _SHAPES if (edits := list(shape(writer, old, new)))), [])
