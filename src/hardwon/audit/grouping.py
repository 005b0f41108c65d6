"""Makes one finding of those that one action mends."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from hardwon.audit.flags import Flagged
from hardwon.audit.subjects import Subject
from hardwon.core.paths import folders_above


def grouped(flags: Iterable[Flagged], subjects: Sequence[Subject]) -> list[Flagged]:
    """The first of each group stands for it, with the others as `also`. Lessons are settled one by one."""
    lines = {subject.path: subject.file_lines for subject in subjects}
    groups: list[list[Flagged]] = []
    by_cause: dict[Hashable, list[Flagged]] = {}
    ordered = sorted(flags, key=lambda each: (each.source_path.count("/"), each.source_path, each.line))
    missing = {(each.source_path, path) for each in ordered if (path := each.missing_path)}
    for each in ordered:
        causes = _causes(each, lines.get(each.source_path, []), missing) if each.synced else []
        group = next((by_cause[cause] for cause in causes if cause in by_cause), None)
        if group is None:
            group = []
            groups.append(group)
        group.append(each)
        for cause in causes:
            by_cause.setdefault(cause, group)
    return [replace(first, also=tuple(others)) for first, *others in groups]


def ungrouped(findings: Iterable[Flagged]) -> list[Flagged]:
    return [each for first in findings for each in (replace(first, also=()), *first.also)]


def _causes(flag: Flagged, file_lines: list[str], missing: set[tuple[str, str]]) -> list[Hashable]:
    """The same words in one file, the same line in the file's copies, and one path or version in any file."""
    if flag.flag == "chain-too-large":
        return [(flag.flag, flag.mention)] if flag.mention == "codex" else []
    if not flag.mention or flag.other:
        return []
    words = flag.mention
    if path := flag.missing_path:  # What lay in a missing folder goes with that folder.
        words = min(
            (each for each in (path, *folders_above(path)) if (flag.source_path, each) in missing), key=len
        )
    if flag.flag == "home-path":
        words = "/".join(words.replace("\\", "/").split("/")[:3])
    line = "".join(file_lines[flag.line - 1 : flag.line]).strip()
    in_copies = [(flag.flag, flag.mention, "line", line)] if line else []
    causes: list[Hashable] = [(flag.flag, words, "file", flag.source_path), *in_copies]
    is_same_anywhere = flag.flag == "wrong-version" or (
        path and "/" in path and not path.startswith(("./", "../"))
    )
    return [*causes, (flag.flag, flag.message)] if is_same_anywhere else causes
