"""YAML front matter: finding it, reading it within limits, and writing it."""

from __future__ import annotations

import re
from typing import Any

import yaml

from hardwon.core.errors import HardwonError

MAX_DEPTH = 32
# The base loaders keep `no`, `1.10` and `1e3` as the strings that were typed.
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_HEADER = re.compile(r"\A\n*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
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
