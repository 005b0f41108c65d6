"""Front matter as agents' tools read it, which is often not YAML."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from hardwon.core import front_matter
from hardwon.core.errors import HardwonError

GLOB_KEYS = ("paths", "globs", "applyTo")
_KNOWN_KEYS = {*GLOB_KEYS, "alwaysApply", "name", "description", "title", "generated-by", "metadata"}
_KEY = re.compile(r"""["']?([A-Za-z_][\w.-]*+)["']?[ \t]*+:(?!//)(.*)""")
_BLOCK_SCALAR = re.compile(r"[|>][-+]?")
_COMMENT = re.compile(r"(?:^|\s)#.*")


@dataclass(frozen=True, slots=True)
class Header:
    name: str | None = None
    description: str | None = None
    globs: tuple[str, ...] = ()
    always_apply: bool = False
    generated_by: str | None = None


def read_header(text: str) -> tuple[Header | None, str]:
    """The header and the rest; or None and all the text, if a leading `---` is only a rule."""
    source, body = front_matter.split(text)
    if source is None or (raw := _raw_values(source)) is None:
        return None, text
    try:
        fields: dict[str, Any] = front_matter.load(source)
    except HardwonError:
        fields = {key: _scalar(lines) for key, lines in raw.items()}
        metadata = _raw_values("\n".join(raw.get("metadata", ()))) or {}
        fields["metadata"] = {key: _scalar(lines) for key, lines in metadata.items()}
    always_apply = (_text(fields, "alwaysApply") or "").lower().partition(" ")[0] == "true"
    # Never through YAML, which reads `!*.md` as a tag and `{a,b}` as a mapping without complaint.
    keys = [key for key in GLOB_KEYS if not (always_apply and key == "globs")]
    header = Header(
        name=_text(fields, "name") or _text(fields, "title"),
        description=_text(fields, "description"),
        globs=tuple(glob for key in keys for glob in _globs(raw.get(key, []))),
        always_apply=always_apply,
        generated_by=_text(fields, "generated-by") or _text(fields.get("metadata"), "generated-by"),
    )
    return header, body


def _raw_values(source: str) -> dict[str, list[str]] | None:
    """Each top-level key's lines, or None if this is prose between two rules."""
    values: dict[str, list[str]] = {}
    current: list[str] | None = None
    commented = after_break = False
    margin = len(source) - len(source.lstrip(" "))
    for line in source.split("\n"):
        line = line.removeprefix(" " * margin)
        if not line.strip() or line.startswith("#"):
            commented, after_break = commented or line.startswith("#"), True
        elif key := _KEY.match(line):
            current = values[key[1]] = [key[2].strip()]
            after_break = False
        elif current is None or (
            after_break and not line[0].isspace() and not _continues_list(line, current)
        ):
            return None
        else:
            current.append(line.strip())
    if _KNOWN_KEYS.isdisjoint(values) and (commented or any(key[0].isupper() for key in values)):
        return None
    return values


def _continues_list(line: str, value: list[str]) -> bool:
    return line.startswith("- ") and not value[0]


def _text(fields: Any, key: str) -> str | None:
    value = fields.get(key) if isinstance(fields, dict) else None
    return " ".join(value.split()) or None if isinstance(value, str) else None


def _scalar(lines: list[str]) -> str:
    value = " ".join(lines[1:] if _BLOCK_SCALAR.fullmatch(lines[0]) else lines).strip()
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value


def _globs(lines: list[str]) -> list[str]:
    items = (_COMMENT.sub("", line).removeprefix("- ").strip() for line in lines)
    joined = ",".join(item for item in items if item and not _BLOCK_SCALAR.fullmatch(item))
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
