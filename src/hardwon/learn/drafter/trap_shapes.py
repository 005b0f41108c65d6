"""Slips that a language lets through, and that are wrong wherever they stand."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from hardwon.learn.drafter import syntax
from hardwon.learn.drafter.records import Edit, Reach
from hardwon.learn.drafter.rules import Name, Rule, Writer, edit, label, spellings
from hardwon.learn.drafter.syntax import bare, call_of, holder, last_name, operands, same

_FORMAT_VERB = r"%[+#]?[vsdqw]"


def changed_while_looping(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    """`for k in d` to `for k in list(d)`, where the loop removes from `d`."""
    loop, copy = holder(old), call_of(new)
    if writer.language != "python" or loop.kind() != "for_statement" or not copy:
        return
    if copy.name not in ("list", "tuple", "copy"):
        return
    walked = [{"pattern": each} for each in ("$D.items()", "$D.keys()", "$D.values()", "$D")]
    removal = [{"pattern": each} for each in ("del $D[$_]", "$D.pop($$$)", "$D.remove($$$)")]
    rule: Rule = {
        "kind": "for_statement",
        "all": [
            {"has": {"field": "right", "any": walked}},
            {"has": {"field": "body", "has": {"any": removal, "stopBy": "end"}}},
        ],
    }
    if loop.matches(**rule):
        advice = "Loop over a copy, such as `list(...)`, when the loop removes from what it walks."
        yield edit(
            "changed while looping",
            old,
            new,
            advice,
            [writer.form(rule)],
            "for loop",
            "list",
            Reach.INTERFACE,
        )


def not_formatted(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    """Go's `Println("%v", x)` to `Printf`."""
    was, now = call_of(old), call_of(new)
    if writer.language != "go" or not was or not now or now.name != was.name.removesuffix("ln") + "f":
        return
    if any(each.kind() in syntax.STRINGS and re.search(_FORMAT_VERB, each.text()) for each in was.arguments):
        verb = {"field": "arguments", "has": {"kind": "interpreted_string_literal", "regex": _FORMAT_VERB}}
        forms = [writer.form(writer.call(was, name) | {"has": verb}, name) for name in spellings(was.callee)]
        advice = (
            f"Call `{label(now.callee)}` for a format string: `{label(was.callee)}` prints it as written."
        )
        yield edit("not interpolated", old, new, advice, forms, was.name, now.name, Reach.INTERFACE)


def not_called(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    """`x.close` to `x.close()`."""
    call = call_of(new)
    if old.kind() not in syntax.MEMBERS or not call or not same(call.callee, old):
        return
    if not call.arguments and not call.options and new.kind() != "new_expression":
        place = {"not": {"inside": {"kind": new.kind(), "field": "function"}}}
        forms = [writer.form(writer.code(name.code, old.kind()) | place, name) for name in spellings(old)]
        advice = f"Call `{label(old)}()`: without the brackets it is the function, not its result."
        yield edit("not called", old, new, advice, forms, call.name, "()", Reach.IDIOM)


def replaced_once(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    """JavaScript's `replace('x', y)` to `replaceAll('x', y)`."""
    was, now = call_of(old), call_of(new)
    if not was or not now or (was.name, now.name) != ("replace", "replaceAll") or not was.arguments:
        return
    text = was.arguments[0]
    if text.kind() == "string" and "$" not in text.text():
        form = writer.form({"pattern": f"$_.replace({text.text()}, $$$)"}, None, "replace")
        advice = f"Call `replaceAll` for `{text.text()}`: `replace` changes only the first."
        yield edit("swapped callee", old, new, advice, [form], "replace()", now.name, Reach.IDIOM)


def replacement_expanded(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    """JavaScript's `replace(a, text)` to `replace(a, () => text)`."""
    if new.kind() != "arrow_function" or not same(old, new.field("body")) or syntax.is_literal(old):
        return
    call = call_of(holder(holder(old)))
    if call and call.name in ("replace", "replaceAll"):
        name = Name(f"$_.{call.name}", (call.name,), {"TEXT": {"kind": old.kind()}})
        form = writer.form(writer.call(call, name, "$_, $TEXT"), name)
        advice = f"Give `{call.name}` a function, `() => text`: it expands `$&` and `$1` in a string."
        yield edit("wrapper added", old, new, advice, [form], f"{call.name}()", "=>", Reach.INTERFACE)


def missing_bit_flag(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    """`O_WRONLY|O_CREATE` to `O_WRONLY|O_CREATE|O_TRUNC`, as an argument."""
    had, has = _flags(old), _flags(new)
    added = [flag for flag in has if flag not in had]
    if not had or len(added) != 1 or len(has) != len(had) + 1:
        return
    if call := call_of(holder(holder(old))):
        # With any other flag beside them, such as O_APPEND, the new one may be wrong.
        flag = rf"[\w.]+\.({'|'.join(had)})"
        exactly = {"regex": rf"^{flag}(\s*\|\s*{flag}){{{len(had) - 1}}}$"}
        rule = {"has": {"field": "arguments", "has": exactly}}
        forms = [writer.form(writer.call(call, name) | rule, name) for name in spellings(call.callee)]
        advice = f"Add `{added[0]}` to `{'|'.join(had)}` in `{label(call.callee)}`."
        yield edit("missing flag", old, new, advice, forms, call.name, added[0], Reach.INTERFACE)


def _flags(node: SgNode) -> list[str]:
    """The constants of `A | B`; none if it is anything else."""
    node = bare(node)
    if any(part.kind() == "|" for part in node.children()):
        sides = [_flags(side) for side in operands(node)]
        return [flag for side in sides for flag in side] if all(sides) else []
    return [name] if node.kind() in syntax.MEMBERS and (name := last_name(node)).isupper() else []
