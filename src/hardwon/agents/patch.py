"""The `*** Begin Patch` format of Codex, OpenCode and Copilot. The hook imports this.

Where the clients differ, this accepts more: a guard should see every edit that one of them might make.
"""

from __future__ import annotations

from hardwon.core.text import unix_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_BEGIN, _END = "*** Begin Patch", "*** End Patch"
_ACTIONS = {"*** Add File": "add", "*** Update File": "update", "*** Delete File": "delete"}
_TO_ASCII = {
    **dict.fromkeys((*range(0x2010, 0x2016), 0x2212), "-"),
    **dict.fromkeys(range(0x2018, 0x201C), "'"),
    **dict.fromkeys(range(0x201C, 0x2020), '"'),
    **dict.fromkeys((0xA0, *range(0x2002, 0x200B), 0x202F, 0x205F, 0x3000), " "),
}


def _typed_plainly(line: str) -> str:
    return line.strip().translate(_TO_ASCII)


# A looser way to compare lines is tried only if the stricter ones match nowhere.
_COMPARISONS: tuple[Callable[[str], str], ...] = (str, str.rstrip, str.strip, _typed_plainly)


class _Hunk:
    __slots__ = ("anchor", "lines", "at_end")

    def __init__(self, anchor: str = "") -> None:
        self.anchor = anchor
        self.lines: list[str] = []  # Each starts with a space, `+` or `-`.
        self.at_end = False


class FilePatch:
    __slots__ = ("action", "path", "moved_to", "_hunks")

    def __init__(self, action: str, path: str) -> None:
        self.action = action
        self.path = path
        self.moved_to: str | None = None
        self._hunks: list[_Hunk] = []

    @property
    def added(self) -> list[str]:
        """The new lines, known even if the patch does not apply."""
        return [line[1:] for hunk in self._hunks for line in hunk.lines if line[0] == "+"]

    def apply(self, before: str) -> str | None:
        """The text afterwards, with LF line ends: empty if deleted, None if the patch does not apply."""
        if self.action != "update":
            return _joined(self.added) if self.action == "add" else ""
        source = _Source(before)
        result: list[str] = []
        appended: list[str] = []
        cursor = copied = 0
        for hunk in self._hunks:
            if hunk.anchor:
                anchor = source.find([hunk.anchor], cursor, at_end=False)
                if anchor is None:
                    return None
                cursor = anchor + 1
            if all(line[0] == "+" for line in hunk.lines):
                # With no old line to hold on to, Codex adds at the end of the file, anchor or not.
                appended += [line[1:] for line in hunk.lines]
                continue
            start, lines = source.locate(hunk, cursor)
            if start is None:
                return None
            result += source.lines[copied:start]
            cursor = start
            for line in lines:
                if line[0] != "-":
                    result.append(line[1:] if line[0] == "+" else source.lines[cursor])
                cursor += line[0] != "+"
            copied = cursor
        return _joined(result + source.lines[copied:] + appended)

    def _read(self, line: str) -> None:
        hunk = self._hunks[-1] if self._hunks and not self._hunks[-1].at_end else None
        if line.startswith("*** Move to:"):
            self.moved_to = line.partition(":")[2].strip()
        elif line.startswith("@@"):
            self._hunks.append(_Hunk(line[2:].removeprefix(" ") if line[2:].strip() else ""))
        elif hunk and line.rstrip() == "*** End of File":
            hunk.at_end = True
        elif hunk and line[:1] in " +-":
            hunk.lines.append(line or " ")
        elif line.strip() and line[0] in " +-":
            self._hunks.append(_Hunk())
            self._hunks[-1].lines.append(line)


def parse_patch(text: str) -> list[FilePatch]:
    """Text around the patch, such as a heredoc, is ignored. Text with no patch gives an empty list."""
    lines = text.partition(_BEGIN)[2].replace("\r\n", "\n").rstrip("\n").split("\n")
    ends = (index for index in reversed(range(len(lines))) if lines[index].lstrip().startswith(_END))
    patches: list[FilePatch] = []
    current: FilePatch | None = None
    for line in lines[: next(ends, None)]:
        # In an update, an indented marker is a line of the file.
        marker, _, path = (line if current and current.action == "update" else line.lstrip()).partition(":")
        if marker in _ACTIONS and path.strip():
            current = FilePatch(_ACTIONS[marker], path.strip())
            patches.append(current)
        elif marker.startswith(_END):
            current = None
        elif current:
            current._read(line)
    return patches


class _Source:
    __slots__ = ("lines", "_compared")

    def __init__(self, text: str) -> None:
        self.lines = unix_lines(text).removesuffix("\n").split("\n") if text else []
        self._compared: dict[int, list[str]] = {}

    def locate(self, hunk: _Hunk, cursor: int) -> tuple[int | None, list[str]]:
        lines = hunk.lines
        old = [line[1:] for line in lines if line[0] != "+"]
        start = self.find(old, cursor, at_end=hunk.at_end)
        if start is None and not old[-1]:  # A last blank line may stand for the file's final line end.
            last = max(index for index, line in enumerate(lines) if line[0] != "+")
            lines = lines[:last] + lines[last + 1 :]
            start = self.find(old[:-1], cursor, at_end=hunk.at_end)
        return start, lines

    def find(self, wanted: list[str], start: int, *, at_end: bool) -> int | None:
        if not wanted:
            return start
        if at_end:
            last = self.find(wanted, max(start, len(self.lines) - len(wanted)), at_end=False)
            if last is not None:
                return last
        for level, compare in enumerate(_COMPARISONS):
            if level not in self._compared:
                self._compared[level] = [compare(line) for line in self.lines]
            # One string search stays linear where comparing line by line would not.
            haystack = "\n" + _joined(self._compared[level][start:])
            offset = haystack.find("\n" + _joined([compare(line) for line in wanted]))
            if offset >= 0:
                return start + haystack.count("\n", 0, offset)
        return None


def _joined(lines: list[str]) -> str:
    return "\n".join(lines) + "\n" if lines else ""
