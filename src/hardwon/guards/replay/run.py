"""A back-test: what a guard would have flagged in past commits, and what became of each match."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from hardwon.core.changes import squeezed
from hardwon.core.errors import HardwonError, NextAction
from hardwon.core.guard import Guard
from hardwon.core.lesson import Lesson
from hardwon.core.text import shorten, source_text
from hardwon.guards.active import ActiveGuard, Hit
from hardwon.guards.judge import MAX_FILE_BYTES, TOO_LARGE, judge
from hardwon.guards.languages import endings_of
from hardwon.guards.proof import activate
from hardwon.guards.replay.hunks import Hunk, hunks, region
from hardwon.guards.replay.records import Flagged, Replay, record_replay
from hardwon.guards.replay.sieve import CONTEXT, Sieve, hunks_of, is_disturbed
from hardwon.guards.siblings import TreeSearch
from hardwon.store.layout import Layout
from hardwon.system.git.blobs import Blobs
from hardwon.system.git.history import FileChange, Logged, Progress, newest_commits, stream

COMMITS = 50_000
_TOKEN = re.compile(r"\w+|[=!<>&|?]+|\S")
_MOST_LINES = 30  # Of one statement.


def judges_files(guard: Guard | None) -> bool:
    return guard is not None and guard.type in ("regex", "ast")


def replay_lesson(
    layout: Layout, lesson: Lesson, *, commits: int = COMMITS, progress: Progress | None = None
) -> Replay:
    """Also records it."""
    if lesson.guard is None:
        raise HardwonError(
            f"{lesson.id} has no guard.",
            NextAction("Give it one with `hardwon update`.", page="Edit it to give it one."),
        )
    if not judges_files(lesson.guard):
        raise HardwonError(
            f"{lesson.id} has a {lesson.guard.type} guard, which past commits cannot be judged by.",
            "Name a lesson with a regex or ast guard.",
        )
    result = replay(layout.root, activate(lesson), commits=commits, progress=progress)
    record_replay(layout, result)
    return result


def replay(
    root: str, active: ActiveGuard, *, commits: int = COMMITS, progress: Progress | None = None
) -> Replay:
    span = newest_commits(root, commits)
    result = Replay(active.lesson, active.version, span.head, len(span.commits), history_ends=span.ends)
    language = active.guard.language
    endings = endings_of(language)
    pathspecs = [f":(icase)*.{ending}" for ending in endings] if language else []
    with Blobs(root) as blobs:
        walk = _Walk(active, blobs, result)
        for commit in stream(root, span.commits, pathspecs, context=CONTEXT, progress=progress):
            walk.step(commit)
    with TreeSearch(root, span.head) as search:
        walk.settle(list(search.hits(active)))
        result.unread |= search.unread
    result.flagged.reverse()
    return result


class _Open:
    """A flagged match that no commit has ended yet."""

    def __init__(self, flagged: Flagged, text: str) -> None:
        self.flagged = flagged
        self.text = squeezed(text)


class _Walk:
    """Follows matches by file and text, not by line number: branches are interleaved."""

    def __init__(self, active: ActiveGuard, blobs: Blobs, result: Replay) -> None:
        self._active = active
        self._blobs = blobs
        self._result = result
        self._sieve = Sieve(active)
        self._open: dict[str, list[_Open]] = {}

    def step(self, commit: Logged) -> None:
        if not commit.readable:
            self._result.unread[f"the files of {commit.id[:10]}"] = "git lacks one of their objects"
        diff = commit.diff
        unseen = b"\nrename from " in diff or b"\nBinary files " in diff
        if unseen or self._open or self._sieve.may_hold(diff):
            for change in commit.changes():
                self._change(commit, change)

    def settle(self, hits: list[Hit]) -> None:
        """The tree has the last word: a merge can end, move or bring a match."""
        left = [(path, each) for path, found in self._open.items() for each in found]
        keys: tuple[Callable[[str, str], object], ...] = (
            lambda path, text: (path, text),
            lambda path, text: text,
            lambda path, text: path,
        )
        for key in keys:
            places: dict[object, list[Hit]] = {}
            for hit in reversed(hits):
                places.setdefault(key(hit.path, squeezed(hit.text)), []).append(hit)
            for path, each in left:
                if there := places.get(key(path, each.text)):
                    hit = there.pop()
                    each.flagged.now = f"{hit.path}:{hit.line}"
            left = [pair for pair in left if not pair[1].flagged.now]
            hits = [hit for there in places.values() for hit in reversed(there)]
        for _, each in left:
            each.flagged.fate = "later_removed"
        self._result.untraced = [f"{hit.path}:{hit.line}" for hit in hits]

    def _change(self, commit: Logged, change: FileChange) -> None:
        if change.old_path != change.path and (moved := self._open.pop(change.old_path, None)):
            self._open.setdefault(change.path, []).extend(moved)
        standing = self._open.get(change.path, [])
        patch = change.patch
        if not standing and change.path == change.old_path and patch and not self._sieve.may_hold(patch):
            return
        if not change.after or not self._active.covers(change.path):
            for each in self._open.pop(change.path, ()):
                each.flagged.fate, each.flagged.ended_by = "later_removed", commit.id
            return
        # To a guard that did not cover a moved file's old place, all of the file is new.
        entered = not self._active.covers(change.old_path)
        may_add = entered or patch is None or self._sieve.may_add_a_match(change.path, patch)
        may_end = bool(standing) and (patch is None or may_add or _may_end(patch, standing))
        if not (may_add or may_end):
            return
        after = self._text(change.path, change.after)
        before = self._text(change.path, None if entered else change.before)
        if before is None or after is None:
            return
        if may_end:
            self._end(commit, change, before, after)
        if may_add:
            self._add(commit, change.path, before, after)

    def _add(self, commit: Logged, path: str, before: str, after: str) -> None:
        verdict = judge([self._active], path, before, after)
        self._result.unread.update((path, cause) for _, cause in verdict.failed + verdict.skipped)
        known = {each.text for each in self._open.get(path, ())}
        for hit in verdict.standing:
            text = squeezed(hit.text)
            if text in known and text not in squeezed(before):
                continue  # The same change, picked onto another branch.
            shown = shorten(hit.text[:2000], 200)
            flagged = Flagged(commit.id, commit.date, commit.subject, path, hit.line, shown)
            self._result.flagged.append(flagged)
            self._open.setdefault(path, []).append(_Open(flagged, hit.text))

    def _end(self, commit: Logged, change: FileChange, before: str, after: str) -> None:
        """The matches that a change ends are those that its reverse adds."""
        standing = self._open[change.path]
        olds, news = before.split("\n"), after.split("\n")
        changes = hunks_of(change.patch) if change.patch else hunks(olds, news)
        for hit in judge([self._active], change.path, after, before).standing:
            if ended := next((each for each in standing if each.text == squeezed(hit.text)), None):
                standing.remove(ended)
                fixed = _fixed_alike(self._active.guard, olds, news, changes, hit.line - 1)
                ended.flagged.fate = "later_fixed" if fixed else "later_removed"
                ended.flagged.ended_by = commit.id
        _follow_edits(standing, olds, news, changes)
        if not standing:
            del self._open[change.path]

    def _text(self, path: str, blob: str | None) -> str | None:
        data = self._blobs.read(blob, MAX_FILE_BYTES) if blob else b""
        if data is None:
            self._result.unread[path] = TOO_LARGE
            return None
        return source_text(data) or ""


def _may_end(patch: bytes, standing: list[_Open]) -> bool:
    texts = {each.text for each in standing}
    lines = [line for line in patch.split(b"\n") if line[1:].strip()]
    near = (at for at, line in enumerate(lines) if squeezed(line[1:].decode(errors="replace")) in texts)
    return any(is_disturbed(lines, at) for at in near)


def _follow_edits(standing: list[_Open], olds: list[str], news: list[str], changes: list[Hunk]) -> None:
    """A match whose line was edited goes on under the new text."""
    for i, j, k, m in changes:
        were, are = [squeezed(line) for line in olds[i:j]], news[k:m]
        for each in standing:
            if are and each.text in were and each.text not in map(squeezed, are):
                tokens = set(_TOKEN.findall(olds[i + were.index(each.text)]))
                each.text = squeezed(max(are, key=lambda line: len(tokens & {*_TOKEN.findall(line)})))


def _fixed_alike(guard: Guard, olds: list[str], news: list[str], changes: list[Hunk], line: int) -> bool:
    """Whether the statement stayed, and gained what the guard's good example adds to its bad one."""
    bad, good = (set(_TOKEN.findall(example)) for example in (guard.bad, guard.good))
    remedy = {token for token in good - bad if token.isidentifier() and token not in ("self", "this")}
    remedy = remedy or good - bad
    statement = list(_statement(olds, line))
    # With the line on either side, for a fix that wraps the statement or adds one beside it.
    i, j, k, m = region(changes, max(line - 1, 0), line + len(statement) + 1)
    were, are = (_TOKEN.findall("\n".join(lines)) for lines in (olds[i:j], news[k:m]))
    words = set(re.findall(r"\w+", "\n".join(statement))) - (bad - good)
    if 2 * len(words.intersection(are)) < len(words):
        return False
    if not remedy:  # The fix only takes something out, so the rest must be there as often as before.
        return all(are.count(word) >= were.count(word) for word in words & good) and bool(words & good)
    return any(are.count(token) > were.count(token) for token in remedy)


def _statement(lines: list[str], first: int) -> Iterator[str]:
    depth = 0
    for line in lines[first : first + _MOST_LINES]:
        yield line
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        if depth <= 0:
            return
