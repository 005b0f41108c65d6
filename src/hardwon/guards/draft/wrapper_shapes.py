"""A value that now passes through a call, or no longer does."""

from __future__ import annotations

from collections.abc import Iterator

from ast_grep_py import SgNode

from hardwon.guards.draft import syntax
from hardwon.guards.draft.records import Edit, Form, Reach
from hardwon.guards.draft.rules import (
    Rule,
    Writer,
    edit,
    escape,
    label,
    one_line,
    placeholders,
    quoted,
    spellings,
)
from hardwon.guards.draft.syntax import Call, call_of, holder, last_name, same

# These ask about a value or walk it; they do not make it fit for use.
_QUESTIONS = syntax.kinds(
    "len bool any all isinstance map filter forEach then includes startswith startsWith"
)
_WAITS = {"await": "await", "await_expression": "await", "yield": "yield", "yield_expression": "yield"}


def wrapper_added(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    inner = call_of(old)
    if inner and new.kind() in _WAITS and any(same(old, each) for each in syntax.operands(new)):
        yield _not_awaited(writer, inner, new)
    wrapper = call_of(new)
    if not wrapper or not _wraps(wrapper, old) or syntax.is_literal(old) or wrapper.name in _QUESTIONS:
        return
    name = label(wrapper.callee)
    as_method = same(wrapper.receiver, old)
    verb = f"Call `.{name}()` on" if as_method else f"Apply `{name}` to"

    def made(what: str, forms: list[Form], target: str, reach: Reach) -> Edit:
        return edit("wrapper added", old, new, f"{verb} {what}.", forms, target, name, reach)

    wrapped = _wrapped(writer, wrapper, as_method)
    if inner:
        forms = [
            writer.form(writer.call(inner, each) | {"not": wrapped}, each) for each in spellings(inner.callee)
        ]
        if old.kind() != "composite_literal":
            yield made(
                f"the result of `{label(inner.callee)}`",
                forms,
                inner.name,
                Reach.INTERFACE if syntax.is_fixed(inner.callee) else Reach.IDIOM,
            )
    unwrapped = {"not": {"regex": rf"\b{escape(wrapper.name)}\("}}
    around = holder(old)
    outer = call_of(holder(around)) if around.kind() in ("argument_list", "arguments") else None
    if outer and any(same(old, each) for each in outer.arguments):
        position = next(i for i, each in enumerate(outer.arguments) if same(old, each))
        arguments = ", ".join(
            [*placeholders(position + 1), *["$$$"] * (len(syntax.operands(around)) > position + 1)]
        )
        forms = [
            writer.form(writer.call(outer, each, arguments) | unwrapped, each)
            for each in spellings(outer.callee)
        ]
        yield made(
            f"what is passed to `{label(outer.callee)}`",
            forms,
            outer.name,
            Reach.LIBRARY if syntax.is_fixed(outer.callee) else Reach.PLACE,
        )
    elif (
        (left := around.field("left"))
        and around.kind() in syntax.ASSIGNMENTS
        and left.kind() in syntax.MEMBERS
    ):
        forms = [
            writer.form({"pattern": f"{each.code} = $VALUE"} | unwrapped, each) for each in spellings(left)
        ]
        yield made(f"what is assigned to `{label(left)}`", forms, last_name(left), Reach.PLACE)
    elif old.kind() in syntax.NAMES | syntax.MEMBERS:
        place = {"inside": {"kind": (old.parent() or old).kind()}, "not": wrapped}
        forms = [writer.form(writer.code(each.code, old.kind()) | place, each) for each in spellings(old)]
        yield made(quoted(old), forms, last_name(old), Reach.PLACE)


def _not_awaited(writer: Writer, call: Call, new: SgNode) -> Edit:
    word = _WAITS[new.kind()]
    # Returned or passed on, the result is someone else's to wait for.
    place = {"inside": {"kind": (call.node.parent() or new).kind()}}
    forms = [writer.form(writer.call(call, name) | place, name) for name in spellings(call.callee)]
    advice = f"Use `{word}` on the result of `{label(call.callee)}`."
    return edit("missing await", call.node, new, advice, forms, call.name, word, Reach.INTERFACE)


def _wraps(wrapper: Call, node: SgNode) -> bool:
    """Whether the call does one thing to the node, and does not combine it with other data."""
    if wrapper.node.kind() == "composite_literal":
        return False
    inputs = [*wrapper.arguments, *wrapper.options.values()]
    if not same(wrapper.receiver, node):
        if not inputs or not same(inputs[0], node):
            return False
        inputs = inputs[1:]
    return all(syntax.is_literal(each) or syntax.is_fixed(each) for each in inputs)


def _wrapped(writer: Writer, wrapper: Call, as_method: bool) -> Rule:
    if as_method:
        return {"inside": writer.code(f"$_.{wrapper.name}", wrapper.callee.kind())}
    around = writer.call(wrapper, spellings(wrapper.callee)[0])
    return {"inside": around | {"stopBy": "end"}}


def wrapper_removed(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    wrapper = call_of(old)
    if not wrapper or not _wraps(wrapper, new) or not last_name(new):
        return
    if same(wrapper.receiver, new):
        forms = [writer.form(writer.call(wrapper, name), name) for name in spellings(wrapper.callee)]
        advice = f"Do not call `.{wrapper.name}()` on {quoted(new)}."
    else:
        name, inner = spellings(wrapper.callee)[0], call_of(new)
        value = f"{one_line(inner.callee)}($$$)" if inner else one_line(new)
        rest = ", $$$" * (len(wrapper.arguments) + len(wrapper.options) > 1)
        forms = [writer.form(writer.call(wrapper, name, value + rest), name, last_name(new))]
        advice = f"Do not apply `{label(wrapper.callee)}` to {quoted(new)}."
    yield edit("wrapper removed", old, new, advice, forms, wrapper.name, wrapper.name, Reach.PLACE)
