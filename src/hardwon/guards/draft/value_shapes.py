"""A test, a constant, an attribute or a small idiom that was wrong."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from ast_grep_py import SgNode

from hardwon.guards.draft import syntax
from hardwon.guards.draft.call_shapes import option_forms
from hardwon.guards.draft.records import Edit, Form, Reach
from hardwon.guards.draft.rules import (
    Name,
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
from hardwon.guards.draft.syntax import bare, call_of, canon, holder, is_fixed, last_name, operands, same

_NOTHING = ("None", "null", "undefined", "'undefined'")
_VERSION = re.compile(r"\d\.\d+\.\d|^\W*v?\d+\.\d+\w*\W+$|\d{4}-\d\d|[0-9a-f]{12}")
_SETTING = re.compile(r"[A-Za-z][\w-]*|0o?[0-7]{3}")
_IDIOMS = syntax.COMPARISONS | syntax.kinds(
    "delete_statement subscript subscript_expression call call_expression"
)
_OPPOSITES = {"===": "!==", "!==": "===", "==": "!=", "!=": "==", "is": "is not", "is not": "is"}
_STRICTER = {("==", "==="), ("!=", "!=="), ("==", "is"), ("!=", "is not"), ("is", "=="), ("is not", "!=")}


def truthiness(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    """`if not x` to `if x is None`, and `x || d` to `x ?? d`."""
    negated = old.kind() == "not_operator" or (old.kind() == "unary_expression" and old.text()[0] == "!")
    defaults = _operator(old) in ("||", "or")
    subject = bare(operands(old)[0]) if negated or defaults else old
    if writer.language == "go" or not last_name(subject):
        return
    if defaults:
        choice = new.kind() in ("conditional_expression", "ternary_expression")
        explicit = choice and any(_tests_absence(bare(each), subject) for each in operands(new))
        if not explicit and not (_operator(new) == "??" and same(operands(new)[0], subject)):
            return
    elif not _tests_absence(new, subject):
        return
    call = call_of(subject)
    forms = []
    for name in spellings(call.callee if call else subject):
        code = f"{name.code}($$$)" if call else name.code
        rule = {"pattern": f"{code} {_operator(old)} $DEFAULT"} if defaults else _tested(writer, code)
        forms.append(writer.form(rule, name))
    forms.append(writer.in_this_file(forms[-1]))
    nothing = "`None`" if writer.language == "python" else "`null` or `undefined`"
    advice = f"Compare {quoted(subject)} with {nothing}: a value that is present can be falsy."
    yield edit("truthiness", old, new, advice, forms, last_name(subject), "explicit test", Reach.IDIOM)


def _tests_absence(test: SgNode, subject: SgNode) -> bool:
    sides = [bare(side) for side in operands(test)]
    if _operator(test) in ("&&", "||"):
        return all(_tests_absence(side, subject) for side in sides)
    texts = {canon(side).removeprefix("typeof") for side in sides}
    return _operator(test) in _OPPOSITES and any(texts == {canon(subject), each} for each in _NOTHING)


def _tested(writer: Writer, code: str) -> Rule:
    if writer.language == "python":
        patterns = [f"not {code}", f"{code} and $_", f"$_ if {code} else $_"]
        condition: Rule = {"field": "condition", "any": [{"kind": "if_statement"}, {"kind": "elif_clause"}]}
    else:
        patterns = [f"!{code}", f"{code} && $_", f"{code} ? $_ : $_"]
        condition = {"inside": {"kind": "if_statement", "field": "condition"}}
    return {"any": [*({"pattern": each} for each in patterns), {"pattern": code, "inside": condition}]}


def wrong_constant(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    if not _is_constant(old) or not _is_constant(new) or not all(map(_is_code_word, (old, new))):
        return
    value = old.text().strip("'\"`")
    forms: list[Form] = []
    advice = f"Use {quoted(new)} instead of {quoted(old)}"
    place = ""
    misspelt = old.kind() in syntax.STRINGS and _is_misspelt(value, new.text().strip("'\"`"))
    if misspelt:
        rule = {"kind": old.kind(), "regex": f"^.{escape(value)}.$"}
        forms.append(writer.form(rule, None, value))
    around = holder(old)
    outer = next(filter(None, map(call_of, old.ancestors()[:4])), None)
    if outer and (
        key := next((k for k, v in outer.options.items() if syntax.span(v) == syntax.span(old)), None)
    ):
        forms += option_forms(writer, outer, key, old)
        place = f" for `{key}` of `{label(outer.callee)}`"
    elif (
        outer
        and outer.node.kind() != "composite_literal"
        and syntax.span(old) in map(syntax.span, outer.arguments)
    ):
        position = [*map(syntax.span, outer.arguments)].index(syntax.span(old))
        more = len(operands(around)) > position + 1
        arguments = ", ".join([*placeholders(position), old.text(), *["$$$"] * more])
        forms += [
            writer.form(writer.call(outer, name, arguments), name, value) for name in spellings(outer.callee)
        ]
        place = f" in `{label(outer.callee)}`"
    elif (
        _operator(around) in _OPPOSITES
        and (subject := operands(around)[0]).kind() in syntax.NAMES | syntax.MEMBERS
    ):
        for name in spellings(subject):
            rule = _either_way(writer, around, name.code, old.text())
            forms.append(writer.form(rule, name, value))
        place = f" when testing {quoted(subject)}"
    if forms:
        target = outer.name if outer and place and not misspelt else value
        # A plain number is a matter of tuning, and a string with punctuation is a path, format or pattern.
        setting = all(_SETTING.fullmatch(each.text().strip("'\"`")) for each in (old, new))
        of_library = setting and outer and target == outer.name and is_fixed(outer.callee)
        reach = Reach.IDIOM if misspelt else Reach.LIBRARY if of_library else Reach.PLACE
        yield edit("wrong constant", old, new, f"{advice}{place}.", forms, target, new.text(), reach)


def _is_constant(node: SgNode) -> bool:
    name = last_name(node)
    named = node.kind() in syntax.MEMBERS and name[:1].isupper() and is_fixed(node)
    return syntax.is_literal(node) or named


def _is_code_word(node: SgNode) -> bool:
    """Not a message, a version or a digest: those change without having been wrong."""
    text = node.text()
    return len(text) <= 60 and len(text.split()) == 1 and "$" not in text and not _VERSION.search(text)


def _is_misspelt(old: str, new: str) -> bool:
    """A word that is a letter or two off. `item` for `items` is another word, and `v1` for `v2` too."""
    if not all(re.fullmatch(r"[A-Za-z_-]{6,}", each) for each in (old, new)):
        return False
    if old.islower() and (old.startswith(new) or new.startswith(old)):
        return False
    shared = sum(block.size for block in SequenceMatcher(None, old, new).get_matching_blocks())
    return max(len(old), len(new)) - shared <= 2


def swapped_attribute(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    if old.kind() not in syntax.MEMBERS or new.kind() != old.kind() or old.kind() == "qualified_type":
        return
    was, now, receiver = last_name(old), last_name(new), syntax.receiver_of(old)
    if was == now or not same(receiver, syntax.receiver_of(new)) or last_name(receiver or old) in syntax.SELF:
        return
    if (call := call_of(holder(old))) and same(call.callee, old):
        return  # Its arguments changed too, or this would be a swapped callee.
    forms = [writer.form(writer.code(name.code, old.kind()), name) for name in spellings(old)]
    advice = f"Use `{label(new)}` instead of `{label(old)}`."
    yield edit(
        "swapped attribute",
        old,
        new,
        advice,
        forms,
        was,
        now,
        Reach.LIBRARY if is_fixed(old) else Reach.PLACE,
    )


def replaced_idiom(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    """Other syntax for the same operands, such as `del d[k]` to `d.pop(k, None)`."""
    if old.kind() not in _IDIOMS or len(old.text()) > 80 or len(new.text()) > 100:
        return
    operators = (_operator(old), _operator(new))
    stricter = operators in _STRICTER and all(map(same, operands(old), operands(new)))
    nested = canon(old) in canon(new) or canon(new) in canon(old)
    if not stricter and (call_of(old) or not call_of(new) or nested):
        return
    inputs = _variables(old)
    if (
        stricter
        and not any(syntax.is_literal(bare(side)) for side in operands(old))
        and operators[0][0] == "i"
    ):
        inputs = [each for each in inputs if not is_fixed(each)]  # `is` is right for some constants.
    if not inputs or not {canon(each) for each in inputs} <= {
        canon(each) for each in _variables(new, deep=True)
    }:
        return
    code = _general(old, inputs)
    rule = writer.code(code, old.kind())
    if operators[0] in _OPPOSITES:
        left, _, right = code.partition(f" {operators[0]} ")
        rule = _either_way(writer, old, left, right) if right else rule
    fixed = re.findall(r"[^\W\d]\w+|'[^']+'|\"[^\"]+\"", re.sub(r"\$[A-Z]", "", code))
    name = Name(code, tuple(fixed))
    advice = f"Write {quoted(new)} instead of {quoted(old)}."
    remedy = operators[1] or last_name(new)
    yield edit("replaced idiom", old, new, advice, [writer.form(rule, name)], code, remedy, Reach.IDIOM)


def _variables(node: SgNode, deep: bool = False) -> list[SgNode]:
    """The largest names and members in it, in order; with `deep`, their receivers too."""
    found = []
    if node.kind() in syntax.NAMES | syntax.MEMBERS:
        found.append(node)
        if not deep:
            return found
    call = call_of(node)
    skipped = call.callee if call and not deep and call.receiver is None else None
    inner = [each for each in operands(node) if not same(each, skipped)]
    return found + [variable for each in inner for variable in _variables(each, deep)]


def _general(node: SgNode, inputs: list[SgNode]) -> str:
    start, code = syntax.span(node)[0], node.text()
    distinct = list(dict.fromkeys(map(canon, inputs)))
    names = dict(zip(distinct, placeholders(len(distinct)), strict=True))
    for each in reversed(inputs):
        first, last = syntax.span(each)
        code = code[: first - start] + names[canon(each)] + code[last - start :]
    return " ".join(code.split())


def _either_way(writer: Writer, comparison: SgNode, left: str, right: str) -> Rule:
    operator = _operator(comparison)
    codes = (f"{left} {each} {right}" for each in (operator, _OPPOSITES[operator]))
    return {"any": [writer.code(code, comparison.kind()) for code in codes]}


def _operator(node: SgNode) -> str:
    if node.kind() not in syntax.COMPARISONS and node.kind() != "boolean_operator":
        return ""
    return " ".join(one_line(part) for part in syntax.parts(node) if not part.is_named())
