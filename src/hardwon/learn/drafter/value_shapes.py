"""A test, a constant, an attribute or a small idiom that was wrong."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from ast_grep_py import SgNode

from hardwon.learn.drafter import syntax
from hardwon.learn.drafter.call_shapes import option_forms
from hardwon.learn.drafter.records import Edit, Form, Reach
from hardwon.learn.drafter.rules import (
    Name,
    Rule,
    Writer,
    arguments_around,
    edit,
    escape,
    label,
    one_line,
    placeholders,
    quoted,
    spellings,
)
from hardwon.learn.drafter.syntax import (
    Call,
    bare,
    call_of,
    canon,
    holder,
    is_fixed,
    last_name,
    operands,
    same,
)

_NOTHING = ("None", "null", "undefined", "'undefined'")
_VERSION = re.compile(r"\d\.\d+\.\d|^\W*v?\d+\.\d+\w*\W+$|\d{4}-\d\d|[0-9a-f]{12}")
_SETTING = re.compile(r"[A-Za-z][\w-]*|0o?[0-7]{3}")
_COUNTS_RELEASES = re.compile("version|release|revision|build", re.IGNORECASE)
_PRINTS = re.compile(r"print\w*|log|debug|info|warn\w*|\w*error|\w*exception|echo", re.IGNORECASE)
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
        rule = (
            {"pattern": f"{code} {_operator(old)} $DEFAULT"}
            if defaults
            else _tested(writer, code, holder(old))
        )
        forms.append(writer.form(rule, name))
    forms.append(writer.in_this_file(forms[-1]))
    nothing = "`None`" if writer.language == "python" else "`null` or `undefined`"
    advice = f"Compare {quoted(subject)} with {nothing}: a value that is present can be falsy."
    owner = syntax.receiver_of(subject)
    is_local = not call and not is_fixed(subject) and (owner is None or owner.text() in syntax.SELF)
    yield edit(
        "truthiness", old, new, advice, forms, last_name(subject), "explicit test", Reach.IDIOM, is_local
    )


def _tests_absence(test: SgNode, subject: SgNode) -> bool:
    sides = [bare(side) for side in operands(test)]
    if _operator(test) in ("&&", "||"):
        return all(_tests_absence(side, subject) for side in sides)
    texts = {canon(side).removeprefix("typeof") for side in sides}
    return _operator(test) in _OPPOSITES and any(texts == {canon(subject), each} for each in _NOTHING)


def _tested(writer: Writer, code: str, around: SgNode) -> Rule:
    if writer.language == "python":
        patterns = [f"not {code}", f"{code} and $_", f"$_ if {code} else $_"]
        condition: Rule = {"field": "condition", "any": [{"kind": "if_statement"}, {"kind": "elif_clause"}]}
    else:
        patterns = [f"!{code}", f"{code} && $_", f"{code} ? $_ : $_"]
        condition = {"inside": {"kind": "if_statement", "field": "condition"}}
    if (joined := _operator(around)) in ("and", "or", "&&", "||"):
        patterns = list(dict.fromkeys([*patterns, f"{code} {joined} $_", f"$_ {joined} {code}"]))
    return {"any": [*({"pattern": each} for each in patterns), {"pattern": code, "inside": condition}]}


@dataclass(frozen=True, slots=True)
class _Place:
    """Where a constant stands. Without forms, it is no place to guard."""

    forms: list[Form] = field(default_factory=list)
    in_words: str = ""
    call: Call | None = None


def wrong_constant(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    if not all(_is_constant(each) and _is_code_word(each) for each in (old, new)):
        return
    was, now = (each.text().strip("'\"`") for each in (old, new))
    advice = f"Use {quoted(new)} instead of {quoted(old)}"
    place = _constant_in_place(writer, old, was)
    forms, call = place.forms, place.call
    if old.kind() in syntax.STRINGS and _is_misspelt(was, now):
        anywhere = writer.form({"kind": old.kind(), "regex": f"^.{escape(was)}.$"}, None, was)
        yield edit("wrong constant", old, new, f"{advice}.", [anywhere, *forms], was, now, Reach.IDIOM)
    elif forms:
        # A plain number is a matter of tuning, and a string with punctuation is a path, format or pattern.
        is_setting = _SETTING.fullmatch(was) and _SETTING.fullmatch(now)
        of_library = call and is_fixed(call.callee) and (call.receiver or old.kind() not in syntax.STRINGS)
        reach = Reach.LIBRARY if is_setting and of_library else Reach.PLACE
        on_variable = call is not None and not is_fixed(call.callee)
        target = call.name if call and reach == Reach.LIBRARY else was
        advice = f"{advice} {place.in_words}."
        yield edit("wrong constant", old, new, advice, forms, target, now, reach, on_variable)


def _constant_in_place(writer: Writer, constant: SgNode, value: str) -> _Place:
    """As an option, an argument, one side of a test or an assigned value."""
    around = holder(constant)
    if call := next(filter(None, map(call_of, constant.ancestors()[:4])), None):
        if _PRINTS.fullmatch(call.name):
            return _Place()
        for key, each in call.options.items():
            if syntax.span(each) == syntax.span(constant) and not _COUNTS_RELEASES.search(key):
                forms = option_forms(writer, call, key, constant)
                return _Place(forms, f"for `{key}` of `{label(call.callee)}`", call)
        if arguments := arguments_around(call, constant, constant.text()):
            forms = [
                writer.form(writer.call(call, name, arguments), name, value)
                for name in spellings(call.callee)
            ]
            return _Place(forms, f"in `{label(call.callee)}`", call)
    if (
        _operator(around) in _OPPOSITES
        and (subject := operands(around)[0]).kind() in syntax.NAMES | syntax.MEMBERS
    ):
        names = spellings(subject)
        forms = [
            writer.form(_either_way(writer, around, each.code, constant.text()), each, value)
            for each in names
        ]
        return _Place(forms, f"when testing {quoted(subject)}")
    left = (around.field("left") or around.field("name")) if around.kind() in syntax.ASSIGNMENTS else None
    if left and (name := last_name(left)) and not _COUNTS_RELEASES.search(name):
        if constant.kind() in syntax.NUMBERS and bare(left).kind() not in syntax.MEMBERS:
            return _Place()  # A limit or a size that was tuned.
        exact = rf"\b{escape(name)}\b[^=]*=\s*{escape(constant.text())}$"
        return _Place([writer.form({"kind": around.kind(), "regex": exact}, None, name)], f"for `{name}`")
    return _Place()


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
    if old.kind() not in _IDIOMS or max(len(one_line(old)), len(one_line(new))) > 60:
        return
    operators = (_operator(old), _operator(new))
    stricter = operators in _STRICTER and all(map(same, operands(old), operands(new)))
    one_contains_other = canon(old) in canon(new) or canon(new) in canon(old)
    if not stricter and (call_of(old) or not call_of(new) or one_contains_other):
        return
    if (call := call_of(new)) and call.receiver and call.receiver.text() in syntax.SELF:
        return  # Only this class can follow that advice.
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
    if not stricter and operators[0] and len(inputs) == len(operands(old)):
        # An operator alone is right nearly everywhere, so the constant, or else the last name, stays.
        unchanged = next(filter(is_fixed, reversed(inputs)), inputs[-1])
        inputs = [each for each in inputs if each is not unchanged]
    code = _general(old, inputs)
    rules = [writer.code(code, old.kind())]
    left, _, right = code.partition(f" {operators[0]} ")
    if operators[0] in _OPPOSITES and right:
        rules.insert(0, _either_way(writer, old, left, right))
    fixed = re.findall(r"[^\W\d]\w+|'[^']+'|\"[^\"]+\"", re.sub(r"\$[A-Z]", "", code))
    name = Name(code, tuple(fixed))
    advice = f"Write {quoted(new)} instead of {quoted(old)}."
    remedy = operators[1] or last_name(new)
    yield edit(
        "replaced idiom",
        old,
        new,
        advice,
        [writer.form(rule, name) for rule in rules],
        code,
        remedy,
        Reach.IDIOM,
    )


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
