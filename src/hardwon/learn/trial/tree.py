"""One pass over the work tree, for all the guards on trial."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from hardwon.core.errors import HardwonError
from hardwon.core.paths import is_literal
from hardwon.core.text import counted, source_text
from hardwon.guards import commands
from hardwon.guards.active import Hit
from hardwon.guards.judge import MAX_FILE_BYTES, TOO_LARGE, judge
from hardwon.guards.languages import language_of
from hardwon.learn.trial.excerpts import excerpt, shown
from hardwon.learn.trial.records import MOST_COUNTED, Budget, Limits, Place
from hardwon.learn.trial.subject import Subject
from hardwon.store.layout import Layout
from hardwon.system import files
from hardwon.system.git.run import listed_files

_MOST_UNREAD = 5
_MOST_NAMES = 200  # In one file.
_MOST_COMMAND_CHARS = 1000
_RECIPE_FILES = ("makefile", "justfile", ".toml", "package.json")
_TASK = re.compile(r"""\s*"?[\w:.-]+"?\s*[:=]\s*"(.*)",?\s*""")  # As in package.json.
_BEFORE_A_COMMAND = re.compile(r"\s*(?:- )?(?:run: |\$ |@)?")


def search_tree(layout: Layout, subjects: Sequence[Subject], limits: Limits) -> None:
    root = layout.root
    paths = sorted({path for path in listed_files(root) if not path.startswith(".hardwon/")})
    readers: dict[str, list[Subject]] = {}
    scopes: dict[object, list[str]] = {}  # Many drafts have the same.
    for subject in subjects:
        subject.trial.hit_count = 0
        if not subject.judges_code and subject.guard.type != "command":
            _list_covered(root, subject, paths)
            continue
        scope = (subject.judges_code, subject.guard.language, tuple(subject.active.globs))
        if scope not in scopes:
            scopes[scope] = _files_to_read(subject, paths)
        if subject.judges_code and not scopes[scope]:
            subject.trial.warnings.append("Its paths and language cover no file in the tree. Check them.")
        for path in scopes[scope]:
            readers.setdefault(path, []).append(subject)
    budget = Budget(limits.tree_seconds)
    for done, path in enumerate(sorted(readers)):
        if budget.is_spent:
            for subject in {subject for left in sorted(readers)[done:] for subject in readers[left]}:
                subject.trial.unread.append(
                    f"Time ran out after {done:,} of {counted(len(readers), 'file')}."
                )
            return
        wanting = [each for each in readers[path] if (each.trial.hit_count or 0) < MOST_COUNTED]
        if wanting:
            _search_file(root, path, wanting)


def _files_to_read(subject: Subject, paths: list[str]) -> list[str]:
    if subject.judges_code:
        return [path for path in paths if subject.active.covers(path)]
    return [path for path in paths if _may_hold_commands(path) and subject.in_paths(path)]


def _may_hold_commands(path: str) -> bool:
    return language_of(path) in ("bash", "yaml", "markdown") or path.lower().endswith(_RECIPE_FILES)


def _search_file(root: str, path: str, subjects: list[Subject]) -> None:
    text = _read(root, path, subjects)
    folded, lines = text.casefold(), text.split("\n")
    on_code = {each.active: each for each in subjects if each.judges_code and each.may_fire_in(folded)}
    verdict = judge(list(on_code), path, "", text)
    for active, why in verdict.failed + verdict.skipped:
        _note_unread(on_code[active], path, why)
    for hit in verdict.standing:
        first, last, match = hit.matches[0]
        _add_hit(on_code[hit.active], path, hit.file_lines, first, last, match)
    for subject in subjects:
        if not subject.name or (subject.judges_code and not subject.wants_near_misses):
            continue
        matched = _matched_lines(subject, verdict.hits)
        for number in _lines_with_name(subject, folded):
            if not subject.judges_code:
                _try_as_command(subject, path, lines, number)
            elif number not in matched:
                subject.offer_near_miss(lines[number], partial(excerpt, path, lines, number, number))


def _read(root: str, path: str, subjects: list[Subject]) -> str:
    file = os.path.join(root, path)
    if os.path.islink(file) or not os.path.isfile(file):  # Also a deleted file, or a submodule.
        return ""
    try:
        data = files.read_bytes(file, MAX_FILE_BYTES)
        return source_text(data or b"") or ""
    except HardwonError:
        why = TOO_LARGE
    except OSError as error:
        why = str(error.strerror)
    if not _is_binary(file):
        for subject in subjects:
            _note_unread(subject, path, why)
    return ""


def _is_binary(file: str) -> bool:
    try:
        with open(file, "rb") as opened:
            return source_text(opened.read(8000)) is None
    except OSError:
        return False


def _note_unread(subject: Subject, path: str, why: str) -> None:
    if len(subject.trial.unread) < _MOST_UNREAD:
        subject.trial.unread.append(shown(f"{path} was not searched: {why.rstrip('.')}."))


def _add_hit(subject: Subject, path: str, lines: list[str], first: int, last: int, match: str) -> None:
    trial = subject.trial
    trial.hit_count = min((trial.hit_count or 0) + 1, MOST_COUNTED)
    if len(trial.hits) < subject.limits.listed:
        trial.hits.append(excerpt(path, lines, first, last, match))


def _matched_lines(subject: Subject, hits: list[Hit]) -> set[int]:
    matches = (match for hit in hits if hit.active is subject.active for match in hit.matches)
    return {number for first, last, _ in matches for number in range(first, last + 1)}


def _lines_with_name(subject: Subject, folded: str) -> Iterator[int]:
    number = position = 0
    for found in islice(subject.name_pattern.finditer(folded), _MOST_NAMES):
        lines_passed = folded.count("\n", position, found.start())
        number += lines_passed
        if lines_passed or not position:
            yield number
        position = found.end()


def _try_as_command(subject: Subject, path: str, lines: list[str], number: int) -> None:
    """A line of a script or a manual, as if an agent had run it."""
    line = lines[number][:_MOST_COMMAND_CHARS]
    task = _TASK.fullmatch(line)
    line = task[1] if task else _BEFORE_A_COMMAND.sub("", line, count=1)
    if language_of(path) == "markdown" and "`" in line:  # Prose, which may well forbid the command.
        return
    if commands.fires(subject.guard, line):
        _add_hit(subject, path, lines, number, number, line)
    elif any(subject.is_call_of_program(text) for text in commands.spelled(line)):
        subject.offer_near_miss(line, partial(excerpt, path, lines, number, number))


def _list_covered(root: str, subject: Subject, paths: list[str]) -> None:
    """For a guard that is about whole files."""
    guard, trial = subject.guard, subject.trial
    covers = subject.protects if guard.type == "path" else subject.in_paths
    covered = [path for path in paths if covers(path) and os.path.lexists(os.path.join(root, path))]
    trial.hit_count = len(covered)
    trial.hits = [Place(shown(path)) for path in covered[: subject.limits.listed]]
    if not covered and guard.type != "path":
        trial.warnings.append("Its paths cover no file in the tree, so nothing makes it due. Check them.")
    elif not covered and not guard.new_files:  # Where a naming rule is kept, no such file exists.
        trial.warnings.append(f"`{shown(guard.pattern)}` covers no file in the tree. Check the glob.")
    if guard.type == "change" and not any(map(subject.is_target, paths)):
        trial.warnings.append(
            f"`{shown(guard.pattern)}` covers no file in the tree. Only a new one would do."
        )
    if guard.type == "path" and len(covered) >= 20 and 2 * len(covered) > len(paths):
        trial.noise = f"It covers {len(covered):,} of the tree's {len(paths):,} files."
    if subject.active.targets:
        _offer_namesakes(subject, paths)


def _offer_namesakes(subject: Subject, paths: list[str]) -> None:
    """Files that the glob leaves out, though they have its last fixed name, or that `unless` excuses."""
    names = [part for glob in subject.active.targets for part in glob.split("/")[::-1] if part.strip("*")][:1]
    name = names[0].strip("*") if names and is_literal(names[0].strip("*")) else ""
    matches = subject.protects if subject.guard.type == "path" else subject.is_target
    for path in paths:
        is_alike = subject.is_target(path) or (name and name in path)
        if is_alike and not matches(path):
            subject.offer_near_miss(path, partial(Place, shown(path)))
