"""Keeps lesson text as data inside what we hand to an agent. The hook imports this."""

from __future__ import annotations

from hardwon.core.text import digest

# Our own fence, and those that clients put around it.
_TAGS = ("hardwon", "system-reminder", "hook_context")
_OPEN = "<hardwon-lessons>\n"
MARK_LENGTH = 12


def inert(text: str) -> str:
    """Text that can neither open nor close a fence."""
    if "<" in text and any(tag in text.lower() for tag in _TAGS):
        import re  # Rarely needed, and slow to import.

        return re.sub(rf"(?i)<(?=\s{{0,9}}/?\s{{0,9}}(?:{'|'.join(_TAGS)}))", "&lt;", text)
    return text


def fenced(body: str) -> tuple[str, str]:
    """The fenced text and its mark. A transcript that holds the mark holds the end of the text."""
    mark = digest(body, MARK_LENGTH)
    return _OPEN + body + _close(mark), mark


def mark_of(text: str) -> str | None:
    """None unless `fenced` made the text."""
    again, mark = fenced(text[len(_OPEN) : len(_OPEN) - OVERHEAD])
    return mark if again == text else None


def _close(mark: str) -> str:
    return f"\n(end {mark})\n</hardwon-lessons>"


OVERHEAD = len(_OPEN) + len(_close("0" * MARK_LENGTH))


def size(text: str) -> int:
    """Length as the clients count it, in UTF-16 units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def cut(text: str, room: int) -> str:
    """The longest start of the text that fits, ending at a line's end if one is near."""
    start = text.encode("utf-16-le", "replace")[: max(room, 0) * 2].decode("utf-16-le", "ignore")
    line_end = start.rfind("\n")
    return start[:line_end] if len(start) < len(text) and line_end > len(start) * 0.8 else start
