"""Proves a guard on a fix: it fires on the fixed lines before, and is silent there after."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from textwrap import dedent

from hardwon.core.changes import squeezed
from hardwon.core.errors import GuardError, NextAction
from hardwon.core.guard import Guard
from hardwon.core.lesson import Lesson
from hardwon.guards import engines
from hardwon.guards.active import ActiveGuard, Hit
from hardwon.guards.diagnosis import prove_or_explain, quoted
from hardwon.guards.languages import language_of
from hardwon.guards.proof import activate, fires, prove
from hardwon.guards.replay.hunks import Hunk, hunks, region
from hardwon.guards.siblings import hits_in_tree
from hardwon.learn.drafter.records import Candidate, Site
from hardwon.learn.drafter.syntax import parsed
from hardwon.system.git.commits import ChangedFile, Commit

Match = tuple[int, int, str]  # First line, last line and text, as the guards' engines give them.
_MAX_EXAMPLE_LINES = 60
_SHORT_EXAMPLE_LINES = 8
_SITES_TRIED = 5
_LINES_NAMED = 5


def prove_on_fix(root: str, commit: Commit, guard: Guard, paths: Sequence[str] = ()) -> Candidate:
    """For a guard that someone supplies. An example that it lacks is taken from the fix."""
    proved, sites = prove_at_sites(commit, guard, paths)
    siblings = sites_of(hits_in_tree(root, ready(proved, paths), commit.id))
    return Candidate(proved, tuple(paths), "supplied", "", sites, siblings)


def ready(guard: Guard, paths: Sequence[str]) -> ActiveGuard:
    """A guard that is in no lesson yet, ready to run."""
    return activate(Lesson(id="draft", text="", paths=tuple(paths), guard=guard))


def sites_of(hits: Iterable[Hit]) -> tuple[Site, ...]:
    return tuple(Site(hit.path, hit.line, hit.text) for hit in hits)


def prove_at_sites(
    commit: Commit, guard: Guard, paths: Sequence[str], spare: Sequence[tuple[str, str]] = ()
) -> tuple[Guard, tuple[Site, ...]]:
    """The guard with its examples, and the fixed lines. `spare` examples serve if those lines do not."""
    fires(guard, "")  # A pattern that cannot be read says so here.
    active = ready(guard, paths)
    covered = [file for file in commit.files if active.covers(file.path)]
    judged = [(file, *_judge(active, file)) for file in covered]
    fixed = [(file, first, last) for file, mended, _ in judged for first, last in mended]
    if not fixed:
        raise _failure(
            commit, [f"{file.path}:{line + 1}" for file, _, left in judged for line in left], covered
        )
    examples = (pair for site in fixed[:_SITES_TRIED] for pair in _examples(active.guard, *site))
    proved = _with_examples(active.guard, [*examples, *spare])
    lines = dict.fromkeys((file, first) for file, first, _ in fixed)
    return proved, tuple(Site(file.path, n + 1, file.before.split("\n")[n]) for file, n in lines)


def _judge(active: ActiveGuard, file: ChangedFile) -> tuple[list[tuple[int, int]], list[int]]:
    """The matches that the fix ended, as ranges of lines, and the changed lines that still match."""
    old = matches_in(active, file.path, file.before)
    if not old:
        return [], []
    new = matches_in(active, file.path, file.after)
    changes = hunks(file.before.split("\n"), file.after.split("\n"))
    gone = _texts(old) - _texts(new)  # Code that only moved was not mended.
    mended, left = [], []
    for first, last, text in old:
        start, end, new_start, new_end = region(changes, first, last + 1)
        if gone[squeezed(text)] and _count(new, new_start, new_end) < _count(old, start, end):
            mended.append((first, last + 1))
        elif any(i < end and start < j for i, j, _, _ in changes):
            left.append(first)
    return mended, left


def _count(matches: list[Match], start: int, end: int) -> int:
    return bisect_left(matches, (end,)) - bisect_left(matches, (start,))


def _texts(matches: list[Match]) -> Counter[str]:
    return Counter(squeezed(text) for _first, _last, text in matches)


def matches_in(active: ActiveGuard, path: str, text: str) -> list[Match]:
    if not active.could_match(text.casefold()):
        return []
    if active.rule:
        return sorted(parsed(text, language_of(path) or "").matches(active.rule))
    return engines.guard_matches(active.guard, text)


def _failure(commit: Commit, still: list[str], covered: list[ChangedFile]) -> GuardError:
    if still:
        return GuardError(
            f"The guard still fires after the fix, at what was {still[0]}.",
            "Narrow it, so that the fixed code does not match.",
        )
    problem = (
        f"The guard does not fire on the lines that {commit.id[:10]} changed, as they were before the fix."
    )
    if not covered:
        return GuardError(f"{problem} It covers none of those files.", "Check its language and paths.")
    if lines := list(islice(_replaced_lines(covered), _LINES_NAMED)):
        problem += f" It did not match {'; '.join(lines)}."
    return GuardError(problem, f"Compare it with `git show {commit.id[:10]}`.")


def _replaced_lines(files: list[ChangedFile]) -> Iterator[str]:
    """The first line of each change. Where the fix only added lines, the one above them."""
    for file in files:
        olds = file.before.split("\n")
        for first, end, _, _ in hunks(olds, file.after.split("\n")):
            number = first if end > first else max(first - 1, 0)
            if olds[number].strip():
                yield f"{file.path}:{number + 1} `{quoted(olds[number])}`"


def _examples(guard: Guard, file: ChangedFile, first: int, last: int) -> Iterator[tuple[str, str]]:
    """The fixed lines, with more and more of what is around them."""
    olds, news = file.before.split("\n"), file.after.split("\n")
    changes = hunks(olds, news)
    windows: list[Hunk] = [region(changes, first, last)]
    if guard.type == "ast":
        windows += [region(changes, *lines) for lines in _enclosing(file, first, last)]
    windows += [region(changes, max(first - margin, 0), last + margin) for margin in (1, 3, 10)]
    for i, j, k, m in dict.fromkeys(windows):
        if max(j - i, m - k) <= _MAX_EXAMPLE_LINES:
            bad, good = (dedent("\n".join(lines)).strip("\n") for lines in (olds[i:j], news[k:m]))
            yield bad, good
            if guard.language == "go":
                yield f"func _() {{\n{bad}\n}}", f"func _() {{\n{good}\n}}"


def _enclosing(file: ChangedFile, first: int, last: int) -> list[tuple[int, int]]:
    """The lines of each node around these lines, innermost first."""
    node, found = parsed(file.before, language_of(file.path) or "").root, []
    while True:
        found.append((node.range().start.line, node.range().end.line + 1))
        inner = (each for each in node.children() if each.range().start.line <= first)
        child = next((each for each in inner if last <= each.range().end.line + 1), None)
        if child is None:
            return found[::-1]
        node = child


def _with_examples(guard: Guard, pairs: list[tuple[str, str]]) -> Guard:
    def untidy(pair: tuple[str, str]) -> bool:
        if guard.type != "ast":
            return False
        long = pair[0].count("\n") >= _SHORT_EXAMPLE_LINES
        return long or any(engines.Tree(text, guard.language or "").broken_parts() for text in pair)

    problem = GuardError(
        "The fixed lines make no example on their own.",
        NextAction(
            "Give --bad and --good.",
            page="Fill in “Must fire on” and “Must be silent on”.",
            tool="Give the guard `bad` and `good`.",
        ),
    )
    check = prove_or_explain if guard.bad or guard.good else prove
    for bad, good in sorted(pairs, key=untidy) or [("", "")]:
        tried = Guard.from_dict(guard.to_dict() | {"bad": guard.bad or bad, "good": guard.good or good})
        try:
            check(tried)
        except GuardError as error:
            problem = error if guard.bad or guard.good else problem
        else:
            return tried
    raise problem
