"""A document's front matter: read leniently, and changed without touching any other byte."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from hardwon.core import front_matter
from hardwon.core.documents import encoding_of
from hardwon.core.errors import RefusedError
from hardwon.core.lesson import canonical
from hardwon.core.text import digest, unix_lines

REVIEW_KEYS = ("reviewed_by", "reviewed_at", "reviewed_commit", "reviewed_revision")
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_COMMENT = re.compile(r"""[^:]*+:[ \t]*+(?:"[^"]*+"|'[^']*+'|[^'"#]*?)([ \t]{1,40}#[^\r\n]*+)""")


class Header:
    """The lines of a text, and which of them are the entries of its front matter."""

    def __init__(self, text: str) -> None:
        self.lines: list[str] = _LINE.findall(text)
        self.entries: dict[str, range] = {}  # Each key's lines.
        self.indent = ""
        self.start = self.end = 0  # The lines between the fences. Without front matter, `end` is 0.
        clean = unix_lines(text)
        source, _ = front_matter.split(clean)
        self._source = source or ""
        self._typed = front_matter.entries(self._source)
        said = [line for line in self._source.split("\n") if not front_matter.is_blank(line.lstrip())]
        self.is_flow = bool(said) and said[0].startswith("{")
        if source is None or (said and not self.is_flow and not self._typed):
            return  # A page may also open with a rule.
        self.start = len(clean) - len(clean.lstrip("\n")) + 1
        self.end = self.start + source.count("\n")
        for entry in self._typed:
            self.indent = entry.indent
            self.entries[entry.key] = range(self.start + entry.span.start, self.start + entry.span.stop)

    @property
    def body_start(self) -> int:
        return self.end and self.end + 1

    def values(self) -> dict[str, Any]:
        """By key, in lower case with underscores. One entry that is no YAML does not spoil the others."""
        values = front_matter.load_or_none(self._source)
        if values is None:
            values = {}
            lines = self._source.split("\n")
            for entry in self._typed:
                alone = "\n".join(lines[entry.span.start : entry.span.stop]) + "\n"
                values |= front_matter.load_or_none(alone) or {entry.key: entry.text}
        return {re.sub("[ -]", "_", str(key).lower()): value for key, value in values.items()}

    def revision(self) -> str:
        """The digest of all the text but the review itself. Line ends do not count."""
        own = {at for key in REVIEW_KEYS for at in self.entries.get(key, ())}
        return digest(canonical("".join(line for at, line in enumerate(self.lines) if at not in own)), 16)


def with_values(data: bytes, values: Mapping[str, str]) -> bytes:
    """The file with these keys set, in its own encoding and line ends."""
    encoding = encoding_of(data)
    whole = data.decode(encoding)
    text = whole.lstrip("\ufeff")
    mark = whole[: len(whole) - len(text)]
    ending = (re.findall(r"\r\n?|\n", text[:100_000]) or ["\n"])[0]
    if Header(text).is_flow or text.startswith("+++"):
        raise RefusedError("Its front matter is not `key: value` lines.", "Write it so, between `---` lines.")
    if not Header(text).end:
        text = f"---{ending}---{ending}{text}"
    for key, value in values.items():
        header = Header(text)
        span = header.entries.get(key, range(header.end, header.end))
        comment = _COMMENT.match(header.lines[span.start][:2000]) if len(span) == 1 else None
        quoted = json.dumps(value, ensure_ascii=encoding == "cp1252" or not value.isprintable())
        line = f"{header.indent}{key}: {quoted}{comment[1] if comment else ''}{ending}"
        text = "".join([*header.lines[: span.start], line, *header.lines[span.stop :]])
    return (mark + text).encode(encoding)
