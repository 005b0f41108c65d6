"""A name that now comes from another module."""

from __future__ import annotations

from collections.abc import Iterator

from ast_grep_py import SgNode

from hardwon.learn.drafter.records import Edit, Reach
from hardwon.learn.drafter.rules import Writer, edit, escape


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
