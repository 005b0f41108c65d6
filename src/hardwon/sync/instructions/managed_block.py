"""The managed block in an instruction file. Every byte outside it stays as it is."""

from __future__ import annotations

import re

from hardwon.core.documents import encoding_of
from hardwon.core.errors import RefusedError
from hardwon.core.markdown import without_code_blocks
from hardwon.core.text import unix_lines
from hardwon.delivery.channels import BEGIN, END

_LINE_END = re.compile(r"\r\n|\r|\n")


def block_in(text: str) -> str | None:
    """With its marks. Marks in a code block are only an example."""
    span = _span(text)
    return span and text[span[0] : span[1]]


def with_block(data: bytes, block: str | None) -> bytes:
    """With None, the block is taken out, and so is the blank line that came with it."""
    encoding = encoding_of(data)
    marked = data.decode(encoding)
    text = marked.lstrip("\ufeff")
    bom = marked[: len(marked) - len(text)]
    newline = found[0] if (found := _LINE_END.search(text)) else "\n"
    span = _span(text)
    if block is None:
        return (bom + _cut(text, span, newline)).encode(encoding) if span else data
    if encoding == "cp1252":
        block = block.encode("ascii", "xmlcharrefreplace").decode()
    written = block.replace("\n", newline)
    if span:
        same = unix_lines(text[span[0] : span[1]]) == block
        return data if same else (bom + text[: span[0]] + written + text[span[1] :]).encode(encoding)
    if not text or text.endswith(newline):
        text += (newline if text else "") + written + newline
    else:
        text += newline * 2 + written
    if not _span(text):
        raise RefusedError("It ends inside a code block.", "Close the code fence.")
    return (bom + text).encode(encoding)


def _cut(text: str, span: tuple[int, int], newline: str) -> str:
    before, after = text[: span[0]], text[span[1] :]
    if not after:
        return before.removesuffix(newline).removesuffix(newline)
    after = _LINE_END.sub("", after, count=1)
    padded = before.endswith(newline * 2) and (not after or after.startswith(newline))
    return (before.removesuffix(newline) if padded else before) + after


def _span(text: str) -> tuple[int, int] | None:
    if BEGIN not in text and END not in text:
        return None
    lines = without_code_blocks(unix_lines(text)).split("\n")
    marks = [number for number, line in enumerate(lines) if line.startswith((BEGIN, END))]
    if not marks:
        return None
    if [lines[number].startswith(BEGIN) for number in marks] != [True, False]:
        raise RefusedError(
            f"Its hardwon marks, from line {marks[0] + 1}, are not one begin and then one end.",
            "Mend them, or delete them with what lies between.",
        )
    starts = [0, *(found.end() for found in _LINE_END.finditer(text))]
    return starts[marks[0]], starts[marks[1]] + len(lines[marks[1]])
