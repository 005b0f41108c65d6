"""What a change adds: its new matches and its new lines. The hook imports this."""

from __future__ import annotations

from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    Match = tuple[int, int, str]  # First line and last line, from 0, and the matched text.

_MAX_DIFF_LINES = 4000
_ASCII_SPACES = b" \t\r\v\f\x1c\x1d\x1e\x1f"  # What str.split takes for a space, less the line end.


_HASH_CHARS = 8


def squeezed(text: str) -> str:
    return "".join(text.split())


def line_hash(line: str) -> str:
    """Survives indenting and spacing, so a line is still traced after a formatter ran."""
    return f"{crc32(squeezed(line).encode(errors='replace')):08x}"


def line_hashes(text: str) -> str:
    """`line_hash` of every line, joined."""
    if not text.isascii():
        return "".join(map(line_hash, text.split("\n")))
    lines = text.encode().translate(None, _ASCII_SPACES).split(b"\n")
    return "%08x" * len(lines) % tuple(map(crc32, lines))


def added_lines(before: str, after: str) -> list[int]:
    """The lines of `after`, from 0, that `before` does not have as often."""
    old_lines, new_lines = before.split("\n"), after.split("\n")
    start, end = unchanged_ends(old_lines, new_lines)
    old = [squeezed(line) for line in old_lines[start : len(old_lines) - end]]
    numbers = list(range(start, len(new_lines) - end))
    return _unpaired(old, [squeezed(new_lines[number]) for number in numbers], numbers)


def added_hashes(before: str, after: str) -> list[str]:
    """Lines with nothing but punctuation say nothing about who wrote them."""
    lines = after.split("\n")
    added = (lines[number] for number in added_lines(before, after))
    return list(dict.fromkeys(line_hash(line) for line in added if line.strip(" \t{}()[];,")))


def new_matches(before: str, old: Sequence[Match], after: str, new: Sequence[Match]) -> list[Match]:
    """The matches that a change adds.

    One is not new if it moved, was formatted, had its line edited, or had a name in it changed where it stands.
    """
    from hardwon.core.fingerprints import shape, unformatted

    old_lines, new_lines = before.split("\n"), after.split("\n")
    start, end = unchanged_ends(old_lines, new_lines)

    def touched(matches: Sequence[Match], lines: list[str]) -> list[Match]:
        # Untouched ones pair up first, so that of two equal lines the added one is blamed.
        return sorted(matches, key=lambda match: match[1] >= start and match[0] < len(lines) - end)

    def same_lines(match: Match, lines: list[str]) -> object:
        return squeezed(match[2]), squeezed(lines[match[0]][:2000])

    def same_but_for_format(match: Match, lines: list[str]) -> object:
        return unformatted(match[2]), unformatted("".join(lines[match[0] : match[1] + 1]))

    def same_opening(match: Match, lines: list[str]) -> object:
        return squeezed(lines[match[0]][:2000]) if match[1] > match[0] else object()

    old, new = touched(old, old_lines), touched(new, new_lines)
    for key in (same_lines, same_but_for_format, same_opening):
        old, new = _drop_pairs(old, [key(m, old_lines) for m in old], new, [key(m, new_lines) for m in new])
    if old and new:
        old_hunk, new_hunk = _hunks(old_lines, new_lines, start, end)
        for form in (unformatted, shape):
            old_keys = [(old_hunk(match[0]), form(match[2])) for match in old]
            new_keys = [(new_hunk(match[0]), form(match[2])) for match in new]
            old, new = _drop_pairs(old, old_keys, new, new_keys)
    return sorted(new)


def replaced_text(before: str, after: str, margin: int = 0) -> str:
    """The lines of `before` from the first that changed to the last, and `margin` more below."""
    old_lines = before.split("\n")
    start, end = unchanged_ends(old_lines, after.split("\n"))
    return "\n".join(old_lines[start : len(old_lines) - end + margin])


def without_conflict_marks(text: str) -> str:
    """Both sides of each conflict, line for line, so that a parser can read them."""
    if "<<<<<<< " not in text:
        return text
    marks = ("<<<<<<< ", "||||||| ", "=======", ">>>>>>> ")
    return "\n".join("" if line.startswith(marks) else line for line in text.split("\n"))


def unchanged_ends(old: list[str], new: list[str]) -> tuple[int, int]:
    shortest = min(len(old), len(new))
    start = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    return start, next((i for i in range(shortest - start) if old[~i] != new[~i]), shortest - start)


def _unpaired(others: Sequence[object], keys: Sequence[object], numbers: Sequence[int]) -> list[int]:
    spare: dict[object, int] = {}
    for key in others:
        spare[key] = spare.get(key, 0) + 1
    left = []
    for number, key in zip(numbers, keys, strict=True):
        if spare.get(key):
            spare[key] -= 1
        else:
            left.append(number)
    return left


def _drop_pairs(
    old: Sequence[Match], old_keys: Sequence[object], new: Sequence[Match], new_keys: Sequence[object]
) -> tuple[list[Match], list[Match]]:
    return (
        [old[i] for i in _unpaired(new_keys, old_keys, range(len(old)))],
        [new[i] for i in _unpaired(old_keys, new_keys, range(len(new)))],
    )


def _hunks(
    old: list[str], new: list[str], start: int, end: int
) -> tuple[Callable[[int], int | None], Callable[[int], int | None]]:
    """For each side, the number of the diff's hunk that holds a line."""
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    spans = [(0, len(old), 0, len(new))]
    if 2 < len(old) + len(new) <= _MAX_DIFF_LINES:
        from difflib import SequenceMatcher

        spans = [opcode[1:] for opcode in SequenceMatcher(None, old, new).get_opcodes()]
    old_hunks = {start + line: n for n, span in enumerate(spans) for line in range(span[0], span[1])}
    new_hunks = {start + line: n for n, span in enumerate(spans) for line in range(span[2], span[3])}
    return old_hunks.get, new_hunks.get


def split_hashes(joined: str) -> set[str]:
    """Undoes the joining of `line_hashes`, which is how events hold them."""
    return {joined[at : at + _HASH_CHARS] for at in range(0, len(joined), _HASH_CHARS)}
