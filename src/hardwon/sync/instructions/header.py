"""What the front matter of an instruction file means to agents' tools."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from hardwon.core import front_matter
from hardwon.core.front_matter import Entry

GLOB_KEYS = ("paths", "globs", "applyTo", "fileMatchPattern", "patterns")
_WHEN_KEYS = ("alwaysApply", "trigger", "inclusion", "type", "apply", "excludeAgent")
_KNOWN_KEYS = {*GLOB_KEYS, *_WHEN_KEYS, "name", "description", "title", "generated-by", "metadata"}
_COMMENT = re.compile(r"(?:^|\s)#.*")


@dataclass(frozen=True, slots=True)
class Header:
    name: str | None = None
    description: str | None = None
    globs: tuple[str, ...] = ()
    always_apply: bool = False
    generated_by: str | None = None
    # The keys that say when it is loaded, with their values in lower case.
    stated: dict[str, str] = field(default_factory=dict)


def read_header(text: str) -> tuple[Header | None, str]:
    """The header and the rest; or None and all the text, if a leading `---` is only a rule."""
    source, body = front_matter.split(text)
    if source is None:
        return None, text
    entries = front_matter.entries(source)
    if _is_prose(source, entries):
        return None, text
    typed = {entry.key: entry.lines for entry in entries}
    fields = front_matter.load_or_none(source) or _as_typed(entries)
    always_apply = (_text(fields, "alwaysApply") or "").lower().partition(" ")[0] == "true"
    # Never through YAML, which reads `!*.md` as a tag and `{a,b}` as a mapping without complaint.
    keys = [key for key in GLOB_KEYS if not (always_apply and key == "globs")]
    header = Header(
        name=_text(fields, "name") or _text(fields, "title"),
        # JetBrains calls it `instructions`.
        description=_text(fields, "description") or _text(fields, "instructions"),
        globs=tuple(glob for key in keys for glob in _listed(typed.get(key, ()))),
        always_apply=always_apply,
        generated_by=_text(fields, "generated-by") or _text(fields.get("metadata"), "generated-by"),
        stated={key: ",".join(_listed(typed[key])).lower() for key in _WHEN_KEYS if key in typed},
    )
    return header, body


def _is_prose(source: str, entries: list[Entry]) -> bool:
    """Whether this is only text between two rules."""
    lines = source.split("\n")
    indent = entries[0].indent if entries else ""
    blank = [front_matter.is_blank(line, indent) for line in lines]
    if not entries:
        return bool(source.strip())
    if not all(blank[: entries[0].span.start]):
        return True
    for entry in entries:
        for at in entry.span[1:]:
            line = lines[at].removeprefix(indent)
            is_list_item = line.startswith("- ") and not entry.lines[0]
            if blank[at - 1] and not blank[at] and not line[0].isspace() and not is_list_item:
                return True  # A new paragraph.
    keys = [entry.key for entry in entries]
    has_heading = any(line.startswith(f"{indent}#") for line in lines)
    reads_as_a_sentence = " " in keys[0] or any(key[0].isupper() for key in keys)
    return _KNOWN_KEYS.isdisjoint(keys) and (has_heading or reads_as_a_sentence)


def _as_typed(entries: list[Entry]) -> dict[str, Any]:
    """For a header that is not YAML."""
    fields: dict[str, Any] = {}
    for entry in entries:
        if entry.key == "metadata":
            fields[entry.key] = {it.key: it.text for it in front_matter.entries("\n".join(entry.lines))}
        else:
            fields[entry.key] = entry.text
    return fields


def _text(fields: Any, key: str) -> str | None:
    value = fields.get(key) if isinstance(fields, dict) else None
    return " ".join(value.split()) or None if isinstance(value, str) else None


def _listed(lines: tuple[str, ...]) -> list[str]:
    """The items of a list in any style. A comma between braces belongs to its glob."""
    items = (_COMMENT.sub("", line).removeprefix("- ").strip() for line in lines)
    joined = ",".join(item for item in items if item)
    if joined.startswith("[") and joined.endswith("]"):
        joined = joined[1:-1]
    globs, start, depth = [], 0, 0
    for index, char in enumerate(joined):
        depth = max(0, depth + (char == "{") - (char == "}"))
        if char == "," and not depth:
            globs.append(joined[start:index])
            start = index + 1
    stripped = (glob.strip(" \t\"'") for glob in [*globs, joined[start:]])
    return [glob for glob in stripped if glob not in ("", "-", "~", "null")]
