"""Front matter: finding it, reading it within limits, and writing it.

`load` is strict, for hardwon's own files. `entries` takes what people and other tools write, which is often not YAML.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import yaml

from hardwon.core.errors import HardwonError

MAX_DEPTH = 32
# The base loaders keep `no`, `1.10` and `1e3` as the strings that were typed.
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_HEADER = re.compile(r"\A\n*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
# `some key: value`, or `key:value` unless that is a URL.
_KEY = re.compile(
    r"""( *+)['"]?(\w[\w .-]{0,80}?(?=['"]?[ \t]*+:(?:\s|$))|[A-Za-z_][\w.-]*+)['"]?[ \t]*+:(?!//)(.*)"""
)
_BLOCK_SCALAR = re.compile(r"[|>][-+]?(?:\s+#.*)?")
# A last blank line would make YAML end the document with `...`, which also ends front matter.
_NEEDS_QUOTES = re.compile(r"[\x85\u2028\u2029]|(?:\A|\n)\n\Z")


def split(text: str) -> tuple[str | None, str]:
    """The header without its fences, or None, and the rest of the text."""
    found = _HEADER.match(text)
    return (found[1], text[found.end() :]) if found else (None, text)


def load(source: str) -> dict[str, Any]:
    """A mapping of strings, lists and mappings. Aliases and deep nesting are refused."""
    try:
        _check_shape(source)
        data = yaml.load(source, Loader=_Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at its line {mark.line + 1}" if mark else ""
        cause = getattr(error, "problem", None) or "unreadable"
        raise HardwonError(f"The YAML is not valid{where}: {cause}.", "Mend it there.") from None
    if data is not None and not isinstance(data, dict):
        raise HardwonError("The YAML is not a mapping.", "Write it as `key: value` lines.")
    return data or {}


def _check_shape(source: str) -> None:
    if "*" not in source and sum(map(source.count, "[{-:?")) <= MAX_DEPTH:  # Each level takes one of these.
        return
    depth = 0
    for event in yaml.parse(source, Loader=_Loader):
        if isinstance(event, yaml.AliasEvent):
            raise HardwonError("The YAML has an alias.", "Quote a value that starts with `*`.")
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise HardwonError(f"The YAML nests deeper than {MAX_DEPTH} levels.", "Flatten it.")


@dataclass(frozen=True, slots=True)
class Entry:
    """A top-level key and its value, as they were typed."""

    key: str
    indent: str
    span: range  # Its lines in the header, from 0.
    lines: tuple[str, ...]  # Of the value, stripped: without comment lines, or a leading `|` or `>`.

    @property
    def text(self) -> str:
        """The value on one line, without its quotes."""
        value = " ".join(self.lines).strip()
        is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
        return value[1:-1] if is_quoted else value


def is_blank(line: str, indent: str = "") -> bool:
    """Empty, or a comment between the keys."""
    return not line.strip() or line.removeprefix(indent).startswith("#")


def entries(source: str) -> list[Entry]:
    """In their order. It never fails: a line that starts no entry belongs to the one before, if any."""
    lines = source.split("\n")
    first = next((line for line in lines if not is_blank(line.lstrip())), "")
    opening = _KEY.match(first)
    indent = opening[1] if opening else ""
    keys = {at: key for at, line in enumerate(lines) if (key := _KEY.match(line)) and key[1] == indent}
    found = []
    for start, end in pairwise([*keys, len(lines)]):
        further = [at for at in range(start + 1, end) if not is_blank(lines[at], indent)]
        value = [keys[start][3].strip(), *(lines[at].strip() for at in further)]
        if _BLOCK_SCALAR.fullmatch(value[0]):
            value[0] = ""
        span = range(start, max(further, default=start) + 1)
        found.append(Entry(keys[start][2], indent, span, tuple(value)))
    return found


def load_or_none(source: str) -> dict[str, Any] | None:
    try:
        return load(source)
    except HardwonError:
        return None


class Quoted(str):
    """Written in quotes, so that no other YAML reader takes an id such as 1234e567 for a number."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _string(dumper: yaml.SafeDumper, value: str) -> yaml.ScalarNode:
    plain_enough = not isinstance(value, Quoted) and not _NEEDS_QUOTES.search(value)
    style = ("|" if "\n" in value else None) if plain_enough else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", str(value), style=style)


_Dumper.add_representer(str, _string)
_Dumper.add_representer(Quoted, _string)


def dump(data: dict[str, Any]) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1_000_000)


def join(header: dict[str, Any], body: str) -> str:
    return f"---\n{dump(header)}---\n{body}\n"
