"""A value that now passes through a call."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ast_grep_py import SgNode

from hardwon.core.text import shorten
from hardwon.learn.drafter import syntax
from hardwon.learn.drafter.records import Edit, Form, Reach
from hardwon.learn.drafter.rules import (
    Rule,
    Writer,
    arguments_around,
    edit,
    escape,
    label,
    one_line,
    quoted,
    spellings,
)
from hardwon.learn.drafter.syntax import Call, call_of, holder, last_name, same

# These ask about a value or walk it; they do not make it fit for use.
_QUESTIONS = syntax.kinds(
    "len bool any all isinstance map filter forEach then includes startswith startsWith"
)
_SANITISES = re.compile(
    "escape|quote|saniti[sz]e|normali[sz]e|urlencode|encodeuri|clean|redact|safe", re.IGNORECASE
)
_WAITS = {"await": "await", "await_expression": "await", "yield": "yield", "yield_expression": "yield"}


@dataclass(frozen=True, slots=True)
class _Anchor:
    """One way to recognise the value that should have been wrapped."""

    in_words: str
    forms: list[Form]
    target: str
    reach: Reach


def wrapper_added(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    inner = call_of(old)
    if inner and new.kind() in _WAITS and any(same(old, each) for each in syntax.operands(new)):
        yield _not_awaited(writer, inner, new)
    wrapper = call_of(new)
    if not wrapper or not _wraps(wrapper, old) or syntax.is_literal(old) or wrapper.name in _QUESTIONS:
        return
    as_method = same(wrapper.receiver, old)
    verb = f"Apply `{label(wrapper.callee)}` to"
    if as_method:
        verb = f"Call `.{wrapper.name}({shorten(', '.join(map(one_line, wrapper.arguments)), 50)})` on"
    sanitises = bool(_SANITISES.search(wrapper.name))
    for anchor in _anchors(writer, old, wrapper, _wrapped(writer, wrapper, as_method)):
        incidental = anchor.reach == Reach.PLACE and not sanitises
        reach = max(anchor.reach, Reach.IDIOM) if sanitises else anchor.reach
        advice = f"{verb} {anchor.in_words}."
        yield edit(
            "wrapper added", old, new, advice, anchor.forms, anchor.target, wrapper.name, reach, incidental
        )


def _anchors(writer: Writer, old: SgNode, wrapper: Call, wrapped: Rule) -> Iterator[_Anchor]:
    """A bare value is known by where it came from, by where it goes, or by its name."""
    if (inner := call_of(old)) and old.kind() != "composite_literal":
        names = spellings(inner.callee)
        forms = [writer.form(writer.call(inner, each) | {"not": wrapped}, each) for each in names]
        reach = Reach.INTERFACE if syntax.is_fixed(inner.callee) else Reach.IDIOM
        yield _Anchor(f"the result of `{label(inner.callee)}`", forms, inner.name, reach)
    unwrapped = {"not": {"regex": rf"\b{escape(wrapper.name)}\("}}
    around = holder(old)
    outer = call_of(holder(around)) if around.kind() in ("argument_list", "arguments") else None
    left = around.field("left") if around.kind() in syntax.ASSIGNMENTS else None
    is_named = old.kind() in syntax.NAMES | syntax.MEMBERS
    if outer and (arguments := arguments_around(outer, old, "$VALUE")):
        names = spellings(outer.callee)
        forms = [writer.form(writer.call(outer, each, arguments) | unwrapped, each) for each in names]
        reach = Reach.LIBRARY if syntax.is_fixed(outer.callee) else Reach.PLACE
        yield _Anchor(f"what is passed to `{label(outer.callee)}`", forms, outer.name, reach)
        if is_named:
            value = {"regex": rf"^(\w+\.)*{escape(last_name(old))}$"}
            rule = writer.call(outer, names[0]) | {"has": {"field": "arguments", "has": value}}
            if start := re.match(r"\W(\w+/)", outer.arguments[0].text()):  # It builds a path, not a message.
                rule["regex"] = start[1]
            what = f"{quoted(old)} before it is passed to `{label(outer.callee)}`"
            yield _Anchor(what, [writer.form(rule, names[0], last_name(old))], last_name(old), Reach.PLACE)
    elif left and left.kind() in syntax.MEMBERS:
        forms = [
            writer.form({"pattern": f"{each.code} = $VALUE"} | unwrapped, each) for each in spellings(left)
        ]
        yield _Anchor(f"what is assigned to `{label(left)}`", forms, last_name(left), Reach.PLACE)
    elif is_named:
        place = {"inside": {"kind": (old.parent() or old).kind()}, "not": wrapped}
        forms = [writer.form(writer.code(each.code, old.kind()) | place, each) for each in spellings(old)]
        yield _Anchor(quoted(old), forms, last_name(old), Reach.PLACE)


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
        first = next((each for each in inputs if not syntax.is_literal(each)), None)
        if not same(first, node):
            return False
        inputs = [each for each in inputs if each is not first]
    return all(syntax.is_literal(each) or syntax.is_fixed(each) for each in inputs)


def _wrapped(writer: Writer, wrapper: Call, as_method: bool) -> Rule:
    if as_method:
        return {"inside": writer.code(f"$_.{wrapper.name}", wrapper.callee.kind())}
    around = writer.call(wrapper, spellings(wrapper.callee)[0])
    return {"inside": around | {"stopBy": "end"}}
