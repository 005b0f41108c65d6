"""A call that gained or renamed an option, or that now calls something else."""

from __future__ import annotations

from collections.abc import Iterator

from ast_grep_py import SgNode

from hardwon.learn.drafter import syntax
from hardwon.learn.drafter.records import Edit, Form, Reach
from hardwon.learn.drafter.rules import (
    Name,
    Writer,
    edit,
    escape,
    is_distinctive,
    label,
    one_line,
    placeholders,
    quoted,
    spellings,
)
from hardwon.learn.drafter.syntax import Call, call_of, canon, is_fixed, is_literal, same
from hardwon.learn.drafter.vocabulary import PASS_THROUGH, SHADOWED, SYNONYMS

_SHORT_CALL = 200


def changed_arguments(writer: Writer, old_node: SgNode, new_node: SgNode) -> Iterator[Edit]:
    old, new = call_of(old_node), call_of(new_node)
    if not old or not new or not same(old.callee, new.callee) or _is_variable(old):
        return
    added = [key for key in new.options if key not in old.options]
    removed = [key for key in old.options if key not in new.options]
    changed = [
        key for key in old.options if key in new.options and not same(old.options[key], new.options[key])
    ]
    if not all(key.replace("-", "_").isidentifier() for key in added + removed):
        return
    if (added or removed) and old.name in PASS_THROUGH:
        return
    alike = _all_same(old.arguments, new.arguments)
    if (
        (changed or not alike)
        and len(added) == 1
        and not removed
        and len(old.arguments) == len(new.arguments)
    ):
        # With other arguments changed too, only a constant is plainly a matter of its own.
        if is_literal(new.options[added[0]]) and len(old_node.text()) < _SHORT_CALL:
            yield _missing_keyword(writer, old, new, added[0])
    elif not alike:
        if not (added or removed or changed) and _all_same(old.arguments, new.arguments[:-1]):
            yield from _missing_argument(writer, old, new)
    elif changed:
        return
    elif len(added) == len(removed) == 1:
        if same(old.options[removed[0]], new.options[added[0]]):
            yield _renamed_keyword(writer, old, new, removed[0], added[0])
    elif len(added) <= 2 and not removed:
        yield from (_missing_keyword(writer, old, new, key) for key in added)


def _missing_keyword(writer: Writer, old: Call, new: Call, key: str) -> Edit:
    spread = {"python": r"|^\*\*", "go": ""}.get(writer.language, r"|^\.\.\.")
    if any(option.startswith(("...", "**")) for option in (*old.options, *map(canon, old.arguments))):
        spread = ""  # The fix shows that what is spread here did not hold it.
    absent = {"not": writer.with_option(old, _key_regex(writer, key) + spread)}
    forms = []
    for name in spellings(old.callee):
        rule = writer.call(old, name)
        if writer.language in ("javascript", "typescript"):
            # Options that come in a variable cannot be seen, so such calls are left alone.
            plain = placeholders(len(old.arguments))
            lists = (
                ", ".join(plain),
                ", ".join([*plain[: new.options_at], "{$$$}", *plain[new.options_at :]]),
            )
            rule = {"any": [writer.call(old, name, arguments) for arguments in lists]}
        forms.append(writer.form(rule | absent, name))
    if old.options and "has" not in rule and (other := next(iter(old.options))).isidentifier():
        beside = writer.with_option(old, _key_regex(writer, other))
        forms.append(writer.form(rule | beside | absent, name, other, narrow=True))
    is_struct = old.node.kind() == "composite_literal"
    advice = (
        f"Set `{key}` in `{label(old.callee)}`." if is_struct else f"Pass `{key}` to `{label(old.callee)}`."
    )
    value = new.options[key]
    is_content = value.kind() in syntax.FUNCTIONS or (value.kind() in syntax.STRINGS and " " in value.text())
    reach = Reach.PLACE if is_content else Reach.INTERFACE
    found = edit("missing keyword", old.node, new.node, advice, forms, old.name, key, reach)
    found.passes_variable = value.kind() in syntax.NAMES | syntax.MEMBERS and not is_fixed(value)
    return found


def _missing_argument(writer: Writer, old: Call, new: Call) -> Iterator[Edit]:
    value = new.arguments[-1]
    if old.node.kind() == "composite_literal" or not (is_literal(value) or is_fixed(value)):
        return
    arguments = ", ".join(placeholders(len(old.arguments)))
    forms = [writer.form(writer.call(old, name, arguments), name) for name in spellings(old.callee)]
    advice = f"Give `{label(old.callee)}` its argument {len(new.arguments)}, such as {quoted(value)}."
    reach = Reach.PLACE if value.kind() in syntax.NUMBERS and not is_fixed(old.callee) else Reach.LIBRARY
    yield edit("missing argument", old.node, new.node, advice, forms, old.name, value.text(), reach)


def _renamed_keyword(writer: Writer, old: Call, new: Call, was: str, now: str) -> Edit:
    forms = option_forms(writer, old, was)
    advice = f"Pass `{now}`, not `{was}`, to `{label(old.callee)}`."
    is_method = old.options[was].kind() in syntax.FUNCTIONS  # A definition that was renamed.
    return edit(
        "renamed keyword", old.node, new.node, advice, forms, old.name, now, Reach.INTERFACE, is_method
    )


def option_forms(writer: Writer, call: Call, key: str, value: SgNode | None = None) -> list[Form]:
    regex = _key_regex(writer, key)
    if value:
        regex += r"\W*" + escape(value.text().strip("'\"")) + ("['\"]$" if value.text()[-1] in "'\"" else "$")
    present = writer.with_option(call, regex)
    forms = []
    for name in spellings(call.callee):
        rule = writer.call(call, name)
        forms.append(writer.form({"all": [rule, present]} if "has" in rule else rule | present, name, key))
    return forms


def swapped_callee(writer: Writer, old_node: SgNode, new_node: SgNode) -> Iterator[Edit]:
    old, new = call_of(old_node), call_of(new_node)
    if not old or not new or same(old.callee, new.callee) or _is_variable(old) or _is_variable(new):
        return
    if "composite_literal" in (old_node.kind(), new_node.kind()):
        return
    same_object = same(old.receiver, new.receiver)
    made_static = is_fixed(new.callee) and any(same(old.receiver, each) for each in new.arguments)
    if old.name == new.name and not (made_static or (is_fixed(old.callee) and is_fixed(new.callee))):
        return  # The same method of another object.
    were, are = _inputs(old, same_object), _inputs(new, same_object)
    if not set(were) <= set(are) and not (are and set(are) <= set(were)):
        return
    if (old.name == new.name and _is_alias(old, new)) or {old.name, new.name} in SYNONYMS:
        return
    if not same_object and not were and not (is_fixed(old.callee) and is_fixed(new.callee)):
        return
    names = spellings(old.callee)
    forms = [writer.form(writer.call(old, name), name) for name in names]
    if old.name == new.name and old.receiver and new.receiver and not made_static:
        module = Name(f"{one_line(old.receiver)}.$FUNCTION", (f"{syntax.last_name(old.receiver)}.",))
        forms.insert(0, writer.form(writer.call(old, module), module, narrow=True))
    elif old.arguments and not old.options:
        arguments = ", ".join(placeholders(len(old.arguments)))
        # Where only this number of arguments is rare, that number may be the very mistake.
        narrow = not is_fixed(old.callee) or were != are
        forms.append(writer.form(writer.call(old, names[-1], arguments), names[-1], narrow=narrow))
    now, was = ("new " * (each.node.kind() == "new_expression") + label(each.callee) for each in (new, old))
    advice = f"Call `{now}` instead of `{was}`."
    if were != are or len(old.arguments) != len(new.arguments):  # The other name alone would not do.
        advice = f"Write {quoted(new_node)} instead of {quoted(old_node)}."
    if is_fixed(old.callee):
        reach = Reach.INTERFACE if set(were) == set(are) or not were else Reach.IDIOM
    elif (same_object and not is_distinctive(old.name)) or (
        old.receiver and old.receiver.text() in syntax.SELF
    ):
        reach = Reach.PLACE
    else:
        reach = Reach.IDIOM
    yield edit(
        "swapped callee",
        old_node,
        new_node,
        advice,
        forms,
        old.name,
        label(new.callee) if is_fixed(new.callee) else new.name,
        reach,
    )


def _inputs(call: Call, same_object: bool) -> list[str]:
    """What a call works on. `x.f(y)` and `g(x, y)` work on the same."""
    own = [call.receiver] if call.receiver and not same_object and not is_fixed(call.receiver) else []
    return [canon(node) for node in (*own, *call.arguments, *call.options.values())]


def _is_alias(old: Call, new: Call) -> bool:
    """Whether only the way it is imported changed."""
    short, long = sorted((one_line(each.callee) for each in (old, new)), key=len)
    if long.endswith(f".{short}") and short not in SHADOWED and is_fixed(old.callee):
        return True
    if old.receiver and new.receiver:
        return f"import {old.receiver.text()} as {new.receiver.text()}\n" in new.node.get_root().root().text()
    return any(syntax.is_imported(each.callee) for each in (old, new) if not each.receiver)


def _is_variable(call: Call) -> bool:
    """A callback, whose name means nothing elsewhere."""
    return call.receiver is None and any(map(syntax.function_around, syntax.bindings(call.callee)))


def _all_same(olds: list[SgNode], news: list[SgNode]) -> bool:
    return len(olds) == len(news) and all(map(same, olds, news))


def _key_regex(writer: Writer, key: str) -> str:
    return rf"^{escape(key)}\s*=" if writer.language == "python" else rf"^\W?{escape(key)}\b"
