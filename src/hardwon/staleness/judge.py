"""Whether what a lesson watches has changed since its review. Only commits count, and never file times.

A review's fingerprints hold, by watch, how it read in the work tree. The keys that start with `@` say where
that was taken, how HEAD read if it differed, and where a symbol had moved to.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from hardwon.core.lesson import Lesson
from hardwon.core.review import PUSHED_AT
from hardwon.core.secrets.redact import redact
from hardwon.core.text import counted, digest, shorten, well_formed
from hardwon.staleness import symbols
from hardwon.staleness.watches import ABSENT, FileWatch, SymbolWatch, VersionWatch, Watch, files_of, parse
from hardwon.store.index.meta import WatchMemo
from hardwon.store.layout import Layout
from hardwon.system.git.snapshots import WORK_TREE, Snapshots

Fingerprints = Mapping[str, str]
_HEAD, _REPOSITORY, _COMMITTED, _MOVED = "@head", "@repository", "@committed ", "@moved "
_MOST_COMMITS, _MOST_HOMES = 200, 200


class Watcher:
    """Takes and judges fingerprints in one repository, at its HEAD."""

    def __init__(self, layout: Layout, repository: str, memo: WatchMemo | None = None) -> None:
        """`memo` is an earlier watcher's, and spares reading what no commit has touched since."""
        self._snapshots = Snapshots(layout.root)
        self._names = {digest(layout.common_dir), *repository.split()}
        self._touched = self._snapshots.touched_since(memo["head"]) if memo else None
        self._known: dict[str, str | None] = memo["verdicts"] if memo else {}
        self._verdicts: dict[str, str | None] = {}

    def __enter__(self) -> Watcher:
        return self

    def __exit__(self, *_: object) -> None:
        self._snapshots.__exit__()

    @property
    def memo(self) -> WatchMemo:
        cached = self._known if self._touched == [] else {}
        return {"head": self._snapshots.head, "verdicts": cached | self._verdicts}

    def fingerprints(self, lesson: Lesson, earlier: Fingerprints) -> dict[str, str]:
        """For a new review. `earlier` are those of the review in force."""
        snapshots = self._snapshots
        taken = {_HEAD: snapshots.head or ""}
        if lesson.scope in ("user", "org"):
            taken[_REPOSITORY] = " ".join(sorted(self._names))
        for written in lesson.watch:
            watch = self._located(written, earlier, WORK_TREE)
            taken[written] = watch.read(snapshots, WORK_TREE)
            if watch != parse(written):
                taken[_MOVED + written] = watch.under
            committed = self._located(written, earlier, snapshots.head).read(snapshots, snapshots.head)
            if committed != taken[written]:
                taken[_COMMITTED + written] = committed
        sees_nothing = all(taken[written] == ABSENT for written in lesson.watch)
        return dict(earlier) if sees_nothing and not self._were_taken_here(earlier) else taken

    def stale(self, lesson: Lesson, taken: Fingerprints) -> str | None:
        """What changed, and in which commit."""
        if self._snapshots.head is None or not self._were_taken_here(taken):
            return None
        changes = (self._verdict(written, taken) for written in lesson.watch if written in taken)
        return redact(well_formed("; ".join(filter(None, changes)))) or None

    def _were_taken_here(self, taken: Fingerprints) -> bool:
        """A user's or an organisation's lesson is also seen from repositories that it does not watch."""
        if _REPOSITORY not in taken or self._names.intersection(taken[_REPOSITORY].split()):
            return True
        return self._snapshots.has(taken.get(_HEAD))

    def _verdict(self, written: str, taken: Fingerprints) -> str | None:
        key, named = digest(repr((written, sorted(taken.items()))), 16), _named(written, taken)
        if key in self._known and self._touched is not None and not any(map(named.covers, self._touched)):
            verdict = self._verdicts[key] = self._known[key]
            return verdict
        snapshots = self._snapshots
        watch = self._located(written, taken, snapshots.head)
        now = watch.read(snapshots, snapshots.head)
        # A push sends versions as their digest.
        holds = taken[written] in (now, digest(now, 16)) or self._awaits_commit(written, watch, taken, now)
        verdict = None if holds else self._told(written, watch, taken, now)
        if watch == named and now != ABSENT:  # Otherwise any file may matter.
            self._verdicts[key] = verdict
        return verdict

    def _awaits_commit(self, written: str, watch: Watch, taken: Fingerprints, now: str) -> bool:
        """The review saw changes that are not committed yet, or only some of them are."""
        snapshots, seen = self._snapshots, taken[written]
        if _COMMITTED + written not in taken:
            return False
        if now != taken[_COMMITTED + written]:
            return watch.read(snapshots, WORK_TREE) == seen
        if not snapshots.has(taken.get(_HEAD)):
            return True
        # They may also have been committed, and then undone.
        since = snapshots.commits_touching(self._paths(watch), _MOST_COMMITS, after=taken[_HEAD])
        return all(watch.read(snapshots, commit) != seen for commit in since)

    def _located(self, written: str, taken: Fingerprints, revision: str | None) -> Watch:
        """A symbol that left its file is followed to one that did not define it at the review."""
        snapshots, watch = self._snapshots, _named(written, taken)
        if not isinstance(watch, SymbolWatch) or taken.get(written, ABSENT) == ABSENT:
            return watch
        if watch.read(snapshots, revision) != ABSENT:
            return watch
        then = taken.get(_HEAD) or taken.get(PUSHED_AT)
        can_look_back = snapshots.has(then)
        then = then if can_look_back else None
        before, after = snapshots.files(then), snapshots.files(revision)
        paths = filter(symbols.has_symbols, snapshots.holding(revision, symbols.last_name(watch.symbol)))
        homes = [replace(watch, under=path) for path in paths if before.get(path) != after.get(path)]
        readings = {home: home.read(snapshots, revision) for home in homes[:_MOST_HOMES]}
        new = [home for home, now in readings.items() if now != ABSENT == home.read(snapshots, then)]
        same = [home for home in new if readings[home] == taken[written]]
        return same[0] if same else new[0] if len(new) == 1 and can_look_back else watch

    def _told(self, written: str, watch: Watch, taken: Fingerprints, now: str) -> str:
        snapshots = self._snapshots
        what = f"{written} {'is gone' if now == ABSENT else 'changed'}"
        if isinstance(watch, VersionWatch) and now != ABSENT:
            what += f" to {now}" if PUSHED_AT in taken else f" from {taken[written]} to {now}"
        if watch != parse(written) and now != ABSENT:
            what += f" (it is now in {watch.under})"
        for commit in snapshots.commits_touching(self._paths(watch), _MOST_COMMITS):
            parent = snapshots.parent(commit)
            if parent is None:
                return f"{what} in or before {commit[:10]}, where this clone's history starts"
            if watch.read(snapshots, parent) != now and watch.read(snapshots, commit) == now:
                files = (
                    self._files_changed(written, watch, parent, commit)
                    if isinstance(watch, FileWatch)
                    else ""
                )
                return f'{what}{files} in {commit[:10]} "{shorten(snapshots.subject(commit), 72)}"'
        return f"{what} by {(snapshots.head or '')[:10]}; the commit was not found"

    def _files_changed(self, written: str, watch: FileWatch, parent: str, commit: str) -> str:
        before, after = (files_of(watch, self._snapshots, revision) for revision in (parent, commit))
        if not after:
            moves = {handle: path for path, handle in self._snapshots.files(commit).items()}
            return f" (moved to {moves[before[written]]})" if before.get(written) in moves else ""
        changed = sorted({path for path, _ in before.items() ^ after.items()} - {written})
        return f" ({_some(changed)})" if changed else ""

    def _paths(self, watch: Watch) -> list[str]:
        """Narrows the history to look through. With none, it is all of it."""
        if isinstance(watch, VersionWatch):
            return list(files_of(watch, self._snapshots, self._snapshots.head))[:500]
        return [watch.under] if watch.under else []


def _named(written: str, taken: Fingerprints) -> Watch:
    watch = parse(written)
    home = taken.get(_MOVED + written)
    return replace(watch, under=home) if home and isinstance(watch, SymbolWatch) else watch


def _some(paths: Sequence[str]) -> str:
    return ", ".join(paths[:3]) + (f" and {counted(len(paths) - 3, 'other')}" if paths[3:] else "")
