"""Makes code general, and writes it as a pattern or a rule that a reviewer can read."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import Any

import yaml
from ast_grep_py import SgNode

from hardwon.core.text import shorten
from hardwon.guards import literals
from hardwon.learn.drafter import syntax
from hardwon.learn.drafter.records import Edit, Form, Reach
from hardwon.learn.drafter.syntax import Call, is_fixed, last_name
from hardwon.learn.drafter.vocabulary import UNAMBIGUOUS

Rule = dict[str, Any]
_ANY_OBJECT = "$OBJ"


@dataclass(frozen=True, slots=True)
class Name:
    """A name or callee as a pattern spells it."""

    code: str
    needles: tuple[str, ...]
    constraints: Rule = field(default_factory=dict)


def spellings(node: SgNode) -> list[Name]:
    """For a name or member, loose to tight. Another site will call its variables something else."""
    name, receiver = last_name(node), syntax.receiver_of(node)
    if receiver is None:
        return [Name(name, (name,))]
    if is_fixed(receiver):
        return [Name(one_line(node), (name, f"{last_name(receiver)}.{name}"))]
    anywhere = Name(f"{_ANY_OBJECT}.{name}", (name,))
    hint = last_name(receiver)
    if hint in syntax.SELF:
        return [Name(f"{hint}.{name}", (name, f"{hint}.{name}"))]
    if not hint:
        return [anywhere]
    called = r"\(" if syntax.call_of(syntax.bare(receiver)) else "$"
    ending = f"(?i){escape(hint)}{called}" if len(hint) > 2 else rf"\b{escape(hint)}{called}"
    named = Name(anywhere.code, (name, hint), {"OBJ": {"regex": ending}})
    # `get` or `run` on any object at all would be many unrelated functions.
    return [anywhere, named] if is_distinctive(name) else [named]


def is_distinctive(name: str) -> bool:
    return len(name) > 8 or name in UNAMBIGUOUS or bool(re.search(r"[a-z][A-Z_][a-zA-Z]", name))


def one_line(node: SgNode) -> str:
    return re.sub(r" (?=[.)\]])|(?<=[(\[.]) ", "", " ".join(node.text().split()))


def escape(text: str) -> str:
    """For RE2 and Rust alike; `re.escape` also escapes spaces and hyphens."""
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def placeholders(count: int) -> list[str]:
    return [f"${chr(ord('A') + index % 26)}" for index in range(count)]


def arguments_around(call: Call, argument: SgNode, code: str) -> str | None:
    """A pattern's arguments, with `code` in this one's position. None if the call does not hold it."""
    listed = syntax.operands(syntax.holder(argument))
    places = [syntax.span(syntax.bare(each)) for each in listed]
    if call.node.kind() == "composite_literal" or not any(
        syntax.same(argument, each) for each in call.arguments
    ):
        return None
    if syntax.span(argument) not in places:
        return None
    position = places.index(syntax.span(argument))
    return ", ".join([*placeholders(position), code, *["$$$"] * (len(listed) > position + 1)])


class Writer:
    """Writes rules for one file's language."""

    def __init__(self, language: str, path: str) -> None:
        self.language = "typescript" if language == "tsx" else language
        self.path = path

    def code(self, code: str, kind: str) -> Rule:
        """On its own, Go reads many expressions as types or declarations."""
        if self.language == "go" and kind == "identifier":
            return {"kind": kind, "regex": f"^{code}$"}
        if self.language == "go":
            return {"pattern": {"context": f"var _ = {code}", "selector": kind}}
        return {"pattern": code}

    def call(self, call: Call, name: Name, arguments: str = "$$$") -> Rule:
        kind = call.node.kind()
        if kind == "composite_literal":
            return {"kind": kind, "has": {"field": "type", "regex": f"^{escape(name.code)}$"}}
        return self.code(f"{'new ' * (kind == 'new_expression')}{name.code}({arguments})", kind)

    def with_option(self, call: Call, regex: str) -> Rule:
        """Holds for a call with an option that starts like this."""
        option: Rule = {"regex": regex}
        if self.language in ("javascript", "typescript"):
            option = {"kind": "object", "has": option}
        return {"has": {"field": "body" if self.language == "go" else "arguments", "has": option}}

    def form(self, rule: Rule, name: Name | None = None, *needles: str, narrow: bool = False) -> Form:
        constraints = name.constraints if name else {}
        needles = (*(name.needles if name else ()), *needles)
        pattern = rule.get("pattern")
        if isinstance(pattern, dict) and len(rule) == 1 and pattern["selector"] == "call_expression":
            pattern = pattern["context"].removeprefix("var _ = ")  # `guards.proof` gives it its context.
        if constraints or len(rule) > 1 or not isinstance(pattern, str):
            if needles and not literals.of_rule(rule) and "regex" not in rule:
                rule = rule | {"regex": escape(needles[0])}  # Lets the hook skip files without it.
            config = {"rule": rule} | ({"constraints": constraints} if constraints else {})
            pattern = yaml.dump(
                config, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=200
            ).strip()
        return Form(pattern, self.language, needles, narrow=narrow)

    def in_this_file(self, form: Form) -> Form:
        return replace(form, paths=(self.path,), narrow=True)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def edit(
    shape: str,
    old: SgNode,
    new: SgNode,
    advice: str,
    forms: list[Form],
    target: str,
    remedy: str,
    reach: Reach,
    incidental: bool = False,
) -> Edit:
    line = old.range().start.line + 1
    return Edit(
        shape, advice, forms, old.text(), new.text(), line, target, remedy, reach, incidental=incidental
    )


def label(node: SgNode) -> str:
    """A name or callee as advice says it."""
    if is_fixed(node):
        return one_line(node)
    receiver = syntax.receiver_of(node)
    owner = last_name(receiver) if receiver and not syntax.call_of(syntax.bare(receiver)) else ""
    return f"{owner}.{last_name(node)}" if owner else last_name(node)


def quoted(node: SgNode) -> str:
    return f"`{shorten(one_line(node), 60)}`"
