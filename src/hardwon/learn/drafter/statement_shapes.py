"""A failure that was not provided for, a moved import, and two old traps of Python's."""

from __future__ import annotations

from collections.abc import Iterator

from ast_grep_py import SgNode

from hardwon.learn.drafter import syntax
from hardwon.learn.drafter.records import Edit, Reach
from hardwon.learn.drafter.rules import Writer, edit, escape, label, spellings
from hardwon.learn.drafter.syntax import Call, bare, call_of, operands, same

_MUTABLE = ("list", "dictionary", "set")


def try_added(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    body = new.field("body") if new.kind() == "try_statement" else None
    if not body or len(operands(body)) != 1 or not same(old, operands(body)[0]):
        return
    handled = any(part.kind() in ("except_clause", "catch_clause") for part in operands(new))
    if handled and (call := _main_call(old)) and syntax.is_fixed(call.callee):
        outside = {"not": {"inside": {"kind": "try_statement", "stopBy": "end"}}}
        forms = [writer.form(writer.call(call, name) | outside, name) for name in spellings(call.callee)]
        advice = f"Catch what `{label(call.callee)}` can raise."
        yield edit("missing try", old, new, advice, forms, call.name, "try", Reach.LIBRARY)


def bare_except(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    if old.kind() == new.kind() == "except_clause" and len(operands(old)) == 1 and len(operands(new)) > 1:
        form = writer.form({"kind": "except_clause", "regex": r"^except\s*:"}, None, "except")
        advice = "Name the exception to catch: a bare `except:` also swallows Ctrl-C."
        yield edit("bare except", old, new, advice, [form], "except", "Exception", Reach.INTERFACE)


def mutable_default(writer: Writer, old: SgNode, new: SgNode) -> Iterator[Edit]:
    parameter = old.parent()
    if (
        old.kind() in _MUTABLE
        and new.kind() == "none"
        and parameter
        and "default_parameter" in parameter.kind()
    ):
        value = {"field": "value", "any": [{"kind": kind} for kind in _MUTABLE]}
        rule = {"any": [{"kind": "default_parameter"}, {"kind": "typed_default_parameter"}], "has": value}
        advice = "Default to `None`, not to a list, dict or set: every call would share it."
        yield edit(
            "mutable default", old, new, advice, [writer.form(rule)], "mutable", "None", Reach.INTERFACE
        )


def _main_call(statement: SgNode) -> Call | None:
    """The call whose result a statement assigns, returns or drops."""
    node = bare(statement)
    while not (call := call_of(node)) and operands(node):
        passes_on = any(word in node.kind() for word in ("assignment", "declarat", "return", "await"))
        if not passes_on:
            return None
        node = bare(operands(node)[-1])
    return call


def moved_imports(writer: Writer, before: SgNode, after: SgNode) -> Iterator[Edit]:
    """Python's `from a import X` to `from b import X`, where `a` is not the file's own package."""
    if writer.language != "python":
        return
    were, are = _imported(before), _imported(after)
    for name, sources in were.items():
        if len(sources) != 1 or len(are.get(name, ())) != 1:
            continue  # With a fall-back, the old module is still right somewhere.
        [(was, old)], [(now, new)] = sources.items(), are[name].items()
        # A name from `typing` serves annotations; the one that it replaces is still right in code.
        if (
            now in (was, "typing")
            or name.startswith("__")
            or was.partition(".")[0] in ("", *writer.path.split("/"))
        ):
            continue
        rule = {
            "kind": "import_from_statement",
            "has": {"field": "module_name", "regex": f"^{escape(was)}$"},
            "regex": rf"\bimport\b[^#]*\b{name}\b",
        }
        advice = f"Import `{name}` from `{now}`, not from `{was}`."
        form = writer.form(rule, None, name, was)
        yield edit("moved import", old, new, advice, [form], name, now, Reach.LIBRARY)


def _imported(root: SgNode) -> dict[str, dict[str, SgNode]]:
    """By name and module, the statement that imports it."""
    found: dict[str, dict[str, SgNode]] = {}
    for statement in root.find_all(kind="import_from_statement"):
        if module := statement.field("module_name"):
            for each in statement.field_children("name"):
                found.setdefault((each.field("name") or each).text(), {})[module.text()] = statement
    return found
